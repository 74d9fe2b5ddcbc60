//! The table of node kinds: how each is spelled, and what it takes.

/// Attributes that guard any node, in the order that the engine considers them.
pub(crate) const GUARD_ATTRIBUTES: [&str; 8] =
    ["_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess", "_onFailure", "_post", "_onHalted"];

/// Attributes of a child that its parent reads.
pub(crate) const CHILD_ATTRIBUTES: [&str; 2] = ["_weight", "_score"];

/// Which versions of BehaviorTree.CPP know a spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Both,
    V4,
    Ours,
}

/// The kinds of version 0.1. Only their attributes are errors on other kinds, so that a new kind refuses no old file.
const FIRST_KINDS: usize = 49;

const MANY: u32 = u32::MAX;

macro_rules! kinds {
    ($(
        #[doc = $about:literal]
        $kind:ident [$($tag:literal $origin:ident),*] ($fewest:expr, $most:expr) [$($attribute:literal),*];
    )*) => {
        /// What a node is. `docs/nodes.md` gives the exact meaning of each kind.
        ///
        /// ```
        /// use tickwood::{Kind, Node};
        ///
        /// assert_eq!(Node::selector([Node::leaf("Patrol")]).kind(), Kind::Selector);
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = $about] $kind,)*
        }

        impl Kind {
            pub(crate) const ALL: &[Kind] = &[$(Kind::$kind),*];

            #[inline]
            pub(crate) fn from_tag(tag: &str) -> Option<(Kind, Spelling)> {
                match tag {
                    $($($tag => Some((Kind::$kind, Spelling::$origin)),)*)*
                    _ => None,
                }
            }

            /// Its spellings. The first is the one that is written.
            pub(crate) fn tags(self) -> &'static [&'static str] {
                match self { $(Kind::$kind => &[$($tag),*],)* }
            }

            /// The fewest and the most children.
            pub(crate) fn arity(self) -> (u32, u32) {
                match self { $(Kind::$kind => ($fewest, $most),)* }
            }

            pub(crate) fn attributes(self) -> &'static [&'static str] {
                match self { $(Kind::$kind => &[$($attribute),*],)* }
            }
        }
    };
}

// Stored files name a kind by its variant. New kinds go at the end, and are spelled `Ours`.
kinds! {
    /// One of the game's actions or conditions.
    Leaf [] (0, 0) [];
    /// One of the game's own composites or decorators.
    Custom [] (1, MANY) [];
    /// Runs another tree, with keys of its own.
    SubTree ["SubTree" Both, "SubTreePlus" Both] (0, 1) [];
    /// Runs its children in order, until one fails.
    Sequence ["Sequence" Both, "Sequencer" Ours] (1, MANY) [];
    /// Runs its children in order, until one succeeds.
    Selector ["Fallback" Both, "Selector" Ours] (1, MANY) [];
    /// A sequence in an order drawn on each entry.
    RandomSequence ["RandomSequence" Ours, "RandomSequencer" Ours] (1, MANY) [];
    /// A selector in an order drawn on each entry.
    RandomSelector ["RandomSelector" Ours] (1, MANY) [];
    /// A selector in falling order of each child's `_score`.
    Utility ["Utility" Ours] (1, MANY) [];
    /// A sequence that starts from its first child on every tick.
    ReactiveSequence ["ReactiveSequence" Both] (1, MANY) [];
    /// A selector that starts from its first child on every tick.
    ReactiveSelector ["ReactiveFallback" Both, "ReactiveSelector" Ours] (1, MANY) [];
    /// Runs its other children in order, for as long as the first one holds.
    When ["When" Ours] (2, MANY) [];
    /// A sequence that waits a tick after each instant child.
    AsyncSequence ["AsyncSequence" V4] (1, MANY) [];
    /// A selector that waits a tick after each instant child.
    AsyncSelector ["AsyncFallback" V4] (1, MANY) [];
    /// A sequence that keeps its place after a failure or a halt.
    SequenceWithMemory ["SequenceWithMemory" Both, "SequenceStar" Both] (1, MANY) ["rewind_on_halt"];
    /// Ticks all its children, until enough have succeeded or failed.
    Parallel ["Parallel" Both] (1, MANY) ["success_count", "failure_count", "policy"];
    /// Ticks all its children, until all have finished.
    ParallelAll ["ParallelAll" V4] (1, MANY) ["max_failures"];
    /// Runs its second child if the first succeeds, and else its third.
    IfThenElse ["IfThenElse" Both] (2, 3) [];
    /// As `IfThenElse`, but asks again on every tick.
    WhileDoElse ["WhileDoElse" Both] (2, 3) [];
    /// Runs the child whose case equals a variable, or else the last.
    Switch ["Switch2" Both, "Switch3" Both, "Switch4" Both, "Switch5" Both, "Switch6" Both] (3, 7)
        ["variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"];
    /// A sequence whose last child runs only to clean up after a failure.
    TryCatch ["TryCatch" V4] (2, MANY) ["catch_on_halt"];
    /// Exchanges its child's success and failure.
    Non ["Inverter" Both, "Non" Ours] (1, 1) [];
    /// Succeeds when its child finishes.
    ForceSuccess ["ForceSuccess" Both] (1, 1) [];
    /// Fails when its child finishes.
    ForceFailure ["ForceFailure" Both] (1, 1) [];
    /// Runs its child a number of times, or for ever, whatever it returns.
    Loop ["Loop" Ours] (1, 1) ["times", "per_tick"];
    /// Repeats its other children, until the first one succeeds.
    LoopUntil ["LoopUntil" Ours] (2, MANY) [];
    /// Repeats its child until it fails, then fails.
    UntilFails ["UntilFails" Ours] (1, 1) [];
    /// Repeats its child until it fails or has succeeded a number of times.
    UntilFailsLimited ["UntilFailsLimited" Ours] (1, 1) ["times", "on_limit", "per_tick"];
    /// Succeeds after a number of its child's successes, and fails with it.
    Repeat ["Repeat" Both] (1, 1) ["num_cycles"];
    /// Repeats its child until it succeeds, a number of times at most.
    RetryUntilSuccessful ["RetryUntilSuccessful" Both, "RetryUntilSuccesful" Both] (1, 1) ["num_attempts"];
    /// Runs its child once a tick, until it fails.
    KeepRunningUntilFailure ["KeepRunningUntilFailure" Both] (1, 1) [];
    /// Runs its child for each item of a list.
    LoopOver ["LoopString" V4, "LoopInt" V4, "LoopDouble" V4, "LoopBool" V4] (1, 1) ["queue", "value", "if_empty"];
    /// Tells a leaf to learn when its child succeeds.
    LearnOnSuccess ["LearnOnSuccess" Ours] (1, 1) ["target"];
    /// Tells a leaf to learn when its child fails.
    LearnOnFailure ["LearnOnFailure" Ours] (1, 1) ["target"];
    /// Runs for a time, then succeeds.
    Sleep ["Sleep" V4] (0, 0) ["duration", "msec"];
    /// Waits for a time, then runs its child.
    Delay ["Delay" Both] (1, 1) ["duration", "msec", "delay_msec"];
    /// Halts its child and fails when a time is up.
    Timeout ["Timeout" Both] (1, 1) ["duration", "msec"];
    /// Fails for a time after its child succeeded.
    Cooldown ["Cooldown" Ours] (1, 1) ["duration", "msec"];
    /// Runs its child to its end once in the agent's life.
    RunOnce ["RunOnce" V4] (1, 1) ["then_skip"];
    /// Starts its child only if an expression holds.
    Precondition ["Precondition" V4] (1, 1) ["if", "else"];
    /// Runs its child for as long as two values are equal.
    BlackboardCheck
        ["BlackboardCheckString" Both, "BlackboardCheckInt" Both, "BlackboardCheckDouble" Both, "BlackboardCheckBool" Both]
        (1, 1) ["value_A", "value_B", "return_on_mismatch"];
    /// Skips its child unless a key was written since it last looked.
    SkipUnlessUpdated ["SkipUnlessUpdated" V4] (1, 1) ["entry"];
    /// Waits until a key is written, then runs its child.
    WaitValueUpdate ["WaitValueUpdate" V4] (1, 1) ["entry"];
    /// Succeeds if a key was written since it last looked.
    WasEntryUpdated ["WasEntryUpdated" V4] (0, 0) ["entry"];
    /// Succeeds.
    AlwaysSuccess ["AlwaysSuccess" Both] (0, 0) [];
    /// Fails.
    AlwaysFailure ["AlwaysFailure" Both] (0, 0) [];
    /// Writes a key.
    SetBlackboard ["SetBlackboard" Both] (0, 0) ["value", "output_key"];
    /// Clears a key.
    UnsetBlackboard ["UnsetBlackboard" V4] (0, 0) ["key"];
    /// Runs a script, and succeeds.
    Script ["Script" V4] (0, 0) ["code"];
    /// Succeeds if an expression holds.
    ScriptCondition ["ScriptCondition" V4] (0, 0) ["code"];
}

impl Kind {
    pub(crate) fn all_tags<'a>() -> impl Iterator<Item = &'a str> {
        Kind::ALL.iter().flat_map(|kind| kind.tags().iter().copied())
    }

    /// Whether its spellings differ in meaning, as `Switch2` and `Switch3` do.
    pub(crate) fn is_family(self) -> bool {
        matches!(self, Kind::Switch | Kind::LoopOver | Kind::BlackboardCheck)
    }

    /// Whether an attribute belongs to other kinds, and not to this one.
    pub(crate) fn is_misplaced(self, attribute: &str) -> bool {
        let takes = |kind: &Kind| kind.attributes().contains(&attribute);
        self.is_builtin()
            && self != Kind::SubTree
            && !takes(&self)
            && Kind::ALL[..FIRST_KINDS].iter().any(takes)
    }

    pub(crate) fn is_builtin(self) -> bool {
        !matches!(self, Kind::Leaf | Kind::Custom)
    }
}
