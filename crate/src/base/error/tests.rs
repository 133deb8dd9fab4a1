use super::{ErrorKind, Refusal, Result};
use crate::base::Position;

fn too_many(count: usize) -> Result<()> {
    refuse!(Limit: "it has {} rows", count; "Keep {} of them", count - 1)
}

#[test]
fn a_refusal_reads_as_cause_position_and_remedy() {
    let refusal = too_many(3).unwrap_err().at(Position::Line(7)).at(Position::Byte(90));
    assert_eq!(refusal.kind(), ErrorKind::Limit);
    assert_eq!(refusal.about("a.csv").to_string(), "a.csv: it has 3 rows (line 7). Keep 2 of them");
}

#[test]
fn a_refusal_keeps_its_kind_through_an_io_error() {
    let refusal = too_many(3).unwrap_err();
    assert_eq!(Refusal::from(std::io::Error::other(refusal.clone())), refusal);
    assert_eq!(Refusal::from(std::io::Error::other("no room")).kind(), ErrorKind::Io);
}
