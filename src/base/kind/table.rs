//! The table of node kinds: how each is spelled, what it takes, and how it comes to its result.

use super::row::{MANY, Row, Spelling, childless, composite, decorator};
use super::{Endless, Flow, List, Rechecks, Sorting};
use crate::base::status::Outcome::{Failure, Success};

macro_rules! kinds {
    ($(
        #[doc = $about:literal]
        $kind:ident [$($tag:literal $origin:ident),*] => $row:expr;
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

            /// What it does, in a line.
            #[cfg(feature = "cli")]
            pub(crate) fn about(self) -> &'static str {
                match self { $(Kind::$kind => $about.trim_start(),)* }
            }

            /// Its spellings. The first is the one that is written.
            pub(crate) fn tags(self) -> &'static [&'static str] {
                match self { $(Kind::$kind => &[$($tag),*],)* }
            }

            #[inline]
            pub(super) fn row(self) -> &'static Row {
                const ROWS: &[Row] = &[$($row),*];
                &ROWS[self as usize]
            }
        }
    };
}

// Stored files name a kind by its variant. New kinds go at the end, and are spelled `Added`.
kinds! {
    /// One of the game's actions or conditions.
    Leaf [] => childless(Flow::Game);
    /// One of the game's own composites or decorators.
    Custom [] => composite(1, MANY, Flow::Game);
    /// Runs another tree, with keys of its own.
    SubTree ["SubTree" Both, "SubTreePlus" Both] => composite(0, 1, Flow::Call);
    /// Runs its children in order, until one fails.
    Sequence ["Sequence" Both, "Sequencer" Ours] => composite(1, MANY, Flow::List(List::SEQUENCE));
    /// Runs its children in order, until one succeeds.
    Selector ["Fallback" Both, "Selector" Ours] => composite(1, MANY, Flow::List(List::SELECTOR));
    /// A sequence in an order drawn on each entry.
    RandomSequence ["RandomSequence" Ours, "RandomSequencer" Ours] =>
        composite(1, MANY, List::SEQUENCE.sorted(Sorting::Random));
    /// A selector in an order drawn on each entry.
    RandomSelector ["RandomSelector" Ours] => composite(1, MANY, List::SELECTOR.sorted(Sorting::Random));
    /// A selector in falling order of each child's `_score`.
    Utility ["Utility" Ours] => composite(1, MANY, List::SELECTOR.sorted(Sorting::Scored));
    /// A sequence that starts from its first child on every tick.
    ReactiveSequence ["ReactiveSequence" Both] =>
        composite(1, MANY, List::SEQUENCE.rechecking(Rechecks::Everything));
    /// A selector that starts from its first child on every tick.
    ReactiveSelector ["ReactiveFallback" Both, "ReactiveSelector" Ours] =>
        composite(1, MANY, List::SELECTOR.rechecking(Rechecks::Everything));
    /// Runs its other children in order, for as long as the first one holds.
    When ["When" Ours] => composite(2, MANY, List::SEQUENCE.rechecking(Rechecks::FirstChild));
    /// A sequence that waits a tick after each instant child.
    AsyncSequence ["AsyncSequence" V4] => composite(1, MANY, List::SEQUENCE.pausing());
    /// A selector that waits a tick after each instant child.
    AsyncSelector ["AsyncFallback" V4] => composite(1, MANY, List::SELECTOR.pausing());
    /// A sequence that keeps its place after a failure or a halt.
    SequenceWithMemory ["SequenceWithMemory" Both, "SequenceStar" Both] =>
        composite(1, MANY, List::SEQUENCE.pausing()).takes(&["rewind_on_halt"]);
    /// Ticks all its children, until enough have succeeded or failed.
    Parallel ["Parallel" Both] =>
        composite(1, MANY, Flow::Parallel).takes(&["success_count", "failure_count", "policy"]);
    /// Ticks all its children, until all have finished.
    ParallelAll ["ParallelAll" V4] => composite(1, MANY, Flow::Parallel).takes(&["max_failures"]);
    /// Runs its second child if the first succeeds, and else its third.
    IfThenElse ["IfThenElse" Both] => composite(2, 3, Flow::Asks { again: false });
    /// As `IfThenElse`, but asks again on every tick.
    WhileDoElse ["WhileDoElse" Both] => composite(2, 3, Flow::Asks { again: true });
    /// Runs the child whose case equals a variable, or else the last.
    Switch ["Switch2" Both, "Switch3" Both, "Switch4" Both, "Switch5" Both, "Switch6" Both, "Switch" Added] =>
        composite(2, MANY, Flow::Picks)
            .takes(&["variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"])
            .family();
    /// A sequence whose last child runs only to clean up after a failure.
    TryCatch ["TryCatch" V4] => composite(2, MANY, Flow::Picks).takes(&["catch_on_halt"]);
    /// Exchanges its child's success and failure.
    Non ["Inverter" Both, "Non" Ours] => decorator(Flow::Maps { success: Failure, failure: Success });
    /// Succeeds when its child finishes.
    ForceSuccess ["ForceSuccess" Both] => decorator(Flow::Maps { success: Success, failure: Success });
    /// Fails when its child finishes.
    ForceFailure ["ForceFailure" Both] => decorator(Flow::Maps { success: Failure, failure: Failure });
    /// Runs its child a number of times, or for ever, whatever it returns.
    Loop ["Loop" Ours] =>
        decorator(Flow::Repeats { ends_on: None, endless: Endless::Without("times") })
            .takes(&["times", "per_tick"]);
    /// Repeats its other children, until the first one succeeds.
    LoopUntil ["LoopUntil" Ours] =>
        composite(2, MANY, Flow::Repeats { ends_on: Some(Failure), endless: Endless::Never });
    /// Repeats its child until it fails, then fails.
    UntilFails ["UntilFails" Ours] =>
        decorator(Flow::Repeats { ends_on: Some(Failure), endless: Endless::Always });
    /// Repeats its child until it fails or has succeeded a number of times.
    UntilFailsLimited ["UntilFailsLimited" Ours] =>
        decorator(Flow::Repeats { ends_on: Some(Failure), endless: Endless::Never })
            .takes(&["times", "on_limit", "per_tick"]);
    /// Succeeds after a number of its child's successes, and fails with it.
    Repeat ["Repeat" Both] =>
        decorator(Flow::Repeats { ends_on: Some(Failure), endless: Endless::AtMinusOne("num_cycles") })
            .takes(&["num_cycles"]);
    /// Repeats its child until it succeeds, a number of times at most.
    RetryUntilSuccessful ["RetryUntilSuccessful" Both, "RetryUntilSuccesful" Both] =>
        decorator(Flow::Repeats { ends_on: Some(Success), endless: Endless::AtMinusOne("num_attempts") })
            .takes(&["num_attempts"]);
    /// Runs its child once a tick, until it fails.
    KeepRunningUntilFailure ["KeepRunningUntilFailure" Both] =>
        decorator(Flow::Repeats { ends_on: Some(Failure), endless: Endless::Always });
    /// Runs its child for each item of a list.
    LoopOver ["LoopString" V4, "LoopInt" V4, "LoopDouble" V4, "LoopBool" V4] =>
        decorator(Flow::Iterates).takes(&["queue", "value", "if_empty"]).family();
    /// Tells a leaf to learn when its child succeeds.
    LearnOnSuccess ["LearnOnSuccess" Ours] => decorator(Flow::Watches).takes(&["target"]);
    /// Tells a leaf to learn when its child fails.
    LearnOnFailure ["LearnOnFailure" Ours] => decorator(Flow::Watches).takes(&["target"]);
    /// Runs for a time, then succeeds.
    Sleep ["Sleep" V4] => childless(Flow::Waits).takes(&["duration", "msec"]);
    /// Waits for a time, then runs its child.
    Delay ["Delay" Both] =>
        decorator(Flow::Admits { refusal: "was still waiting", may_skip: false })
            .takes(&["duration", "msec", "delay_msec"]);
    /// Halts its child and fails when a time is up.
    Timeout ["Timeout" Both] =>
        decorator(Flow::Admits { refusal: "ran out of time", may_skip: false }).takes(&["duration", "msec"]);
    /// Fails for a time after its child succeeded.
    Cooldown ["Cooldown" Ours] =>
        decorator(Flow::Admits { refusal: "was still cooling down", may_skip: false })
            .takes(&["duration", "msec", "on", "start_cooling"])
            .of_which_added(2);
    /// Runs its child to its end once in the agent's life.
    RunOnce ["RunOnce" V4] =>
        decorator(Flow::Admits { refusal: "had already run once", may_skip: true }).takes(&["then_skip"]);
    /// Starts its child only if an expression holds.
    Precondition ["Precondition" V4] =>
        decorator(Flow::Admits { refusal: "found that its condition did not hold", may_skip: true })
            .takes(&["if", "else"])
            .with_script("if");
    /// Runs its child for as long as two values are equal.
    BlackboardCheck [
        "BlackboardCheckString" Both, "BlackboardCheckInt" Both,
        "BlackboardCheckDouble" Both, "BlackboardCheckBool" Both
    ] =>
        decorator(Flow::Admits { refusal: "found that its condition did not hold", may_skip: true })
            .takes(&["value_A", "value_B", "return_on_mismatch"])
            .family();
    /// Skips its child unless a key was written since it last looked.
    SkipUnlessUpdated ["SkipUnlessUpdated" V4] =>
        decorator(Flow::Admits { refusal: "saw no new value in its key", may_skip: true }).takes(&["entry"]);
    /// Waits until a key is written, then runs its child.
    WaitValueUpdate ["WaitValueUpdate" V4] =>
        decorator(Flow::Admits { refusal: "saw no new value in its key", may_skip: false })
            .takes(&["entry"]);
    /// Succeeds if a key was written since it last looked.
    WasEntryUpdated ["WasEntryUpdated" V4] => childless(Flow::Condition).takes(&["entry"]);
    /// Succeeds.
    AlwaysSuccess ["AlwaysSuccess" Both] => childless(Flow::Instant(Success));
    /// Fails.
    AlwaysFailure ["AlwaysFailure" Both] => childless(Flow::Instant(Failure));
    /// Writes a key.
    SetBlackboard ["SetBlackboard" Both] => childless(Flow::Instant(Success)).takes(&["value", "output_key"]);
    /// Clears a key.
    UnsetBlackboard ["UnsetBlackboard" V4] => childless(Flow::Instant(Success)).takes(&["key"]);
    /// Runs a script, and succeeds.
    Script ["Script" V4] => childless(Flow::Instant(Success)).takes(&["code"]).with_script("code");
    /// Succeeds if an expression holds.
    ScriptCondition ["ScriptCondition" V4] => childless(Flow::Condition).takes(&["code"]).with_script("code");
    /// Ticks its child, and for a time afterwards answers with the child's result.
    Every ["Every" Added] =>
        decorator(Flow::Admits { refusal: "was still answering with its child's last result", may_skip: false })
            .takes(&["duration", "msec"]);
    /// Runs its children as a sequence, from a tick on which a write to its key is fresh.
    OnEvent ["OnEvent" Added] => composite(1, MANY, Flow::Listens).takes(&["key", "restart"]);
    /// Runs its child once for each item of a list.
    ForEach ["ForEach" Added] =>
        decorator(Flow::Repeats { ends_on: Some(Failure), endless: Endless::Never }).takes(&["list", "item", "resume"]);
    /// A `SubTree` with `among`, once it is loaded. It runs one of its children, which are `SubTree`s.
    SubTreeChoice [] => composite(0, MANY, Flow::Picks).family();
}
