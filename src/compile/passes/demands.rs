//! Holding a node to the palette that the game wrote, so that `check` refuses what the game would.

use std::time::Duration;

use super::site::Site;
use crate::base::error::{Warning, closest};
use crate::base::value::{Value, ValueError, is_number_type, parse_literal};
use crate::compile::bind::{Wiring, is_editors_attribute};
use crate::read::outline::{Attribute, Demands, Dialect, key_reference};

impl Site<'_, '_> {
    pub fn meet_demands(&mut self) {
        let context = &self.unit.library.context;
        let applies = context.palette_is_complete && self.document.dialect != Dialect::Behavior;
        let Some(model) = context.palette.nodes.get(self.tag()).filter(|model| applies && model.is_exact)
        else {
            return;
        };
        let ports: Vec<&str> = model.ports.iter().map(|port| port.name.as_str()).collect();
        let mut misspelt = Vec::new();
        for (name, attribute) in self.attributes() {
            match model.port(name) {
                _ if is_editors_attribute(name) || attribute.value.is_empty() => {}
                Some(port) => self.check_value(attribute, &port.demands),
                None => {
                    misspelt.extend(closest(name, ports.iter().copied()));
                    self.refuse(self.document.unknown_attribute(self.item, attribute, &ports));
                }
            }
        }
        for port in model.ports.iter().filter(|port| port.demands.is_required) {
            if self.attributes().all(|(name, _)| name != port.name) && !misspelt.contains(&&*port.name) {
                self.refuse(self.document.missing_attribute(self.item, &port.name));
            }
        }
    }

    fn check_value(&mut self, attribute: &Attribute, demands: &Demands) {
        let text = self.text(attribute);
        let checked = match key_reference(self.document.text(attribute.name), text) {
            Some(key) if !demands.takes_key => Err(ValueError::key_for_literal(key)),
            Some(key) => {
                let slot = self.unit.keys.slot(self.scope, key);
                let initial = self.unit.keys.initial(slot).filter(|_| demands.literal.is_some());
                let checked =
                    initial.as_ref().and_then(Value::as_text).map(|text| check_literal(text, demands));
                checked.unwrap_or(Ok(())).map_err(|error| self.passed_in(slot, error))
            }
            None if self.constant(text).is_some() && demands.literal.is_some() => Ok(()),
            None if demands.takes_key => {
                check_literal(text, demands).map_err(|error| error.or_meant_key(text))
            }
            None => check_literal(text, demands),
        };
        let is_measure = |type_name: &str| is_number_type(type_name) || type_name == "Duration";
        let may_be_constant = demands.literal.as_deref().is_some_and(is_measure)
            && text.starts_with(char::is_uppercase)
            && !text.contains(char::is_lowercase);
        match checked {
            Err(error) if may_be_constant => self.warn(Warning::UnknownConstant, |site| {
                let error = error.with_help("if it is the game's constant, say so with `--const`");
                site.document.bad_value(attribute, error)
            }),
            checked => _ = self.accept(attribute, checked),
        }
    }
}

fn check_literal(text: &str, demands: &Demands) -> Result<(), ValueError> {
    macro_rules! read_as {
        ($($type:ident)*) => {
            match demands.literal.as_deref() {
                $(Some(stringify!($type)) => parse_literal::<$type>(text).map(drop),)*
                Some(_) => Ok(()),
                None => Err(ValueError::literal_for_key(text)),
            }
        };
    }
    if !demands.choices.is_empty() && !demands.choices.iter().any(|choice| choice == text) {
        return Err(ValueError::not_a_choice(text, demands.choices.iter().map(String::as_str)));
    }
    read_as!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 bool char Duration)
}
