//! Reading a built-in's attributes: numbers, times, keys and scripts.

use super::site::Site;
use crate::base::error::{Warning, closest, quote};
use crate::base::status::Outcome;
use crate::base::value::{Access, SlotId, Value, ValueError, parse_literal};
use crate::compile::bind::Wiring;
use crate::read::outline::{Attribute, key_reference};
use crate::read::tokens::symbols;
use crate::run::program::{Answer, Count, Flag, Operand, Time};
use crate::run::script::Script;

impl<'a> Site<'_, 'a> {
    /// An attribute that must be present, though it may be empty.
    pub fn require(&mut self, name: &str) -> Option<&'a Attribute> {
        let found = self.attributes().find(|&(given, _)| given == name);
        // A misspelling of it has been reported already.
        let known = self.item.kind.attributes();
        let is_slip =
            |given: &str| !known.contains(&given) && closest(given, known.iter().copied()).is_some();
        if found.is_none()
            && !self.attributes().any(|(given, attribute)| {
                !attribute.value.is_empty() && is_slip(given) && self.unit.report.has_errors()
            })
        {
            self.refuse(self.document.missing_attribute(self.item, name));
        }
        found.map(|(_, attribute)| attribute)
    }

    /// The slot of an attribute that is written `{key}`.
    pub fn key(&mut self, attribute: &Attribute, access: Access) -> Option<SlotId> {
        let key = key_reference(self.document.text(attribute.name), self.text(attribute))?;
        Some(self.slot(key, access, attribute.value_at))
    }

    /// The slot of an attribute that names a key, with or without braces.
    pub fn named_key(&mut self, attribute: &Attribute, access: Access) -> SlotId {
        if attribute.value.is_empty() {
            self.warn(Warning::EmptyKey, |site| {
                site.document
                    .error(attribute.name_at, "this attribute should name a key, but is empty")
                    .with_help("write the key's name between the quotes")
            });
        }
        self.key(attribute, access)
            .unwrap_or_else(|| self.slot(self.text(attribute), access, attribute.value_at))
    }

    /// A key, a constant or a literal.
    pub fn operand(&mut self, attribute: &Attribute) -> Operand {
        let text = self.text(attribute);
        match self.key(attribute, Access::Read) {
            Some(slot) => Operand::Key(slot),
            None => Operand::Fixed(self.constant(text).cloned().unwrap_or_else(|| Value::Text(text.into()))),
        }
    }

    /// A whole number of at least `least`.
    pub fn count(&mut self, attribute: &Attribute, least: i64) -> Option<Count> {
        if let Some(slot) = self.key(attribute, Access::Read) {
            return Some(Count::Key(slot));
        }
        let text = self.text(attribute);
        let count =
            match self.constant(text).and_then(Value::to_integer).map_or_else(|| parse_literal(text), Ok) {
                _ if text.is_empty() => Err(ValueError::new("this attribute needs a number, but is empty")),
                Ok(count) if (least..=u32::MAX.into()).contains(&count) => Ok(Count::Fixed(count)),
                other => Err(ValueError {
                    help: other.err().and_then(|error| error.help),
                    ..ValueError::new(format!(
                        "{} is not a whole number from {least} to {}",
                        quote(text),
                        u32::MAX
                    ))
                }),
            };
        self.accept(attribute, count)
    }

    pub fn flag(&mut self, name: &str, default: bool) -> Option<bool> {
        self.get(name)
            .map_or(Some(default), |attribute| self.accept(attribute, parse_literal(self.text(attribute))))
    }

    /// One of a few words, in any letter case. The first is the default.
    pub fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let Some(attribute) = self.get(name) else { return Some(choices[0].1) };
        let text = self.text(attribute);
        let chosen =
            choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|&(_, value)| value);
        let refusal = || ValueError::not_a_choice(text, choices.iter().map(|&(word, _)| word));
        self.accept(attribute, chosen.ok_or_else(refusal))
    }

    /// As `choice`, for an attribute that its kind did not always have. A file with any other word still loads.
    pub fn added_choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> T {
        let Some(attribute) = self.get(name) else { return choices[0].1 };
        let text = self.text(attribute);
        if let Some(&(_, value)) = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)) {
            return value;
        }
        self.warn(Warning::IgnoredAttribute, |site| {
            site.document
                .bad_value(attribute, ValueError::not_a_choice(text, choices.iter().map(|&(word, _)| word)))
        });
        choices[0].1
    }

    /// A flag of BehaviorTree.CPP's, which may be a key.
    pub fn flag_or_key(&mut self, name: &str, default: bool) -> Option<Flag> {
        match self.key_for_word(name) {
            None => Some(Flag { key: None, otherwise: self.flag(name, default)? }),
            key => Some(Flag { key, otherwise: default }),
        }
    }

    pub fn answer(&mut self, name: &str, default: Outcome) -> Option<Answer> {
        if let Some(slot) = self.key_for_word(name) {
            return Some(Answer::Key(slot));
        }
        let mut choices = Outcome::ALL.map(|outcome| (Answer::WORDS[outcome as usize], outcome));
        choices.swap(0, default as usize);
        self.choice(name, &choices).map(Answer::Fixed)
    }

    fn key_for_word(&mut self, name: &str) -> Option<SlotId> {
        let slot = self.key(self.get(name)?, Access::Read)?;
        self.unit.pending.is_new = true;
        Some(slot)
    }

    /// A count of BehaviorTree.CPP's, which cuts a fraction off. `least` is as for [`Site::count`].
    pub fn their_count(&mut self, attribute: &Attribute, least: i64) -> Option<Count> {
        let text = self.text(attribute);
        let is_fraction = |digits: &str| {
            digits.bytes().all(|digit| digit.is_ascii_digit()) && digits.contains(|digit| digit != '0')
        };
        let whole = text
            .split_once('.')
            .filter(|(_, digits)| is_fraction(digits))
            .and_then(|(whole, _)| whole.parse().ok());
        let Some(whole) = whole.filter(|whole| (least..=u32::MAX.into()).contains(whole)) else {
            return self.count(attribute, least);
        };
        self.warn_of_odd_count(attribute, whole);
        Some(Count::Fixed(whole))
    }

    pub fn warn_of_odd_count(&mut self, attribute: &Attribute, meaning: i64) {
        self.warn(Warning::OddCount, |site| {
            let message =
                format!("{} counts as {meaning}, as in BehaviorTree.CPP", quote(site.text(attribute)));
            let edit = site.document.replace_value(attribute, &meaning.to_string());
            site.document
                .error(attribute.value_at, message)
                .with_help(format!("write `{meaning}`"))
                .with_edit(edit)
        });
    }

    /// `duration`, or milliseconds under one of their names.
    pub fn time(&mut self) -> Option<Time> {
        let given: Vec<_> =
            self.item.kind.first_attributes().iter().filter_map(|name| self.get(name)).collect();
        let attribute = match given[..] {
            [only] => only,
            [] => self.require("duration")?,
            [_, second, ..] => return self.accept(second, Err(ValueError::new("the time is given twice"))),
        };
        let is_duration = self.document.text(attribute.name) == "duration";
        if let Some(slot) = self.key(attribute, Access::Read) {
            return Some(Time::Key { slot, unit: if is_duration { 1_000_000_000 } else { 1_000_000 } });
        }
        let text = self.text(attribute);
        let text = self.constant(text).map_or_else(|| text.to_owned(), Value::to_string);
        let time = match is_duration {
            true => Time::read(&text, ""),
            false => Time::read(&text, "ms").map_err(|_| {
                ValueError::new(format!("{} is not a number of milliseconds", quote(&text)))
                    .with_help("write `msec=\"1500\"`, or `duration=\"1.5s\"`")
            }),
        };
        self.accept(attribute, time)
    }

    pub fn condition(&mut self, attribute: &Attribute) -> Option<Script> {
        let script = self.script(attribute)?;
        if script.ends_in_assignment() {
            self.warn(Warning::AssigningCondition, |site| {
                let signs = symbols(site.text(attribute)).filter(|(symbol, _)| *symbol == "=");
                let sign = signs.last().map(|(_, range)| site.document.place_within(attribute, range));
                site.document
                    .error(attribute.value_at, "this condition assigns a value")
                    .with_help("compare with `==`")
                    .with_edit(sign.map(|at| site.document.replace(at, "==")))
            });
        } else if script.drops_a_value() {
            self.warn(Warning::UnusedValue, |site| {
                site.document
                    .error(attribute.value_at, "only the last part of this condition counts")
                    .with_help("join the parts with `&&` or `||`")
            });
        }
        Some(script)
    }
}
