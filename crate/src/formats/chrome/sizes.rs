//! Chromium's rules for sizes. A size counts the same bytes under each path that describes them; an
//! effective size charges each byte once, to its most important owners, in equal parts.

use super::graph::{Graph, NodeId};
use super::paths::Paths;
use crate::base::{Result, limits};

#[derive(Clone, Copy)]
struct Share {
    /// The bytes under a node that own nothing further down.
    not_owning: i64,
    /// The bytes under a node that nothing owns further down.
    not_owned: i64,
    /// The part that it gets of what it owns.
    owning: f64,
    /// The part of it that its owners leave.
    owned: f64,
}

/// Completes every size, and gives the effective sizes by node. `order` has dependants first.
pub fn resolve(graph: &mut Graph, order: Vec<NodeId>, paths: &mut Paths) -> Result<Vec<i64>> {
    derive_sizes(graph, &order, paths)?;
    let added_leaves = graph.ids().skip(order.len());
    let order: Vec<NodeId> = added_leaves.chain(order).collect();
    // No sum below exceeds this one.
    let mut leaves = graph.nodes.iter().filter(|node| node.is_leaf());
    limits::checked(
        leaves.try_fold(0_i64, |sum, leaf| sum.checked_add(leaf.size)),
        "allocator sizes",
    )?;
    Ok(effective_sizes(graph, &order, &shares(graph, &order)))
}

fn largest_owner(graph: &Graph, id: NodeId) -> i64 {
    graph.owners(id).map(|owner| graph[owner].size).max().unwrap_or(0)
}

/// The depth of the deepest node that holds both an owner and its target, or 0.
fn depth_in_common(graph: &Graph, owner: NodeId) -> u8 {
    let mut pair = graph[owner].owns.map(|target| (owner, target));
    while let Some((left, right)) = pair {
        if left == right {
            return graph[left].depth;
        }
        let (deeper, other) =
            if graph[left].depth > graph[right].depth { (left, right) } else { (right, left) };
        pair = graph[deeper].parent.map(|parent| (parent, other));
    }
    0
}

#[inline(never)]
fn derive_sizes(graph: &mut Graph, order: &[NodeId], paths: &mut Paths) -> Result<()> {
    let common_depths: Vec<u8> = graph.ids().map(|id| depth_in_common(graph, id)).collect();
    let mut pending = Vec::new();
    for &id in order {
        // The sum of the leaves, without the subtrees that own something under this same node.
        let mut below: i64 = 0;
        pending.push(id);
        while let Some(parent) = pending.pop() {
            for child in graph.children(parent) {
                if common_depths.get(child as usize).is_some_and(|&depth| depth >= graph[id].depth)
                {
                    continue;
                }
                match graph[child].is_leaf() {
                    true => {
                        below = limits::checked(
                            below.checked_add(graph[child].size),
                            "allocator sizes",
                        )?
                    }
                    false => pending.push(child),
                }
            }
        }
        let size = graph[id].size.max(below).max(largest_owner(graph, id));
        graph[id].size = size;
        if size > below && !graph[id].is_leaf() {
            let path = paths.unspecified(graph[id].path)?;
            let rest = graph.find_or_add(graph[id].scope, path, paths);
            graph[rest].size =
                limits::checked(graph[rest].size.checked_add(size - below), "allocator sizes")?;
        }
    }
    Ok(())
}

#[inline(never)]
fn shares(graph: &Graph, order: &[NodeId]) -> Vec<Share> {
    let whole = |size| Share { not_owning: size, not_owned: size, owning: 1.0, owned: 1.0 };
    let mut shares: Vec<Share> =
        graph.nodes.iter().map(|node| whole(if node.is_leaf() { node.size } else { 0 })).collect();
    let mut owners = Vec::new();
    for &id in order {
        let (node, share) = (&graph[id], shares[id as usize]);
        if let Some(parent) = node.parent {
            let sums = &mut shares[parent as usize];
            sums.not_owning += if node.owns.is_none() { share.not_owning } else { 0 };
            let not_owned = if node.is_owned() {
                node.size - largest_owner(graph, id)
            } else {
                share.not_owned
            };
            sums.not_owned = sums.not_owned.saturating_add(not_owned);
        }
        if node.is_owned() {
            owners.clear();
            // `!` reverses the order of importances without the overflow of a minus.
            owners.extend(
                graph
                    .owners(id)
                    .map(|it| (!graph[it].importance, shares[it as usize].not_owning, it)),
            );
            owners.sort_unstable();
            let given = share_out(&owners, &mut shares);
            if share.not_owned != 0 {
                shares[id as usize].owned =
                    share.not_owned.saturating_sub(given).max(0) as f64 / share.not_owned as f64;
            }
        }
    }
    for &id in order.iter().rev() {
        let node = &graph[id];
        let owned = node.parent.map_or(1.0, |parent| shares[parent as usize].owned);
        let owning = node.owns.or(node.parent).map_or(1.0, |above| shares[above as usize].owning);
        shares[id as usize].owned *= owned;
        shares[id as usize].owning *= owning;
    }
    shares
}

/// Owners of one importance split the bytes that they all cover and that no more important owner
/// took. Gives the bytes handed out.
fn share_out(ranked_owners: &[(i64, i64, NodeId)], shares: &mut [Share]) -> i64 {
    let mut given = 0;
    for equals in ranked_owners.chunk_by(|left, right| left.0 == right.0) {
        let mut portion = 0.0;
        for (index, &(_, claim, owner)) in equals.iter().enumerate() {
            if claim > given {
                portion += (claim - given) as f64 / (equals.len() - index) as f64;
                given = claim;
            }
            if claim != 0 {
                shares[owner as usize].owning = portion / claim as f64;
            }
        }
    }
    given
}

#[inline(never)]
fn effective_sizes(graph: &Graph, order: &[NodeId], shares: &[Share]) -> Vec<i64> {
    let mut effective = vec![0_i64; graph.nodes.len()];
    for &id in order {
        let (node, share) = (&graph[id], shares[id as usize]);
        if node.is_leaf() {
            effective[id as usize] =
                ((node.size as f64 * share.owning * share.owned) as i64).min(node.size);
        }
        if let Some(parent) = node.parent {
            effective[parent as usize] += effective[id as usize];
        }
    }
    effective
}
