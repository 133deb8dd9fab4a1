use super::*;

#[test]
fn colours_go_and_the_text_stays() {
    assert_eq!(plain_line(b"\x1b[1m\x1b[00;34m  Direct leak\x1b[0m "), "Direct leak");
    assert_eq!(plain_line(b"cut in a colour \x1b[3"), "cut in a colour");
    assert_eq!(plain_line("\u{a0}in\u{a0}loss record".as_bytes()), "in loss record");
}

#[test]
fn the_place_is_read_from_the_right() {
    let split = name_and_place("call(void (*)(int)) (in /opt/a (x86)/lib.so)");
    assert_eq!(split, Some(("call(void (*)(int))", "in /opt/a (x86)/lib.so")));
    assert_eq!(name_and_place("Index::add(int)"), None);
    assert_eq!(name_and_place("unopened)"), None);
}

#[test]
fn a_column_is_not_the_line() {
    assert_eq!(file_and_line("a.c:42:7"), Some(("a.c", 42)));
    assert_eq!(file_and_line(r"C:\src\a.c:42"), Some((r"C:\src\a.c", 42)));
    assert_eq!(file_and_line("lib.so:0x42"), None);
}
