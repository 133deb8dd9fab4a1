//! Each type of both languages, followed by a field that shows where decoding arrived.

use super::{read, with_fields};
use serde_json::{Value, json};

#[test]
fn tsdl_types_take_the_room_that_they_should() {
    let cases: [(&str, &str, &[u8], i64); 16] = [
        (
            "le",
            r"enum : u8 { a = '\n', b = '\x41' ... '\102', c = '\'' } k; variant <k> { u8 a; u8 b[2]; u8 c; } v; u8 x;",
            &[b'B', 0, 0, 7],
            7,
        ),
        (
            "le",
            "integer { size = 3; } a; integer { size = 13; signed = TRUE; } x;",
            &[0xf0, 0xff],
            -2,
        ),
        ("be", "integer { size = 3; } a; integer { size = 13; } x;", &[0xe1, 0x02], 0x102),
        ("le", "integer { size = 16; byte_order = network; } x;", &[1, 2], 0x102),
        (
            "le",
            "integer { size = 4; } a; integer { size = 64; align = 1; } x; u8 b;",
            &[0x1f, 0, 0, 0, 0, 0, 0, 0, 0x4, 0],
            1 << 62 | 1,
        ),
        ("le", "u8 a; integer { size = 010; align = 0x20; } x;", &[0, 0, 0, 0, 7], 7),
        (
            "le",
            "floating_point { exp_dig = 8; mant_dig = 24; } f; /* , */ u8 _x; // ;\n",
            &[0, 0, 0, 0, 7],
            7,
        ),
        ("le", "u8 __n; unsigned int v[__n], w[0]; u8 x;", &[1, 0, 0, 0, 0, 7], 7),
        (
            "le",
            "u8 n; struct { integer { size = 8; align = 16; } v[n]; } inner; u8 x;",
            &[2, 0, 1, 0, 1, 7],
            7,
        ),
        ("le", "u8 n; integer { size = 8; align = 32; } empty[n]; u8 x;", &[0, 0, 0, 0, 7], 7),
        (
            "le",
            "struct { u8 n; } a; string v[event.fields.a.n]; u8 w[a.n][2]; u8 x;",
            &[1, b'a', 0, 1, 1, 7],
            7,
        ),
        ("le", "struct { u8 n; u8 v[n]; } each[2]; u8 x;", &[1, 9, 2, 9, 9, 7], 7),
        (
            "le",
            "enum : u8 { a = 4, \"b\", } t; variant <t> { u8 a; string _b; } v; u8 x;",
            &[5, b'a', 0, 7],
            7,
        ),
        (
            "le",
            "variant named { u8 a; unsigned int b; }; enum e : u8 { a, b }; enum e t; variant named <t> v; u8 x;",
            &[0, 9, 7],
            7,
        ),
        (
            "le",
            "typedef u8 pair[2]; const pair p; integer { size = 128; } wide[0]; u8 x;",
            &[9, 9, 7],
            7,
        ),
        (
            "le",
            "integer { size = 64; } n; struct { } nothing[n]; u8 x;",
            &[255, 255, 255, 255, 255, 255, 255, 255, 7],
            7,
        ),
    ];
    for (byte_order, fields, bytes, x) in cases {
        let read = read(&with_fields(byte_order, fields), bytes).unwrap();
        assert_eq!((read.integers, read.warnings), (vec![x], vec![]), "{fields}");
    }
}

#[test]
fn an_array_of_characters_is_text_up_to_its_first_nul() {
    let fields = "u8 n; integer { size = 8; encoding = UTF8; } s[n]; u8 x;";
    let read = read(&with_fields("le", fields), b"\x04ab\0c\x07").unwrap();
    assert_eq!((read.texts, read.integers), (vec!["ab".to_owned()], vec![7]));
}

fn ctf2(members: &[(&str, Value)]) -> String {
    let members: Vec<Value> =
        members.iter().map(|(name, class)| json!({ "name": name, "field-class": class })).collect();
    let byte = json!({ "type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian" });
    let payload = json!({ "type": "structure", "member-classes": members });
    let fragments = [
        json!({ "type": "preamble", "version": 2 }),
        json!({ "type": "field-class-alias", "name": "u8", "field-class": byte }),
        json!({ "type": "data-stream-class" }),
        json!({ "type": "event-record-class", "payload-field-class": payload }),
    ];
    fragments.iter().map(|fragment| format!("\x1e{fragment}\n")).collect()
}

#[test]
fn ctf2_classes_take_the_room_that_they_should() {
    let n = json!({ "path": ["n"] });
    let inner =
        json!({ "type": "dynamic-length-blob", "length-field-location": { "path": [null, "n"] } });
    let options = json!([
        { "selector-field-ranges": [[0, 0]], "field-class": "u8" },
        { "selector-field-ranges": [[9, 9], [1, 3]], "field-class": { "type": "static-length-string", "length": 2 } },
    ]);
    let absolute = json!({ "origin": "event-record-payload", "path": ["n"] });
    let nested =
        json!([{ "name": "n", "field-class": "u8" }, { "name": "b", "field-class": inner }]);
    let array = json!({
        "type": "dynamic-length-array", "length-field-location": absolute, "element-field-class": "u8",
    });
    let cases: [(Value, &[u8]); 8] = [
        (json!({ "type": "variable-length-unsigned-integer" }), &[0, 0x80, 0x01]),
        (
            json!({ "type": "null-terminated-string", "encoding": "utf-16le" }),
            &[0, b'a', 0, 0, 1, 0, 0],
        ),
        (array, &[2, 9, 9]),
        (json!({ "type": "structure", "member-classes": nested }), &[1, 5, 9]),
        (
            json!({ "type": "variant", "selector-field-location": n, "options": options }),
            &[2, 9, 9],
        ),
        (json!({ "type": "optional", "selector-field-location": n, "field-class": "u8" }), &[0]),
        (json!({ "type": "optional", "selector-field-location": n, "field-class": "u8" }), &[4, 9]),
        (json!({ "type": "structure", "minimum-alignment": 32 }), &[0, 9, 9, 9]),
    ];
    for (class, bytes) in cases {
        let metadata = ctf2(&[("n", json!("u8")), ("_x", class.clone()), ("x", json!("u8"))]);
        let read = read(&metadata, &[bytes, &[7]].concat()).unwrap();
        assert_eq!((read.integers, read.warnings), (vec![7], vec![]), "{class}");
    }
}

#[test]
fn ctf2_integers_may_be_variable_or_reversed() {
    let signed = ctf2(&[("x", json!({ "type": "variable-length-signed-integer" }))]);
    assert_eq!(read(&signed, &[0xc0, 0xbb, 0x78, 0x3f]).unwrap().integers, [-123_456, 63]);
    let reversed = json!({
        "type": "fixed-length-bit-array", "length": 8, "byte-order": "little-endian", "bit-order": "last-to-first",
    });
    assert_eq!(read(&ctf2(&[("x", reversed)]), &[0x03]).unwrap().integers, [0xc0]);
}

#[test]
fn ctf2_extensions_are_refused() {
    let metadata = ctf2(&[]).replace("\"version\":2", "\"version\":2,\"extensions\":{\"acme\":{}}");
    assert!(read(&metadata, &[0]).err().unwrap().contains("extensions of \"acme\""));
}
