//! The table of warnings. `docs/warnings.md` explains each, and a test holds the two together.

use super::Diagnostic;
use crate::base::limits;

/// The attribute that silences warnings on an element and below it.
pub(crate) const ALLOW: &str = "_allow";

macro_rules! warnings {
    ($($warning:ident $name:literal,)*) => {
        /// What a warning or a note is about.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum Warning {
            $($warning,)*
        }

        impl Warning {
            pub const ALL: &[Warning] = &[$(Warning::$warning),*];

            /// Files spell this in `_allow`, so it never changes.
            pub fn name(self) -> &'static str {
                match self { $(Warning::$warning => $name,)* }
            }
        }
    };
}

warnings! {
    // The order in which nodes run.
    Unreachable "unreachable",
    StaleGuard "stale-guard",
    StarvedBranch "starved-branch",
    RestartedAction "restarted-action",
    OneTickGuard "one-tick-guard",
    ActionAsCondition "action-as-condition",
    MissedEvent "missed-event",
    ShortTimeout "short-timeout",

    // Keys.
    UnwrittenKey "unwritten-key",
    UnreadKey "unread-key",
    EmptyKey "empty-key",
    MissingBrace "missing-brace",
    KeyInText "key-in-text",
    ExpressionInBraces "expression-in-braces",
    MixedTypes "mixed-types",
    NumberAsText "number-as-text",
    UnknownType "unknown-type",

    // Expressions.
    ConstantCondition "constant-condition",
    AssigningCondition "assigning-condition",
    UnusedValue "unused-value",
    UnknownConstant "unknown-constant",
    WrongType "wrong-type",
    WrongCall "wrong-call",
    UncheckedField "unchecked-field",
    FieldInBraces "field-in-braces",
    PassedScript "passed-script",
    OddCount "odd-count",

    // Sub-trees.
    LostResult "lost-result",
    UnusedPort "unused-port",
    MissingPort "missing-port",
    UnusedTree "unused-tree",
    AmbiguousTree "ambiguous-tree",
    UnmatchedId "unmatched-id",

    // The game's nodes.
    MisspeltNode "misspelt-node",
    NameClash "name-clash",
    StandIn "stand-in",
    ChildCount "child-count",
    Unchecked "unchecked",
    LostDetail "lost-detail",

    // What a file holds in vain.
    UnknownAttribute "unknown-attribute",
    IgnoredAttribute "ignored-attribute",
    IgnoredElement "ignored-element",
    StrayText "stray-text",
    EmptyFile "empty-file",
    UnknownAllow "unknown-allow",

    // Converting.
    NotInBtcpp "not-in-btcpp",
}

impl Warning {
    pub fn named(name: &str) -> Option<Warning> {
        Warning::ALL.iter().copied().find(|warning| warning.name() == name)
    }

    pub fn as_note(self) -> Topic {
        self.note_if(true)
    }

    /// It is a note where the file may well be right, and no edit but `_allow` would satisfy it.
    pub fn note_if(self, is_note: bool) -> Topic {
        Topic { warning: self, is_note }
    }
}

/// A warning's name, and whether it is only a note.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Topic {
    pub warning: Warning,
    pub is_note: bool,
}

impl From<Warning> for Topic {
    fn from(warning: Warning) -> Topic {
        warning.note_if(false)
    }
}

/// The warnings that are silenced in some place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Allowed(u64);

const _: () = assert!(Warning::ALL.len() <= u64::BITS as usize);

impl Allowed {
    /// The words in the value of an `_allow`.
    pub fn words(value: &str) -> impl Iterator<Item = &str> {
        value.split(|c: char| c == ';' || c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
    }

    /// What the value of an `_allow` silences.
    pub fn by(value: &str) -> Allowed {
        let named = Allowed::words(value).filter_map(Warning::named);
        Allowed(named.fold(0, |bits, warning| bits | 1 << warning as u32))
    }

    pub fn union(self, other: Allowed) -> Allowed {
        Allowed(self.0 | other.0)
    }

    pub fn intersection(self, other: Allowed) -> Allowed {
        Allowed(self.0 & other.0)
    }

    pub fn has(self, warning: Warning) -> bool {
        self.0 & 1 << warning as u32 != 0
    }

    pub fn silences(self, diagnostic: &Diagnostic) -> bool {
        diagnostic.topic().is_some_and(|topic| self.has(topic.warning))
    }
}

/// Bounds the work of wording messages, of which no more than [`limits::WARNINGS`] are ever shown.
#[derive(Clone, Default)]
pub(crate) struct Quota(Vec<(Topic, usize)>);

impl Quota {
    /// Whether there is room for one more message on a topic, which is then counted.
    pub fn take(&mut self, topic: Topic) -> bool {
        let Some((_, taken)) = self.0.iter_mut().find(|(known, _)| *known == topic) else {
            self.0.push((topic, 1));
            return true;
        };
        *taken += 1;
        *taken <= limits::WARNINGS
    }
}
