//! Mario as a problem to evolve trees for.

mod test_levels;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::Result;
use mario::agent::{Action, MarioLeaf, Player};
use mario::draw::Film;
use mario::generator::{Recipe, mapset};
use mario::level::Level;
use tickwood::{Library, Profile};

use crate::blocks;
use crate::search::{LoadFault, Problem};
pub use test_levels::TestLevels;

/// The paper's problem: a tree's score is the sum over the ten levels of a generated mapset.
#[derive(Clone, Copy, Debug)]
pub struct Mario;

impl Problem for Mario {
    type Program = Player;
    type Case = Vec<Level>;

    fn load(&self, xml: &str) -> Result<Player, LoadFault> {
        Ok(player(xml)?)
    }

    fn case(&self, seed: u64) -> Vec<Level> {
        mapset(seed)
    }

    fn score(&self, player: &Player, levels: &Vec<Level>) -> f64 {
        player.total(levels)
    }

    fn idle_blocks(&self, player: &Player, mapsets: &[&Vec<Level>]) -> Vec<usize> {
        let changes_memory =
            |leaf: &MarioLeaf| matches!(leaf, MarioLeaf::Condition(it) if it.changes_memory());
        let remembering = player.tree().leaves().filter(|(_, leaf)| changes_memory(leaf));
        let remembering: HashSet<usize> = remembering.map(|(node, _)| node.index()).collect();
        let actions = player.tree().leaves().filter_map(|(node, leaf)| match leaf {
            MarioLeaf::Action(action) => Some((node.index(), *action)),
            MarioLeaf::Condition(_) => None,
        });
        let actions: HashMap<usize, Action> = actions.collect();
        // A tree without any path action senses as the reactive agent does, so one must stay.
        let last_with_map =
            actions.iter().filter(|(_, action)| action.needs_map()).map(|(index, _)| *index).max();
        blocks::idle(&profile(player, mapsets.iter().copied().flatten()), |leaf| {
            match actions.get(&leaf.node.index()) {
                None => leaf.visits > 0 && remembering.contains(&leaf.node.index()),
                _ if last_with_map == Some(leaf.node.index()) => true,
                // Even its failure is remembered.
                Some(Action::GetPathToRightMost) => leaf.visits > 0,
                // Even their failure takes a frame.
                Some(Action::GoGapOnRight | Action::GoGapOnLeft) => leaf.visits > 0,
                Some(_) => leaf.visits > leaf.failures,
            }
        })
    }
}

/// Grammars spell their sub-trees out, so the crate's plain loader is enough.
pub(crate) fn player(xml: &str) -> Result<Player, tickwood::Error> {
    Library::new().add_xml("evolved tree", xml)?.main_tree().map(Player::new)
}

fn profile(player: &Player, levels: impl Iterator<Item = impl std::borrow::Borrow<Level>>) -> Profile {
    let mut profile = Profile::new(player.tree());
    for level in levels {
        player.play_with(level.borrow(), &mut profile);
    }
    profile
}

/// The paper's unevolved tree for the kind of agent that this one is, with its name.
pub(crate) fn reference_for(player: &Player) -> Result<(&'static str, Player)> {
    let name = if player.plans() { "DefaultGoRight" } else { "RunRightSafe" };
    Ok((name, Player::from_xml(&format!(r#"<BehaviorTree><SubTree ID="{name}"/></BehaviorTree>"#))?))
}

/// A GIF of a mapset's overground level of middle difficulty.
pub(crate) fn film(player: &Player, seed: u64) -> Result<Vec<u8>> {
    let recipe = Recipe { difficulty: 2, ..Recipe::new(seed) };
    let mut run = player.start(&recipe.generate()?);
    let mut film = Film::new(Vec::new())?;
    while run.step() {
        film.add_frame(run.world().game(), None)?;
    }
    Ok(film.finish()?)
}

/// An SVG of the tree, coloured by how much each node is used on some mapsets.
pub(crate) fn heat_map(player: &Player, seeds: Range<u64>) -> Result<String> {
    Ok(profile(player, seeds.flat_map(mapset)).to_saved()?.to_svg())
}
