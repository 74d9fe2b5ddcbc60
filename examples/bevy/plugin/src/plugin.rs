//! Setting up one kind of NPC.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, Plugin, PreUpdate, Update};
use bevy_asset::{AssetApp, AssetPath, AssetServer, AssetTrackingSystems, Assets};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::SystemParam;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwood::{Library, Storable, Types};

use crate::brain::Brain;
use crate::file::{TreeFile, TreeLoader};
use crate::folder::Folder;
use crate::leaves::Leaves;
use crate::squad::{InSquad, SquadKeys};
use crate::think::{halt_brain, think, wake_on_joining, wake_on_leaving};
use crate::trees::{Mapping, Trees, load_trees, mapping, request_tree};

/// Where the plugin's systems run, and the game's around them. All kinds of NPC share these sets.
///
/// `Sense`, `Think` and `Act` run in that order, in the plugin's schedule. The live debugger's pause holds all three.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickwoodSystems {
    /// In `PreUpdate`: compiles the trees whose files have arrived or changed.
    Load,
    /// For the game's systems that write keys.
    Sense,
    /// Ticks the brains that are due, by the schedule's `Time`. Their clocks stand still when it does not run.
    Think,
    /// For the game's systems that carry out [`Task`](crate::Task)s. They see a task in the frame that starts it.
    Act,
}

/// Runs every [`Brain<L>`]. Add one for each kind of NPC, after `DefaultPlugins` or `AssetPlugin` and `TimePlugin`.
///
/// The default ticks in `Update`.
pub struct TickwoodPlugin<L> {
    schedule: InternedScheduleLabel,
    library: Library,
    types: Types,
    mapped_types: Vec<MappedType>,
    folders: Vec<AssetPath<'static>>,
    events: Vec<EventKey>,
    kind: PhantomData<fn() -> L>,
}

struct MappedType {
    name: String,
    register: fn(Types, &str) -> Types,
    /// For the type, and for a `Vec` of it.
    mappings: [(TypeId, Mapping); 2],
}

impl MappedType {
    fn of<T: Storable + Serialize + DeserializeOwned + MapEntities>(name: &str) -> MappedType {
        let mappings = [(TypeId::of::<T>(), mapping::<T>()), (TypeId::of::<Vec<T>>(), mapping::<Vec<T>>())];
        MappedType { name: name.to_owned(), register: Types::with::<T>, mappings }
    }

    fn add(types: Types, mapped: &MappedType) -> Types {
        (mapped.register)(types, &mapped.name)
    }
}

struct EventKey {
    key: Arc<str>,
    add_observer: Box<dyn Fn(&mut App) + Send + Sync>,
}

impl<L: Leaves> Default for TickwoodPlugin<L> {
    fn default() -> Self {
        TickwoodPlugin::new(Update)
    }
}

impl<L: Leaves> TickwoodPlugin<L> {
    /// Ticks in a schedule of the game's choice, such as `FixedUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        TickwoodPlugin {
            schedule: schedule.intern(),
            library: Library::new(),
            types: Types::new(),
            mapped_types: Vec::new(),
            folders: Vec::new(),
            events: Vec::new(),
            kind: PhantomData,
        }
    }

    /// Gives trees and saves the game's types. `Entity` is known already.
    #[must_use]
    pub fn with_types(mut self, types: Types) -> Self {
        self.types = types;
        self
    }

    /// Adds a type as [`Types::with`] does, whose entities [`Trees::map_entities`] is to map.
    #[must_use]
    pub fn with_mapped_type<T>(mut self, name: &str) -> Self
    where
        T: Storable + Serialize + DeserializeOwned + MapEntities,
    {
        self.mapped_types.push(MappedType::of::<T>(name));
        self
    }

    /// Loads every file into a copy of this library, for its constants, declared keys and stock of sub-trees.
    #[must_use]
    pub fn with_library(mut self, library: Library) -> Self {
        self.library = library;
        self
    }

    /// Lets every tree use those in a folder of assets with no `<include>`, so that a new file is a new smart object.
    ///
    /// It takes the `.xml` and `.btproj` files. Bevy cannot list a folder on the web.
    #[must_use]
    pub fn with_folder(mut self, folder: impl Into<AssetPath<'static>>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Writes a key of an entity's brain whenever `E` is triggered on that entity. An `OnEvent` then hears it.
    ///
    /// Every tree of this kind has the key. A `$` key is written to the entity's squad, or to the entity if it is one.
    #[must_use]
    pub fn with_event<E: EntityEvent, T: Storable>(mut self, key: &str, value: fn(&E) -> T) -> Self {
        let key = Arc::<str>::from(key);
        let name = Arc::clone(&key);
        let add_observer = Box::new(move |app: &mut App| {
            let key = Arc::clone(&name);
            app.add_observer(move |event: On<E>, mut listeners: Listeners<L>| {
                listeners.write(event.event().event_target(), &key, value(event.event()));
            });
        });
        self.events.push(EventKey { key, add_observer });
        self
    }
}

#[derive(SystemParam)]
struct Listeners<'w, 's, L: Leaves> {
    brains: Query<'w, 's, (&'static mut Brain<L>, Option<&'static InSquad>)>,
    squads: Query<'w, 's, &'static mut SquadKeys>,
}

impl<L: Leaves> Listeners<'_, '_, L> {
    fn write<T: Storable>(&mut self, entity: Entity, key: &str, value: T) {
        let brain = self.brains.get_mut(entity).ok();
        let squad = brain.as_ref().and_then(|(_, squad)| *squad).map_or(entity, |squad| squad.0);
        let written = match (self.squads.get_mut(squad), brain) {
            (Ok(mut squad), _) if key.starts_with('$') => squad.set(key, value),
            (_, Some((mut brain, _))) => brain.set(key, value),
            _ => Ok(()),
        };
        if let Err(error) = written {
            log::error!("entity {entity}: {error}");
        }
    }
}

impl<L: Leaves> Plugin for TickwoodPlugin<L> {
    fn build(&self, app: &mut App) {
        let Some(server) = app.world().get_resource::<AssetServer>().cloned() else {
            panic!("`TickwoodPlugin` must be added after `DefaultPlugins` or `AssetPlugin`");
        };
        if !app.world().contains_resource::<Assets<TreeFile>>() {
            app.init_asset::<TreeFile>().register_asset_loader(TreeLoader);
        }
        let games_types = self.mapped_types.iter().fold(self.types.clone(), MappedType::add);
        let entities =
            [MappedType::of::<Entity>("Entity"), MappedType::of::<Option<Entity>>("Option<Entity>")];
        let types = entities.iter().fold(games_types.clone(), MappedType::add);
        let mut library = self.library.clone();
        // To trees an entity is only a handle, so that it prints as Bevy shows it, and not as its bits.
        library.add_types(&games_types.with_handle::<Entity>("Entity"));
        for event in &self.events {
            library.declare_key(&event.key);
            (event.add_observer)(app);
        }
        let folders = self.folders.iter().map(|folder| Folder::new(folder.clone(), &server)).collect();
        // A type with two names must not be mapped twice.
        let mappings: BTreeMap<_, _> =
            entities.iter().chain(&self.mapped_types).flat_map(|mapped| mapped.mappings).collect();

        use TickwoodSystems::{Act, Load, Sense, Think};
        app.insert_resource(Trees::<L>::new(library, types, mappings.into_values().collect(), folders))
            .configure_sets(PreUpdate, Load.after(AssetTrackingSystems).before(Sense))
            .configure_sets(self.schedule, (Sense, Think, Act).chain())
            .add_systems(PreUpdate, load_trees::<L>.in_set(Load))
            .add_systems(self.schedule, think::<L>.in_set(Think))
            .add_observer(request_tree::<L>)
            .add_observer(halt_brain::<L>)
            .add_observer(wake_on_joining::<L>)
            .add_observer(wake_on_leaving::<L>);
        #[cfg(feature = "debugger")]
        crate::debugger::watch_kind::<L>(app, self.schedule);
    }
}

impl<L> fmt::Debug for TickwoodPlugin<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TickwoodPlugin")
            .field("leaves", &type_name::<L>())
            .field("schedule", &self.schedule)
            .finish_non_exhaustive()
    }
}
