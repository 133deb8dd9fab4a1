use super::*;

#[test]
fn partners_answer_like_a_plain_vector_however_far_they_lie() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut partners, mut plain) = (Partners::default(), Vec::new());
    for _ in 0..150 {
        let first = plain.len();
        partners.grow(1000);
        plain.resize(first + 1000, NEVER_FREED);
        for free in (first..plain.len()).step_by(2) {
            let life = match free {
                70_000 => 32_766,
                80_000 => 32_767,
                140_000 => 139_999,
                _ => random.usize(..20_000).min(free),
            };
            for (event, partner) in [(free - life, free), (free, free - life)] {
                partners.set(event as u32, partner as u32);
                plain[event] = partner as u32;
            }
        }
    }
    assert!((0..partners.len()).map(|event| partners.get(event)).eq(plain.iter().copied()));
    let far = partners.old.iter().filter(|chunk| matches!(chunk, Chunk::Far(_))).count();
    assert_eq!((far, partners.old.len()), (2, 17));
    for least in [0, 40_000, 70_000, 140_000, plain.len()] {
        let next = |from: usize| partners.next_reaching(from, least, least);
        let expected = (0..least).filter(|&event| plain[event] as usize >= least);
        assert!(std::iter::successors(next(0), |event| next(event + 1)).eq(expected));
    }
}
