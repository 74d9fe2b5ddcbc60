//! The rule of each built-in kind, from its attributes.

use super::site::Site;
use crate::base::error::{Warning, closest, quote, wrong_arity};
use crate::base::kind::{Endless, Flow, Kind};
use crate::base::limits;
use crate::base::status::Outcome::{Failure, Running, Skipped, Success};
use crate::base::value::{Access, SlotId, Value, ValueError, parse_literal};
use crate::compile::bind::{Wiring, is_editors_attribute};
use crate::read::outline::{Attribute, Dialect};
use crate::run::nodes::NodeId;
use crate::run::program::{
    Cooling, Count, ForEach, ItemType, Looping, OnEvent, Operand, Order, Pace, Queue, Recall, Rule,
};
use crate::run::script::Script;

/// How a node stands to the nearest node above it that is not a sub-tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Plain,
    /// A child of a reactive selector.
    Branch,
    /// The same, but inside a guard's region.
    GuardedBranch,
}

/// What a parent learns from its children.
pub(super) struct ChildFacts {
    pub any_can_skip: bool,
    pub all_can_skip: bool,
    /// Their `_weight` or `_score`, for a parent that reads those.
    pub ranks: Vec<Option<Script>>,
}

/// How a node with children, or a built-in without any, is carried out.
pub(super) enum Behaviour {
    /// By its children's jumps alone.
    Derived,
    Control(Rule),
}

impl Behaviour {
    /// Completes a list's rule with what only its children tell, or finds that it needs none.
    pub fn given(mut self, kind: Kind, children: ChildFacts) -> Behaviour {
        let Behaviour::Control(rule) = &mut self else { return self };
        if matches!(rule, Rule::List { yields: false, recall: Recall::Never, .. }) && !children.all_can_skip {
            return Behaviour::Derived;
        }
        if let Rule::Reactive { can_skip, .. } = rule {
            // A `When` fails if its condition is skipped.
            *can_skip = children.all_can_skip && kind != Kind::When;
        }
        if let Rule::Ordered { order, .. } = rule
            && children.ranks.iter().any(Option::is_some)
        {
            let or_one = |rank: Option<Script>| rank.unwrap_or_else(|| Script::constant(Value::Int(1)));
            let ranks = children.ranks.into_iter().map(or_one).collect();
            *order = if kind == Kind::Utility { Order::Scored(ranks) } else { Order::Weighted(ranks) };
        }
        self
    }
}

/// The number in `case_12`.
fn case_number(attribute: &str) -> Option<usize> {
    let digits = attribute.strip_prefix("case_").filter(|digits| !digits.starts_with(['0', '+']))?;
    digits.parse().ok().filter(|&number| number <= limits::ATTRIBUTES)
}

impl Site<'_, '_> {
    /// What a built-in does, by its attributes. `None` after an error.
    pub fn behaviour(&mut self, kind: Kind, placement: Placement) -> Option<Behaviour> {
        if self.was_refused() {
            return None;
        }
        self.check_children(kind);
        self.check_attribute_names(kind);
        let decisive = kind.flow().ends_on().unwrap_or(Failure);
        Some(Behaviour::Control(match kind {
            Kind::Leaf | Kind::Custom | Kind::SubTree | Kind::SubTreeChoice => {
                unreachable!("the expansion binds or enters these")
            }
            Kind::Non | Kind::ForceSuccess | Kind::ForceFailure => return Some(Behaviour::Derived),
            // It shares the region of the selector.
            Kind::When if placement == Placement::Branch => return Some(Behaviour::Derived),
            Kind::When => {
                Rule::Reactive { can_skip: false, takes_over: placement == Placement::GuardedBranch }
            }
            Kind::ReactiveSequence | Kind::ReactiveSelector => {
                Rule::Reactive { can_skip: false, takes_over: false }
            }
            Kind::Sequence | Kind::Selector => Rule::List { decisive, yields: false, recall: Recall::Never },
            Kind::AsyncSequence | Kind::AsyncSelector => {
                Rule::List { decisive, yields: true, recall: Recall::Never }
            }
            Kind::SequenceWithMemory => match self.flag("rewind_on_halt", false)? {
                true => Rule::List { decisive, yields: false, recall: Recall::UntilHalted },
                false => Rule::List { decisive, yields: true, recall: Recall::Always },
            },
            Kind::RandomSequence | Kind::RandomSelector | Kind::Utility => {
                Rule::Ordered { decisive, order: Order::Shuffled }
            }
            Kind::Parallel => self.parallel()?,
            Kind::ParallelAll => Rule::ParallelAll { max_failures: self.threshold("max_failures", 1)? },
            Kind::IfThenElse => Rule::IfThenElse,
            Kind::WhileDoElse => Rule::WhileDoElse,
            Kind::Switch => self.switch()?,
            Kind::TryCatch => Rule::TryCatch { catch_on_halt: self.flag_or_key("catch_on_halt", false)? },
            Kind::Loop | Kind::UntilFails | Kind::UntilFailsLimited => Rule::Loop(self.our_loop(kind)?),
            Kind::Repeat | Kind::RetryUntilSuccessful | Kind::KeepRunningUntilFailure => {
                Rule::Loop(self.their_loop(kind)?)
            }
            Kind::LoopUntil => Rule::LoopUntil,
            Kind::LoopOver => Rule::LoopOver(self.queue()?),
            Kind::ForEach => Rule::ForEach(self.for_each()?),
            Kind::LearnOnSuccess | Kind::LearnOnFailure => {
                self.require("target")?;
                // The target is looked up once the whole tree is known.
                Rule::Learn { on: (kind == Kind::LearnOnSuccess).into(), target: NodeId::ROOT }
            }
            Kind::Sleep => Rule::Sleep(self.time()?),
            Kind::Delay => Rule::Delay(self.time()?),
            Kind::Timeout => Rule::Timeout(self.time()?),
            Kind::Cooldown => Rule::Cooldown(self.cooling()?),
            Kind::Every => Rule::Every(self.time()?),
            Kind::OnEvent => self.on_event(placement)?,
            Kind::RunOnce => Rule::RunOnce { then_skip: self.flag_or_key("then_skip", true)? },
            Kind::Precondition => self.precondition()?,
            Kind::BlackboardCheck => self.blackboard_check()?,
            Kind::SkipUnlessUpdated => Rule::Updated { slot: self.entry()?, otherwise: Skipped },
            Kind::WaitValueUpdate => Rule::Updated { slot: self.entry()?, otherwise: Running },
            Kind::WasEntryUpdated => Rule::Updated { slot: self.entry()?, otherwise: Failure },
            Kind::AlwaysSuccess => Rule::Constant(Success),
            Kind::AlwaysFailure => Rule::Constant(Failure),
            Kind::SetBlackboard => self.set_blackboard()?,
            Kind::UnsetBlackboard => self.unset_blackboard()?,
            Kind::Script => Rule::Script(self.require("code").and_then(|given| self.script(given))?),
            Kind::ScriptCondition => {
                Rule::ScriptCondition(self.require("code").and_then(|given| self.condition(given))?)
            }
        }))
    }

    fn cooling(&mut self) -> Option<Cooling> {
        let results = [("success", Some(Success)), ("failure", Some(Failure)), ("any", None)];
        let on = self.added_choice("on", &results);
        let flags = [("false", false), ("true", true), ("0", false), ("1", true)];
        let from_spawning = self.added_choice("start_cooling", &flags);
        Some(Cooling { time: self.time()?, on, from_spawning })
    }

    fn on_event(&mut self, placement: Placement) -> Option<Rule> {
        let slot = self.required_key("key", Access::Read);
        let restarts = self.flag("restart", true)?;
        // The `Cooldown` is looked for once the children are known.
        let takes_over = placement != Placement::Plain;
        Some(Rule::OnEvent(OnEvent { slot: slot?, restarts, takes_over, unless_cooling: None }))
    }

    fn precondition(&mut self) -> Option<Rule> {
        let condition = self.require("if").and_then(|given| self.condition(given));
        let otherwise = self.answer("else", Failure);
        Some(Rule::Precondition { condition: condition?, otherwise: otherwise? })
    }

    fn blackboard_check(&mut self) -> Option<Rule> {
        let [left, right] =
            ["value_A", "value_B"].map(|name| self.require(name).map(|given| self.operand(given)));
        let otherwise = self.answer("return_on_mismatch", Failure)?;
        Some(Rule::Check { left: left?, right: right?, as_text: self.tag().ends_with("String"), otherwise })
    }

    fn set_blackboard(&mut self) -> Option<Rule> {
        let value = self.require("value").map(|given| self.operand(given));
        Some(Rule::Set { slot: self.required_key("output_key", Access::Write)?, value: value? })
    }

    fn unset_blackboard(&mut self) -> Option<Rule> {
        let slot = self.required_key("key", Access::Read)?;
        Some(Rule::Unset(self.unit.keys.is_local(self.scope, slot).then_some(slot)))
    }

    /// The key that a node watches for updates.
    fn entry(&mut self) -> Option<SlotId> {
        self.required_key("entry", Access::Read)
    }

    fn required_key(&mut self, name: &str, access: Access) -> Option<SlotId> {
        self.require(name).map(|given| self.named_key(given, access))
    }

    /// The number in `Switch3`, or that of the last case of a plain `Switch`.
    fn cases(&self) -> usize {
        let last_case = || self.attributes().filter_map(|(name, _)| case_number(name)).max().unwrap_or(1);
        self.tag().strip_prefix("Switch").and_then(|number| number.parse().ok()).unwrap_or_else(last_case)
    }

    fn check_children(&mut self, kind: Kind) {
        let (fewest, most) = match kind == Kind::Switch {
            true => (self.cases() + 1, self.cases() + 1),
            false => (kind.arity().0 as usize, kind.arity().1 as usize),
        };
        if let Some(message) = wrong_arity(self.item.children as usize, fewest, most) {
            let help = if self.tag() == "Switch" {
                Some("it has one for each `case_`, and a last one for any other value".to_owned())
            } else {
                (most == 1 && self.item.children > 1).then(|| "put them inside a `Sequence`".to_owned())
            };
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
                || (self.tag() == "Switch" && case_number(name).is_some())
            {
                continue;
            }
            let complaint = |site: &Self| site.document.unknown_attribute(site.item, attribute, known);
            let is_misplaced = self.document.dialect != Dialect::Version3 && kind.is_misplaced(name);
            if is_misplaced
                || closest(name, kind.first_attributes().iter().copied().chain(["name"])).is_some()
            {
                self.refuse(complaint(self));
            } else {
                self.warn(Warning::UnknownAttribute, complaint);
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
        match self.their_count(attribute, -children - 1)? {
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
        let variable = self.require("variable").map(|given| self.operand(given));
        if let Some(given) = self.get("variable").filter(|_| matches!(variable, Some(Operand::Fixed(_))))
            && self.constant(self.text(given)).is_none()
        {
            self.warn(Warning::MissingBrace, |site| {
                let error =
                    site.document.error(given.value_at, "this is plain text, so the case never changes");
                let braced = format!("{{{}}}", site.text(given).trim_matches(['{', '}']));
                error
                    .with_help(format!("a key is written in braces: {}", quote(&braced)))
                    .with_edit(site.document.replace_value(given, &braced))
            });
        }
        let count = self.cases();
        let (known, surplus) = Kind::Switch.attributes().split_at(count.min(6) + 1);
        if let Some(case) = surplus.iter().find_map(|name| self.get(name)) {
            self.warn(Warning::UnknownAttribute, |site| {
                let help = format!("it has {count} cases; delete this one, or use a `Switch` with more");
                site.document
                    .unknown_attribute(site.item, case, known)
                    .with_help(help)
                    .with_edit(site.document.remove_attribute(case))
            });
        }
        let case = |number| {
            self.get(&format!("case_{number}"))
                .map_or(Operand::Fixed(Value::Unset), |case| self.operand(case))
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
            ends_on: kind.flow().ends_on(),
            on_limit: on_limit?,
            passes_skip: false,
        })
    }

    fn their_loop(&mut self, kind: Kind) -> Option<Looping> {
        let ends_on = kind.flow().ends_on();
        let on_limit = if ends_on == Some(Success) { Failure } else { Success };
        let mut times = None;
        if let Flow::Repeats { endless: Endless::AtMinusOne(limit), .. } = kind.flow() {
            times = Some(self.require(limit).and_then(|given| self.rounds(given))?);
        }
        let pace = if times.is_some() { Pace::AfterInstantRound } else { Pace::AfterEveryRound };
        Some(Looping { times, may_be_endless: true, ends_on, on_limit, passes_skip: times.is_some(), pace })
    }

    /// -1 is for ever, and any other negative number is none.
    fn rounds(&mut self, attribute: &Attribute) -> Option<Count> {
        let rounds = self.their_count(attribute, i32::MIN.into())?;
        if matches!(rounds, Count::Fixed(..-1)) && self.constant(self.text(attribute)).is_none() {
            self.warn_of_odd_count(attribute, 0);
        }
        Some(rounds)
    }

    fn for_each(&mut self) -> Option<ForEach> {
        let item = self.get("item").map(|given| self.named_key(given, Access::Write));
        let resumes = self.flag("resume", false);
        let given = self.require("list")?;
        let list = self.operand(given);
        let text = self.text(given);
        if matches!(list, Operand::Fixed(_))
            && text.starts_with(char::is_alphabetic)
            && !text.contains([';', ':'])
        {
            self.warn(Warning::MissingBrace, |site| {
                let braced = format!("{{{text}}}");
                site.document
                    .error(given.value_at, "this is plain text, so the list has this one item")
                    .with_help(format!("a key is written in braces: {}", quote(&braced)))
                    .with_edit(site.document.replace_value(given, &braced))
            });
        }
        let copy = self.unit.keys.hidden(Some(self.node), "list");
        Some(ForEach { list, copy, item, resumes: resumes? })
    }

    fn queue(&mut self) -> Option<Queue> {
        let item_type = match self.tag() {
            "LoopInt" => ItemType::Int,
            "LoopDouble" => ItemType::Real,
            "LoopBool" => ItemType::Bool,
            _ => ItemType::Text,
        };
        let item = self.get("value").map(|given| self.named_key(given, Access::Write));
        let if_empty = self.answer("if_empty", Success);
        let given = self.require("queue")?;
        let is_json = self.text(given).starts_with("json:[");
        let list = match is_json {
            true => Operand::Fixed(self.accept(given, json_list(self.text(given), item_type))?),
            false => self.operand(given),
        };
        if let Operand::Fixed(_) = list
            && !is_json
            && let Some(bad) =
                self.text(given).split_terminator(';').find(|item| item_type.parse(item.trim()).is_none())
        {
            let error = ValueError::new(format!("{} does not belong in a {}", quote(bad), quote(self.tag())));
            return self.accept(given, Err(error.with_help("write the list as `1;2;3`")));
        }
        let copy = self.unit.keys.hidden(Some(self.node), "queue");
        Some(Queue { list, copy, item, item_type, if_empty: if_empty? })
    }
}

fn json_list(text: &str, item_type: ItemType) -> Result<Value, ValueError> {
    match item_type {
        ItemType::Int => parse_literal::<Vec<i64>>(text).map(Value::of),
        ItemType::Real => parse_literal::<Vec<f64>>(text).map(Value::of),
        ItemType::Bool => parse_literal::<Vec<bool>>(text).map(Value::of),
        ItemType::Text => parse_literal::<Vec<String>>(text).map(Value::of),
    }
}
