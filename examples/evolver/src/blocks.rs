//! What every game whose programs are `tickwood` trees needs for a [`Problem`](crate::search::Problem).

use tickwood::{Kind, NodeUsage, Profile};

use crate::search::LoadFault;

/// The behaviour blocks that never fired, numbered from 0.
///
/// Blocks are the children of the tree's first selector, but for the last, which is the default.
/// One never fired if it only ever failed, and none of its leaves `matters`. The game is asked
/// about that, since it alone knows which results leave a trace in the world.
pub fn idle(profile: &Profile, matters: impl Fn(&NodeUsage) -> bool) -> Vec<usize> {
    let usages = profile.nodes();
    let Some(selector) = usages.iter().find(|usage| usage.node.kind() == Kind::Selector) else {
        return Vec::new();
    };
    let mut blocks: Vec<_> = selector.node.children().collect();
    blocks.pop();
    let is_idle = |number: &usize| {
        let block = blocks[*number];
        let from_block = &usages[block.index()..];
        let mut inside = from_block.iter().take_while(|usage| block.contains(usage.node));
        from_block[0].failures == from_block[0].visits
            && !inside.any(|usage| usage.node.kind() == Kind::Leaf && matters(usage))
    };
    (0..blocks.len()).filter(is_idle).collect()
}

impl From<tickwood::Error> for LoadFault {
    fn from(error: tickwood::Error) -> LoadFault {
        let first = &error.diagnostics()[0];
        LoadFault {
            line: first.line().unwrap_or(1),
            column: first.column().unwrap_or(1),
            cause: first
                .help()
                .into_iter()
                .fold(first.message().into(), |cause, help| format!("{cause}; {help}")),
        }
    }
}
