//! A small game with the live debugger in it: guards patrol a yard, through which a thief runs.
//!
//! Run it with `cargo run --example debugger --features debugger`, open the address that it prints,
//! and edit `examples/debugger.xml` while it plays.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};
use tickwood::{Crowd, Debugger, Error, In, Leaf, Library, Out, Status, Tick, Tree, Types, Watch};

const USAGE: &str = "options: [--trees PATH] [--agents N] [--port N] [--address-folder FOLDER]";
const FRAME: Duration = Duration::from_millis(16);
const LOOK_FOR_EDITS_EVERY: Duration = Duration::from_millis(250);
/// From the middle of the yard to its wall, in metres.
const YARD: f32 = 20.0;
const TREES: [&str; 2] = ["Guard", "Archer"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Vec2 {
    x: f32,
    y: f32,
}

impl Vec2 {
    /// Rounded to a tenth of a metre, which reads better on the page.
    fn on_circle(radius: f32, angle: f32) -> Vec2 {
        let rounded = |metres: f32| (metres * 10.0).round() / 10.0;
        Vec2 { x: rounded(radius * angle.cos()), y: rounded(radius * angle.sin()) }
    }

    fn distance(self, other: Vec2) -> f32 {
        (other.x - self.x).hypot(other.y - self.y)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Alert {
    Calm,
    Wary,
    Combat,
}

#[derive(Deserialize)]
enum Npc {
    SeesThief { range: In<f32>, found: Out<Vec2> },
    PickPost { post: Out<Vec2> },
    MoveTo { goal: In<Vec2>, speed: f32 },
    Shoot { target: In<Vec2> },
}

/// What one guard's leaves work on.
struct View<'a> {
    position: &'a mut Vec2,
    thief: Vec2,
}

impl Leaf<View<'_>> for Npc {
    fn tick(&self, view: &mut View<'_>, tick: &mut Tick) -> Status {
        match self {
            Npc::SeesThief { range, found } => {
                let sees = tick.get(range).is_some_and(|range| view.position.distance(view.thief) <= range);
                if sees {
                    tick.set(found, view.thief);
                }
                sees.into()
            }
            Npc::PickPost { post } => {
                let angle = tick.random() as f32 * std::f32::consts::TAU;
                tick.set(post, Vec2::on_circle(YARD / 3.0, angle));
                Status::Success
            }
            Npc::MoveTo { goal, speed } => {
                let stride = speed * tick.dt().as_secs_f32();
                tick.get(goal).map(|goal| walk(view.position, goal, stride)).into()
            }
            Npc::Shoot { target } => tick.get(target).map(|target| target.distance(view.thief) < 3.0).into(),
        }
    }
}

fn walk(position: &mut Vec2, goal: Vec2, stride: f32) -> Status {
    let distance = position.distance(goal);
    if distance <= stride {
        *position = goal;
        return Status::Success;
    }
    position.x += (goal.x - position.x) * stride / distance;
    position.y += (goal.y - position.y) * stride / distance;
    Status::Running
}

struct Guard {
    number: usize,
    position: Vec2,
    watch: Watch,
}

impl Guard {
    /// Every third guard is an archer.
    fn tree_index(number: usize) -> usize {
        usize::from(number.is_multiple_of(3))
    }
}

struct Game {
    guards: Crowd<Npc, Guard>,
    frames: usize,
}

impl Game {
    fn new(trees: &[Tree<Npc>], guards: usize, debugger: &Debugger) -> Game {
        let mut game = Game { guards: Crowd::new(), frames: 0 };
        for number in 1..=guards {
            let tree = &trees[Guard::tree_index(number)];
            let watch = debugger.watch(format!("{} {number}", tree.id().to_lowercase()));
            let position = Vec2::on_circle(YARD / 2.0, number as f32);
            game.guards.spawn(tree.spawn(number as u64), Guard { number, position, watch });
        }
        game
    }

    /// He slips in and out of the yard as he circles it.
    fn thief(&self) -> Vec2 {
        let seconds = self.frames as f32 * FRAME.as_secs_f32();
        Vec2::on_circle(YARD * (1.3 + 0.7 * (seconds / 3.0).cos()), seconds / 4.0)
    }

    fn play_frame(&mut self, debugger: &Debugger) {
        self.frames += 1;
        self.disturb();
        let thief = self.thief();
        debugger.wake(&mut self.guards, |guard| &guard.watch);
        self.guards.tick_due(FRAME, |member| {
            let Guard { position, watch, .. } = member.data;
            watch.tick(member.agent, &mut View { position, thief }, member.dt);
        });
    }

    /// Each guard hears a noise every eight seconds, and trips over something every eleven.
    fn disturb(&mut self) {
        let (thief, frames) = (self.thief(), self.frames);
        let comes_round = |guard: &Guard, period: usize| (frames + 97 * guard.number).is_multiple_of(period);
        let (hears, trips) =
            (|guard: &Guard| comes_round(guard, 500), |guard: &Guard| comes_round(guard, 690));
        let disturbed = self.guards.iter().filter(|(_, _, guard)| hears(guard) || trips(guard));
        for id in disturbed.map(|(id, ..)| id).collect::<Vec<_>>() {
            let Some((agent, guard)) = self.guards.get_mut(id) else { continue };
            if trips(guard) {
                guard.watch.halt(agent, &mut View { position: &mut guard.position, thief });
            } else {
                // A designer may have edited the key away, and then the guard is deaf.
                _ = agent.set("noise", Vec2::on_circle(YARD / 2.0, frames as f32));
            }
        }
    }

    fn reload(&mut self, trees: &[Tree<Npc>]) {
        let thief = self.thief();
        for (_, agent, guard) in self.guards.iter_mut() {
            agent.reload(
                &trees[Guard::tree_index(guard.number)],
                &mut View { position: &mut guard.position, thief },
            );
        }
    }
}

/// The tree files, and when each was last changed.
struct Files {
    path: PathBuf,
    seen: Vec<(PathBuf, Option<SystemTime>)>,
}

fn changed_at(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|found| found.modified()).ok()
}

impl Files {
    fn load(&mut self) -> Result<Vec<Tree<Npc>>, Error> {
        self.seen.iter_mut().for_each(|(file, time)| *time = changed_at(file));
        let mut library = Library::new();
        library.add_types(&Types::new().with::<Alert>("Alert").with::<Vec2>("Vec2")).load(&self.path)?;
        for file in library.files().map(PathBuf::from) {
            if self.seen.iter().all(|(known, _)| *known != file) {
                self.seen.push((file.clone(), changed_at(&file)));
            }
        }
        TREES.iter().map(|id| library.tree(id)).collect()
    }

    fn have_changed(&self) -> bool {
        self.seen.iter().any(|(file, time)| changed_at(file) != *time)
    }
}

struct Options {
    trees: PathBuf,
    agents: usize,
    port: Option<u16>,
    address_folder: Option<PathBuf>,
}

impl Options {
    fn parse(arguments: &[String]) -> Option<Options> {
        let trees = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/debugger.xml").into();
        let mut options = Options { trees, agents: 24, port: None, address_folder: None };
        for pair in arguments.chunks(2) {
            let [flag, value] = pair else { return None };
            match flag.as_str() {
                "--trees" => options.trees = value.into(),
                "--agents" => options.agents = value.parse().ok()?,
                "--port" => options.port = Some(value.parse().ok()?),
                "--address-folder" => options.address_folder = Some(value.into()),
                _ => return None,
            }
        }
        Some(options)
    }
}

fn play(options: Options) -> Result<(), Error> {
    let mut files = Files { path: options.trees, seen: Vec::new() };
    let trees = files.load()?;
    let debugger = Debugger::start_with("Castle yard", options.port, options.address_folder.as_deref())?;
    println!("{}", debugger.address());

    let mut game = Game::new(&trees, options.agents, &debugger);
    let mut last_look = Instant::now();
    loop {
        let frame_start = Instant::now();
        if frame_start >= last_look + LOOK_FOR_EDITS_EVERY {
            last_look = frame_start;
            if files.have_changed() {
                let loaded = files.load();
                debugger.show_load(&loaded);
                loaded.iter().for_each(|trees| game.reload(trees));
            }
        }
        if !debugger.is_paused() {
            game.play_frame(&debugger);
        }
        thread::sleep(FRAME.saturating_sub(frame_start.elapsed()));
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let Some(options) = Options::parse(&arguments) else {
        eprintln!("{USAGE}");
        return ExitCode::from(if arguments == ["--help"] { 0 } else { 2 });
    };
    play(options).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
