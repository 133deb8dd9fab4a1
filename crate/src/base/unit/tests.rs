use super::*;

#[test]
fn figures_read_as_people_say_them() {
    let sizes =
        [0.0, 1023.0, 115_207.0, 4_032_245.0, -67_108_864.0].map(|size| Unit::Bytes.format(size));
    assert_eq!(sizes, ["0 B", "1,023 B", "112.5 KiB", "3.8 MiB", "-64 MiB"]);
    let durations = [999.0, 40_230_000.0, 9e10, 4.32e13].map(|ns| Unit::Ns.format(ns));
    assert_eq!(durations, ["999 ns", "40.2 ms", "90 s", "12 h"]);
    assert_eq!(Unit::Number.format(0.001_234_5), "0.00123");
    assert_eq!(Unit::Bytes.format_exact(-123_456), "-123,456 B");
    assert_eq!(
        [2048.0, 0.5].map(|rate| Unit::Bytes.format_rate(rate)),
        ["+120 KiB/min", "+1.8 KiB/h"]
    );
}

#[test]
fn typed_amounts_need_a_unit_that_fits() {
    let sizes =
        ["512MiB", "1.5 gb", "2k", "77", "5 ms", "MiB", "1é"].map(|text| Unit::Bytes.parse(text));
    assert_eq!(
        sizes,
        [Some(536_870_912.0), Some(1.5e9), Some(2048.0), Some(77.0), None, None, None]
    );
    assert_eq!(
        ["1.5", "250ms", "inf"].map(|text| Unit::Ns.parse(text)),
        [Some(1.5e9), Some(2.5e8), None]
    );
}
