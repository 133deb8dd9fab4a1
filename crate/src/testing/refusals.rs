//! A file that is not read is told what it seems to be, and what to do next.

use super::packing::{gzip, tar};
use super::report_of;
use crate::base::ErrorKind;

#[test]
fn a_refusal_names_the_kind_of_file_and_the_next_step() {
    let cases: [(&[u8], &str, &str); 9] = [
        (br#"{"snapshot":{"meta":{"node_fields":["self_size"]}}}"#, "V8 heap snapshot", "DevTools"),
        (b"memray\0\x0b\0\0\0", "memray", "memray flamegraph"),
        (b"PERFILE2\x68\0\0\0", "perf.data", "perf script"),
        (b"\x17\x08\x44tracing6\0", "trace.dat", "trace-cmd report"),
        (b"JAVA PROFILE 1.0.2\0", "Java heap dump", "-Xlog:gc"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "web page", "raw file"),
        (b"\x01\x02\x03\xf0", "binary data", "highwater record"),
        (br#"{"name": "left-pad"}"#, "JSON", "--pattern"),
        (b"Dear reader,\nnothing is measured here.\n", "text", "highwater record"),
    ];
    for (content, what, next) in cases {
        for content in [content.to_vec(), gzip(content), tar(&[("file", content)])] {
            let refusal = report_of(content, &[]).unwrap_err();
            assert_eq!(refusal.kind(), ErrorKind::Unrecognised, "{refusal}");
            assert!(refusal.cause().contains(what), "{refusal}");
            assert!(refusal.remedy().unwrap().contains(next), "{refusal}");
        }
    }
}
