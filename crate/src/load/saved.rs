//! Takes the traces out of a saved report. docs/saved-report.md has the layout, and every later
//! release must open what an earlier one saved.

use crate::base::{Refusal, Result, limits, refuse};
use crate::input::{Bundle, Source, Spool};
use base64::engine::general_purpose::STANDARD;
use flate2::read::GzDecoder;
use serde::{Deserialize, Serialize};
use std::io::Read;

pub const VERSION: u32 = 1;
/// Past this much compressed trace, a report is static only.
pub const MAX_PACKED_BYTES: u64 = 128 << 20;

pub const MARK: &str = "<meta name=\"highwater-report\"";
pub const DATA_START: &str = "<script type=\"application/json\" id=\"highwater-data\">";

/// A link's keys and values, in order.
pub type LinkPairs = Vec<(String, String)>;

#[derive(Serialize, Deserialize)]
pub struct Data<'a> {
    pub version: u32,
    pub view: LinkPairs,
    #[serde(borrow)]
    pub traces: Vec<SavedTrace<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedTrace<'a> {
    pub folder: Option<String>,
    /// What was wrong with the archive that it came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub damage: Option<String>,
    #[serde(borrow)]
    pub files: Vec<SavedFile<'a>>,
    /// The names that symbols gave its addresses.
    #[serde(borrow, default, skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<SavedFile<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedFile<'a> {
    pub name: String,
    #[serde(borrow)]
    pub gzip_base64: std::borrow::Cow<'a, str>,
}

pub struct Saved {
    pub link: LinkPairs,
    /// Each with the names that symbols gave it.
    pub bundles: Vec<(Bundle, Vec<Source>)>,
}

/// The traces in a saved report, or `None` if `source` is something else.
pub fn open(source: &Source, spool: Spool) -> Result<Option<Saved>> {
    let mut start = vec![0; 4096];
    source.read_at(0, &mut start)?;
    let start = String::from_utf8_lossy(&start).to_ascii_lowercase();
    if !start.trim_start_matches('\u{feff}').starts_with("<!doctype html") || !start.contains(MARK)
    {
        return Ok(None);
    }
    if source.len > 2 * MAX_PACKED_BYTES {
        refuse!(Limit: "it is larger than any saved report");
    }
    let mut page = vec![0; source.len as usize];
    source.read_at(0, &mut page)?;
    let Some(data_start) = memchr::memmem::find(&page, DATA_START.as_bytes()) else {
        refuse!(
            "it is a static report, which carries no trace";
            "Open it in a browser tab to read it"
        );
    };
    let data = &page[data_start + DATA_START.len()..];
    let data = &data[..memchr::memchr(b'<', data).unwrap_or(data.len())];
    let damaged =
        |error| Refusal::new(format_args!("the saved report is damaged or cut off ({error})"));
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = serde_json::from_slice(data).map_err(damaged)?;
    if version > VERSION {
        refuse!(
            "a newer Highwater saved it, as version {version}";
            "Open it in a browser tab, where it uses its own viewer"
        );
    }
    let Data { view, traces, .. } = serde_json::from_slice(data).map_err(damaged)?;
    let mut unpacked_bytes = 0;
    let mut unpack = |file: SavedFile<'_>| {
        let stream = GzDecoder::new(base64::read::DecoderReader::new(
            file.gzip_base64.as_bytes(),
            &STANDARD,
        ));
        let (storage, len) =
            spool(&mut stream.take(limits::max_expansion(source.len) - unpacked_bytes + 1))?;
        unpacked_bytes += len;
        limits::check_expansion(source.len, unpacked_bytes)
            .map(|()| Source::new(&file.name, storage, len))
    };
    let mut bundles = Vec::new();
    for SavedTrace { folder, damage, files, symbols } in traces {
        let sources = files.into_iter().map(&mut unpack).collect::<Result<_>>()?;
        let names = symbols.into_iter().map(&mut unpack).collect::<Result<_>>()?;
        bundles.push((Bundle { name: folder, sources, damage }, names));
    }
    Ok(Some(Saved { link: view, bundles }))
}
