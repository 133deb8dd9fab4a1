use super::*;

#[test]
fn blocks_hold_what_a_plain_table_of_frames_would() {
    let mut random = fastrand::Rng::with_seed(5);
    let (mut frames, mut plain, mut held) = (Frames::default(), [None; 96], [0; 4]);
    for _ in 0..5_000 {
        let first = random.u64(..64);
        let end = first + (1 << random.u32(..6));
        let holder = random.bool().then(|| random.u32(..4));
        frames.clear(first..end, |block, pages| held[block.thread as usize] -= pages as usize);
        if let Some(thread) = holder {
            frames.hold(first, Block { end, pages_each: 1, thread, born: 0, run: None });
            held[thread as usize] += (end - first) as usize;
        }
        plain[first as usize..end as usize].fill(holder);
        assert_eq!(
            held,
            [0, 1, 2, 3].map(|thread| plain.iter().filter(|each| **each == Some(thread)).count())
        );
    }
}
