//! Opens any dump and process as a tree.

use super::dump::{Dump, Member};
use super::dumps::Dumps;
use super::process::Process;
use super::tables::{EFFECTIVE, OBJECTS, SIZE};
use crate::base::Unit;
use crate::model::{Heading, Scope, Snapshot, Snapshots, Tree, TreeKind};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

const SHARED_SCOPE: &str = "shared";

static KINDS: [TreeKind; 2] = [
    TreeKind { title: "Allocators", headings: &[SIZE, EFFECTIVE, OBJECTS], ranked_by: 1 },
    TreeKind {
        title: "Memory maps",
        headings: &[
            Heading("pss_bytes", "Proportional", Unit::Bytes),
            Heading("private_dirty_bytes", "Private dirty", Unit::Bytes),
            Heading("private_clean_bytes", "Private clean", Unit::Bytes),
            Heading("shared_dirty_bytes", "Shared dirty", Unit::Bytes),
            Heading("shared_clean_bytes", "Shared clean", Unit::Bytes),
            Heading("swapped_bytes", "Swapped", Unit::Bytes),
            Heading("virtual_bytes", "Virtual", Unit::Bytes),
            Heading("regions", "Regions", Unit::Count),
        ],
        ranked_by: 0,
    },
];

pub struct Explorer {
    dumps: Rc<Dumps>,
    list: Vec<Snapshot>,
    scopes: Vec<Scope>,
}

fn process_scope(process: &Process<'_>) -> Option<Scope> {
    let last = process.with_allocators().next_back().or(process.appearances.last().copied())?;
    let ends = process.widest_pair().unwrap_or([last; 2]).map(|appearance| appearance.number - 1);
    Some(Scope { id: process.pid.to_string(), label: process.subject.name.clone(), ends })
}

fn shared_scope(dumps: &[Dump]) -> Option<Scope> {
    let last = dumps.iter().rposition(|dump| !dump.shared_rows.is_empty())?;
    let first = dumps
        .iter()
        .position(|dump| !dump.shared_rows.is_empty() && dump.level == dumps[last].level)?;
    Some(Scope {
        id: SHARED_SCOPE.to_owned(),
        label: "Shared between processes".to_owned(),
        ends: [first, last],
    })
}

impl Explorer {
    pub fn new(dumps: Rc<Dumps>, processes: &[&Process<'_>]) -> Self {
        let list = dumps.list.iter().map(|dump| Snapshot {
            time: dump.time,
            detail: dump.level.name(),
            note: if dump.has_maps() { "with memory maps" } else { "" }.to_owned(),
        });
        let mut scopes: Vec<_> =
            processes.iter().filter_map(|process| process_scope(process)).collect();
        scopes.extend(shared_scope(&dumps.list));
        Self { list: list.collect(), dumps, scopes }
    }

    fn allocators(&self, rows: &Range<usize>) -> Tree {
        let paths = &self.dumps.paths;
        let (mut tree, mut nodes) = (Tree::default(), FxHashMap::default());
        for allocator in self.dumps.allocators(rows) {
            let parent =
                paths.parent(allocator.path).and_then(|parent| nodes.get(&parent).copied());
            let node = tree.child(parent.unwrap_or(Tree::ROOT), paths.lasting_name(allocator.path));
            // Types of one name become one row.
            let own = [Some(allocator.size), Some(allocator.effective), allocator.objects];
            let sum = |(column, figure): (usize, Option<i64>)| {
                figure.into_iter().chain(tree.value(node, column)).reduce(i64::saturating_add)
            };
            tree.nodes[node].values = own.into_iter().enumerate().map(sum).collect();
            nodes.insert(allocator.path, node);
        }
        tree
    }

    fn maps(&self, member: &Member) -> Tree {
        let mut tree = Tree::default();
        for map in &member.maps {
            let file = &*self.dumps.files[map.file as usize];
            let node = tree.child(Tree::ROOT, if file.is_empty() { "(no file)" } else { file });
            tree.nodes[node].values =
                map.figures.into_iter().chain([map.regions]).map(Some).collect();
        }
        tree
    }
}

impl Snapshots for Explorer {
    fn noun(&self) -> &'static str {
        "dump"
    }

    fn list(&self) -> &[Snapshot] {
        &self.list
    }

    fn kinds(&self) -> &'static [TreeKind] {
        if self.dumps.list.iter().any(Dump::has_maps) { &KINDS } else { &KINDS[..1] }
    }

    fn scopes(&self) -> &[Scope] {
        &self.scopes
    }

    fn tree(&self, kind: usize, snapshot: usize, scope: &str) -> Option<Tree> {
        let dump = self.dumps.list.get(snapshot)?;
        let member = || dump.members.get(&scope.parse().ok()?);
        let tree = match (kind, scope) {
            (0, SHARED_SCOPE) => self.allocators(&dump.shared_rows),
            (0, _) => self.allocators(&member()?.rows),
            (1, _) => self.maps(member()?),
            _ => return None,
        };
        (tree.nodes.len() > 1).then_some(tree)
    }
}
