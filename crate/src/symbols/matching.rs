//! Chooses, among the files that the user gave, those of the build that ran.

use super::binary::Binary;
use crate::model::Module;
use rustc_hash::FxHashSet;

pub enum Match<'a> {
    /// The files of one build: the binary, its debug file, or both. Never empty.
    Build {
        files: Vec<&'a Binary>,
        is_proven: bool,
    },
    /// It has the module's name, but the trace shows that it is not what ran.
    OtherBuild(&'a Binary),
    /// Two builds have the module's name, and the trace cannot tell which ran.
    Ambiguous([&'a Binary; 2]),
    Nothing,
}

pub fn find<'a>(module: &Module, binaries: &'a [Binary]) -> Match<'a> {
    let bears_name = |binary: &&Binary| {
        let name = binary.name();
        name == module.name() || name.strip_suffix(".debug") == Some(module.name())
    };
    // Of two files with one path, the later replaces the earlier.
    let mut paths = FxHashSet::default();
    let namesakes = binaries.iter().rev().filter(bears_name).filter(|it| paths.insert(it.path()));
    let namesakes: Vec<&Binary> = namesakes.collect();
    let files: Vec<&Binary> = match (&module.build_id, &module.debug_link) {
        (Some(id), _) => with_id(id, binaries).collect(),
        (None, Some((name, crc))) => {
            let links_alike = |it: &&Binary| it.debug_link().is_some_and(|link| link.1 == *crc);
            let stripped = namesakes.iter().copied().filter(links_alike);
            linked(name, *crc, binaries).chain(stripped).collect()
        }
        (None, None) => return by_name(module, &namesakes, binaries),
    };
    match namesakes.first() {
        _ if !files.is_empty() => Match::Build { files, is_proven: true },
        Some(other) => Match::OtherBuild(other),
        None => Match::Nothing,
    }
}

pub fn with_id<'a>(id: &[u8], binaries: &'a [Binary]) -> impl Iterator<Item = &'a Binary> {
    binaries.iter().filter(move |binary| binary.build_id.as_deref() == Some(id))
}

fn linked<'a>(name: &str, crc: u32, binaries: &'a [Binary]) -> impl Iterator<Item = &'a Binary> {
    binaries.iter().filter(move |binary| binary.name() == name && binary.crc() == Some(crc))
}

/// Of several files of one name, the one whose folders are most like the module's.
fn by_name<'a>(module: &Module, namesakes: &[&'a Binary], binaries: &'a [Binary]) -> Match<'a> {
    let likeness = |binary: &Binary| {
        let folders = binary.path().rsplit('/').zip(module.path.rsplit('/')).skip(1);
        let shared = folders.take_while(|(ours, theirs)| ours == theirs).count();
        (binary.name() == module.name(), shared)
    };
    let best = namesakes.iter().map(|binary| likeness(binary)).max();
    let mut likeliest = namesakes.iter().copied().filter(|binary| Some(likeness(binary)) == best);
    let Some(chosen) = likeliest.next() else { return Match::Nothing };
    let is_same_build = |other: &Binary| match &chosen.build_id {
        Some(_) => chosen.build_id == other.build_id,
        None => chosen.crc() == other.crc(),
    };
    if let Some(rival) = likeliest.find(|other| !is_same_build(other)) {
        return Match::Ambiguous([chosen, rival]);
    }
    let mut files = vec![chosen];
    match (&chosen.build_id, chosen.debug_link()) {
        (Some(id), _) => files.extend(with_id(id, binaries)),
        (None, Some((name, crc))) => files.extend(linked(&name, crc, binaries)),
        (None, None) => {}
    }
    Match::Build { files, is_proven: false }
}
