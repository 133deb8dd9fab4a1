use super::*;

#[test]
fn names_that_differ_only_in_the_middle_stay_apart() {
    let mut names = Names::new("types", 4);
    let ids = ["12345678-a-12345678", "12345678-b-12345678", "", "\0", "12345678-a-12345678"]
        .map(|name| names.intern(name.as_bytes()).unwrap());
    assert_eq!(ids, [0, 1, 2, 3, 0]);
    assert!(names.intern(b"fifth").unwrap_err().to_string().contains("more than 4 types"));
}
