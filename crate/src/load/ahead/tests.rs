use super::super::Loader;
use super::CHUNK_BYTES;
use crate::base::options::Options;
use crate::testing::job;
use std::io::Write;

/// Stored and not deflated, so that a quick test has several chunks.
fn packed(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_second_thread_changes_neither_a_whole_file_nor_a_cut_or_refused_one() {
    let rows = format!("+ 0\n#{}\n", "x".repeat(200)).repeat(CHUNK_BYTES / 25);
    let whole = packed(&format!("v 10400 3\na 8 0\n{rows}# ips: 0\n"));
    let refused = packed(&format!("v 10400 3\na 8 0\n+ 7\n{rows}"));
    for (bytes, is_read) in [(&whole[..], true), (&whole[..400_000], true), (&refused[..], false)] {
        let (job, options) =
            (job(vec![("trace".into(), bytes.to_vec())]).unwrap(), Options::default());
        assert!(super::suits(&job.sources[0]).unwrap());
        let mut done = 0;
        let threaded = job.load(&options, &mut |bytes| done += bytes);
        let mut loader = Loader::new(job, &options).unwrap();
        let plain =
            loader.feed(bytes).and_then(|()| loader.end_source()).and_then(|()| loader.finish());
        let [threaded, plain] = [threaded, plain]
            .map(|it| it.map(|it| (it.log.records, format!("{:?}", it.log.warnings))));
        assert_eq!(threaded, plain);
        assert_eq!((plain.is_ok(), done == bytes.len() as u64), (is_read, is_read));
    }
}
