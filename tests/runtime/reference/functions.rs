//! The functions of expressions, as they are generated: without spaces, and not inside each other.

use super::{Fault, Reference};

impl<'a> Reference<'a> {
    pub(super) fn call(&self, node: usize, function: &str, arguments: &'a str) -> Result<f64, Fault> {
        match function {
            "is_set" => return Ok(self.read(node, arguments).is_some().into()),
            "len" => return Ok(arguments.trim_matches('\'').chars().count() as f64),
            _ => {}
        }
        let numbers: Result<Vec<f64>, Fault> =
            arguments.split(',').map(|word| self.evaluate(node, word)).collect();
        Ok(match (function, &numbers?[..]) {
            ("min", &[a, b]) => a.min(b),
            ("max", &[a, b]) => a.max(b),
            ("abs", &[x]) => x.abs(),
            ("clamp", &[_, low, high]) | ("random", &[low, high]) if low > high => return Err(Fault),
            ("clamp", &[x, low, high]) => x.clamp(low, high),
            ("random", &[low, high]) => low + self.random.unit() * (high - low),
            _ => unreachable!("`{function}({arguments})` is never generated"),
        })
    }
}
