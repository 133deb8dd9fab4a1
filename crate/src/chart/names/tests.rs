use super::*;

#[test]
fn names_that_start_alike_keep_the_part_that_differs() {
    let names =
        ["pipeline::stage::decode", "pipeline::stage::encode", "a long name of its own", "io"];
    assert_eq!(
        fit_names(names.into_iter(), 12),
        ["…age::decode", "…age::encode", "a long name…", "io"]
    );
    let numbered = ["worker-of-the-pool-1 waits for input", "worker-of-the-pool-2 waits for input"];
    assert_eq!(fit_names(numbered.into_iter(), 12), ["…ol-1 waits…", "…ol-2 waits…"]);
    assert_eq!(fit_names(names.into_iter(), 0).len(), 4);
}

#[test]
fn wrapping_loses_nothing() {
    let (font, text) =
        (Font { size: 10, is_bold: false }, "short words and_one_that_is_too_long 終");
    let lines = wrap(text, font, 72);
    assert_eq!(lines, ["short words ", "and_one_that", "_is_too_long ", "終"]);
}
