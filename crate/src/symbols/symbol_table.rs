//! The functions in a binary's symbol table: names, but no lines and nothing that was inlined.

use super::binary::Binary;
use super::paged::PagedReader;
use crate::base::{Result, limits};
use crate::input::{Source, Spool};
use object::Endianness;
use object::elf::{STT_FUNC, Sym32, Sym64};
use object::read::elf::Sym;

const SYMBOLS_PER_READ: usize = 1 << 15;

struct Function {
    address: u64,
    bytes: u32,
    name_offset: u32,
}

pub struct SymbolTable {
    /// By ascending address.
    functions: Vec<Function>,
    names: PagedReader,
}

impl SymbolTable {
    /// A stripped binary still has the functions that it exports.
    pub fn of(binary: &Binary, spool: Spool) -> Result<Self> {
        let (symbols, names) =
            if binary.has(".symtab") { (".symtab", ".strtab") } else { (".dynsym", ".dynstr") };
        let symbols = binary.section(symbols, spool)?;
        let mut functions = match binary.is_64_bit {
            true => functions::<Sym64<Endianness>>(&symbols, binary)?,
            false => functions::<Sym32<Endianness>>(&symbols, binary)?,
        };
        functions.sort_by_key(|function| function.address);
        Ok(Self { functions, names: binary.paged(names, spool)? })
    }

    /// The names of the function that holds `address`: several, where it has aliases.
    pub fn names_at(&self, address: u64) -> impl Iterator<Item = String> {
        let before = &self.functions[..self.functions.partition_point(|it| it.address <= address)];
        let start = before.last().map(|function| function.address);
        (before.iter().rev())
            .take_while(move |function| Some(function.address) == start)
            .filter(move |function| address - function.address < function.bytes.into())
            .filter_map(|function| self.names.string_at(function.name_offset as usize).ok())
    }
}

fn functions<S: Sym<Endian = Endianness>>(
    table: &Source,
    binary: &Binary,
) -> Result<Vec<Function>> {
    let (endian, address_mask) = (binary.endian, !u64::from(binary.is_arm));
    let (mut functions, mut chunk) = (Vec::new(), vec![0; SYMBOLS_PER_READ * size_of::<S>()]);
    for offset in (0..table.len).step_by(chunk.len()) {
        limits::check_memory()?;
        let count = table.read_at(offset, &mut chunk)? / size_of::<S>();
        let symbols = object::slice_from_bytes::<S>(&chunk, count).map_or(&[][..], |(all, _)| all);
        let defined =
            symbols.iter().filter(|it| it.st_type() == STT_FUNC && !it.is_undefined(endian));
        functions.extend(defined.map(|symbol| Function {
            address: symbol.st_value(endian).into() & address_mask,
            bytes: u32::try_from(symbol.st_size(endian).into()).unwrap_or(u32::MAX),
            name_offset: symbol.st_name(endian),
        }));
    }
    Ok(functions)
}
