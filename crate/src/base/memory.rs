//! The module's own memory.

const MIB: u64 = 1 << 20;

/// The allocator grows the memory 64 KiB at a time, and V8 makes each step dear. A large block,
/// freed at once, is one step. Gives the size after that.
pub fn grow_ahead() -> u64 {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    static SIZE_AFTER_GROWING: AtomicU64 = AtomicU64::new(0);
    if size() > SIZE_AFTER_GROWING.load(Relaxed) {
        let step = (size() / 4).clamp(6 * MIB, 16 * MIB);
        drop(std::hint::black_box(Vec::<u8>::with_capacity(step as usize)));
        SIZE_AFTER_GROWING.store(size(), Relaxed);
    }
    size()
}

pub fn size() -> u64 {
    core::arch::wasm32::memory_size(0) as u64 * 65_536
}
