//! Many small numbers as a short text, which `page/packed.js` reads.
//!
//! A million events as JSON arrays would take 8 MB. Most take one character here.

use serde::Serialize;

/// As in a source map, a character holds five bits of a number, lowest first, and a sixth that says more follow.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MORE: usize = 32;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Packed {
    text: String,
    #[serde(skip)]
    last_node: usize,
}

impl Packed {
    pub fn push(&mut self, mut number: usize) {
        while number >= MORE {
            self.text.push(DIGITS[MORE + number % MORE].into());
            number /= MORE;
        }
        self.text.push(DIGITS[number].into());
    }

    /// One number for a node and a `code` below `codes`. The node is its distance from the last, which is mostly small.
    pub fn push_node(&mut self, node: usize, code: usize, codes: usize) {
        let distance_and_sign = 2 * node.abs_diff(self.last_node) + usize::from(node < self.last_node);
        self.push(distance_and_sign * codes + code);
        self.last_node = node;
    }
}
