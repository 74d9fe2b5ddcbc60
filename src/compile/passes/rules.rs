//! The rule of each built-in kind, from its attributes.

use super::site::Site;
use crate::base::error::{closest, quote, wrong_arity};
use crate::base::kind::Kind;
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::{Access, Value, ValueError, parse_bool, parse_literal};
use crate::compile::bind::{Wiring, is_editors_attribute};
use crate::read::outline::Dialect;
use crate::run::program::{Count, Looping, NONE, Order, Pace, Recall, Rule, Source};
use crate::run::script::Script;

/// How a node stands to the nearest node above it that is not a sub-tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Plain,
    /// A child of a reactive selector.
    Branch,
    /// The same, but inside a guard's region.
    GuardedBranch,
}

/// What a parent learns from its children.
pub(super) struct Brood {
    pub any_can_skip: bool,
    pub all_can_skip: bool,
    /// Their `_weight` or `_score`, for a parent that reads those.
    pub ranks: Vec<Option<Script>>,
}

/// The rule of a kind that depends on its children. `None` for a derived node.
pub(super) fn list_rule(kind: Kind, brood: Brood) -> Option<Rule> {
    let decisive = decisive(kind);
    Some(match kind {
        Kind::Sequence | Kind::Selector if brood.all_can_skip => {
            Rule::List { decisive, yields: false, recall: Recall::Never }
        }
        Kind::ReactiveSequence | Kind::ReactiveSelector => {
            Rule::Reactive { can_skip: brood.all_can_skip, borrows: false }
        }
        Kind::RandomSequence | Kind::RandomSelector if brood.ranks.iter().all(Option::is_none) => {
            Rule::Ordered { decisive, order: Order::Shuffled }
        }
        Kind::RandomSequence | Kind::RandomSelector | Kind::Utility => {
            let ranks = brood
                .ranks
                .into_iter()
                .map(|rank| rank.unwrap_or_else(|| Script::constant(Value::Int(1))))
                .collect();
            Rule::Ordered {
                decisive,
                order: if kind == Kind::Utility { Order::Scored(ranks) } else { Order::Weighted(ranks) },
            }
        }
        _ => return None,
    })
}

/// The child's result that ends a list early.
pub(super) fn decisive(kind: Kind) -> Outcome {
    match kind {
        Kind::Selector
        | Kind::ReactiveSelector
        | Kind::RandomSelector
        | Kind::AsyncSelector
        | Kind::Utility => Success,
        _ => Failure,
    }
}

impl Site<'_, '_> {
    /// `None` for a kind that [`list_rule`] decides, and after an error.
    pub fn rule(&mut self, kind: Kind, standing: Standing) -> Option<Rule> {
        if self.was_refused() {
            return None;
        }
        self.check_children(kind);
        self.check_attribute_names(kind);
        Some(match kind {
            Kind::When if standing != Standing::Branch => {
                Rule::Reactive { can_skip: false, borrows: standing == Standing::GuardedBranch }
            }
            Kind::AsyncSequence | Kind::AsyncSelector => {
                Rule::List { decisive: decisive(kind), yields: true, recall: Recall::Never }
            }
            Kind::SequenceWithMemory => match self.flag("rewind_on_halt", false)? {
                true => Rule::List { decisive: Failure, yields: false, recall: Recall::UntilHalted },
                false => Rule::List { decisive: Failure, yields: true, recall: Recall::Always },
            },
            Kind::Parallel => self.parallel()?,
            Kind::ParallelAll => Rule::ParallelAll { max_failures: self.threshold("max_failures", 1)? },
            Kind::IfThenElse => Rule::IfThenElse,
            Kind::WhileDoElse => Rule::WhileDoElse,
            Kind::Switch => self.switch()?,
            Kind::TryCatch => Rule::TryCatch { catch_on_halt: self.flag("catch_on_halt", false)? },
            Kind::Loop | Kind::UntilFails | Kind::UntilFailsLimited => Rule::Loop(self.our_loop(kind)?),
            Kind::Repeat | Kind::RetryUntilSuccessful | Kind::KeepRunningUntilFailure => {
                Rule::Loop(self.their_loop(kind)?)
            }
            Kind::LoopUntil => Rule::LoopUntil,
            Kind::LoopOver => self.loop_over()?,
            Kind::LearnOnSuccess => {
                self.require("target").map(|_| Rule::Learn { on: Success, target: NONE })?
            }
            Kind::LearnOnFailure => {
                self.require("target").map(|_| Rule::Learn { on: Failure, target: NONE })?
            }
            Kind::Sleep => Rule::Sleep(self.time()?),
            Kind::Delay => Rule::Delay(self.time()?),
            Kind::Timeout => Rule::Timeout(self.time()?),
            Kind::Cooldown => Rule::Cooldown(self.time()?),
            Kind::RunOnce => Rule::RunOnce { then_skip: self.flag("then_skip", true)? },
            Kind::AlwaysSuccess => Rule::Constant(Success),
            Kind::AlwaysFailure => Rule::Constant(Failure),
            _ => self.blackboard_rule(kind)?,
        })
    }

    fn blackboard_rule(&mut self, kind: Kind) -> Option<Rule> {
        Some(match kind {
            Kind::Precondition => {
                let (condition, otherwise) = (
                    self.require("if").and_then(|given| self.condition(given)),
                    self.outcome("else", Failure),
                );
                Rule::Precondition { condition: condition?, otherwise: otherwise? }
            }
            Kind::BlackboardCheck => {
                let [left, right] =
                    ["value_A", "value_B"].map(|name| self.require(name).map(|given| self.source(given)));
                let otherwise = self.outcome("return_on_mismatch", Failure)?;
                Rule::Check { left: left?, right: right?, as_text: self.tag().ends_with("String"), otherwise }
            }
            Kind::SkipUnlessUpdated => {
                Rule::Updated { slot: self.required_key("entry", Access::Read)?, otherwise: Skipped }
            }
            Kind::WaitValueUpdate => {
                Rule::Updated { slot: self.required_key("entry", Access::Read)?, otherwise: Running }
            }
            Kind::WasEntryUpdated => {
                Rule::Updated { slot: self.required_key("entry", Access::Read)?, otherwise: Failure }
            }
            Kind::SetBlackboard => {
                let value = self.require("value").map(|given| self.source(given));
                Rule::Set { slot: self.required_key("output_key", Access::Write)?, value: value? }
            }
            Kind::UnsetBlackboard => {
                let slot = self.required_key("key", Access::Read)?;
                Rule::Unset(self.unit.keys.is_local(self.scope, slot).then_some(slot))
            }
            Kind::Script => Rule::Script(self.require("code").and_then(|given| self.script(given))?),
            Kind::ScriptCondition => {
                Rule::ScriptCondition(self.require("code").and_then(|given| self.condition(given))?)
            }
            Kind::Sequence
            | Kind::Selector
            | Kind::ReactiveSequence
            | Kind::ReactiveSelector
            | Kind::When
            | Kind::RandomSequence
            | Kind::RandomSelector
            | Kind::Utility
            | Kind::Non
            | Kind::ForceSuccess
            | Kind::ForceFailure => return None,
            // Or a kind that was given no rule would run as a sequence.
            _ => unreachable!("{kind:?} has no rule"),
        })
    }

    fn required_key(&mut self, name: &str, access: Access) -> Option<u32> {
        self.require(name).map(|given| self.named_key(given, access))
    }

    /// The number in `Switch3`.
    fn cases(&self) -> usize {
        self.tag().strip_prefix("Switch").and_then(|number| number.parse().ok()).unwrap_or(0)
    }

    fn check_children(&mut self, kind: Kind) {
        let (fewest, most) = match kind {
            Kind::Switch => (self.cases() + 1, self.cases() + 1),
            _ => (kind.arity().0 as usize, kind.arity().1 as usize),
        };
        if let Some(message) = wrong_arity(self.item.children as usize, fewest, most) {
            let help =
                (most == 1 && self.item.children > 1).then(|| "put them inside a `Sequence`".to_owned());
            self.refuse(self.error(format!("{} {message}", quote(self.tag()))).maybe_help(help));
        }
    }

    /// An unknown attribute is an error, unless it may be some other tool's.
    fn check_attribute_names(&mut self, kind: Kind) {
        let known = kind.attributes();
        for (name, attribute) in self.attributes() {
            if known.contains(&name)
                || is_editors_attribute(name)
                || attribute.value.is_empty()
                || name == "ID"
            {
                continue;
            }
            let complaint = |site: &Self| site.document.unknown_attribute(site.item, attribute, known);
            let is_misplaced = self.document.dialect != Dialect::Version3 && kind.is_misplaced(name);
            if is_misplaced || closest(name, known.iter().copied().chain(["name"])).is_some() {
                self.refuse(complaint(self));
            } else {
                self.warn(complaint);
            }
        }
    }

    fn parallel(&mut self) -> Option<Rule> {
        let majority = i64::from(self.item.children / 2 + 1);
        let policy = self.choice(
            "policy",
            &[("counts", None), ("race", Some((1, 1))), ("majority", Some((majority, -1)))],
        )?;
        let Some((successes, failures)) = policy else {
            let (successes, failures) =
                (self.threshold("success_count", -1), self.threshold("failure_count", 1));
            return Some(Rule::Parallel { successes: successes?, failures: failures? });
        };
        if let Some(count) = self.get("success_count").or(self.get("failure_count")) {
            return self
                .accept(count, Err(ValueError::new("a `Parallel` takes counts or a `policy`, not both")));
        }
        Some(Rule::Parallel { successes: Count::Fixed(successes), failures: Count::Fixed(failures) })
    }

    /// A number of children. A negative one counts back from all of them.
    fn threshold(&mut self, name: &str, default: i64) -> Option<Count> {
        let Some(attribute) = self.get(name) else { return Some(Count::Fixed(default)) };
        let children = i64::from(self.item.children);
        match self.count(attribute, -children - 1)? {
            Count::Fixed(count) if count > children => self.accept(
                attribute,
                Err(ValueError::new(format!(
                    "`{name}` is {count}, but the number of children is {children}"
                ))),
            ),
            count => Some(count),
        }
    }

    fn switch(&mut self) -> Option<Rule> {
        let variable = self.require("variable").map(|given| self.source(given));
        if let Some(given) = self.get("variable").filter(|_| matches!(variable, Some(Source::Fixed(_))))
            && self.constant(self.text(given)).is_none()
        {
            self.warn(|site| {
                let error =
                    site.document.error(given.value_at, "this is plain text, so the case never changes");
                error.with_help("a key is written in braces: `{name}`")
            });
        }
        let count = self.cases();
        let (known, surplus) = Kind::Switch.attributes().split_at(count + 1);
        if let Some(case) = surplus.iter().find_map(|name| self.get(name)) {
            self.warn(|site| site.document.unknown_attribute(site.item, case, known));
        }
        let case = |number| {
            self.get(&format!("case_{number}")).map_or(Source::Fixed(Value::Unset), |case| self.source(case))
        };
        let cases = (1..=count).map(case).collect();
        Some(Rule::Switch { variable: variable?, cases })
    }

    fn our_loop(&mut self, kind: Kind) -> Option<Looping> {
        let times = if kind == Kind::UntilFailsLimited {
            Some(self.require("times")?)
        } else {
            self.get("times").filter(|_| kind == Kind::Loop)
        };
        let times = times.map(|given| self.count(given, 0).ok_or(())).transpose();
        let on_limit = self.choice("on_limit", &[("success", Success), ("failure", Failure)]);
        let (per_tick, times) = (self.flag("per_tick", false)?, times.ok()?);
        Some(Looping {
            pace: if per_tick || times.is_none() { Pace::AfterInstantRound } else { Pace::WhenBudgetIsSpent },
            times,
            may_be_endless: false,
            ends_on: (kind != Kind::Loop).then_some(Failure),
            on_limit: on_limit?,
            passes_skip: false,
        })
    }

    fn their_loop(&mut self, kind: Kind) -> Option<Looping> {
        let (ends_on, on_limit) =
            if kind == Kind::RetryUntilSuccessful { (Success, Failure) } else { (Failure, Success) };
        let times = match kind.attributes() {
            [name] => Some(self.require(name).and_then(|given| self.count(given, -1))?),
            _ => None,
        };
        let pace = if times.is_some() { Pace::AfterInstantRound } else { Pace::AfterEveryRound };
        Some(Looping {
            times,
            may_be_endless: true,
            ends_on: Some(ends_on),
            on_limit,
            passes_skip: times.is_some(),
            pace,
        })
    }

    fn loop_over(&mut self) -> Option<Rule> {
        let parse: fn(&str) -> Option<Value> = match self.tag() {
            "LoopInt" => |text| parse_literal(text).ok().map(Value::Int),
            "LoopDouble" => |text| parse_literal(text).ok().map(Value::Real),
            "LoopBool" => |text| parse_bool(text).map(Value::Bool),
            _ => |text| Some(Value::Text(text.into())),
        };
        let item = self.get("value").map(|given| self.named_key(given, Access::Write));
        let if_empty = self.outcome("if_empty", Success);
        let given = self.require("queue")?;
        let queue = self.source(given);
        if let Source::Fixed(_) = queue
            && let Some(bad) =
                self.text(given).split_terminator(';').find(|item| parse(item.trim()).is_none())
        {
            let error = ValueError::new(format!("{} does not belong in a {}", quote(bad), quote(self.tag())));
            return self.accept(given, Err(error.with_help("write the list as `1;2;3`")));
        }
        Some(Rule::LoopOver {
            queue,
            copy: self.unit.keys.hidden(self.node, "queue"),
            item,
            parse,
            if_empty: if_empty?,
        })
    }
}
