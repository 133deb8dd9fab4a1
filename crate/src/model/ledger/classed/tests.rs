use super::*;
use crate::model::ledger::Life;

#[test]
fn the_lives_at_some_moments_are_those_that_a_walk_through_all_would_pick() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut builder = ClassedLedgerBuilder::default();
    (0..40).for_each(|class| builder.add_class(8 + i64::from(class), class % 4).unwrap());
    for _ in 0..6 * BATCH {
        if builder.is_full() {
            builder.flush().unwrap();
        }
        builder.record(random.u8(..100) < 52, random.u32(..40));
    }
    let ledger = builder.finish("program".into(), 0).unwrap();
    let moments = [0, 1, 300, 300, 301, 3 * BATCH + 7, ledger.event_count()];

    let (mut quick, mut plain) = (Vec::new(), Vec::new());
    ledger.visit_lives_at(&moments, |site| site != 2, |life| quick.push(life.born));
    ledger.visit_lives(0..ledger.event_count(), |Life { born, freed, site, .. }| {
        if site != 2 && moments.iter().any(|&moment| born < moment && moment <= freed) {
            plain.push(born);
        }
    });
    assert!(plain.len() > 100);
    assert_eq!(quick, plain);
}
