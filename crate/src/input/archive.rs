//! Opens zip and tar files, also inside gzip or zstd. Stored entries stay where they are;
//! compressed ones are inflated into a spool. Small ones of either kind are held in memory, since
//! in a browser each read of a file takes milliseconds.

use super::{Bundle, Decompressor, Source, Spool, streamed_zip};
use crate::base::{Result, decode_name, limits};
use rustc_hash::FxHashMap;
use std::io::{self, Read, Seek, SeekFrom};
use zip::read::read_zipfile_from_stream_with_compressed_size;
use zip::{CompressionMethod, ZipArchive};

const SMALL_ENTRY_BYTES: u64 = 64 << 10;
const HELD_BYTES: u64 = 64 << 20;

/// What has come out of an archive, and out of those inside it. The limits are on these sums.
pub struct ExpansionBudget {
    archive_bytes: u64,
    unpacked_bytes: u64,
    entries: usize,
    held_bytes: u64,
}

impl ExpansionBudget {
    pub fn of(archive: &Source) -> Self {
        Self { archive_bytes: archive.len, unpacked_bytes: 0, entries: 0, held_bytes: 0 }
    }

    /// Whether an entry of this size may stay in memory, and if so counts it.
    fn hold(&mut self, bytes: u64) -> bool {
        let fits = bytes <= SMALL_ENTRY_BYTES && self.held_bytes + bytes <= HELD_BYTES;
        self.held_bytes += if fits { bytes } else { 0 };
        fits
    }

    /// Fails for good once a limit is passed, also with nothing to add.
    pub fn add(&mut self, entries: usize, bytes: u64) -> Result<()> {
        self.entries = self.entries.saturating_add(entries);
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes);
        limits::check_count(
            self.entries,
            limits::ARCHIVE_ENTRIES,
            "entries",
            "Pack the trace alone",
        )?;
        limits::check_expansion(self.archive_bytes, self.unpacked_bytes)
    }
}

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

pub fn is_archive(head: &[u8]) -> bool {
    is_zip(head) || head.get(257..262) == Some(b"ustar")
}

/// The files in `archive`, whose `head` shows that it is one.
pub fn unpack_archive(
    archive: &Source,
    head: &[u8],
    spool: Spool,
    budget: &mut ExpansionBudget,
) -> Result<Bundle> {
    let mut unpacking = Unpacking { spool, budget, files: Vec::new(), damage: None };
    let plain = unpacking.decompress(archive)?;
    if is_zip(head) {
        unpacking.unzip(&plain)?
    } else {
        unpacking.untar(&plain)?
    }
    Ok(Bundle {
        name: Some(archive.name.clone()),
        sources: unpacking.files,
        damage: unpacking.damage,
    })
}

struct Unpacking<'a> {
    spool: Spool,
    budget: &'a mut ExpansionBudget,
    files: Vec<Source>,
    damage: Option<String>,
}

impl Unpacking<'_> {
    fn decompress(&mut self, archive: &Source) -> Result<Source> {
        match Decompressor::for_source(archive)? {
            Some(packed) => self.inflate(&archive.name, &mut packed.reader(archive.reader())),
            None => Ok(archive.clone()),
        }
    }

    fn unzip(&mut self, archive: &Source) -> Result<()> {
        let buffered = archive.buffered();
        let mut zip = match ZipArchive::new(buffered.reader()) {
            Ok(zip) => zip,
            Err(error) => {
                self.unzip_from_start(&buffered)?;
                self.damage = Some(format!("the zip file is damaged or cut off ({error})"));
                return Ok(());
            }
        };
        self.budget.add(zip.len(), 0)?;
        for index in 0..zip.len() {
            if let Err(error) = self.unzip_entry(archive, &mut zip, index)? {
                self.damage =
                    Some(format!("file {} of the zip cannot be read ({error})", index + 1));
            }
        }
        Ok(())
    }

    /// A zip's directory is at its end, and so is the first thing that a cut loses.
    fn unzip_from_start(&mut self, archive: &Source) -> Result<()> {
        let mut stream = archive.reader();
        loop {
            let streamed = streamed_zip::extent(archive, stream.stream_position()?)?;
            let size = streamed.as_ref().map_or(0, |extent| extent.packed_bytes);
            let Ok(Some(mut entry)) =
                read_zipfile_from_stream_with_compressed_size(&mut stream, size)
            else {
                return Ok(());
            };
            self.budget.add(1, 0)?;
            if entry.is_file() {
                let name = decode_name(entry.name_raw()).into_owned();
                let file = self.inflate(&name, &mut entry)?;
                self.add(file);
            }
            drop(entry);
            if let Some(extent) = streamed {
                stream.seek(SeekFrom::Start(extent.next))?;
            }
        }
    }

    /// The inner error costs one entry, the outer one the archive.
    fn unzip_entry(
        &mut self,
        archive: &Source,
        zip: &mut ZipArchive<impl Read + Seek>,
        index: usize,
    ) -> Result<zip::result::ZipResult<()>> {
        let mut entry = match zip.by_index(index) {
            Ok(entry) => entry,
            Err(error) => return Ok(Err(error)),
        };
        let name = decode_name(entry.name_raw()).into_owned();
        match entry.data_start() {
            _ if !entry.is_file() => {}
            Some(start)
                if entry.compression() == CompressionMethod::Stored
                    && entry.size() > SMALL_ENTRY_BYTES =>
            {
                // Entries may overlap, so stored ones can add up to a bomb too.
                let file = archive.slice(&name, start, entry.size());
                self.budget.add(0, file.len)?;
                self.add(file);
            }
            _ => {
                let file = self.inflate(&name, &mut entry)?;
                self.add(file);
            }
        }
        Ok(Ok(()))
    }

    fn untar(&mut self, plain: &Source) -> Result<()> {
        let buffered = plain.buffered();
        let (mut tar, mut stored) = (tar::Archive::new(buffered.reader()), FxHashMap::default());
        for (index, entry) in tar.entries_with_seek()?.enumerate() {
            self.budget.add(1, 0)?;
            match entry {
                Ok(entry) if entry.header().entry_type().is_file() => {
                    let name = decode_name(&entry.path_bytes()).into_owned();
                    let start = entry.raw_file_position();
                    let mut file = plain.slice(&name, start, entry.size());
                    if self.budget.hold(file.len) {
                        let mut bytes = vec![0; file.len as usize];
                        buffered.read_at(start, &mut bytes)?;
                        file = Source::from_bytes(&name, bytes);
                    }
                    if file.len < entry.size() {
                        self.damage = Some(format!("the archive is cut off inside {name}"));
                    }
                    stored.insert(tidy_path(&name), file.clone());
                    self.add(file);
                }
                Ok(entry) if entry.header().entry_type().is_hard_link() => {
                    let target =
                        tidy_path(&decode_name(&entry.link_name_bytes().unwrap_or_default()));
                    let name = decode_name(&entry.path_bytes()).into_owned();
                    if let Some(file) = stored.get(&target).cloned() {
                        self.budget.add(0, file.len)?;
                        self.add(Source { name, ..file });
                    }
                }
                Ok(entry) if entry.header().entry_type().is_gnu_sparse() => {
                    let name = decode_name(&entry.path_bytes()).into_owned();
                    self.damage = Some(format!(
                        "{name} is left out, since tar stored it as a sparse file. Unpack it first"
                    ));
                }
                Ok(_) => {}
                Err(error) => {
                    self.damage.get_or_insert(format!(
                        "the archive is damaged after {index} entries ({error})"
                    ));
                    break;
                }
            }
        }
        Ok(())
    }

    fn inflate(&mut self, name: &str, stream: &mut dyn Read) -> Result<Source> {
        let spool = self.spool;
        let mut content = Inflating { stream, name, unpacking: self, has_ended: false };
        let mut start = Vec::new();
        content.by_ref().take(SMALL_ENTRY_BYTES + 1).read_to_end(&mut start)?;
        if content.unpacking.budget.hold(start.len() as u64) {
            return Ok(Source::from_bytes(name, start));
        }
        let (storage, len) = spool(&mut start.as_slice().chain(content))?;
        Ok(Source::new(name, storage, len))
    }

    fn add(&mut self, file: Source) {
        self.files.push(Source { name: tidy_path(&file.name), ..file });
    }
}

fn tidy_path(path: &str) -> String {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

/// Ends quietly at damage, so that what came before it is kept, and fails past the expansion limit.
struct Inflating<'a, 'b> {
    stream: &'a mut dyn Read,
    name: &'a str,
    unpacking: &'a mut Unpacking<'b>,
    has_ended: bool,
}

impl Read for Inflating<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let count = self.stream.read(buffer).unwrap_or_else(|error| {
            self.unpacking.damage =
                Some(format!("{} is cut off or damaged in the archive ({error})", self.name));
            self.has_ended = true;
            0
        });
        self.unpacking.budget.add(0, count as u64).map_err(io::Error::other)?;
        Ok(count)
    }
}
