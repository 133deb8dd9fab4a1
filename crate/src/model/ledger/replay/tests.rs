use crate::model::{Events, LedgerBuilder, OrderedLedgerBuilder, Pairing};
use std::collections::BTreeMap;

#[test]
fn both_builders_keep_what_a_plain_map_would() {
    let mut random = fastrand::Rng::with_seed(8);
    let owners = ["a".into(), "b".into(), "c".into()];
    for pairing in [Pairing::Shared, Pairing::ByOwner, Pairing::ByOwnerThenAny] {
        let (mut any_order, mut ordered) =
            (LedgerBuilder::new(pairing), OrderedLedgerBuilder::new(pairing));
        owners.iter().for_each(|_| ordered.add_owner(0));
        let (mut plain, mut levels, mut unmatched) = (BTreeMap::new(), Vec::new(), 0);
        for time in 0..6_000 {
            let (is_alloc, owner, size) =
                (random.u32(..3) == 0, random.u32(..3), random.i64(0..99));
            let pointer = random.u64(..40) + time as u64 / 8;
            any_order.record(time, is_alloc, pointer, size, owner, 0);
            ordered.record(time, is_alloc, pointer, size, owner, 0).unwrap();
            let space = if pairing == Pairing::Shared { 0 } else { owner };
            let others = (0..3).filter(|_| pairing == Pairing::ByOwnerThenAny);
            if is_alloc {
                plain.insert((space, pointer), (time, size, owner));
            } else if [space]
                .into_iter()
                .chain(others)
                .all(|space| plain.remove(&(space, pointer)).is_none())
            {
                unmatched += 1;
            }
            levels.push(plain.values().map(|(_, size, _)| *size as f64).sum::<f64>());
        }
        let mut live: Vec<_> = plain.into_values().collect();
        live.sort_unstable();
        for ledger in
            [any_order.finish(0, "", &owners).unwrap(), ordered.finish("", &owners).unwrap()]
        {
            assert!(
                ledger
                    .live_at_end()
                    .map(|block| (block.born, block.size, block.owner))
                    .eq(live.clone())
            );
            assert!(
                (0..levels.len()).map(|event| ledger.total.bytes.value(event)).eq(levels.clone())
            );
            assert_eq!(ledger.total.unmatched_frees, unmatched);
            for (owner, account) in (0..).zip(&ledger.accounts) {
                let bytes: i64 =
                    live.iter().filter(|block| block.2 == owner).map(|block| block.1).sum();
                assert_eq!(account.bytes.value(account.bytes.len() - 1), bytes as f64);
            }
        }
    }
}

#[test]
fn events_that_come_long_after_their_time_give_the_same_ledger() {
    let mut random = fastrand::Rng::with_seed(9);
    // Frees that disagree with their blocks, and frees with no block, are common here.
    let sorted: Vec<_> = (100..30_000)
        .map(|time| (time, random.bool(), random.u64(..60), random.i64(1..3), random.u32(..2)))
        .collect();
    let (overdue, mut shuffled): (Vec<_>, Vec<_>) =
        sorted.iter().partition(|event| event.0 % 11 == 1);
    shuffled.extend(overdue);
    let [expected, found] = [sorted, shuffled].map(|events| {
        let mut builder = LedgerBuilder::new(Pairing::Shared);
        for (time, is_alloc, pointer, size, owner) in events {
            builder.record(time, is_alloc, pointer, size, owner, 0);
        }
        assert_eq!(builder.earliest(), Some(100));
        let ledger = builder.finish(100, "", &["a".into(), "b".into()]).unwrap();
        let events = (0..ledger.event_count()).map(|event| ledger.describe(event));
        let accounts = ledger.accounts.iter().map(|account| {
            let times: Vec<_> = account.bytes.times().iter().collect();
            (account.unmatched_bytes, account.peak_bytes, times)
        });
        (events.collect::<Vec<_>>(), accounts.collect::<Vec<_>>())
    });
    assert!(found == expected);
}
