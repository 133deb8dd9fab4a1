//! A file that the command writes: never over one of its inputs, and whole or not at all.

use super::files;
use crate::base::options::Options;
use crate::base::{Refusal, Result, refuse};
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub struct Destination<'a> {
    path: &'a Path,
}

impl<'a> Destination<'a> {
    /// Make it before any input is read, so that a mistake costs no waiting.
    pub fn new(path: &'a Path, inputs: &[PathBuf], options: &Options) -> Result<Self> {
        if let Some(existing) = identity(path)
            && inputs.iter().any(|input| reads(input, &existing, options))
        {
            refuse!(
                Usage: "{} is one of the inputs, and writing it would destroy it", path.display();
                "Give the output another name"
            );
        }
        Ok(Self { path })
    }

    pub fn write(&self, content: &[u8]) -> Result<()> {
        replace(self.path, content).map_err(|error| Refusal::from(error).about(self.path.display()))
    }
}

/// Of a regular file, by whichever name or link. To open a pipe would block.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// A folder's other files, such as an earlier report, may be replaced.
fn reads(input: &Path, file: &Handle, options: &Options) -> bool {
    let is_the_file = |path: &Path| identity(path).as_ref() == Some(file);
    if input == Path::new("-") {
        return Handle::stdin().is_ok_and(|stdin| stdin == *file);
    }
    if !input.is_dir() {
        return is_the_file(input);
    }
    let mut inside = walkdir::WalkDir::new(input).into_iter().flatten();
    inside.any(|entry| is_the_file(entry.path()) && files::holds_trace(entry.path(), options))
}

/// Writes beside the file and renames, so that a failure leaves the old one.
fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    let target = match &existing {
        Some(metadata) if !metadata.is_file() => return fs::write(path, content),
        Some(_) => {
            // A rename would take no notice of a read-only file.
            File::options().append(true).open(path)?;
            path.canonicalize()?
        }
        None => {
            fs::read_link(path).map_or_else(|_| path.into(), |to| path.with_file_name("").join(to))
        }
    };
    let folder = target.parent().unwrap_or(Path::new(""));
    // Made as any new file is, with the user's umask.
    let mut draft = tempfile::Builder::new()
        .prefix(".highwater-")
        .make_in(folder, |it| File::create_new(it))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.as_file_mut().write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failed| failed.error)
}
