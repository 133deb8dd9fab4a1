use super::is_telling;

#[test]
fn addresses_and_serial_numbers_are_not_telling() {
    let numbered = [
        "0x1004000b7480",
        "__1c85",
        "directMap_3",
        "bucket_0000016",
        "page_0",
        "3B3B8CBD62AB",
        "buckets",
    ];
    assert_eq!(numbered.map(is_telling), [false; 7]);
    assert_eq!(["array_buffer", "old_space", "v8", "SkSurface", "cc"].map(is_telling), [true; 5]);
}
