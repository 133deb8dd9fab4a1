//! Finds the programs, libraries and debug files among what a user brings.

use crate::base::{Result, refuse};
use crate::input::{Bundle, ExpansionBudget, Source, Spool, is_archive, read_head, unpack_archive};

/// A build folder has thousands of these, and in a browser each look at a file is slow.
const OTHER_EXTENSIONS: [&str; 20] = [
    "c", "cc", "cpp", "h", "hpp", "rs", "py", "js", "o", "a", "d", "rlib", "rmeta", "cmake", "txt",
    "log", "csv", "json", "xml", "html",
];

/// An ELF program or shared library, or the debug file of one. Object files and core dumps are not.
fn is_binary(source: &Source) -> bool {
    let mut start = [0; 18];
    source.read_at(0, &mut start).is_ok()
        && matches!(
            start,
            [0x7f, b'E', b'L', b'F', _, 1, .., 2 | 3, 0]
                | [0x7f, b'E', b'L', b'F', _, 2, .., 0, 2 | 3]
        )
}

/// Takes them out of `bundle`, also from hidden folders such as `.build-id` and `.libs`.
pub fn take(bundle: &mut Bundle) -> Vec<Source> {
    let is_other = |name: &str| {
        name.rsplit_once('.').is_some_and(|(_, end)| OTHER_EXTENSIONS.contains(&end))
            || name.split('/').any(|folder| folder == ".git")
    };
    let taken = bundle.sources.extract_if(.., |it| !is_other(&it.name) && is_binary(it));
    let mut binaries: Vec<Source> = taken.collect();
    if let Some(folder) = &bundle.name {
        binaries.iter_mut().for_each(|binary| binary.name = format!("{folder}/{}", binary.name));
        binaries.sort_by(|left, right| left.name.cmp(&right.name));
    }
    binaries
}

/// Those of a bundle that was given for its symbols alone. It may be an archive.
pub fn symbols_in(mut bundle: Bundle, spool: Spool) -> Result<Vec<Source>> {
    let mut binaries = take(&mut bundle);
    for source in bundle.sources.iter().filter(|_| bundle.name.is_none()) {
        let head = read_head(source)?;
        if is_archive(&head) {
            let budget = &mut ExpansionBudget::of(source);
            binaries.extend(take(&mut unpack_archive(source, &head, spool, budget)?));
        } else if head.starts_with(b"\x7fELF") && binaries.is_empty() {
            refuse!(
                Unrecognised: "{} is compressed, an object file or a core dump", source.name;
                "Symbols come from a plain program, shared library or debug file"
            );
        }
    }
    if binaries.is_empty() {
        refuse!(Unrecognised: "no program, shared library or debug file in the ELF format of Linux is there");
    }
    Ok(binaries)
}
