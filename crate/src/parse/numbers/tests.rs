use super::*;

#[test]
fn thousands_are_taken_only_in_groups_of_three() {
    let read =
        |cell| [Mark::Point, Mark::Comma].map(|mark| parse(cell, mark).map(|(number, _)| number));
    assert_eq!(read("1,234"), [Some(1234.0), Some(1.234)]);
    assert_eq!(read("0,234"), [None, Some(0.234)]);
    assert_eq!(read("-1.234.567,5"), [None, Some(-1_234_567.5)]);
    assert_eq!(read("1 234 MiB"), [Some(1234.0); 2]);
    assert_eq!(read("1.5e-3"), [Some(0.0015), None]);
    for text in ["1e999", "inf", "0x1f", "12:30", "1,2,3", "P8", "10.0.0.1"] {
        assert_eq!(read(text), [None; 2], "{text}");
    }
}
