//! Random trees over every kind of node, and random games to play with them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use tickwood::{Agent, KeyDeclaration, Kind, Library, Node, Status, Tree};

use crate::actor::{Actor, CONDUCTOR, Stage};

/// The keys of every generated tree. They hold small whole numbers, or nothing.
pub const KEYS: [&str; 3] = ["a", "b", "c"];

/// Checks a property on `count` cases, the same on every run.
///
/// `TICKWOOD_LONG_RUN=100` asks for 100 times as many, from a fresh seed. `PROPTEST_RNG_SEED` picks the seed.
pub fn check<S: Strategy>(count: u32, strategy: S, property: impl Fn(S::Value) -> TestCaseResult) {
    let factor: Option<u32> = std::env::var("TICKWOOD_LONG_RUN").ok().map(|factor| {
        factor.parse().expect("TICKWOOD_LONG_RUN multiplies the cases, so it is a whole number")
    });
    let seed = match Config::default().rng_seed {
        RngSeed::Fixed(seed) => seed,
        RngSeed::Random if factor.is_some() => RandomState::new().hash_one(()),
        RngSeed::Random => 1,
    };
    let config = Config {
        cases: count.saturating_mul(factor.unwrap_or(1).max(1)),
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 20_000,
        max_shrink_time: 10_000,
        ..Config::default()
    };
    if let Err(error) = TestRunner::new(config).run(&strategy, property) {
        panic!("{error}\nTo run these cases again, also set PROPTEST_RNG_SEED={seed}");
    }
}

/// A tree, and what the game does with one agent of it.
#[derive(Clone)]
pub struct Case {
    /// A `SubTree` holds its tree as its child, and a choice its candidates, so this has the nodes of `Tree::nodes`, in order.
    pub root: Node,
    pub seed: u64,
    pub moves: Vec<Move>,
}

/// One thing that the game does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Tick(Duration),
    Halt,
    Write(&'static str, Option<i64>),
    Learning(bool),
}

impl Move {
    /// Returns the status of a tick.
    pub fn play(self, agent: &mut Agent<Actor>, stage: &mut Stage) -> Option<Status> {
        match self {
            Move::Tick(dt) => return Some(agent.tick(stage, dt)),
            Move::Halt => agent.halt(stage),
            Move::Write(key, Some(value)) => agent.set(key, value).unwrap(),
            Move::Write(key, None) => drop(agent.take::<i64>(key).unwrap()),
            Move::Learning(is_on) => agent.set_learning(is_on),
        }
        None
    }
}

impl Case {
    /// The tree `Main` and its sub-trees.
    pub fn library(&self) -> Library {
        fn hoist(node: &mut Node, library: &mut Library) {
            node.children_mut().iter_mut().for_each(|child| hoist(child, library));
            if is_choice(node) {
                node.children_mut().clear();
            } else if node.kind() == Kind::SubTree {
                let body = node.children_mut().remove(0);
                library.add_node(node.tag(), &body).unwrap();
            }
        }
        let (mut library, mut main) = (Library::new(), self.root.clone());
        for key in KEYS {
            library.declare_key(key);
        }
        hoist(&mut main, &mut library);
        library.add_node("Main", &main).unwrap();
        library
    }

    pub fn tree(&self) -> Tree<Actor> {
        self.library().tree_with("Main", Actor::bind).unwrap()
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn draw(node: &Node, indent: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "\n{:indent$}{} {}", "", node.tag(), node.name().unwrap_or(""))?;
            node.attributes().try_for_each(|(name, value)| write!(f, " {name}={value:?}"))?;
            node.declarations().iter().try_for_each(|key| write!(f, " {key:?}"))?;
            node.children().iter().try_for_each(|child| draw(child, indent + 2, f))
        }
        draw(&self.root, 0, f)?;
        write!(f, "\nseed {}, {:?}", self.seed, self.moves)
    }
}

/// Trees of up to five levels, with up to 30 moves.
pub fn cases() -> impl Strategy<Value = Case> {
    cases_of(trees(4))
}

/// Games for the trees of another strategy.
pub fn cases_of(roots: impl Strategy<Value = Node>) -> impl Strategy<Value = Case> {
    let a_move = (0..24u8, 0..3usize, 0..14usize).prop_map(|(what, key, amount)| match what {
        0..17 => Move::Tick(Duration::from_millis([1, 0, 2, 1, 1, 3, 1000][amount / 2])),
        17..21 => {
            Move::Write(KEYS[key], (amount < 13).then_some(if amount < 12 { amount as i64 % 4 } else { -1 }))
        }
        21..23 => Move::Halt,
        _ => Move::Learning(amount % 2 == 0),
    });
    (roots, any::<u64>(), [0..6i64, 0..6, 0..6], vec(a_move, 1..30)).prop_map(
        |(mut root, seed, values, later)| {
            // A key gets its first value from the game, or else from its default.
            let mut moves = Vec::new();
            for (key, value) in KEYS.into_iter().zip(values) {
                match value {
                    0..4 => moves.push(Move::Write(key, Some(value))),
                    _ => root = root.declare(KeyDeclaration::new(key).with_default(value - 3)),
                }
            }
            moves.extend(later);
            Case { root, seed, moves }
        },
    )
}

/// Trees with `depth` levels below the root, or a few more.
pub fn trees(depth: u32) -> impl Strategy<Value = Node> {
    sketches(depth, 0).prop_map(|sketch| finish(sketch.build()))
}

/// A `Parallel` or `Sequence` of small trees, whose leaves have 70 tags, each at least twice.
pub fn trees_of_many_kinds() -> impl Strategy<Value = Node> {
    (vec(sketches(1, 1), 70), any::<bool>()).prop_map(|(sketches, is_parallel)| {
        let branches = sketches.iter().enumerate().map(|(index, sketch)| {
            let leaf = |tag: usize, script| Node::leaf(format!("Kind{tag}")).with("script", script);
            Node::force_success(Node::selector([leaf(index, "FFS"), sketch.build(), leaf(69 - index, "SFR")]))
        });
        finish(Node::new(if is_parallel { Kind::Parallel } else { Kind::Sequence }, branches))
    })
}

/// The shape of a tree, with the throws that decide the rest. A throw of 0 gives the plainest choice.
#[derive(Clone, Debug)]
struct Sketch {
    throws: [u8; 8],
    guards: Vec<[u8; 4]>,
    children: Vec<Sketch>,
}

fn sketches(depth: u32, childless: u32) -> BoxedStrategy<Sketch> {
    let children = match depth.checked_sub(1).map(|depth| sketches(depth, 3)) {
        None => Just(Vec::new()).boxed(),
        Some(child) => {
            prop_oneof![childless => Just(Vec::new()), 4 => vec(child.clone(), 1), 5 => vec(child, 1..=4)]
                .boxed()
        }
    };
    let guards = prop_oneof![6 => Just(Vec::new()), 1 => vec(any::<[u8; 4]>(), 0..=3)];
    (children, guards, any::<[u8; 8]>())
        .prop_map(|(children, guards, throws)| Sketch { throws, guards, children })
        .boxed()
}

impl Sketch {
    fn build(&self) -> Node {
        let mut children: Vec<Node> = self.children.iter().map(Sketch::build).collect();
        let mut dice = Dice(self.throws.iter().cycle());
        let node = match children.len() {
            0 => dice.leaf(),
            1 if self.throws[7] < 230 => dice.decorator(children.remove(0)),
            _ => dice.composite(children),
        };
        self.guards.iter().fold(node, |node, throws| Dice(throws.iter().cycle()).guard(node))
    }
}

struct Dice<'a>(std::iter::Cycle<std::slice::Iter<'a, u8>>);

impl Dice<'_> {
    fn below(&mut self, bound: usize) -> usize {
        usize::from(*self.0.next().unwrap()) % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn key(&mut self) -> &'static str {
        self.pick(&["a", "b", "c", "a", "b", "@a"])
    }

    fn braced_key(&mut self) -> String {
        format!("{{{}}}", self.key())
    }

    fn number(&mut self) -> &'static str {
        self.pick(&["1", "2", "3", "2", "0", "{a}", "{b}", "{c}"])
    }

    fn condition(&mut self) -> String {
        let form = self.pick(&["K == 0", "K == 1", "K != 1", "K < 2", "K > 0", "K != 2", "6 / K > 2", ""]);
        #[rustfmt::skip]
        let form = if !form.is_empty() { form } else {
            self.pick(&["is_set(K)", "K", "random(0,3) > K", "random(K,2) < 1", "K < len('ab')", "min(K,b) > 0", "abs(K) == 1"])
        };
        form.replace('K', self.key())
    }

    fn script(&mut self) -> String {
        let values =
            ["0", "1", "2", "3", "b", "2 - a", "3 - c", "max(a,c)", "clamp(a,1,b)", "abs(b) - min(c,2)"];
        format!("{} := {}", self.key(), self.pick(&values))
    }

    fn outcome(&mut self) -> &'static str {
        self.pick(&["", "SUCCESS", "FAILURE", "RUNNING", "SKIPPED"])
    }

    fn flag(&mut self) -> bool {
        self.pick(&[false, true])
    }

    fn timed(&mut self, node: Node) -> Node {
        match self.below(8) {
            7 => node.with("duration", self.pick(&["2ms", "1s", "{a}", "1ms..4ms"])),
            6 => node.with("msec", self.pick(&["0..3", "2..2", "1..6"])),
            _ => node.with("msec", self.number()),
        }
    }

    fn cooldown(&mut self, node: Node) -> Node {
        let node = self.timed(node).with("on", self.pick(&["", "", "success", "failure", "any"]));
        node.with("start_cooling", self.pick(&["", "", "true", "false"]))
    }

    fn on_event(&mut self, node: Node) -> Node {
        node.with("key", self.braced_key()).with("restart", self.pick(&["", "false", "true"]))
    }

    fn guard(&mut self, node: Node) -> Node {
        match self.flag() {
            false => {
                node.with(self.pick(&["_skipIf", "_while", "_failureIf", "_successIf"]), self.condition())
            }
            true => node.with(self.pick(&["_post", "_onSuccess", "_onFailure", "_onHalted"]), self.script()),
        }
    }

    fn actor(&mut self) -> Node {
        let script: String = (0..=self.below(4)).map(|_| self.pick(&['S', 'R', 'F'])).collect();
        let actor = Node::leaf(self.pick(&["Act", "Look", "Move"])).with("script", script);
        match self.below(9) {
            7 => actor.with("get", self.braced_key()),
            8 => actor.with("put", self.braced_key()),
            _ => actor,
        }
    }

    fn leaf(&mut self) -> Node {
        let of = |kind| Node::new(kind, []);
        match self.below(32) {
            0..22 => self.actor(),
            22 => of(Kind::AlwaysSuccess),
            23 => of(Kind::AlwaysFailure),
            24 | 25 => self.timed(of(Kind::Sleep)),
            26 => of(Kind::Script).with("code", self.script()),
            27 | 28 => of(Kind::ScriptCondition).with("code", self.condition()),
            29 => of(Kind::SetBlackboard).with("output_key", self.key()).with("value", self.number()),
            30 => of(Kind::WasEntryUpdated).with("entry", self.key()),
            _ => of(Kind::UnsetBlackboard).with("key", "c"),
        }
    }

    fn decorator(&mut self, child: Node) -> Node {
        use Kind::*;
        #[rustfmt::skip]
        let kind = self.pick(&[
            Non, ForceSuccess, ForceFailure, Loop, Loop, UntilFails, UntilFailsLimited, Repeat,
            RetryUntilSuccessful, KeepRunningUntilFailure, LoopOver, LearnOnSuccess, LearnOnFailure, Delay,
            Timeout, Cooldown, RunOnce, Precondition, BlackboardCheck, SkipUnlessUpdated, WaitValueUpdate,
            SubTree, SubTree, Custom, Cooldown, Every, Every, ForEach, ForEach,
        ]);
        let node = match kind {
            SubTree => return self.subtree(child),
            Custom => return self.conductor(vec![child]),
            _ => Node::new(kind, [child]),
        };
        let cycles = |dice: &mut Self| dice.pick(&["2", "1", "3", "0", "-1", "{a}", "{c}", "-2"]);
        match kind {
            Loop if self.below(4) == 0 => node,
            Loop => node.with("times", self.number()).with("per_tick", self.flag()),
            UntilFailsLimited => node
                .with("times", self.number())
                .with("per_tick", self.flag())
                .with("on_limit", self.pick(&["", "success", "failure"])),
            Repeat => node.with("num_cycles", cycles(self)),
            RetryUntilSuccessful => node.with("num_attempts", cycles(self)),
            LoopOver => node
                .with("queue", self.pick(&["1", "2;0", "0;1;3"]))
                .with("value", self.braced_key())
                .with("if_empty", self.outcome()),
            ForEach => node
                .with("list", self.pick(&["2;0", "0;1;3", "1", "{never_set}"]))
                .with("item", self.pick(&["{a}", "{c}", "b", ""]))
                .with("resume", self.flag()),
            LearnOnSuccess | LearnOnFailure => node.with("target", self.below(256)),
            Delay | Timeout | Every => self.timed(node),
            Cooldown => self.cooldown(node),
            RunOnce => node.with("then_skip", self.pick(&["false", "true", "{a}"])),
            Precondition => node.with("if", self.condition()).with("else", self.outcome()),
            BlackboardCheck => node
                .with("value_A", self.braced_key())
                .with("value_B", self.number())
                .with("return_on_mismatch", self.outcome()),
            SkipUnlessUpdated | WaitValueUpdate => node.with("entry", self.key()),
            _ => node,
        }
    }

    fn subtree(&mut self, body: Node) -> Node {
        let form = self.below(16);
        let body = match form / 4 {
            0 | 1 => body,
            2 => body.declare(KeyDeclaration::new("c").with_default(1)),
            _ => KEYS
                .into_iter()
                .fold(body, |body, key| body.declare(KeyDeclaration::new(key).with_default(2))),
        };
        let node = subtree("", body);
        match form % 4 {
            0 => node.with("_autoremap", true),
            1 => node.with("_autoremap", true).with("a", self.number()),
            2 => node.with("a", "{b}").with("b", "{=}").with("c", self.number()),
            _ => node.with("a", self.number()).with("b", self.number()),
        }
    }

    /// A script that works out an ID from a key, and the choice that it leads to. `finish` gives the IDs.
    fn choice(&mut self, bodies: Vec<Node>) -> Node {
        let key = self.key();
        // The reference looks for a call's attributes on the node above the tree, so every candidate has them.
        let dice = self.0.clone();
        let candidates: Vec<Node> = bodies.into_iter().map(|body| Dice(dice.clone()).subtree(body)).collect();
        let mut choice = candidates[0]
            .attributes()
            .fold(Node::subtree("{@use}"), |node, (name, value)| node.with(name, value));
        *choice.children_mut() = candidates;
        let choice = if self.below(4) == 3 { self.guard(choice) } else { choice };
        Node::sequence([
            Node::new(Kind::Script, []).with("code", format!("@use := ID - {key}")),
            choice.with("among", "?"),
        ])
    }

    fn conductor(&mut self, children: Vec<Node>) -> Node {
        let steps = self
            .pick(&["0R", "0S", "01R", "0R1aR0F", "00S1R", "012R2bRS", "0Ra0R", "1R0!", "0123RRF", "0R9S"]);
        let within = |step: char| match step {
            '0'..='3' => char::from(b'0' + (step as u8 - b'0') % children.len() as u8),
            'b' if children.len() == 1 => 'a',
            other => other,
        };
        let script: String = steps.chars().map(within).collect();
        Node::custom(CONDUCTOR, children).with("script", script)
    }

    fn composite(&mut self, mut children: Vec<Node>) -> Node {
        use Kind::*;
        #[rustfmt::skip]
        let kind = self.pick(&[
            Sequence, Selector, Sequence, Selector, RandomSequence, RandomSelector, Utility, ReactiveSequence,
            ReactiveSelector, ReactiveSelector, ReactiveSelector, ReactiveSelector, When, When, AsyncSequence,
            AsyncSelector, SequenceWithMemory, Parallel, Parallel, ParallelAll, IfThenElse, WhileDoElse, Switch,
            TryCatch, LoopUntil, Custom, SubTreeChoice, OnEvent, OnEvent,
        ]);
        let (fewest, most) = match kind {
            When | TryCatch | LoopUntil => (2, 4),
            IfThenElse | WhileDoElse => (2, 3),
            Switch => (2, 4),
            _ => (1, 4),
        };
        children.resize_with(children.len().clamp(fewest, most), || self.actor());
        let count = children.len();
        let children = match kind {
            Custom => return self.conductor(children),
            SubTreeChoice => return self.choice(children),
            RandomSequence | RandomSelector if self.flag() => {
                self.ranked(children, "_weight", &["", "5", "0.5"])
            }
            Utility => self.ranked(children, "_score", &["1", "-1", "1.5"]),
            ReactiveSelector => children.into_iter().map(|child| self.branch(child)).collect(),
            _ => children,
        };
        let node = Node::new(kind, children);
        let threshold = |dice: &mut Self| match dice.below(8) {
            0 | 1 => String::new(),
            2 => dice.pick(&["-1", "-2", "{a}", "{b}"]).to_owned(),
            _ => (1 + dice.below(count)).to_string(),
        };
        match kind {
            SequenceWithMemory => node.with("rewind_on_halt", self.flag()),
            Parallel if self.below(3) == 2 => node.with("policy", self.pick(&["race", "majority"])),
            Parallel => node.with("success_count", threshold(self)).with("failure_count", threshold(self)),
            ParallelAll => node.with("max_failures", threshold(self)),
            Switch => (1..count).fold(node.with("variable", self.braced_key()), |node, case| {
                node.with(&format!("case_{case}"), self.number())
            }),
            OnEvent => self.on_event(node),
            TryCatch => node.with("catch_on_halt", self.pick(&["false", "true", "{b}"])),
            _ => node,
        }
    }

    fn ranked(&mut self, children: Vec<Node>, attribute: &str, literals: &[&str]) -> Vec<Node> {
        let ranks = [literals, &["2", "0", "{a}", "b", "3 - c", "6 / a", "random(0,2)"]].concat();
        children.into_iter().map(|child| child.with(attribute, self.pick(&ranks))).collect()
    }

    /// A child of a reactive selector: often a `When` or an `OnEvent`, in each place where it must still be seen as one.
    fn branch(&mut self, body: Node) -> Node {
        let form = self.below(16);
        let body = match form % 4 {
            _ if form < 4 => return body,
            3 => self.cooldown(Node::new(Kind::Cooldown, [body])),
            _ => body,
        };
        let condition = match self.below(4) {
            0 => Node::new(Kind::ScriptCondition, []).with("code", self.condition()),
            _ => Node::leaf("Look").with("script", self.pick(&["FS", "FSS", "FFSSS", "S", "FRS", "SSRF"])),
        };
        let body: Vec<Node> = [body].into_iter().chain(self.flag().then(|| self.actor())).collect();
        let when = match self.below(7) {
            0..4 => Node::when(condition, body),
            4 => Node::when(self.timed(Node::new(Kind::Every, [condition])), body),
            _ => self.on_event(Node::new(Kind::OnEvent, body)),
        };
        match self.below(10) {
            0..5 => when,
            5 | 6 => self.subtree(when),
            7 => self.guard(when),
            8 => {
                let subtree = self.subtree(when);
                self.guard(subtree)
            }
            _ => subtree("", self.guard(when)).with("_autoremap", true),
        }
    }
}

pub fn is_choice(node: &Node) -> bool {
    node.attributes().any(|(name, _)| name == "among")
}

fn renamed(call: &mut Node, id: &str) -> Node {
    let renamed = subtree(id, call.children_mut().remove(0));
    call.attributes().fold(renamed, |renamed, (name, value)| renamed.with(name, value))
}

/// The IDs of candidates are numbers, which the reference's keys can hold. They fall from `first`.
fn number_candidates(script: &mut Node, choice: &mut Node, first: usize) {
    let code = script.attributes().next().unwrap().1.replace("ID", &first.to_string());
    *script = script.clone().with("code", code);
    let ids: Vec<String> =
        (0..choice.children().len()).map(|position| (first - position).to_string()).collect();
    choice.children_mut().iter_mut().zip(&ids).for_each(|(call, id)| *call = renamed(call, id));
    *choice = choice.clone().with("among", ids.join(";"));
}

fn subtree(id: &str, body: Node) -> Node {
    let mut node = Node::subtree(id);
    node.children_mut().push(body);
    node
}

/// Names each actor and sub-tree after its place, and points each learn decorator at an actor.
fn finish(mut root: Node) -> Node {
    fn each(node: &mut Node, change: &mut impl FnMut(&mut Node)) {
        change(node);
        node.children_mut().iter_mut().for_each(|child| each(child, change));
    }
    let (mut index, mut actors) = (0, Vec::new());
    each(&mut root, &mut |node| {
        if matches!(node.kind(), Kind::Leaf | Kind::Custom) {
            actors.push(format!("n{index}"));
            *node = node.clone().named(format!("n{index}"));
        } else if node.kind() == Kind::SubTree && node.tag().is_empty() {
            *node = renamed(node, &format!("Tree{index}"));
        } else if let [script, choice] = &mut node.children_mut()[..]
            && is_choice(choice)
        {
            number_candidates(script, choice, 10 * index + 19);
        }
        index += 1;
    });
    if actors.is_empty() {
        return finish(Node::sequence([root, Node::leaf("Act").with("script", "S")]));
    }
    each(&mut root, &mut |node| {
        let throw = node
            .attributes()
            .find_map(|(name, value)| value.parse::<usize>().ok().filter(|_| name == "target"));
        if let Some(throw) = throw {
            *node = node.clone().with("target", &actors[throw % actors.len()]);
        }
    });
    root
}

/// The name of every variant of `Kind`, which a program outside the crate cannot list.
fn all_kinds() -> BTreeSet<String> {
    let (_, rows) = include_str!("../../src/base/kind/table.rs").split_once("\nkinds! {").unwrap();
    // A row starts with its kind, and then its tags in brackets.
    let first_words = rows.lines().filter_map(|line| Some(line.trim_start().split_once(" [")?.0));
    first_words.filter(|word| word.chars().all(char::is_alphanumeric)).map(str::to_owned).collect()
}

#[test]
fn generated_trees_load_and_run_and_cover_every_kind() {
    let kinds = RefCell::new(BTreeSet::new());
    check(200, cases(), |case| {
        let (tree, mut stage) = (case.tree(), Stage::default());
        kinds.borrow_mut().extend(tree.nodes().map(|node| format!("{:?}", node.kind())));
        let mut agent = tree.spawn(case.seed);
        for step in &case.moves {
            if let Some(status) = step.play(&mut agent, &mut stage) {
                prop_assert_eq!(agent.is_running(), status == Status::Running);
            }
        }
        Ok(())
    });
    let (all, generated) = (all_kinds(), kinds.into_inner());
    assert!(all.is_superset(&generated), "the table of kinds was misread as {all:?}");
    let missing: Vec<&String> = all.difference(&generated).collect();
    assert!(missing.is_empty(), "no generated tree has {missing:?}: add it to `Dice` and to the reference");
}
