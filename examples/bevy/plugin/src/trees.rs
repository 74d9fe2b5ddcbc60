//! The compiled trees of one kind of NPC, kept up with their files.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy_asset::{AssetEvent, AssetLoadFailedEvent, LoadedFolder};
use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::Insert;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use tickwood::{Diagnostic, Error, Fault, Library, Save, Storable, Tree, Types};

use crate::brain::{Alarm, Brain};
use crate::file::TreeFile;
use crate::folder::Folder;
use crate::leaves::{AsLeaf, Leaves};
use crate::lock;
use crate::profile::Recording;
use crate::source::{Files, HeldFiles, Inputs, TreeName};
use crate::task::Mailbox;

/// What all brains of one kind share: their trees, the game's types, and the clock. It saves brains.
#[derive(Resource)]
pub struct Trees<L: Leaves> {
    library: Library,
    types: Types,
    mappings: Vec<Mapping>,
    folders: Vec<Folder>,
    sources: HashMap<TreeName, Source<L>>,
    /// How many times a tree has been compiled, soundly or not.
    pub(crate) compilations: u64,
    /// The nanoseconds that the brains have been given so far.
    pub(crate) clock: u64,
    pub(crate) mailbox: Arc<Mailbox>,
    pub(crate) recording: Option<Recording>,
}

/// Maps the entities in a save's values of one type.
pub(crate) type Mapping = fn(&mut Save, &Types, &mut dyn EntityMapper) -> Result<(), Error>;

pub(crate) fn mapping<T: Storable + MapEntities>() -> Mapping {
    |save, types, mut mapper| {
        save.map_values(types, |value: &mut T| value.map_entities(&mut mapper)).map(drop)
    }
}

struct Source<L> {
    held: HeldFiles,
    /// Those of the latest compilation.
    inputs: Option<Inputs>,
    is_waiting: bool,
    /// The latest that had no errors.
    edition: Option<Arc<Edition<L>>>,
    error: Option<Error>,
}

/// A tree as its files were at one time.
pub(crate) struct Edition<L> {
    pub tree: Tree<AsLeaf<L>>,
    is_outdated: AtomicBool,
    /// For each node, whether a fault of it has been logged.
    has_faulted: Vec<AtomicBool>,
    logged_errors: Mutex<HashSet<Vec<Diagnostic>>>,
}

impl<L> Edition<L> {
    fn new(tree: Tree<AsLeaf<L>>) -> Edition<L> {
        let has_faulted = tree.nodes().map(|_| AtomicBool::new(false)).collect();
        Edition { tree, is_outdated: AtomicBool::new(false), has_faulted, logged_errors: Mutex::default() }
    }

    pub fn is_outdated(&self) -> bool {
        self.is_outdated.load(Relaxed)
    }

    /// Once for each node, since a whole crowd may meet it on every frame.
    pub fn log_fault(&self, entity: Entity, fault: Fault<'_>) {
        if let Some(has_faulted) = self.has_faulted.get(fault.node().index())
            && !has_faulted.load(Relaxed)
            && !has_faulted.swap(true, Relaxed)
        {
            log::warn!("entity {entity}: {fault}");
        }
    }

    /// Once for each message.
    pub fn log_error(&self, entity: Entity, error: &Error) {
        if lock(&self.logged_errors).insert(error.diagnostics().to_vec()) {
            log::error!("entity {entity}: {error}");
        }
    }
}

impl<L: Leaves> Trees<L> {
    pub(crate) fn new(library: Library, types: Types, mappings: Vec<Mapping>, folders: Vec<Folder>) -> Self {
        let (sources, mailbox) = Default::default();
        Trees {
            library,
            types,
            mappings,
            folders,
            sources,
            compilations: 0,
            clock: 0,
            mailbox,
            recording: None,
        }
    }

    /// The latest sound tree of this brain's files. `None` until there has been one.
    pub fn tree(&self, brain: &Brain<L>) -> Option<&Tree<AsLeaf<L>>> {
        self.edition(&brain.tree_name()).map(|edition| &edition.tree)
    }

    /// What is wrong with this brain's files as they are now. It has been logged too.
    pub fn error(&self, brain: &Brain<L>) -> Option<&Error> {
        self.sources.get(&brain.tree_name())?.error.as_ref()
    }

    /// The game's types and the plugin's own, for saving and restoring a [`Squad`](tickwood::Squad).
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// The brain in mid-action, for [`Brain::with_save`]. `None` if it has neither started nor been given a save.
    ///
    /// # Errors
    /// If it holds a value whose type the plugin was not given.
    pub fn save(&self, brain: &Brain<L>) -> Result<Option<Save>, Error> {
        let Some(agent) = brain.agent() else { return Ok(brain.setup.save.clone()) };
        if brain.settled >= self.clock {
            return agent.save(&self.types).map(Some);
        }
        let mut sleeper = agent.clone();
        sleeper.rest(Duration::from_nanos(self.clock - brain.settled));
        sleeper.save(&self.types).map(Some)
    }

    /// Gives the entities in the save of a brain or a squad the numbers that they have in the restored world.
    ///
    /// It finds an `Entity`, an `Option` or a `Vec` of them, and the types of
    /// [`with_mapped_type`](crate::TickwoodPlugin::with_mapped_type), in keys and in leaves' `state` and `memory`.
    ///
    /// # Errors
    /// If such a value cannot be read. The save is then as it was.
    pub fn map_entities(&self, save: &mut Save, mapper: &mut impl EntityMapper) -> Result<(), Error> {
        let mut mapped = save.clone();
        self.mappings.iter().try_for_each(|map| map(&mut mapped, &self.types, mapper))?;
        *save = mapped;
        Ok(())
    }

    pub(crate) fn edition(&self, name: &TreeName) -> Option<&Arc<Edition<L>>> {
        self.sources.get(name)?.edition.as_ref()
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.sources.values().any(|source| source.is_waiting)
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Error> {
        self.sources.values().filter_map(|source| source.error.as_ref())
    }

    pub(crate) fn request(&mut self, name: TreeName) {
        self.sources.entry(name).or_insert_with(|| Source {
            held: HeldFiles::new(),
            inputs: None,
            is_waiting: true,
            edition: None,
            error: None,
        });
    }

    /// Compiles each tree whose files have all arrived, and differ from last time. Returns whether one was sound.
    fn refresh(&mut self, files: &Files) -> bool {
        let mut has_new_edition = false;
        // An archetype shares its warnings and errors with the tree that it extends.
        let mut logged = HashSet::new();
        for (name, source) in &mut self.sources {
            let inputs = files.gather(name.file, &self.folders, &mut source.held);
            source.is_waiting = inputs.is_none();
            let Some(inputs) = inputs.filter(|inputs| Some(inputs) != source.inputs.as_ref()) else {
                continue;
            };
            let compiled = source.inputs.insert(inputs).compile(self.library.clone(), name.id.as_deref());
            self.compilations += 1;
            let findings =
                compiled.as_ref().map_or_else(|error| error.diagnostics().to_vec(), Tree::warnings);
            for finding in findings.iter().filter(|&finding| logged.insert(finding.clone())) {
                match finding {
                    _ if finding.is_note() => log::info!("{finding}"),
                    _ if finding.is_warning() => log::warn!("{finding}"),
                    _ => log::error!("{finding}"),
                }
            }
            source.error = compiled.as_ref().err().cloned();
            if let Ok(tree) = compiled {
                has_new_edition = true;
                if let Some(old) = source.edition.replace(Arc::new(Edition::new(tree))) {
                    old.is_outdated.store(true, Relaxed);
                }
            }
        }
        has_new_edition
    }
}

impl<L: Leaves> fmt::Debug for Trees<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids = self.sources.values().filter_map(|source| Some(source.edition.as_ref()?.tree.id()));
        f.debug_struct("Trees").field("loaded", &ids.collect::<Vec<_>>()).finish_non_exhaustive()
    }
}

pub(crate) fn request_tree<L: Leaves>(
    event: On<Insert<Brain<L>>>,
    brains: Query<&Brain<L>, Allow<Disabled>>,
    mut trees: ResMut<Trees<L>>,
) {
    if let Ok(brain) = brains.get(event.entity) {
        trees.request(brain.tree_name());
    }
}

#[derive(SystemParam)]
pub(crate) struct AssetNews<'w, 's> {
    files: MessageReader<'w, 's, AssetEvent<TreeFile>>,
    failed_files: MessageReader<'w, 's, AssetLoadFailedEvent<TreeFile>>,
    folders: MessageReader<'w, 's, AssetEvent<LoadedFolder>>,
    failed_folders: MessageReader<'w, 's, AssetLoadFailedEvent<LoadedFolder>>,
}

pub(crate) fn load_trees<L: Leaves>(
    mut news: AssetNews,
    files: Files,
    mut trees: ResMut<Trees<L>>,
    mut brains: Query<(&Brain<L>, &mut Alarm<L>), Allow<Disabled>>,
) {
    let folder_events = news.folders.read().count() + news.failed_folders.read().count();
    if folder_events > 0 {
        trees.folders.iter_mut().for_each(|folder| folder.list_again(&files.server));
    }
    let mut events = folder_events + news.failed_files.read().count();
    for event in news.files.read() {
        events += 1;
        if let AssetEvent::Unused { id } = *event
            && !files.is_in_use(id)
        {
            trees.sources.retain(|name, _| name.file != id);
        }
    }
    if events == 0 && !trees.is_loading() {
        return;
    }
    let has_new_edition = trees.refresh(&files);
    if has_new_edition {
        for (_, mut alarm) in brains.iter_mut().filter(|(brain, _)| brain.needs_tree()) {
            alarm.ring();
        }
    }
}
