//! A node's attributes as BehaviorTree.CPP 4 wants them. It reads values more strictly than we do.

use std::time::Duration;

use super::btcpp::Translator;
use super::editable::{Attribute, Element};
use crate::base::error::quote;
use crate::base::kind::{GUARD_ATTRIBUTES, Kind};
use crate::base::value::{Value, parse_bool, parse_literal, read_duration};
use crate::read::outline::key_reference;
use crate::read::tokens::{Token, tokens_and_mistakes};

/// What it takes in a port of a built-in.
#[derive(Clone, Copy, PartialEq)]
enum Port {
    Count,
    Flag,
    Status,
    /// Without braces.
    KeyName,
    /// In braces.
    Output,
    /// Anything. It must be there, be it empty.
    Text,
    /// Anything that is not empty.
    Other,
}

fn their_port(kind: Kind, name: &str) -> Option<Port> {
    Some(match name {
        "num_cycles" | "num_attempts" | "success_count" | "failure_count" | "max_failures" => Port::Count,
        "then_skip" | "catch_on_halt" => Port::Flag,
        "else" | "if_empty" => Port::Status,
        "output_key" | "key" => Port::KeyName,
        "value" if kind == Kind::LoopOver => Port::Output,
        "value" | "queue" | "variable" | "code" | "if" | "entry" => Port::Text,
        "msec" | "delay_msec" => Port::Other,
        _ if name.starts_with("case_") => Port::Other,
        _ => return None,
    })
}

/// Its operators. All of them are ours too.
const THEIR_SYMBOLS: &str = "; := += -= *= /= == != <= >= && || .. = < > ? : | ^ & + - * / ! ~ ( )";

impl Translator<'_> {
    pub fn builtin_attributes(&mut self, node: &mut Element<'_>, kind: Kind) {
        let is_own = |name: &str| kind.attributes().contains(&name);
        // An optional attribute that is empty counts as left out here, and is an error there.
        node.attributes.retain(|given| {
            !is_own(&given.name)
                || !given.value().is_empty()
                || matches!(their_port(kind, &given.name), Some(Port::Text | Port::KeyName))
        });
        if is_own("duration") {
            self.time(node, if kind == Kind::Delay { "delay_msec" } else { "msec" });
        }
        if kind == Kind::Parallel {
            policy_as_counts(node);
        }
        if node.get("rewind_on_halt").is_some_and(|flag| parse_bool(&flag) == Some(false)) {
            node.remove("rewind_on_halt");
        }
        if kind == Kind::Switch {
            // Cases that have no child are ignored here.
            let (_, surplus) = kind.attributes().split_at(node.nodes().count().min(kind.attributes().len()));
            let aside = node.set_aside(|given| surplus.contains(&given.name.as_str()));
            node.contents.splice(..0, aside);
        }
        for &name in kind.attributes() {
            let Some(value) = node.get(name) else { continue };
            match their_port(kind, name) {
                Some(port) => self.port(node, name, &value, port),
                // A time that could not be converted has its warning.
                None if name == "duration" => {}
                None if name == "rewind_on_halt" => {
                    let help = "without `rewind_on_halt` it keeps its place after a halt, and waits between children";
                    self.warn(node, "has nothing like the `SequenceStar` of version 3", help);
                }
                None => self.warn(node, &format!("has no attribute {} on this node", quote(name)), ""),
            }
        }
    }

    fn port(&mut self, node: &mut Element<'_>, name: &str, value: &str, port: Port) {
        let theirs = match (port, key_reference(name, value)) {
            (Port::KeyName, Some(key)) => key.to_owned(),
            (Port::Output, None) => format!("{{{value}}}"),
            (Port::Status, None) => value.to_uppercase(),
            (Port::Flag, None) => parse_bool(value).map_or(value.to_owned(), |flag| flag.to_string()),
            (Port::Count, None) => {
                let constant = self.library.context.constants.get(value).and_then(Value::to_integer);
                let Some(count) = constant
                    .or(parse_literal::<i64>(value).ok())
                    .filter(|&count| i32::try_from(count).is_ok())
                else {
                    return self.warn(
                        node,
                        &format!("cannot read {} as a count", quote(value)),
                        "write a whole number",
                    );
                };
                count.to_string()
            }
            _ => value.to_owned(),
        };
        overwrite(node, name, Attribute::new(name, &theirs));
    }

    /// It has one name for each node's time, and takes whole milliseconds.
    fn time(&mut self, node: &mut Element<'_>, their_name: &str) {
        let given =
            ["duration", "msec", "delay_msec"].into_iter().find_map(|name| Some((name, node.get(name)?)));
        let Some((name, value)) = given else { return };
        if key_reference(name, &value).is_some() {
            return match name {
                "duration" => {
                    self.warn(node, "reads only milliseconds from a key", &format!("write `{their_name}`"))
                }
                _ => overwrite(node, name, Attribute::new(their_name, &value)),
            };
        }
        let text = self.library.context.constants.get(&value).map_or(value.clone(), Value::to_string);
        let time = read_duration(&if name == "duration" { text } else { text + "ms" }).ok();
        let milliseconds = time.and_then(|time| u32::try_from(time.as_millis()).ok());
        match milliseconds.filter(|&whole| time == Some(Duration::from_millis(whole.into()))) {
            Some(whole) => overwrite(node, name, Attribute::new(their_name, &whole.to_string())),
            None => {
                self.warn(node, &format!("cannot wait for {}", quote(&value)), "write whole milliseconds")
            }
        }
    }

    /// Scripts, keys and flags, which any node may have.
    pub fn common_attributes(&mut self, node: &mut Element<'_>, kind: Kind) {
        let is_guard = |name: &str| GUARD_ATTRIBUTES.contains(&name);
        node.attributes.retain(|given| {
            !((is_guard(&given.name) || given.name == "_autoremap") && given.value().is_empty())
        });
        let given: Vec<_> = node.attributes.iter().map(|given| (given.name.clone(), given.value())).collect();
        for (name, value) in &given {
            let is_note = !is_guard(name) && (name.starts_with('_') || name.contains(':'));
            match key_reference(name, value) {
                _ if name == "_autoremap" => self.port(node, name, value, Port::Flag),
                _ if is_note || name == "name" || name == "ID" => {}
                Some(_) if is_guard(name) || (kind == Kind::Precondition && name == "if") => {
                    self.warn(
                        node,
                        &format!("takes no braces in {}", quote(name)),
                        "write the key without them",
                    );
                }
                Some(key) if key.starts_with('$') => self.warn_of_squad(node, key),
                Some(key) if value != "{=}" => node.set(name, &format!("{{{key}}}")),
                None if is_guard(name) || kind.is_script(name) => {
                    let script = self.script(node, value);
                    node.set(name, &script);
                }
                None if kind.names_key(name) && value.starts_with('$') => self.warn_of_squad(node, value),
                Some(_) | None => {}
            }
        }
    }

    /// The same script, with `true` and `false` in small letters.
    fn script(&mut self, node: &Element<'_>, script: &str) -> String {
        let mut theirs = script.to_owned();
        for (token, range) in tokens_and_mistakes(script) {
            let text = &script[range.clone()];
            match token {
                Some(Token::Value(Value::Bool(_))) => theirs[range].make_ascii_lowercase(),
                Some(Token::Name(key)) if key.starts_with('$') => {
                    self.warn_of_squad(node, key);
                    break;
                }
                Some(Token::Name(_)) if script[range.end..].trim_start().starts_with('(') => {
                    self.warn(node, &format!("has no function {}", quote(text)), "");
                    break;
                }
                Some(Token::Name(_) | Token::Value(_)) => {}
                _ if THEIR_SYMBOLS.split(' ').any(|symbol| symbol == text) => {}
                _ => {
                    self.warn(node, &format!("cannot read the {} in this script", quote(text)), "");
                    break;
                }
            }
        }
        theirs
    }

    fn warn_of_squad(&mut self, node: &Element<'_>, key: &str) {
        self.warn(node, &format!("has no keys that a squad shares, such as {}", quote(key)), "");
    }
}

/// Unlike [`Element::set`], it also drops the spaces around a value.
fn overwrite(node: &mut Element<'_>, name: &str, theirs: Attribute) {
    if let Some(ours) = node.attributes.iter_mut().find(|given| given.name == name)
        && (ours.name != theirs.name || ours.value() != theirs.value() || ours.written.trim() != ours.written)
    {
        *ours = theirs;
    }
}

fn policy_as_counts(parallel: &mut Element<'_>) {
    let counts = match parallel.get("policy").map(|policy| policy.to_lowercase()).as_deref() {
        Some("counts") => return parallel.remove("policy"),
        Some("race") => [1, 1],
        Some("majority") => [parallel.nodes().count() as i64 / 2 + 1, -1],
        _ => return,
    };
    parallel.remove("policy");
    for (name, count) in ["success_count", "failure_count"].into_iter().zip(counts) {
        parallel.set(name, &count.to_string());
    }
}
