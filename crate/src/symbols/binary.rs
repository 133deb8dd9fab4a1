//! What the headers of an ELF file say: which build it is, and where its code and sections lie.

use super::paged::PagedReader;
use crate::base::{Refusal, Result, limits, refuse};
use crate::input::{Source, Spool};
use flate2::bufread::ZlibDecoder;
use gimli::RunTimeEndian;
use object::elf::{self, FileHeader32, FileHeader64};
use object::read::elf::{CompressionHeader, FileHeader, ProgramHeader, SectionHeader};
use object::{Endian, Endianness, FileKind, ReadCache};
use rustc_hash::FxHashMap;
use ruzstd::decoding::StreamingDecoder;
use std::io::{BufReader, Read};

const READ_BYTES: usize = 1 << 20;
/// A link holds a path and a checksum or build id.
const MAX_LINK_BYTES: usize = 8192;

/// A loadable, executable segment.
#[derive(Clone, Copy)]
pub struct CodeSegment {
    pub address: u64,
    pub bytes: u64,
    /// A debug file does not keep this.
    pub file_offset: Option<u64>,
}

struct Section {
    stored: Source,
    /// How it is compressed, and its size once it is not.
    packing: Option<(elf::CompressionType, u64)>,
}

pub struct Binary {
    pub source: Source,
    pub build_id: Option<Vec<u8>>,
    /// Not position-independent: its addresses are those of the process.
    pub is_fixed: bool,
    pub is_64_bit: bool,
    /// The lowest bit of a function's address says that it is Thumb code.
    pub is_arm: bool,
    pub endian: Endianness,
    pub code: Vec<CodeSegment>,
    sections: FxHashMap<Vec<u8>, Section>,
}

impl From<object::Error> for Refusal {
    fn from(error: object::Error) -> Self {
        Self::new(format_args!("it is damaged or cut off ({error})"))
    }
}

impl Binary {
    pub fn open(source: &Source) -> Result<Self> {
        match FileKind::parse(&ReadCache::new(source.reader())) {
            Ok(FileKind::Elf32) => Self::read::<FileHeader32<Endianness>>(source),
            Ok(FileKind::Elf64) => Self::read::<FileHeader64<Endianness>>(source),
            _ => refuse!("it is no ELF file, or its header is damaged"),
        }
    }

    fn read<Elf: FileHeader<Endian = Endianness>>(source: &Source) -> Result<Self> {
        let data = &ReadCache::new(source.reader());
        let header = Elf::parse(data)?;
        let endian = header.endian()?;
        let table = header.section_headers(endian, data)?;
        // In one read, since a browser makes each one slow.
        let names = match table.is_empty() {
            true => None,
            false => table.get(header.shstrndx(endian, data)? as usize),
        };
        let names = names.map_or(Ok(&[][..]), |names| names.data(endian, data))?;
        let (mut sections, mut build_id) = (FxHashMap::default(), None);
        for section in table {
            let Some((mut offset, mut bytes)) = section.file_range(endian) else { continue };
            let name = names.get(section.sh_name(endian) as usize..).unwrap_or_default();
            let name = name.split(|byte| *byte == 0).next().unwrap_or_default();
            if offset.saturating_add(bytes) > source.len {
                refuse!("it is cut off or damaged: a section lies past its end");
            }
            if name == b".note.gnu.build-id"
                && let Some(mut notes) = section.notes(endian, data)?
            {
                build_id = notes.next()?.map(|note| note.desc().to_vec());
            }
            let mut packing = None;
            if let Some((packed, start, length)) = section.compression(endian, data)? {
                packing = Some((packed.ch_type(endian), packed.ch_size(endian).into()));
                (offset, bytes) = (start, length);
            }
            let stored = source.slice("", offset, bytes);
            sections.insert(name.to_vec(), Section { stored, packing });
        }
        let code = header.program_headers(endian, data)?.iter().filter(|segment| {
            segment.p_type(endian) == elf::PT_LOAD && segment.p_flags(endian).contains(elf::PF_X)
        });
        let has_code = sections.contains_key(&b".text"[..]);
        let code = code.map(|segment| CodeSegment {
            address: segment.p_vaddr(endian).into(),
            bytes: segment.p_memsz(endian).into(),
            file_offset: has_code.then(|| segment.p_offset(endian).into()),
        });
        Ok(Self {
            source: source.clone(),
            build_id,
            is_fixed: header.e_type(endian) == elf::ET_EXEC,
            is_64_bit: header.is_type_64(),
            is_arm: header.e_machine(endian) == elf::EM_ARM,
            endian,
            code: code.collect(),
            sections,
        })
    }

    /// Its path in what the user gave.
    pub fn path(&self) -> &str {
        &self.source.name
    }

    pub fn name(&self) -> &str {
        self.path().rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub fn has(&self, section: &str) -> bool {
        self.sections.get(section.as_bytes()).is_some_and(|section| section.stored.len > 0)
    }

    pub fn has_lines(&self) -> bool {
        self.has(".debug_info")
    }

    /// Empty if there is none. A compressed one is unpacked into `spool`, and not into memory.
    pub fn section(&self, name: &str, spool: Spool) -> Result<Source> {
        let Some(Section { stored, packing }) = self.sections.get(name.as_bytes()) else {
            return Ok(self.source.slice("", 0, 0));
        };
        let Some((method, bytes)) = *packing else { return Ok(stored.clone()) };
        limits::check_expansion(stored.len, bytes)?;
        let packed = BufReader::with_capacity(READ_BYTES, stored.reader());
        let unpacked = match method {
            elf::ELFCOMPRESS_ZLIB => spool(&mut ZlibDecoder::new(packed).take(bytes)),
            elf::ELFCOMPRESS_ZSTD => match StreamingDecoder::new(packed) {
                Ok(decoder) => spool(&mut decoder.take(bytes)),
                Err(error) => Err(std::io::Error::other(error)),
            },
            _ => refuse!("{name} is compressed in an unknown way"),
        };
        match unpacked {
            Ok((storage, length)) if length == bytes => Ok(Source::new("", storage, length)),
            _ => refuse!("{name} cannot be unpacked"),
        }
    }

    pub fn paged(&self, name: &str, spool: Spool) -> Result<PagedReader> {
        let endian =
            if self.endian.is_big_endian() { RunTimeEndian::Big } else { RunTimeEndian::Little };
        Ok(PagedReader::new(self.section(name, spool)?, endian))
    }

    /// A section that holds a file's name, a NUL, and what identifies that file.
    fn link(&self, section: &str) -> Option<(String, Vec<u8>)> {
        let mut bytes = vec![0; MAX_LINK_BYTES];
        let length = self.sections.get(section.as_bytes())?.stored.read_at(0, &mut bytes).ok()?;
        let name_end = memchr::memchr(0, &bytes[..length])?;
        let name = String::from_utf8_lossy(&bytes[..name_end]).into_owned();
        Some((name, bytes[name_end + 1..length].to_vec()))
    }

    /// The name and the CRC-32 of its debug file.
    pub fn debug_link(&self) -> Option<(String, u32)> {
        let (name, rest) = self.link(".gnu_debuglink")?;
        Some((name, self.endian.read_u32(*rest.last_chunk()?)))
    }

    /// The build id of the file into which `dwz` moved what several debug files share.
    pub fn supplement_id(&self) -> Option<Vec<u8>> {
        self.link(".gnu_debugaltlink").map(|(_, build_id)| build_id)
    }

    /// Reads the whole file.
    pub fn crc(&self) -> Option<u32> {
        let mut reader = BufReader::with_capacity(READ_BYTES, self.source.reader());
        let mut summed = flate2::CrcWriter::new(std::io::sink());
        std::io::copy(&mut reader, &mut summed).ok()?;
        Some(summed.crc().sum())
    }
}
