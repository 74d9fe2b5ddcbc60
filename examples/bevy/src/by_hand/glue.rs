//! Behaviour trees as Bevy assets, and agents as components.
//!
//! A new game should depend on `bevy_tickwood`, which does this and more.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use bevy_app::{App, Update};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetEvent, AssetId, AssetLoader, AssetPath, Assets, Handle, LoadContext};
use bevy_ecs::lifecycle::Discard;
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use tickwood::{Agent, Library, Tree};

use crate::game::{Body, Cx, Npc, Senses};

/// Loads `.xml` assets as trees, and ticks every [`Brain`] in `Update`. Add it after `AssetPlugin`.
pub fn plugin(app: &mut App) {
    app.init_asset::<TreeFile>()
        .register_asset_loader(TreeLoader::default())
        .init_resource::<Trees>()
        .add_systems(Update, (accept_trees, tick_brains).chain())
        .add_observer(halt_brain);
}

/// A file with its includes, compiled.
///
/// Errors are part of the asset, because Bevy does not watch the includes of a load that failed.
#[derive(Asset, TypePath)]
pub struct TreeFile(pub Result<Tree<Npc>, tickwood::Error>);

/// Runs a tree on its entity. Removing or replacing it, or despawning the entity, halts its running leaves.
#[derive(Component)]
pub struct Brain {
    file: Handle<TreeFile>,
    seed: u64,
    /// With the edition of the tree that it runs.
    agent: Option<(u64, Agent<Npc>)>,
}

impl Brain {
    /// It starts once the file has loaded without errors.
    pub fn new(file: Handle<TreeFile>, seed: u64) -> Brain {
        Brain { file, seed, agent: None }
    }

    /// `None` until it has started.
    pub fn agent(&self) -> Option<&Agent<Npc>> {
        self.agent.as_ref().map(|(_, agent)| agent)
    }

    /// For writing to its blackboard.
    pub fn agent_mut(&mut self) -> Option<&mut Agent<Npc>> {
        self.agent.as_mut().map(|(_, agent)| agent)
    }
}

/// Each file's latest tree that had no errors, with a number that no other edition has.
#[derive(Resource, Default)]
struct Trees {
    sound: HashMap<AssetId<TreeFile>, (u64, Tree<Npc>)>,
    editions: u64,
}

fn accept_trees(
    mut events: MessageReader<AssetEvent<TreeFile>>,
    files: Res<Assets<TreeFile>>,
    mut trees: ResMut<Trees>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => match files.get(id) {
                Some(TreeFile(Ok(tree))) => {
                    tree.warnings().iter().for_each(|warning| eprintln!("{warning}"));
                    trees.editions += 1;
                    let edition = trees.editions;
                    trees.sound.insert(id, (edition, tree.clone()));
                }
                Some(TreeFile(Err(error))) => eprintln!("{error}"),
                None => {}
            },
            AssetEvent::Removed { id } => drop(trees.sound.remove(&id)),
            _ => {}
        }
    }
}

fn tick_brains(
    mut brains: Query<(&mut Brain, Body)>,
    trees: Res<Trees>,
    senses: Senses,
    commands: ParallelCommands,
) {
    brains.par_iter_mut().for_each(|(mut brain, mut body)| {
        let Brain { file, seed, agent } = &mut *brain;
        let Some((latest, tree)) = trees.sound.get(&file.id()) else { return };
        let (edition, agent) = agent.get_or_insert_with(|| (*latest, tree.spawn(*seed)));
        commands.command_scope(|mut commands| {
            let mut cx = Cx::new(&mut body, &senses, commands.reborrow());
            if edition != latest {
                *edition = *latest;
                agent.reload(tree, &mut cx);
            }
            agent.tick(&mut cx, senses.dt());
        });
    });
}

/// `Discard` comes while the entity still has all its components.
fn halt_brain(
    event: On<Discard<Brain>>,
    mut brains: Query<(&mut Brain, Body)>,
    senses: Senses,
    mut commands: Commands,
) {
    if let Ok((mut brain, mut body)) = brains.get_mut(event.entity)
        && let Some(agent) = brain.agent_mut()
    {
        agent.halt(&mut Cx::new(&mut body, &senses, commands.reborrow()));
    }
}

#[derive(TypePath, Default)]
struct TreeLoader {
    /// Each file with one that it includes or once did, as Bevy has them.
    watched: Mutex<HashSet<(AssetPath<'static>, AssetPath<'static>)>>,
}

impl TreeLoader {
    /// Bevy never forgets that one file was read for another, and a cycle of those overflows its stack.
    fn may_watch(&self, main: &AssetPath<'static>, include: &AssetPath<'static>) -> bool {
        let mut watched = self.watched.lock().unwrap_or_else(PoisonError::into_inner);
        let mut reached = vec![include];
        while let Some(file) = reached.pop() {
            if file == main {
                return false;
            }
            reached.extend(watched.iter().filter(|(from, _)| from == file).map(|(_, to)| to));
        }
        watched.insert((main.clone(), include.clone()));
        true
    }
}

impl AssetLoader for TreeLoader {
    type Asset = TreeFile;
    type Settings = ();
    type Error = io::Error;

    /// Bevy reads asynchronously and the library does not, so it loads again until it asks for no new file.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<TreeFile> {
        let main = context.path().clone();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut files: HashMap<PathBuf, Result<Vec<u8>, String>> =
            [(main.path().to_owned(), Ok(bytes))].into();
        loop {
            let mut wanted = Vec::new();
            let tree = Library::new()
                .confine_to("")
                .load_with(main.path(), |path| match files.get(path) {
                    Some(file) => file.clone().map_err(io::Error::other),
                    None => {
                        wanted.push(path.to_owned());
                        Err(io::ErrorKind::WouldBlock.into())
                    }
                })
                .and_then(|library| library.main_tree());
            if wanted.is_empty() {
                return Ok(TreeFile(tree));
            }
            for path in wanted {
                // Reading through the context makes Bevy load the main file again when this one changes.
                let asset = AssetPath::from_path_buf(path.clone()).with_source(main.source().clone_owned());
                let bytes = match self.may_watch(&main, &asset) {
                    true => context.read_asset_bytes(asset).await.map_err(|error| error.to_string()),
                    false => {
                        Err("these files include each other, or have in turn since the game started"
                            .to_owned())
                    }
                };
                files.insert(path, bytes);
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["xml"]
    }
}
