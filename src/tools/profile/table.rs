//! The printed profile.

use std::fmt;

use super::{NodeUsage, Profile, SavedProfile};
use crate::base::error::one_line;
use crate::run::nodes::NodeRef;

const BAR_CELLS: usize = 10;

pub(super) struct Table<'a> {
    pub profile: &'a SavedProfile,
    /// In the order of the tree.
    pub marked: &'a [NodeRef<'a>],
}

/// Never rounds to "0.0%" or "100.0%", which are claims.
pub(crate) fn percentage(percent: f64) -> String {
    match percent {
        _ if percent > 0.0 && percent < 0.05 => "<0.1%".to_owned(),
        _ if (99.95..100.0).contains(&percent) => ">99.9%".to_owned(),
        _ => format!("{percent:.1}%"),
    }
}

/// A node's file and line. A baseline keeps no lines.
pub(crate) fn place(node: NodeRef<'_>) -> String {
    match node.line() {
        0 => one_line(node.file()),
        line => format!("{}:{line}", one_line(node.file())),
    }
}

fn bar(counts: &NodeUsage<'_>) -> String {
    if counts.visits == 0 {
        return "unused".to_owned();
    }
    let eighths = ((counts.usage() / 100.0 * (8 * BAR_CELLS) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

impl fmt::Display for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (profile, tree) = (self.profile, &*self.profile.tree);
        writeln!(f, "{}: {} ticks", tree.title(), profile.ticks())?;
        let width = profile.ticks().to_string().len().max("halts".len());
        let (has_held, has_time) = (profile.has_held(), profile.has_time_shares());
        let optional = |held: &str, time: &str| {
            let shown = [(has_held, held), (has_time, time)].into_iter().filter(|(is_shown, _)| *is_shown);
            shown.map(|(_, text)| format!("{text:>6}  ")).collect::<String>()
        };
        let headings = optional("held", "time");
        write!(
            f,
            "  {:>6}  {:BAR_CELLS$}  {headings}{:>7}  {:>width$}  node",
            "usage", "", "success", "halts"
        )?;
        for (counts, line) in profile.each_node().zip(tree.lines()) {
            let is_marked =
                self.marked.binary_search_by_key(&counts.node.index(), |node| node.index()).is_ok();
            let (mark, arrow) = if is_marked { ('>', "  <──") } else { (' ', "") };
            let [held, time, success] =
                [counts.held(), counts.time_share().filter(|&share| share > 0.0), counts.success_rate()]
                    .map(|share| share.map(percentage).unwrap_or_default());
            let halts = if counts.halts == 0 { String::new() } else { counts.halts.to_string() };
            write!(
                f,
                "\n{mark} {:>6}  {:BAR_CELLS$}  {}{success:>7}  {halts:>width$}  {line}{arrow}",
                percentage(counts.usage()),
                bar(&counts),
                optional(&held, &time),
            )?;
        }
        for NodeUsage { node, faults, .. } in profile.each_node() {
            if let Some(message) = profile.latest_fault(node) {
                write!(f, "\nfault ×{faults}: {}: {node}: {message}", place(node))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.snapshot().fmt(f)?;
        if self.ledger.saw_other_tree {
            write!(f, "\nticks of another tree's agent were left out")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
