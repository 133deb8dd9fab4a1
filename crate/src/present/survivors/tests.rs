use super::*;
use crate::analysis::survivors::add;
use crate::model::{LedgerBuilder, Pairing};

struct Life {
    born: i64,
    freed: i64,
    owner: u32,
    size: i64,
}

#[test]
fn survivors_equal_a_plain_scan() {
    let mut random = fastrand::Rng::with_seed(5);
    let (mut builder, mut lives) = (LedgerBuilder::new(Pairing::Shared), Vec::new());
    for pointer in 0..12_000 {
        let (born, owner, size) = (random.i64(0..900), random.u32(..2), 1 << random.u32(..4));
        let freed = if random.u8(..8) == 0 { i64::MAX } else { born + random.i64(0..100) };
        builder.record(born, true, pointer, size, owner, 0);
        if freed < i64::MAX {
            builder.record(freed, false, pointer, size, owner, 0);
        }
        lives.push(Life { born, freed, owner, size });
    }
    let names = ["b", "a"].map(Rc::from);
    let ledger = Rc::new(builder.finish(0, "Type", &names).unwrap());
    for _ in 0..100 {
        let begin = random.i64(0..1_000);
        let range = TimeRange { begin, end: begin + (random.i64(0..1_000) >> random.u32(..10)) };
        let scan = |belongs: &dyn Fn(&Life) -> bool| {
            let mut counts = Counts::default();
            for life in lives
                .iter()
                .filter(|life| range.contains(life.born) && life.freed > range.end && belongs(life))
            {
                let stays = i64::from(life.freed == i64::MAX);
                add(&mut counts, &[1, life.size, stays, stays * life.size]);
            }
            counts
        };
        for table in tables(&ledger, range) {
            let (rows, mut sum) = (table.rows(None), Counts::default());
            for row in 0..rows.count() {
                let figure = |row: usize, column| rows.cell(row, column).number().unwrap() as i64;
                let is_owner =
                    |life: &Life| rows.cell(row, 0) == names[life.owner as usize].clone().into();
                let ages = || {
                    row.checked_sub(1).map_or(0, |younger| figure(younger, 0) + 1)..=figure(row, 0)
                };
                let counts =
                    [0, 1, 2, 3].map(|column| figure(row, table.headings.len() - 4 + column));
                let expected = match table.id {
                    "survivors" => scan(&is_owner),
                    "survivor_sizes" => scan(&|life| is_owner(life) && life.size == figure(row, 1)),
                    _ => scan(&|life| ages().contains(&(range.end - life.born))),
                };
                assert_eq!(counts, expected, "{} {range:?}", table.id);
                add(&mut sum, &counts);
            }
            assert_eq!(sum, scan(&|_| true), "{} {range:?}", table.id);
        }
    }
}
