//! Whether comparisons of keys with constants can all hold at once.

use std::collections::{HashMap, HashSet};

use crate::base::value::{SlotId, Value};
use crate::run::nodes::NodeId;
use crate::run::program::Shape;
use crate::run::script::{Comparison, Expr, Unary};

/// What a key is compared with.
#[derive(Clone, Copy)]
enum Point<'a> {
    Number(f64),
    /// A text, or the name of what seems to be one of the game's constants. Two such are taken to differ.
    Word(Word<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Word<'a> {
    is_name: bool,
    letters: &'a str,
}

/// `key < 3`, `'cook' == key`, or `!key`.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub key: SlotId,
    comparison: Comparison,
    point: Point<'a>,
}

impl<'a> Point<'a> {
    fn of(expression: &'a Expr, shape: &'a Shape, node: NodeId) -> Option<Self> {
        match expression {
            Expr::Constant(Value::Bool(truth)) => Some(Point::Number(f64::from(*truth))),
            Expr::Constant(value) => match value.as_text().or_else(|| shape.typing.types.variant_of(value)) {
                Some(letters) => Value::parse_number(letters)
                    .is_none()
                    .then_some(Point::Word(Word { is_name: false, letters })),
                None => value.to_f64().map(Point::Number),
            },
            Expr::Key(slot) => {
                let letters = &*shape.keys[shape.key_in(*slot, node)].name;
                let is_capitals = letters.len() > 1
                    && letters.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
                is_capitals.then_some(Point::Word(Word { is_name: true, letters }))
            }
            _ => None,
        }
    }
}

impl<'a> Claim<'a> {
    pub fn of(expression: &'a Expr, shape: &'a Shape, node: NodeId) -> Option<Self> {
        match expression {
            Expr::Key(key) => {
                Some(Claim { key: *key, comparison: Comparison::NotEqual, point: Point::Number(0.0) })
            }
            Expr::Unary(Unary::Not, operand) => Claim::of(operand, shape, node).map(Claim::denied),
            Expr::Chain(left, links) => match (&**left, &links[..]) {
                (Expr::Key(key), [(comparison, right)]) if Point::of(right, shape, node).is_some() => {
                    Some(Claim { key: *key, comparison: *comparison, point: Point::of(right, shape, node)? })
                }
                (left, [(comparison, Expr::Key(key))]) => Some(Claim {
                    key: *key,
                    comparison: mirrored(*comparison),
                    point: Point::of(left, shape, node)?,
                }),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn denied(self) -> Self {
        let comparison = match self.comparison {
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
            Comparison::Less => Comparison::GreaterOrEqual,
            Comparison::LessOrEqual => Comparison::Greater,
            Comparison::Greater => Comparison::LessOrEqual,
            Comparison::GreaterOrEqual => Comparison::Less,
        };
        Claim { comparison, ..self }
    }
}

/// The comparison with its sides exchanged.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal | Comparison::NotEqual => comparison,
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
    }
}

/// The values that are left to a key.
struct Possible<'a> {
    lowest: f64,
    highest: f64,
    excluded_numbers: Vec<f64>,
    required_words: HashSet<Word<'a>>,
    excluded_words: HashSet<Word<'a>>,
}

impl<'a> Possible<'a> {
    fn anything() -> Self {
        let (required_words, excluded_words) = Default::default();
        let (lowest, highest) = (f64::NEG_INFINITY, f64::INFINITY);
        Possible { lowest, highest, excluded_numbers: Vec::new(), required_words, excluded_words }
    }

    fn narrow(&mut self, claim: Claim<'a>) {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        match (claim.point, claim.comparison) {
            (Point::Word(word), Equal) => _ = self.required_words.insert(word),
            (Point::Word(word), NotEqual) => _ = self.excluded_words.insert(word),
            (Point::Word(_), _) => {}
            (Point::Number(number), comparison) => {
                if matches!(comparison, Equal | Greater | GreaterOrEqual) {
                    self.lowest = self.lowest.max(number);
                }
                if matches!(comparison, Equal | Less | LessOrEqual) {
                    self.highest = self.highest.min(number);
                }
                if matches!(comparison, NotEqual | Less | Greater) {
                    self.excluded_numbers.push(number);
                }
            }
        }
    }

    fn is_nothing(&self) -> bool {
        let required = |is_name| self.required_words.iter().filter(|word| word.is_name == is_name).count();
        self.lowest > self.highest
            || (self.lowest == self.highest && self.excluded_numbers.contains(&self.lowest))
            || required(true) > 1
            || required(false) > 1
            || !self.required_words.is_disjoint(&self.excluded_words)
    }
}

/// A key about which the claims contradict each other.
pub(super) fn contradicted<'a>(claims: impl Iterator<Item = Claim<'a>>) -> Option<SlotId> {
    let mut possible: HashMap<SlotId, Possible<'_>> = HashMap::new();
    claims.for_each(|claim| possible.entry(claim.key).or_insert_with(Possible::anything).narrow(claim));
    possible.iter().filter(|(_, values)| values.is_nothing()).map(|(&key, _)| key).min()
}
