//! One key that can be tuned: its range, and how its values are written.

use std::ops::Range;
use std::time::Duration;

use tickwood::{KeyDeclaration, Library, Node};

/// A number, or a time in the unit that the key's default is written in.
pub struct TunedKey {
    /// The ID of the tree that declares it.
    pub tree: String,
    pub name: String,
    /// Where its default stands in the file's text.
    pub place: Range<usize>,
    pub default: f64,
    pub min: f64,
    pub max: f64,
    /// What follows the number, such as `ms`.
    unit: String,
    /// The digits after the point.
    decimals: usize,
}

impl TunedKey {
    /// Gives nothing unless the default and both bounds are numbers or times, with room between the bounds.
    pub fn new(tree: &str, declaration: &KeyDeclaration, place: Range<usize>) -> Option<TunedKey> {
        let default = declaration.default()?;
        let unit = &default
            [default.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == ' ').len()..];
        let read = |text: &str| match text.strip_suffix(unit).map(|number| number.trim().parse::<f64>()) {
            Some(Ok(number)) => Some(number),
            _ => Some(nanoseconds(text)? / nanoseconds(&format!("1{unit}"))?),
        };
        let (default, min, max) = (read(default)?, read(declaration.min()?)?, read(declaration.max()?)?);
        if !(min < max && (max - min).is_finite()) {
            return None;
        }
        // At least a hundred steps, in numbers that a designer can still read.
        let decimals = (2.0 - (max - min).log10().floor()).max(0.0) as usize;
        let (tree, name) = (tree.into(), declaration.name().into());
        Some(TunedKey { tree, name, place, default, min, max, unit: unit.into(), decimals })
    }

    pub fn is_called(&self, name: &str) -> bool {
        name == self.name || name == format!("{}.{}", self.tree, self.name)
    }

    /// The least value, or the next one if that is whole. It tells whether the game takes fractions.
    pub fn fraction(&self) -> f64 {
        let least = self.round(self.min);
        if least.fract() == 0.0 { self.round(least + self.step()) } else { least }
    }

    pub fn keep_whole(&mut self) {
        self.decimals = 0;
    }

    /// The gap between two neighbouring values.
    pub fn step(&self) -> f64 {
        10f64.powi(-(self.decimals as i32))
    }

    /// The nearest step within the range. A range that holds no step keeps the default.
    pub fn round(&self, value: f64) -> f64 {
        let value = value.clamp(self.min, self.max);
        let nearby = [value, value + self.step(), value - self.step()];
        let mut steps =
            nearby.into_iter().filter_map(|value| format!("{value:.0$}", self.decimals).parse().ok());
        // Adding 0 turns -0 into 0.
        steps.find(|step| (self.min..=self.max).contains(step)).map_or(self.default, |step: f64| step + 0.0)
    }

    pub fn text(&self, value: f64) -> String {
        format!("{value}{}", self.unit)
    }
}

/// Reads a time as a tree does.
fn nanoseconds(text: &str) -> Option<f64> {
    let mut library = Library::new();
    library.add_node("Time", &Node::leaf("Time").with("value", text)).ok()?;
    let tree = library.tree_with("Time", |leaf| leaf.get::<Duration>("value")).ok()?;
    let (_, time) = tree.leaves().next()?;
    Some(time.as_nanos() as f64)
}
