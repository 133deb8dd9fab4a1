use super::*;

#[test]
fn a_resaved_line_gives_the_clean_cells() {
    for line in
        [r#"7,"a b",1.5"#, r#""7";"a b";"1,5";;"#, " 7 \t \"a b\" \t1.5\t", r#"7.0,a b,"1,5""#]
    {
        let mut splitter = Splitter::default();
        let cells = splitter.split(line.as_bytes(), |cells| cells.len() == 3);
        assert_eq!(
            (cells.integer(0, ""), cells.get(1), cells.float(2, "")),
            (Ok(7), &b"a b"[..], Ok(1.5)),
            "{line}"
        );
    }
}

#[test]
fn an_exponent_is_read_only_with_every_digit() {
    let mut splitter = Splitter::default();
    let cells = splitter
        .split("1.2500e+02;\u{2212}1,25E2;1.2E2;1.255E2;1.0000000000000000e16".as_bytes(), |_| {
            false
        });
    let numbers: Vec<Option<i64>> =
        (0..cells.len()).map(|index| cells.integer(index, "").ok()).collect();
    assert_eq!(numbers, [Some(125), Some(-125), None, None, None]);
}

#[test]
fn a_number_that_lost_digits_or_is_ambiguous_names_the_cause() {
    let mut splitter = Splitter::default();
    let cells = splitter.split(b"1,4E+14;12.000", |cells| cells.separator() == b';');
    assert!(
        cells.integer::<u64>(0, "a pointer").unwrap_err().0.contains("spreadsheet has rounded")
    );
    assert!(cells.integer::<u64>(1, "a size").unwrap_err().0.contains("thousands separators"));
}
