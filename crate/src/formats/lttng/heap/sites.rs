//! The addresses that called the allocator, each with the module that lay there when it did.

use super::super::ctf::EventFault;
use super::super::events::{Fields, Kind, Slot};
use crate::base::{Result, decode_name, limits};
use crate::model::{Address, Frame, Module, StackId, Stacks, StacksBuilder};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

const RECENT_SITES: usize = 256;
const MAX_LOADS: usize = 2_000_000;

/// A pid, or `None` where events have none and are all taken for those of one program.
pub type AddressSpace = Option<i64>;

struct Mapping {
    module: Module,
    addresses: Range<u64>,
    /// Otherwise the file's own addresses are those of the process.
    is_position_independent: bool,
}

struct Site {
    ip: u64,
    mapping: Option<usize>,
}

/// What one process has loaded.
#[derive(Default)]
struct Image {
    /// By base address. They never overlap.
    mappings: BTreeMap<u64, usize>,
    /// By `ip`, for the code that is loaded now.
    sites: BTreeMap<u64, u32>,
    /// When its latest state dump began.
    dumped_at: Option<i64>,
    /// Where the C library lies, which only an `exec` changes.
    libc_base: Option<u64>,
    replaced_at: Option<i64>,
}

pub struct Sites {
    mappings: Vec<Mapping>,
    images: FxHashMap<AddressSpace, Image>,
    /// From site 1 on. Site 0 is for events that have no `ip`.
    sites: Vec<Site>,
    /// By a hash of the `ip`: that, its owner and its site. A few callers make most allocations.
    recent: Box<[(u64, u32, u32); RECENT_SITES]>,
}

const NO_RECENT: [(u64, u32, u32); RECENT_SITES] = [(0, u32::MAX, 0); RECENT_SITES];

impl Sites {
    pub fn new() -> Self {
        let (mappings, images, sites) = Default::default();
        Self { mappings, images, sites, recent: Box::new(NO_RECENT) }
    }

    #[inline(always)]
    pub fn site(&mut self, ip: u64, owner: u32, space: AddressSpace) -> Result<u32> {
        let hash = (ip ^ u64::from(owner) << 20).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (hash >> 56) as usize;
        if (self.recent[slot].0, self.recent[slot].1) != (ip, owner) {
            self.recent[slot] = (ip, owner, self.find_or_add(ip, space)?);
        }
        Ok(self.recent[slot].2)
    }

    #[inline(never)]
    fn find_or_add(&mut self, ip: u64, space: AddressSpace) -> Result<u32> {
        let image = self.images.entry(space).or_default();
        if let Some(&known) = image.sites.get(&ip) {
            return Ok(known);
        }
        let remedy = "Record fewer processes, with `lttng track`";
        limits::check_count(self.sites.len() + 1, limits::FRAMES, "call sites", remedy)?;
        let below = image.mappings.range(..=ip).next_back().map(|(_, mapping)| *mapping);
        let mapping = below.filter(|mapping| self.mappings[*mapping].addresses.contains(&ip));
        self.sites.push(Site { ip, mapping });
        image.sites.insert(ip, self.sites.len() as u32);
        Ok(self.sites.len() as u32)
    }

    /// Takes an event of the state dump or of the dynamic linker.
    #[inline(never)]
    pub fn follow(
        &mut self,
        time: i64,
        kind: Kind,
        space: AddressSpace,
        fields: Fields<'_>,
    ) -> std::result::Result<(), EventFault> {
        let image = self.images.entry(space).or_default();
        if kind == Kind::DumpStart {
            image.dumped_at = Some(time);
            return Ok(());
        }
        let base = fields.require(Slot::Base)?;
        let text = |slot| fields.text(slot).map(decode_name);
        let known = image.mappings.get(&base).map(|mapping| &mut self.mappings[*mapping]);
        match (kind, known) {
            (Kind::Dumped | Kind::Load, _) => {
                let path = text(Slot::Path).ok_or(EventFault::Damaged("its module has no path"))?;
                let mapping = Mapping {
                    module: Module::at_path(&path),
                    addresses: base..base.saturating_add(fields.require(Slot::Length)?.max(1)),
                    is_position_independent: fields.get(Slot::IsPic) != Some(0),
                };
                if kind == Kind::Dumped && space.is_some() {
                    image.notice_exec(&mapping, time);
                }
                self.load(space, mapping)?;
            }
            (Kind::BuildId, Some(known)) => {
                let id = fields.bytes(Slot::BuildId).filter(|id| !id.is_empty());
                known.module.build_id = id.map(Into::into);
            }
            (Kind::DebugLink, Some(known)) => {
                let crc = fields.get(Slot::Crc).map(|crc| crc as u32);
                known.module.debug_link = text(Slot::Path).map(Into::into).zip(crc);
            }
            (Kind::Unload, Some(known)) => image.unload(&known.addresses),
            _ => {}
        }
        *self.recent = NO_RECENT;
        Ok(())
    }

    fn load(&mut self, space: AddressSpace, new: Mapping) -> Result<()> {
        let (image, addresses) = (self.images.entry(space).or_default(), new.addresses.clone());
        while let Some((_, &old)) = image.mappings.range(..addresses.end).next_back()
            && let old = &mut self.mappings[old]
            && old.addresses.end > addresses.start
        {
            // Each provider reports the same load.
            if old.addresses == addresses && old.module.path == new.module.path {
                old.is_position_independent &= new.is_position_independent;
                return Ok(());
            }
            image.unload(&old.addresses);
        }
        let remedy = "Record a shorter run";
        limits::check_count(self.mappings.len() + 1, MAX_LOADS, "loads of modules", remedy)?;
        // Constructors allocate before their module is reported, and programs before the dump.
        for (_, site) in image.sites.range(addresses.clone()) {
            self.sites[*site as usize - 1].mapping = Some(self.mappings.len());
        }
        if !addresses.is_empty() {
            image.mappings.insert(addresses.start, self.mappings.len());
        }
        self.mappings.push(new);
        Ok(())
    }

    /// `None` where no state dump can tell; otherwise when the process last ran `exec`, if ever.
    pub fn last_exec(&self, pid: i64) -> Option<Option<i64>> {
        let image = self.images.get(&Some(pid)).filter(|image| image.libc_base.is_some())?;
        Some(image.replaced_at)
    }

    /// The `ip` of each site, and a stack for each whose id is that site; if there are any.
    pub fn finish(self) -> Result<(Vec<u64>, Option<Stacks>)> {
        let mut stacks = StacksBuilder::default();
        for &Site { ip, mapping } in &self.sites {
            let (module, address) = match mapping.map(|mapping| &self.mappings[mapping]) {
                None => (None, Address::Absolute(ip)),
                Some(Mapping { module, addresses, is_position_independent }) => {
                    let base = if *is_position_independent { addresses.start } else { 0 };
                    (Some(stacks.module(module.clone())?), Address::InModule(ip - base))
                }
            };
            let address = Some(address);
            let frame = Frame { module, address, is_return_address: true, ..Frame::default() };
            let location = stacks.location(&[frame])?;
            stacks.new_call(StackId::EMPTY, location)?;
        }
        let callers: Vec<u64> = self.sites.iter().map(|site| site.ip).collect();
        let stacks = (!callers.is_empty()).then(|| stacks.finish());
        Ok((callers, stacks))
    }
}

impl Image {
    /// A new program dumps its state again, and its libraries lie elsewhere.
    fn notice_exec(&mut self, dumped: &Mapping, time: i64) {
        let (name, base) = (dumped.module.name(), dumped.addresses.start);
        let is_libc = ["libc.so", "libc-2.", "ld-musl"].iter().any(|it| name.starts_with(it));
        if is_libc && self.libc_base.replace(base).is_some_and(|old| old != base) {
            self.replaced_at = Some(self.dumped_at.unwrap_or(time));
        }
    }

    fn unload(&mut self, addresses: &Range<u64>) {
        self.mappings.remove(&addresses.start);
        while let Some((&ip, _)) = self.sites.range(addresses.clone()).next() {
            self.sites.remove(&ip);
        }
    }
}
