//! The events and fields that matter, under each name that a tracer gives them.

use super::ctf::{Event, EventFault, SLOTS};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Other,
    Switch,
    PageAlloc,
    PageFree,
    /// Also `memalign` and `posix_memalign`.
    Malloc,
    Calloc,
    Realloc,
    Free,
    /// A process begins to list its modules.
    DumpStart,
    /// A module in that list.
    Dumped,
    Load,
    Unload,
    /// These two follow the event of their module.
    BuildId,
    DebugLink,
}

impl Kind {
    pub fn of(name: &str) -> Self {
        match name.strip_prefix("lttng_ust_libc:") {
            Some("malloc" | "memalign" | "posix_memalign") => return Self::Malloc,
            Some("calloc") => return Self::Calloc,
            Some("realloc") => return Self::Realloc,
            Some("free") => return Self::Free,
            _ => {}
        }
        match name.strip_prefix("lttng_ust_").and_then(|name| name.split_once(':')) {
            Some(("statedump", "start")) => return Self::DumpStart,
            Some(("statedump", "bin_info")) => return Self::Dumped,
            Some(("dl", "dlopen" | "dlmopen") | ("lib", "load")) => return Self::Load,
            // `dlclose` may only drop a reference.
            Some(("lib", "unload")) => return Self::Unload,
            Some(("statedump" | "dl" | "lib", "build_id")) => return Self::BuildId,
            Some(("statedump" | "dl" | "lib", "debug_link")) => return Self::DebugLink,
            _ => {}
        }
        // A page of `mm_page_free_batched` has a plain free too.
        match name.strip_prefix("kmem_").or(name.strip_prefix("kmem:")).unwrap_or(name) {
            "mm_page_alloc" => Self::PageAlloc,
            "mm_page_free" | "mm_page_free_direct" => Self::PageFree,
            "sched_switch" | "sched:sched_switch" => Self::Switch,
            _ => Self::Other,
        }
    }

    pub fn is_heap(self) -> bool {
        matches!(self, Self::Malloc | Self::Calloc | Self::Realloc | Self::Free)
    }
}

#[derive(Clone, Copy)]
pub enum Slot {
    Cpu,
    Tid,
    Vpid,
    Vtid,
    Procname,
    Ip,
    Page,
    Pfn,
    Order,
    PrevComm,
    PrevTid,
    NextComm,
    NextTid,
    Size,
    Count,
    Pointer,
    OldPointer,
    ErrorCode,
    Base,
    Length,
    Path,
    IsPic,
    BuildId,
    Crc,
}

const _: () = assert!((Slot::Crc as u8) < SLOTS);

impl Slot {
    /// A payload may have a `tid` too, but that need not be the running thread.
    pub fn of(name: &[u8], is_payload: bool, is_text: bool) -> Option<Self> {
        Some(match (is_payload, is_text, name) {
            (false, true, b"procname") => Self::Procname,
            (false, false, b"cpu_id") | (true, false, b"perf_cpu") => Self::Cpu,
            (false, false, b"tid") | (true, false, b"common_pid") => Self::Tid,
            (false, false, b"vpid") => Self::Vpid,
            (false, false, b"vtid") => Self::Vtid,
            (false, false, b"ip") => Self::Ip,
            (true, true, b"prev_comm") => Self::PrevComm,
            (true, true, b"next_comm") => Self::NextComm,
            (true, false, b"page") => Self::Page,
            (true, false, b"pfn") => Self::Pfn,
            (true, false, b"order") => Self::Order,
            (true, false, b"prev_tid" | b"prev_pid") => Self::PrevTid,
            (true, false, b"next_tid" | b"next_pid") => Self::NextTid,
            (true, false, b"size") => Self::Size,
            (true, false, b"nmemb") => Self::Count,
            (true, false, b"ptr" | b"out_ptr") => Self::Pointer,
            (true, false, b"in_ptr") => Self::OldPointer,
            (true, false, b"result") => Self::ErrorCode,
            (true, false, b"baddr") => Self::Base,
            (true, false, b"memsz") => Self::Length,
            (true, true, b"path" | b"filename") => Self::Path,
            (true, false, b"is_pic") => Self::IsPic,
            (true, true, b"build_id") => Self::BuildId,
            (true, false, b"crc") => Self::Crc,
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// What events of one layout share.
pub struct Class {
    /// The event's name, as a number.
    pub name: u32,
    pub kind: Kind,
    /// A bit for each [`Slot`].
    pub filled: u32,
    /// With a buffer for each process, its pid and name are in the metadata.
    pub process: Option<(i64, Rc<str>)>,
}

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub filled: u32,
    pub event: &'a Event<'a>,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub fn has(self, slot: Slot) -> bool {
        self.filled & slot.bit() != 0
    }

    #[inline(always)]
    pub fn get(self, slot: Slot) -> Option<u64> {
        self.has(slot).then(|| self.event.values[slot as usize])
    }

    #[inline(always)]
    pub fn require(self, slot: Slot) -> Result<u64, EventFault> {
        self.get(slot).ok_or(EventFault::Damaged("it lacks a field that events of its name have"))
    }

    pub fn text(self, slot: Slot) -> Option<&'a [u8]> {
        self.has(slot).then(|| self.event.text(slot as u8))
    }

    /// As [`Fields::text`], where a NUL is a byte like any other.
    pub fn bytes(self, slot: Slot) -> Option<&'a [u8]> {
        self.has(slot).then(|| self.event.padded_text(slot as u8))
    }
}
