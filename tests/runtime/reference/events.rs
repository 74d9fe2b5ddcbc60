//! `OnEvent`.

use tickwood::Kind::OnEvent;

use super::Outcome::{self, Failure};
use super::Reference;

impl<'a> Reference<'a> {
    /// Tells each `OnEvent` on a key that `writer` has written or cleared it.
    pub(super) fn announce(&mut self, writer: usize, key: &'a str, is_set: bool) {
        for node in (0..self.places.len()).filter(|&node| self.places[node].node.kind() == OnEvent) {
            if self.resolve(node, self.attribute(node, "key").unwrap()) != self.resolve(writer, key) {
                continue;
            }
            let mut above =
                std::iter::successors(self.places[writer].parent, |&above| self.places[above].parent);
            if !is_set {
                self.lives[node].has_pending_event = false;
            } else if !above.any(|above| above == node) {
                self.lives[node].has_pending_event = true;
            }
        }
    }

    /// What was fresh is gone. As a tick begins, what was pending becomes fresh.
    pub(super) fn turn_over_events(&mut self, tick_begins: bool) {
        for life in &mut self.lives {
            life.has_fresh_event = tick_begins && std::mem::take(&mut life.has_pending_event);
        }
    }

    pub(super) fn on_event(&mut self, node: usize, children: &[usize]) -> Outcome {
        let is_set = self.read(node, self.attribute(node, "key").unwrap()).is_some();
        let is_fresh = self.lives[node].has_fresh_event && is_set;
        if !self.is_running[node] {
            if !is_fresh {
                return Failure;
            }
            self.displace_siblings_unless_cooling(node, children[0]);
        } else if is_fresh && self.attribute(node, "restart") != Some("false") {
            self.halt_children(node, None);
            self.runs[node] = Default::default();
        }
        self.list(node, children, Failure)
    }
}
