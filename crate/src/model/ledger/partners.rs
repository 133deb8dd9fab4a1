//! For each event, the one that it pairs with. Most lie near, and take two bytes instead of four.

use super::NEVER_FREED;

const CHUNK: usize = 8192;
const GROUP: usize = 16;
const NEAR_NEVER: i16 = i16::MAX;

enum Chunk {
    /// The distance to each partner.
    Near(Box<[i16]>),
    Far(Box<[u32]>),
}

/// `None` if it is too far.
#[inline(always)]
fn distance(event: usize, partner: u32) -> Option<i16> {
    let near = i16::try_from(i64::from(partner) - event as i64).ok().filter(|&it| it != NEAR_NEVER);
    if partner == NEVER_FREED { Some(NEAR_NEVER) } else { near }
}

#[inline(always)]
fn partner_at(event: usize, distance: i16) -> u32 {
    let partner = (event as u32).wrapping_add_signed(distance.into());
    if distance == NEAR_NEVER { NEVER_FREED } else { partner }
}

#[derive(Default)]
pub struct Partners {
    old: Vec<Chunk>,
    /// The events after the old ones. Most frees look here.
    young: Vec<u32>,
}

impl From<Vec<u32>> for Partners {
    fn from(young: Vec<u32>) -> Self {
        Self { old: Vec::new(), young }
    }
}

impl Partners {
    pub fn len(&self) -> usize {
        self.first_young() + self.young.len()
    }

    #[inline(always)]
    fn first_young(&self) -> usize {
        self.old.len() * CHUNK
    }

    /// Adds events that are never freed.
    pub fn grow(&mut self, count: usize) {
        if self.young.len() >= 2 * CHUNK {
            self.old.push(pack(self.first_young(), &self.young[..CHUNK]));
            self.young.drain(..CHUNK);
        }
        self.young.resize(self.young.len() + count, NEVER_FREED);
    }

    #[inline(always)]
    pub fn get(&self, event: usize) -> u32 {
        match self.old.get(event / CHUNK) {
            Some(Chunk::Near(distances)) => partner_at(event, distances[event % CHUNK]),
            Some(Chunk::Far(partners)) => partners[event % CHUNK],
            None => self.young[event - self.first_young()],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, event: u32, partner: u32) {
        let index = (event as usize).wrapping_sub(self.first_young());
        match self.young.get_mut(index) {
            Some(place) => *place = partner,
            None => self.set_old(event as usize, partner),
        }
    }

    #[inline(never)]
    fn set_old(&mut self, event: usize, partner: u32) {
        let (chunk, index) = (&mut self.old[event / CHUNK], event % CHUNK);
        match (&mut *chunk, distance(event, partner)) {
            (Chunk::Far(partners), _) => partners[index] = partner,
            (Chunk::Near(distances), Some(distance)) => distances[index] = distance,
            (Chunk::Near(distances), None) => {
                let events = (event - index..).zip(distances.iter());
                let mut partners: Box<[u32]> =
                    events.map(|(event, &distance)| partner_at(event, distance)).collect();
                partners[index] = partner;
                *chunk = Chunk::Far(partners);
            }
        }
    }

    /// The first event in `from..end` whose partner is `least` or later. `end` is at most `least`.
    #[inline(never)]
    pub fn next_reaching(&self, mut from: usize, end: usize, least: usize) -> Option<usize> {
        while from < end {
            let stop = (from + 1).next_multiple_of(CHUNK).min(end);
            let inside = from % CHUNK..from % CHUNK + (stop - from);
            let far = |partners: &[u32]| first_at_least(partners, least as u32);
            let found = match self.old.get(from / CHUNK) {
                Some(Chunk::Near(distances)) => first_reaching(&distances[inside], least - from),
                Some(Chunk::Far(partners)) => far(&partners[inside]),
                None => far(&self.young[from - self.first_young()..][..inside.len()]),
            };
            if let Some(index) = found {
                return Some(from + index);
            }
            from = stop;
        }
        None
    }
}

/// Passes over a group at a time, which compiles to vector instructions.
#[inline(always)]
fn first_at_least<T: Copy + Ord>(values: &[T], least: T) -> Option<usize> {
    let is_below = |group: &&[T; GROUP]| group.iter().fold(true, |all, &it| all & (it < least));
    let passed = values.as_chunks().0.iter().take_while(is_below).count() * GROUP;
    Some(passed + values[passed..].iter().position(|&it| it >= least)?)
}

/// The first index whose distance leads to the index `goal` or past it.
#[inline(always)]
fn first_reaching(distances: &[i16], goal: usize) -> Option<usize> {
    // From this far back, only a block that is never freed reaches.
    if goal > distances.len() + NEAR_NEVER as usize {
        return first_at_least(distances, NEAR_NEVER);
    }
    let mut needed = goal as i32 + 1;
    distances.iter().position(|&it| {
        needed -= 1;
        i32::from(it) >= needed || it == NEAR_NEVER
    })
}

#[inline(never)]
fn pack(first: usize, partners: &[u32]) -> Chunk {
    let (mut distances, mut is_near) = (vec![0; CHUNK], true);
    for (index, (place, &partner)) in distances.iter_mut().zip(partners).enumerate() {
        let near = distance(first + index, partner);
        is_near &= near.is_some();
        *place = near.unwrap_or(0);
    }
    if is_near { Chunk::Near(distances.into()) } else { Chunk::Far(partners.into()) }
}

#[cfg(test)]
mod tests;
