//! `--suppressions FILE`, which stands for a `--suppress` for each of the file's patterns.

use crate::base::options::{Options, SUPPRESS};
use crate::base::{Position, Refusal, Result, decode_name, limits, refuse, shorten};
use crate::input::{Unpacker, declared_encoding};
use clap::{Arg, ArgAction, value_parser};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

pub const FLAG: &str = "suppressions";

pub fn flag() -> Arg {
    Arg::new(FLAG)
        .long(FLAG)
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .action(ArgAction::Append)
        .help("A file of leak:PATTERN lines, as LeakSanitizer and heaptrack take")
        .help_heading("Analysis")
}

/// The patterns become options, so that a saved report has them without the file.
pub fn add_to(options: &mut Options, path: &Path) -> Result<()> {
    let patterns = read(path, options).and_then(|text| patterns(&text));
    for pattern in patterns.map_err(|refusal| refusal.about(path.display()))? {
        options.add(SUPPRESS.key, &pattern);
    }
    Ok(())
}

fn read(path: &Path, options: &Options) -> Result<String> {
    let (mut bytes, mut text) = (Vec::new(), Vec::new());
    let most = limits::SUPPRESSION_FILE_BYTES;
    std::fs::File::open(path)?.take(most as u64 + 1).read_to_end(&mut bytes)?;
    limits::check_count(bytes.len(), most, "bytes", "Give a file of leak:PATTERN lines")?;
    let mut unpacker = Unpacker::new(declared_encoding(options)?);
    let mut keep = |piece: &[u8]| Ok(text.write_all(piece)?);
    unpacker.feed(&bytes, &mut keep)?;
    unpacker.finish(&mut keep)?;
    Ok(decode_name(&text).replace("\r\n", "\n"))
}

fn patterns(text: &str) -> Result<Vec<String>> {
    let mut patterns = Vec::new();
    for (line, number) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
        if line.strip_prefix("leak:").is_some_and(|pattern| !pattern.is_empty()) {
            patterns.push(line.to_owned());
        } else if line.starts_with('{') {
            refuse!("it is in Valgrind's form"; "Write a line leak:PATTERN for each function");
        } else if !line.is_empty() && !line.starts_with('#') {
            let cause = format!("expected leak:PATTERN, found {:?}", shorten(line, 60));
            return Err(Refusal::new(cause).at(Position::Line(number)));
        }
    }
    Ok(patterns)
}
