//! What an agent is doing, for a game's debug overlay.

use crate::base::error::one_line;
use crate::run::agent::Agent;
use crate::run::nodes::NodeRef;

impl<L> Agent<L> {
    /// The labels from the root to the running node, such as `Selector > fight > Shoot`.
    ///
    /// Each running branch of a parallel node has a line. It is empty when nothing is running.
    pub fn active_path(&self) -> String {
        let running = self.running_nodes();
        let is_tip = |&(at, node): &(usize, &NodeRef<'_>)| {
            running.get(at + 1).is_none_or(|&next| !node.contains(next))
        };
        let line = |(_, tip): (usize, &NodeRef<'_>)| {
            let mut labels: Vec<_> = tip.ancestors().map(NodeRef::label).collect();
            labels.reverse();
            one_line(&labels.join(" > "))
        };
        running.iter().enumerate().filter(is_tip).map(line).collect::<Vec<_>>().join("\n")
    }
}
