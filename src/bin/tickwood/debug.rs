//! `tickwood debug`

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use clap::Args;
use tickwood::{Debugger, Event, Kind, Library, Mock, Mocks, Tree};

use crate::console::{Failure, note};
use crate::output::Output;
use crate::run::{EventLines, Run};
use crate::sources::Choice;

/// Ticks come in real time, but within these bounds.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
const LONGEST_FRAME: Duration = Duration::from_secs(1);
/// How soon it notices that the page has set a mock or ended a pause.
const NAP: Duration = Duration::from_millis(16);
const LOOK_FOR_EDITS_EVERY: Duration = Duration::from_millis(250);

/// Run a tree with mocked leaves in real time, and watch it in a browser
///
/// The first line printed is the page's address. The tree is reloaded when a file changes.
#[derive(Args)]
#[command(
    after_help = "Example:\n  tickwood debug guard.xml --leaf SeesEnemy=30% --leaf Patrol=RRS",
    mut_arg("ticks", |ticks| ticks.default_value(None).help("End after so many ticks, as `run` does [default: never]")),
    mut_arg("why", |why| why.requires("ticks")),
    mut_arg("profile", |profile| profile.requires("ticks")),
    mut_arg("trace", |trace| trace.requires("ticks"))
)]
pub struct Debug {
    /// The port to serve on, or 0 for any [default: the one that this tree had last time]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    #[command(flatten)]
    run: Run,
}

impl Debug {
    pub fn execute(self, out: &mut Output) -> Result<(), Failure> {
        let Debug { port, run } = &self;
        let (library, tree) = run.prepare()?;
        let mut agent = run.spawn(&tree)?;
        let name = if tree.id().is_empty() { tree.root().file() } else { tree.id() };
        let debugger = Debugger::start_with(name, *port, None)?;
        let mut watch = debugger.watch(name);
        let (mut profile, mut trace) = run.observers(&tree);
        let mut workbench = Workbench::new(run, &debugger, library, tree);
        writeln!(out, "{}", debugger.address())?;
        out.flush()?;
        note("Open that address in a browser. Ctrl+C ends this.");

        let (mut lines, mut due) = (EventLines::default(), Instant::now());
        for tick in run.tick_numbers() {
            if workbench.wait_until(due) {
                agent.reload(&workbench.tree, &mut ());
                profile = run.observers(&workbench.tree).0;
            }
            due = Instant::now() + run.dt.clamp(SHORTEST_FRAME, LONGEST_FRAME);
            if run.events {
                let status =
                    watch.tick_with(&mut agent, &mut (), run.dt, &mut |event: Event| lines.hear(tick, event));
                lines.print(tick, status, out)?;
                out.flush()?;
            } else {
                watch.tick_with(&mut agent, &mut (), run.dt, &mut (&mut profile, &mut trace));
            }
        }
        if run.events { Ok(()) } else { run.conclude(&profile, trace.as_ref(), out) }
    }
}

/// Keeps the tree up to date with its files, and with the page's mocks.
struct Workbench<'a> {
    choice: &'a Choice,
    debugger: &'a Debugger,
    /// The last that gave a tree.
    library: Library,
    tree: Tree<Mock>,
    /// With those of leaves that an edit has removed, in case they come back.
    scripts: BTreeMap<String, String>,
    stamps: Stamps,
    last_look: Instant,
    /// Why the files, as they now are, give no tree.
    errors: Option<String>,
}

impl<'a> Workbench<'a> {
    fn new(run: &'a Run, debugger: &'a Debugger, library: Library, tree: Tree<Mock>) -> Workbench<'a> {
        let (choice, scripts) = (&run.choice, run.leaves.iter().cloned().collect());
        let (stamps, last_look) = (Stamps::take(choice, &library), Instant::now());
        let workbench =
            Workbench { choice, debugger, library, tree, scripts, stamps, last_look, errors: None };
        workbench.offer_mocks();
        workbench
    }

    /// Waits for that time, and for any pause to end. Returns whether there is a new tree.
    fn wait_until(&mut self, due: Instant) -> bool {
        let mut is_new = false;
        loop {
            is_new |= self.follow_files() | self.follow_mocks();
            let left = due.saturating_duration_since(Instant::now());
            if left.is_zero() && !self.debugger.is_paused() {
                return is_new;
            }
            thread::sleep(if left.is_zero() { NAP } else { left.min(NAP) });
        }
    }

    fn follow_files(&mut self) -> bool {
        if self.last_look.elapsed() < LOOK_FOR_EDITS_EVERY {
            return false;
        }
        let stamps = Stamps::take(self.choice, &self.library);
        // A load that failed does not tell which files it needs, so it is simply tried again.
        let needs_load = stamps != self.stamps || self.errors.is_some();
        self.stamps = stamps;
        let is_new = needs_load && self.reload();
        self.last_look = Instant::now();
        is_new
    }

    fn reload(&mut self) -> bool {
        let loaded = self.choice.sources.load().and_then(|library| {
            let tree = self.choice.compile(&library, &self.mocks_for(&library)?)?;
            Ok((library, tree))
        });
        self.debugger.show_load(&loaded);
        match loaded {
            Ok((library, tree)) => {
                self.stamps.follow(self.choice, &library);
                (self.library, self.tree, self.errors) = (library, tree, None);
                self.offer_mocks();
            }
            Err(failure) => {
                let before = self.errors.replace(failure.to_string());
                if before != self.errors {
                    failure.report();
                }
            }
        }
        self.errors.is_none()
    }

    fn follow_mocks(&mut self) -> bool {
        let before = self.scripts.clone();
        self.scripts.extend(self.debugger.take_mocks());
        if self.scripts == before {
            return false;
        }
        let compile =
            || Ok(self.mocks_for(&self.library)?.tree(&self.library, self.choice.id(&self.library)?)?);
        match compile() {
            Ok(tree) => self.tree = tree,
            Err(failure) => _ = Failure::report(&failure),
        }
        self.offer_mocks();
        true
    }

    /// Leaves out the scripts that match no leaf, which would be errors.
    fn mocks_for(&self, library: &Library) -> Result<Mocks, Failure> {
        let unmocked = Mocks::new().tree(library, self.choice.id(library)?)?;
        let (id, labels) = (self.choice.id(library)?, leaf_labels(&unmocked));
        let mut mocks = Mocks::new();
        for (name, script) in self.scripts.iter().filter(|(_, script)| !script.is_empty()) {
            // Some dialects ignore letter case, and only a compilation knows which.
            if labels.contains(name.as_str()) || Mocks::new().leaf(name, script)?.tree(library, id).is_ok() {
                mocks = mocks.leaf(name, script)?;
            }
        }
        Ok(mocks)
    }

    /// Offers each kind of leaf, and each name that has a script of its own.
    fn offer_mocks(&self) {
        let labels = leaf_labels(&self.tree);
        let tags = self.tree.nodes().filter(|node| node.kind() == Kind::Leaf).map(|node| node.tag());
        let scripted = self.scripts.keys().map(String::as_str).filter(|name| labels.contains(name));
        let names: BTreeSet<&str> = tags.chain(scripted).collect();
        let with_script = |name: &str| (name.to_owned(), self.scripts.get(name).cloned().unwrap_or_default());
        self.debugger.offer_mocks(names.into_iter().map(with_script));
    }
}

fn leaf_labels(tree: &Tree<Mock>) -> BTreeSet<&str> {
    let leaves = tree.nodes().filter(|node| node.kind() == Kind::Leaf);
    leaves.flat_map(|leaf| [leaf.tag(), leaf.label()]).collect()
}

/// When each file was changed, and its length. A folder's time tells of new files in it.
#[derive(PartialEq)]
struct Stamps(BTreeMap<PathBuf, Option<(SystemTime, u64)>>);

impl Stamps {
    fn take(choice: &Choice, library: &Library) -> Stamps {
        let named: Vec<&Path> = choice.sources.named_paths().collect();
        let is_in_named_folder = |path: &&Path| named.iter().any(|named| path.starts_with(named));
        let folders = library.files().flat_map(Path::ancestors).filter(is_in_named_folder);
        let paths: BTreeSet<&Path> = library.files().chain(folders).chain(named.iter().copied()).collect();
        let stamp = |path| fs::metadata(path).and_then(|found| Ok((found.modified()?, found.len()))).ok();
        Stamps(paths.into_iter().map(|path| (path.to_owned(), stamp(path))).collect())
    }

    /// Turns to the files of a new library. The stamps from before its load stay, so that no edit is missed.
    fn follow(&mut self, choice: &Choice, library: &Library) {
        let Stamps(now) = Stamps::take(choice, library);
        self.0 = now
            .into_iter()
            .map(|(path, stamp)| self.0.remove_entry(&path).unwrap_or((path, stamp)))
            .collect();
    }
}
