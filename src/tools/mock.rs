//! Leaves that follow a script or a chance, so that a tree can be tested with no game.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::str::FromStr;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::base::error::{Error, Warning, closest, did_you_mean, list, quote};
use crate::base::kind::Kind;
use crate::base::status::Status;
use crate::base::value::ValueError;
use crate::compile::bind::{Catalog, Element};
use crate::compile::passes::KnownLeaves;
use crate::compile::tree::Tree;
use crate::read::library::{Library, TreeId};
use crate::run::leaf::{Leaf, Step, Tick, Turn};
use crate::run::program::Pc;

#[derive(Clone, Debug, PartialEq)]
enum Answers {
    /// Each letter, with the number of calls that it and those before it answer.
    Letters(Arc<[(Status, usize)]>),
    /// From 0 to 1.
    Chance(f64),
}

/// Reads `RRS` or `F100, S20`.
fn read_letters(script: &str) -> Option<Arc<[(Status, usize)]>> {
    let (mut letters, mut calls) = (Vec::new(), 0_u32);
    for mut rest in script.split([',', ' ']) {
        while !rest.is_empty() {
            let (letter, counted) = rest.split_at_checked(1)?;
            let status = match letter {
                "S" | "s" => Status::Success,
                "F" | "f" => Status::Failure,
                "R" | "r" => Status::Running,
                _ => return None,
            };
            rest = counted.trim_start_matches(|c: char| c.is_ascii_digit());
            let count = match &counted[..counted.len() - rest.len()] {
                "" => NonZeroU32::MIN,
                digits => digits.parse().ok()?,
            };
            calls = calls.checked_add(count.get())?;
            letters.push((status, calls as usize));
        }
    }
    (!letters.is_empty()).then(|| letters.into())
}

impl FromStr for Answers {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let answers = match text.trim().strip_suffix('%') {
            Some(percent) => percent
                .trim()
                .parse()
                .ok()
                .filter(|percent| (0.0..=100.0).contains(percent))
                .map(|percent: f64| Answers::Chance(percent / 100.0)),
            None => read_letters(text).map(Answers::Letters),
        };
        answers.ok_or_else(|| {
            ValueError::new(format!("{} is not a script", quote(text))).with_help(
                "write letters from `SFR`, such as `RRS` or `F100S20`, or a chance from `0%` to `100%`",
            )
        })
    }
}

/// Which leaves to replace, and by what. A leaf is picked by its `name`, or else by its kind.
///
/// All leaves of one entry share its script: each call, by any of them, takes the agent's next letter.
///
/// ```
/// use tickwood::{Library, Mocks, Profile};
///
/// let mut library = Library::new();
/// library.add_xml("guard.xml", r#"
///     <BehaviorTree ID="Guard">
///       <ReactiveSelector><When><SeesEnemy/><Shoot/></When><Patrol/></ReactiveSelector>
///     </BehaviorTree>"#)?;
/// let tree = Mocks::new().leaf("SeesEnemy", "30%")?.leaf("Patrol", "R")?.tree(&library, "Guard")?;
/// let (mut agent, mut profile) = (tree.spawn(1), Profile::new(&tree));
/// for _ in 0..1000 {
///     agent.tick_with(&mut (), Default::default(), &mut profile);
/// }
/// profile.assert_usage("Shoot", 25.0..=35.0);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Mocks {
    scripts: BTreeMap<String, Answers>,
}

impl Mocks {
    /// No scripts yet.
    pub fn new() -> Mocks {
        Mocks::default()
    }

    /// Gives the leaves with this name or kind a script: a chance of success such as `30%`, or letters
    /// from `SFR`, one for each call and repeated. A number after a letter repeats it, so `R3S` is `RRRS`.
    ///
    /// # Errors
    /// If the script is neither.
    pub fn leaf(mut self, name: &str, script: &str) -> Result<Mocks, Error> {
        self.scripts.insert(name.to_owned(), script.parse()?);
        Ok(self)
    }

    /// Compiles the tree `id` with every leaf mocked. Those without a script succeed.
    ///
    /// An unknown node with children runs as a sequence, with a warning.
    ///
    /// # Errors
    /// Those of a load, or if a script matches no leaf.
    pub fn tree(&self, library: &Library, id: &str) -> Result<Tree<Mock>, Error> {
        self.compile(library, library.find(id)?)
    }

    /// Compiles the tree `id` over the game's own leaves, mocking only those that have a script.
    ///
    /// # Errors
    /// As [`Mocks::tree`].
    ///
    /// # Examples
    /// ```
    /// # use tickwood::{Leaf, Library, Mocks, Status, Tick};
    /// # #[derive(serde::Deserialize)] enum Npc { SeesEnemy, Shoot }
    /// # impl Leaf<u32> for Npc { fn tick(&self, shots: &mut u32, _: &mut Tick) -> Status { *shots += 1; Status::Success } }
    /// let mut library = Library::new();
    /// library.add_xml("npc.xml", r#"<BehaviorTree ID="Npc"><When><SeesEnemy/><Shoot/></When></BehaviorTree>"#)?;
    /// let tree = Mocks::new().leaf("SeesEnemy", "SF")?.tree_over::<Npc>(&library, "Npc")?;
    /// let (mut agent, mut shots) = (tree.spawn(0), 0);
    /// for _ in 0..10 {
    ///     agent.tick(&mut shots, Default::default());
    /// }
    /// assert_eq!(shots, 5);
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn tree_over<L: DeserializeOwned>(
        &self,
        library: &Library,
        id: &str,
    ) -> Result<Tree<Mocked<L>>, Error> {
        let catalog = Catalog::of::<L>()?;
        let mut cast = Cast::new(self);
        let bind = |element: &mut Element<'_>| match cast.scripted(element) {
            Some(mock) => Ok(Mocked(Err(mock))),
            None => catalog.bind(element).map(|leaf| Mocked(Ok(leaf))),
        };
        let tree = Tree::compile(
            library,
            library.find(id)?,
            KnownLeaves { catalog: Some(&catalog), is_open: false, is_mocked: false },
            bind,
        )?;
        cast.finish(tree)
    }

    pub(crate) fn compile(&self, library: &Library, tree: TreeId) -> Result<Tree<Mock>, Error> {
        let mut cast = Cast::new(self);
        let bind =
            |element: &mut Element<'_>| Ok(cast.scripted(element).unwrap_or_else(|| stand_in(element)));
        let tree = Tree::compile(
            library,
            tree,
            KnownLeaves { catalog: None, is_open: true, is_mocked: true },
            bind,
        )?;
        cast.finish(tree)
    }
}

pub(crate) fn stand_in(element: &mut Element<'_>) -> Mock {
    let children = element.take_children();
    if children > 0 {
        let (document, item, tag) = (element.document, element.item, element.tag());
        let is_builtins_name = Kind::from_tag(tag).is_some();
        let meant = closest(tag, Kind::suggested_tags().filter(|_| !is_builtins_name));
        let topic = if meant.is_some() { Warning::MisspeltNode.into() } else { Warning::StandIn.as_note() };
        element.wiring.warn(topic, &|| {
            let reason = if is_builtins_name { "is the game's own node" } else { "is not built in" };
            let message = format!("{} {reason}, so without the game it runs as a `Sequence`", quote(tag));
            document.suggest_node(document.error(item.at, message), item, meant)
        });
    }
    Mock(Role::StandIn { children })
}

/// Hands out the scripts during one compilation.
struct Cast<'a> {
    mocks: &'a Mocks,
    /// For each script in use, its first node. That node's memory counts the calls of all.
    counters: BTreeMap<&'a str, Pc>,
}

impl<'a> Cast<'a> {
    fn new(mocks: &'a Mocks) -> Self {
        Cast { mocks, counters: BTreeMap::new() }
    }

    fn scripted(&mut self, element: &Element<'_>) -> Option<Mock> {
        let scripts = &self.mocks.scripts;
        let loosely = || {
            scripts.iter().find(|(name, _)| element.is_loose() && name.eq_ignore_ascii_case(element.tag()))
        };
        let exactly =
            element.name().into_iter().chain([element.tag()]).find_map(|name| scripts.get_key_value(name));
        let (name, script) = exactly.or_else(loosely).filter(|_| element.item.children == 0)?;
        Some(Mock(Role::Scripted {
            answers: script.clone(),
            counter: *self.counters.entry(name).or_insert(Pc::of(element.node)),
        }))
    }

    fn finish<L>(self, tree: Tree<L>) -> Result<Tree<L>, Error> {
        let labels = || {
            tree.nodes().filter(|node| node.kind() == Kind::Leaf).flat_map(|node| [node.tag(), node.label()])
        };
        let is_idle = |name: &&String| {
            !self.counters.contains_key(name.as_str()) && labels().all(|label| label != *name)
        };
        match self.mocks.scripts.keys().find(is_idle) {
            Some(name) => Err(tree
                .shape()
                .nodes
                .error(format!("the tree has no leaf {} to mock", quote(name)))
                .maybe_help(did_you_mean(name, labels()).or_else(|| leaf_list(labels().collect())))
                .into()),
            None => Ok(tree),
        }
    }
}

fn leaf_list(labels: BTreeSet<&str>) -> Option<String> {
    (!labels.is_empty()).then(|| format!("its leaves are {}", list(labels)))
}

/// The leaf of a tree from [`Mocks::tree`]; [`Mocks`] has an example. It takes any world, and ignores it.
#[derive(Clone, Debug)]
pub struct Mock(Role);

#[derive(Clone, Debug)]
enum Role {
    Scripted { answers: Answers, counter: Pc },
    StandIn { children: usize },
}

impl<W: ?Sized> Leaf<W> for Mock {
    fn tick(&self, _: &mut W, tick: &mut Tick) -> Status {
        match &self.0 {
            Role::StandIn { .. } => Status::Success,
            Role::Scripted { answers: Answers::Chance(chance), .. } => (tick.random() < *chance).into(),
            Role::Scripted { answers: Answers::Letters(letters), counter } => {
                let next = tick.memory.kept::<usize>(*counter).coerce::<usize>();
                let (_, calls) = letters[letters.len() - 1];
                let call = *next % calls;
                *next = call + 1;
                letters[letters.partition_point(|&(_, end)| end <= call)].0
            }
        }
    }

    fn step(&self, _: &mut W, tick: &mut Tick, turn: Turn) -> Step {
        let current = tick.state::<usize>();
        match (turn, &self.0) {
            (Turn::Ticked { child, status: Status::Success }, Role::StandIn { children })
                if child + 1 < *children =>
            {
                *current = child + 1;
                Step::Tick(*current)
            }
            (Turn::Ticked { status, .. }, _) => Step::Return(status),
            _ => Step::Tick(*current),
        }
    }
}

/// The leaf of a tree from [`Mocks::tree_over`], which has an example: one of the game's, or a mock.
#[derive(Clone, Debug)]
pub struct Mocked<L>(Result<L, Mock>);

impl<W: ?Sized, L: Leaf<W>> Leaf<W> for Mocked<L> {
    fn tick(&self, world: &mut W, tick: &mut Tick) -> Status {
        self.inner().tick(world, tick)
    }

    fn halt(&self, world: &mut W, tick: &mut Tick) {
        self.inner().halt(world, tick);
    }

    fn learn(&self, world: &mut W, tick: &mut Tick) {
        self.inner().learn(world, tick);
    }

    fn step(&self, world: &mut W, tick: &mut Tick, turn: Turn) -> Step {
        self.inner().step(world, tick, turn)
    }
}

impl<L> Mocked<L> {
    fn inner<W: ?Sized>(&self) -> &dyn Leaf<W>
    where
        L: Leaf<W>,
    {
        match &self.0 {
            Ok(leaf) => leaf,
            Err(mock) => mock,
        }
    }
}
