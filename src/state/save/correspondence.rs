//! How two whole trees correspond. It is worked out for the first agent that is reloaded, and kept for the rest.
//!
//! Here a node of the old tree is its own mark. Each agent gets the very matches that a save of it would.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock, Weak};

use super::identity::{Matches, Moves, Places};
use super::mark::{Mark, MarkId, Marker};
use super::snapshot::Snapshot;
use crate::base::index::{Id, Table};
use crate::run::nodes::{NodeId, NodeTable};
use crate::run::program::Program;

/// How many correspondences a tree keeps.
const KEPT_PAIRS: usize = 16;

/// How many searches for moved nodes a correspondence keeps, and how many of those one agent looks at.
const KEPT_SEARCHES: usize = 256;
const TRIED_SEARCHES: usize = 8;

type Kept<T> = OnceLock<Box<T>>;

pub(super) fn mark_of(node: NodeId) -> MarkId {
    MarkId::new(node.index())
}

struct Correspondence {
    /// Weak, so that no tree keeps another alive. They still reserve the addresses.
    old: Weak<NodeTable>,
    new: Weak<NodeTable>,
    places: Places,
    may_have_moved: Table<MarkId, bool>,
    /// Where a moved node is found depends on which others have state, so agents that differ in that differ here.
    searches: OnceLock<Box<[Kept<Search>]>>,
}

struct Search {
    mentioned: Box<[NodeId]>,
    moves: Moves,
}

/// The matches for one agent's snapshot. `mentioned` are the nodes that it asked marks for, in order.
pub(super) fn matches<'a, L, V>(
    old: &'a Program<L>,
    new: &'a Program<L>,
    snapshot: &Snapshot<V>,
    mentioned: &[NodeId],
) -> Matches<'a> {
    let (old_nodes, new_nodes) = (&old.shape.nodes, &new.shape.nodes);
    let search = || matches_of_part(old_nodes, new_nodes, mentioned);
    let is_ours = |kept: &Correspondence| {
        kept.old.as_ptr() == Arc::as_ptr(old_nodes) && kept.new.as_ptr() == Arc::as_ptr(new_nodes)
    };
    // The old tree is asked first, as it is usually dropped soon. One that lives on runs out of room.
    let shelves = [old, new].into_iter().flat_map(shelf);
    let Some(whole) = find_or_add(shelves, is_ours, || Correspondence::new(old_nodes, new_nodes)) else {
        return search();
    };
    let lasting = snapshot.lasting.iter().map(|(mark, _)| *mark);
    let mut followed = lasting.chain(snapshot.keys.iter().filter_map(|entry| entry.owner));
    let moves = match followed.any(|mark| whole.may_have_moved[mark]) {
        true => whole.moves(mentioned, || search().moves.into_owned()),
        false => Cow::default(),
    };
    Matches { places: Cow::Borrowed(&whole.places), moves }
}

fn shelf<L>(program: &Program<L>) -> &[Kept<Correspondence>; KEPT_PAIRS] {
    let notes = program.reload_notes.get_or_init(|| Box::<[Kept<Correspondence>; KEPT_PAIRS]>::default());
    notes.downcast_ref().expect("nothing else fills it")
}

/// The wanted entry, which is made in the first free place if it is not there. `None` if no place is free.
fn find_or_add<'a, T>(
    places: impl IntoIterator<Item = &'a Kept<T>>,
    is_wanted: impl Fn(&T) -> bool,
    make: impl Fn() -> T,
) -> Option<&'a T> {
    places.into_iter().map(|place| &**place.get_or_init(|| Box::new(make()))).find(|entry| is_wanted(entry))
}

/// As for a save: only the mentioned nodes and those around them are looked for.
fn matches_of_part(old: &NodeTable, new: &NodeTable, mentioned: &[NodeId]) -> Matches<'static> {
    let mut marker = Marker::new(old);
    mentioned.iter().for_each(|&node| _ = marker.mark(node));
    Matches::new(marker.marks, new).renumbered(old.len(), |mark| mark_of(marker.nodes[mark]))
}

fn mark_all(old: &NodeTable, new: &NodeTable) -> Vec<Mark> {
    old.iter().map(|node| Mark::of(node, node.parent_id().map(mark_of)).spelled_for(new)).collect()
}

/// For each node of `old`, the node of `new` that goes on in its place.
pub(crate) fn successors(old: &NodeTable, new: &NodeTable) -> Table<NodeId, Option<NodeId>> {
    let places = Places::new(&mark_all(old, new), new);
    old.iter().map(|node| places.of(mark_of(node.id))).collect()
}

impl Correspondence {
    fn new(old: &Arc<NodeTable>, new: &Arc<NodeTable>) -> Correspondence {
        let marks = mark_all(old, new);
        let places = Places::new(&marks, new);
        Correspondence {
            old: Arc::downgrade(old),
            new: Arc::downgrade(new),
            may_have_moved: places.may_have_moved(&marks, new),
            places,
            searches: OnceLock::new(),
        }
    }

    fn moves(&self, mentioned: &[NodeId], search: impl Fn() -> Moves) -> Cow<'_, Moves> {
        let searches = self.searches.get_or_init(|| (0..KEPT_SEARCHES).map(|_| Kept::new()).collect());
        let first =
            BuildHasherDefault::<DefaultHasher>::default().hash_one(mentioned) as usize % KEPT_SEARCHES;
        let places = (first..first + TRIED_SEARCHES).map(|place| &searches[place % KEPT_SEARCHES]);
        let make = || Search { mentioned: mentioned.into(), moves: search() };
        match find_or_add(places, |kept| *kept.mentioned == *mentioned, make) {
            Some(kept) => Cow::Borrowed(&kept.moves),
            None => Cow::Owned(search()),
        }
    }
}
