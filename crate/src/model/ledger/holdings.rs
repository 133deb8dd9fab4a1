//! What each pointer points to. A general hash map took a fifth of a heap trace's time in wasm.

use super::NEVER_FREED;

/// Room for this many pointers is made as they come, live or not, so that a steady trace seldom
/// sweeps.
const ROOMY_SLOTS: usize = if cfg!(test) { 64 } else { 1 << 15 };
const UNUSED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Holding {
    /// The event that allocated it. Where nothing is live it is `NEVER_FREED`, a new allocation's
    /// partner.
    pub birth: u32,
    pub owner: u32,
    pub size: i64,
}

pub const NOTHING: Holding = Holding { birth: NEVER_FREED, owner: UNUSED, size: 0 };

impl Holding {
    #[inline(always)]
    pub fn is_live(&self) -> bool {
        self.birth != NOTHING.birth
    }
}

/// Open addressing. Allocators reuse pointers, so a freed one keeps its slot: that makes an
/// allocation and a free the same look-up, and the processor need not guess which comes next.
pub struct Holdings {
    slots: Vec<(i64, Holding)>,
    used: usize,
    /// The bits of an owner that choose an address space.
    space_mask: u32,
}

impl Holdings {
    pub fn new(has_one_space: bool) -> Self {
        Self { slots: Vec::new(), used: 0, space_mask: if has_one_space { 0 } else { u32::MAX } }
    }

    /// Must come before `more` calls of [`Holdings::exchange`]. When room runs out, freed pointers
    /// are swept away.
    pub fn make_room(&mut self, more: usize, live: usize) {
        if self.used + more < self.slots.len() / 4 * 3 {
            return;
        }
        let length = (2 * (live + more))
            .max((2 * self.slots.len()).min(ROOMY_SLOTS))
            .max(4)
            .next_power_of_two();
        self.used = 0;
        for (pointer, holding) in std::mem::replace(&mut self.slots, vec![(0, NOTHING); length]) {
            if holding.is_live() {
                self.exchange(pointer, holding);
            }
        }
    }

    /// The slot that holds `pointer` in the owner's address space, or else an unused one.
    #[inline(always)]
    fn slot(&mut self, pointer: i64, owner: u32) -> &mut (i64, Holding) {
        let space = owner & self.space_mask;
        let hash = (pointer as u64 ^ u64::from(space) << 47).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut at = ((hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as usize;
        loop {
            at &= self.slots.len() - 1;
            let (held, holding) = self.slots[at];
            if (held == pointer && holding.owner & self.space_mask == space)
                || holding.owner == UNUSED
            {
                return &mut self.slots[at];
            }
            at += 1;
        }
    }

    /// Gives what the pointer held before.
    #[inline(always)]
    pub fn exchange(&mut self, pointer: i64, new: Holding) -> Holding {
        let (_, old) = std::mem::replace(self.slot(pointer, new.owner), (pointer, new));
        self.used += usize::from(old.owner == UNUSED);
        old
    }

    /// Ends the block at `pointer` of the first owner that has one.
    #[inline(never)]
    pub fn take_from_any(&mut self, pointer: i64, owners: u32) -> Holding {
        match (0..owners).find(|&owner| self.slot(pointer, owner).1.is_live()) {
            Some(owner) => self.exchange(pointer, Holding { owner, ..NOTHING }),
            None => NOTHING,
        }
    }
}
