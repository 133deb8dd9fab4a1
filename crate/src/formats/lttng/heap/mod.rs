//! Turns the calls that LTTng's libc wrapper records into a ledger with one owner for each process.

mod describe;
mod exec;
mod sites;

use super::ctf::EventFault;
use super::events::{Class, Fields, Kind, Slot};
use crate::base::{Result, decode_name, limits, same_bytes};
use crate::model::{Losses, OrderedLedgerBuilder, Pairing};
use rustc_hash::FxHashMap;
use sites::Sites;
use std::rc::Rc;

/// No allocator gives more, and sums of such sizes are checked.
const LARGEST_BLOCK: u64 = 1 << 57;
const UNKNOWN_PID: i64 = -1;
const RECENT_OWNERS: usize = 256;

struct Process {
    pid: i64,
    /// With any NUL padding, so that it compares quickly with each event's.
    padded_name: Vec<u8>,
    first_time: i64,
    last_time: i64,
    /// When its main thread last took another name.
    renamed_at: Option<i64>,
}

impl Process {
    fn name(&self) -> Rc<str> {
        decode_name(self.padded_name.split(|&byte| byte == 0).next().unwrap_or_default()).into()
    }

    #[inline(always)]
    fn rename(&mut self, name: &[u8]) {
        if !same_bytes(name, &self.padded_name) {
            let old = self.name();
            name.clone_into(&mut self.padded_name);
            if self.name() != old {
                self.renamed_at = Some(self.last_time);
            }
        }
    }
}

#[inline(always)]
fn pid_of(class: &Class, fields: Fields<'_>) -> Option<i64> {
    fields.get(Slot::Vpid).map(|pid| pid as i64).or(class.process.as_ref().map(|(pid, _)| *pid))
}

pub struct Heap {
    pub losses: Losses,
    ledger: OrderedLedgerBuilder,
    processes: Vec<Process>,
    owners: FxHashMap<i64, u32>,
    /// By the low bits of a pid: a guess that saves most look-ups.
    recent_owners: [u32; RECENT_OWNERS],
    sites: Sites,
    failed_allocs: i64,
    /// Threads stand in for processes, so they may free each other's blocks.
    lacks_pids: bool,
}

impl Heap {
    pub fn new() -> Self {
        Self {
            losses: Losses::default(),
            ledger: OrderedLedgerBuilder::new(Pairing::ByOwner),
            processes: Vec::new(),
            owners: FxHashMap::default(),
            recent_owners: [0; RECENT_OWNERS],
            sites: Sites::new(),
            failed_allocs: 0,
            lacks_pids: false,
        }
    }

    #[inline(always)]
    pub fn add(
        &mut self,
        time: i64,
        class: &Class,
        fields: Fields<'_>,
    ) -> std::result::Result<(), EventFault> {
        let pointer = fields.require(Slot::Pointer)?;
        let owner = self.owner(time, class, fields)?;
        if class.kind == Kind::Free {
            return Ok(self.free(time, pointer, owner)?);
        }
        let mut size = fields.require(Slot::Size)?;
        if class.kind == Kind::Calloc {
            size = size.saturating_mul(fields.require(Slot::Count)?);
        }
        let pointer =
            if fields.get(Slot::ErrorCode).is_some_and(|code| code != 0) { 0 } else { pointer };
        if pointer != 0 && size > LARGEST_BLOCK {
            return Err(EventFault::Damaged("no allocation can be that large"));
        }
        if class.kind == Kind::Realloc && (pointer != 0 || size == 0) {
            self.free(time, fields.require(Slot::OldPointer)?, owner)?;
        }
        if pointer == 0 {
            self.failed_allocs += i64::from(size > 0);
        } else {
            let site = match fields.get(Slot::Ip) {
                Some(ip) => self.sites.site(ip, owner, pid_of(class, fields))?,
                None => 0,
            };
            self.ledger.record(time, true, pointer, size as i64, owner, site)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn free(&mut self, time: i64, pointer: u64, owner: u32) -> Result<()> {
        if pointer == 0 { Ok(()) } else { self.ledger.record(time, false, pointer, 0, owner, 0) }
    }

    /// Takes an event of the state dump or of the dynamic linker.
    pub fn follow_modules(
        &mut self,
        time: i64,
        class: &Class,
        fields: Fields<'_>,
    ) -> std::result::Result<(), EventFault> {
        self.sites.follow(time, class.kind, pid_of(class, fields), fields)
    }

    #[inline(always)]
    fn owner(&mut self, time: i64, class: &Class, fields: Fields<'_>) -> Result<u32> {
        let vtid = fields.get(Slot::Vtid).map(|vtid| vtid as i64);
        let pid = pid_of(class, fields);
        if pid.is_none() && !std::mem::replace(&mut self.lacks_pids, true) {
            self.ledger.let_owners_share()?;
        }
        let pid = pid.or(vtid).unwrap_or(UNKNOWN_PID);
        let mut owner = self.recent_owners[pid as usize % RECENT_OWNERS];
        if self.processes.get(owner as usize).is_none_or(|process| process.pid != pid) {
            owner = self
                .owners
                .get(&pid)
                .copied()
                .map_or_else(|| self.open(pid, time, class, fields), Ok)?;
            self.recent_owners[pid as usize % RECENT_OWNERS] = owner;
        }
        let process = &mut self.processes[owner as usize];
        process.last_time = time;
        if vtid == Some(pid) && fields.has(Slot::Procname) {
            process.rename(fields.event.padded_text(Slot::Procname as u8));
        }
        Ok(owner)
    }

    #[cold]
    fn open(&mut self, pid: i64, time: i64, class: &Class, fields: Fields<'_>) -> Result<u32> {
        limits::check_count(
            self.processes.len() + 1,
            limits::SERIES,
            "processes",
            "Record fewer, with `lttng track`",
        )?;
        let from_metadata = class.process.as_ref().map(|(_, name)| name.as_bytes());
        let padded_name =
            fields.text(Slot::Procname).or(from_metadata).unwrap_or(b"unknown").to_vec();
        let owner = self.processes.len() as u32;
        let (first_time, last_time) = (time, time);
        self.processes.push(Process { pid, padded_name, first_time, last_time, renamed_at: None });
        self.owners.insert(pid, owner);
        self.ledger.add_owner(time);
        Ok(owner)
    }
}
