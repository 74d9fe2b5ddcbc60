//! Running a tree on levels.

use std::path::Path;
use std::time::Duration;

use tickwood::{Agent, Error, Library, Observer, Status, Tree};

use super::{MarioLeaf, World};
use crate::game::{FRAMES_PER_SECOND, Score};
use crate::level::Level;

/// The paper's sub-trees, such as `JumpRightLong` and `DefaultGoRight`, as XML.
pub const SUBTREES: &str = include_str!("../../trees/subtrees.xml");
/// The levels in a mapset, whose score is the sum of theirs.
pub const LEVELS_IN_A_MAPSET: usize = 10;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / FRAMES_PER_SECOND as u64);

/// A tree, ready to play any number of levels, on any number of threads.
///
/// ```
/// use mario::agent::Player;
/// use mario::generator::Recipe;
///
/// let player = Player::from_xml(r#"<BehaviorTree><SubTree ID="DefaultGoRight"/></BehaviorTree>"#)?;
/// assert!(player.play(&Recipe::new(1).generate()?).x > 500.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player {
    tree: Tree<MarioLeaf>,
    plans: bool,
    /// Whether any leaf asks about the authors' gaps and traps.
    surveys: bool,
}

impl Player {
    /// A player for a tree. If the tree has any path action, it is the planning agent.
    pub fn new(tree: Tree<MarioLeaf>) -> Player {
        let plans =
            tree.leaves().any(|(_, leaf)| matches!(leaf, MarioLeaf::Action(action) if action.needs_map()));
        let surveys = tree.leaves().any(|(_, leaf)| match leaf {
            MarioLeaf::Condition(condition) => condition.needs_survey(),
            MarioLeaf::Action(action) => action.needs_survey(),
        });
        Player { tree, plans, surveys }
    }

    /// Reads a tree file, which may use the [`SUBTREES`].
    pub fn load(path: impl AsRef<Path>) -> Result<Player, Error> {
        Player::of_main_tree(Library::new().load(path)?)
    }

    /// Reads a tree from text, which may use the [`SUBTREES`].
    pub fn from_xml(xml: &str) -> Result<Player, Error> {
        Player::of_main_tree(Library::new().add_xml("tree", xml)?)
    }

    fn of_main_tree(library: &mut Library) -> Result<Player, Error> {
        library.add_subtrees("subtrees.xml", SUBTREES)?.main_tree().map(Player::new)
    }

    /// The tree, for making a [`Profile`](tickwood::Profile).
    pub fn tree(&self) -> &Tree<MarioLeaf> {
        &self.tree
    }

    /// Whether it is the planning agent.
    pub fn plans(&self) -> bool {
        self.plans
    }

    /// Starts a level, to be played a frame at a time.
    pub fn start(&self, level: &Level) -> Run {
        let mut world = World::new(level, self.plans);
        world.mind.surveys = self.surveys;
        Run { world, agent: self.tree.spawn(0), status: Status::Success }
    }

    /// Plays a level to its end.
    pub fn play(&self, level: &Level) -> Score {
        self.play_with(level, &mut ())
    }

    /// As [`play`](Self::play), telling an observer, such as a profile, what each node does.
    pub fn play_with(&self, level: &Level, observer: &mut impl Observer) -> Score {
        let mut run = self.start(level);
        while run.step_with(observer) {}
        run.world.game().result()
    }

    /// The sum of the scores on some levels: for a mapset, the paper's fitness.
    pub fn total(&self, levels: &[Level]) -> f64 {
        levels.iter().map(|level| self.play(level).total()).sum()
    }
}

/// One level being played by one tree.
#[derive(Debug)]
pub struct Run {
    world: World,
    agent: Agent<MarioLeaf>,
    /// The root's last result.
    status: Status,
}

impl Run {
    /// The game and the map.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Keeps a map even if the tree has no use for one, so that it can be drawn.
    pub fn keep_map(&mut self) {
        self.world.keep_map();
    }

    /// Plays one frame. False if the level was already over.
    pub fn step(&mut self) -> bool {
        self.step_with(&mut ())
    }

    /// As [`step`](Self::step), telling an observer what each node does.
    pub fn step_with(&mut self, observer: &mut impl Observer) -> bool {
        if self.world.game().outcome().is_some() {
            return false;
        }
        if self.world.game().frame() > 0 {
            let was_running = self.status == Status::Running;
            self.status = self.agent.tick_with(&mut self.world, FRAME, observer);
            // An action succeeds as the next frame begins. A root that is no loop would waste that frame.
            if was_running && self.status != Status::Running {
                self.status = self.agent.tick_with(&mut self.world, Duration::ZERO, observer);
            }
        }
        self.world.advance();
        true
    }
}
