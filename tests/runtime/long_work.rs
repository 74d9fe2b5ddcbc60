//! Futures and other values that a run keeps, and that are neither saved nor cloned.

use std::cell::Cell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::task::Poll;
use std::time::Duration;

use tickwood::{Agent, Children, Leaf, Status, Step, Tick, Tree, Turn, Types};

#[derive(serde::Deserialize)]
enum Npc {
    /// Polls a future that is ready at its third poll.
    Plan,
    /// Counts its calls both in a transient and in its state.
    Listen,
    /// Has only a state, of a type that no save knows.
    Blink,
    Lead {
        #[expect(dead_code, reason = "it makes this a composite")]
        children: Children,
    },
}

struct World {
    log: Sender<String>,
    read: Receiver<String>,
}

/// Tells when it is made and dropped. It is `Send` but not `Sync`.
struct Job(Sender<String>, Cell<u32>);

impl Job {
    fn new(world: &World) -> Job {
        world.say("start");
        Job(world.log.clone(), Cell::new(0))
    }

    fn count(&self) -> u32 {
        self.1.set(self.1.get() + 1);
        self.1.get()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        _ = self.0.send("drop".to_owned());
    }
}

impl World {
    fn new() -> World {
        let (log, read) = channel();
        World { log, read }
    }

    fn say(&self, word: impl ToString) {
        self.log.send(word.to_string()).unwrap();
    }

    fn heard(&self) -> String {
        self.read.try_iter().collect::<Vec<_>>().join(" ")
    }

    fn tick(&mut self, agent: &mut Agent<Npc>) -> String {
        let status = agent.tick(self, Duration::ZERO);
        assert!(agent.fault().is_none(), "{:?}", agent.fault());
        self.say(status);
        self.heard()
    }
}

impl Leaf<World> for Npc {
    fn tick(&self, world: &mut World, tick: &mut Tick) -> Status {
        match self {
            Npc::Plan => {
                let start = || {
                    let job = Job::new(world);
                    std::future::poll_fn(
                        move |_| if job.count() < 3 { Poll::Pending } else { Poll::Ready(()) },
                    )
                };
                if tick.poll(start).is_ready() { Status::Success } else { Status::Running }
            }
            Npc::Listen => {
                let calls = tick.transient(|| Job::new(world)).count();
                *tick.state::<u32>() += 1;
                world.say(format!("{calls}/{}", tick.state::<u32>()));
                Status::Running
            }
            Npc::Blink | Npc::Lead { .. } => tick.state::<Option<()>>().is_none().into(),
        }
    }

    fn halt(&self, world: &mut World, _: &mut Tick) {
        world.say("halt");
    }

    fn step(&self, world: &mut World, tick: &mut Tick, turn: Turn) -> Step {
        let Turn::Start = turn else { return Step::Return(Status::Running) };
        let calls = tick.transient(|| Job::new(world)).count();
        world.say(format!("lead {calls}"));
        Step::Tick(0)
    }
}

fn tree(body: &str) -> Tree<Npc> {
    Tree::from_xml(&format!("<BehaviorTree>{body}</BehaviorTree>")).unwrap()
}

#[test]
fn a_future_is_started_once_a_run_and_polled_on_each_call() {
    let (mut agent, mut world) = (tree("<Plan/>").spawn(0), World::new());
    let ticks = [(); 4].map(|()| world.tick(&mut agent));
    assert_eq!(ticks, ["start Running", "Running", "drop Success", "start Running"]);
}

#[test]
fn a_halt_drops_the_work_after_the_leaf_has_heard_of_it() {
    for leaf in ["<Plan/>", "<Listen/>"] {
        let (mut agent, mut world) = (tree(leaf).spawn(0), World::new());
        let first = world.tick(&mut agent);
        agent.halt(&mut world);
        assert_eq!(world.heard(), "halt drop");
        assert_eq!(world.tick(&mut agent), first);
        agent.reload(&tree("<Blink/>"), &mut world);
        assert_eq!(world.heard(), "halt drop");
    }
}

#[test]
fn a_clone_and_a_restored_agent_start_the_work_again_and_keep_their_state() {
    let tree = tree("<Sequence><Blink/><Parallel><Plan/><Listen/></Parallel></Sequence>");
    let (mut agent, mut world) = (tree.spawn(0), World::new());
    assert_eq!(world.tick(&mut agent), "start start 1/1 Running");
    let restored = tree.restore(&agent.save(&Types::new()).unwrap(), &Types::new()).unwrap();
    let mut copies = [agent.clone(), restored];
    for copy in &mut copies {
        assert_eq!(world.tick(copy), "start start 1/2 Running");
    }
    assert_eq!(world.tick(&mut agent), "2/2 Running");
}

#[test]
fn a_reloaded_agent_keeps_the_work_of_each_run_that_goes_on() {
    let mut agent = tree("<Lead><Parallel><Plan/><Listen/></Parallel></Lead>").spawn(0);
    let mut world = World::new();
    world.tick(&mut agent);
    let edited = r#"<Lead><Parallel><Listen _skipIf="false"/><Blink/><Plan/></Parallel></Lead>"#;
    agent.reload(&tree(edited), &mut world);
    assert_eq!(world.tick(&mut agent), "lead 2 2/2 Running");
    assert_eq!(world.tick(&mut agent), "lead 3 3/3 drop Running");
}

#[test]
fn an_agent_with_work_in_hand_can_be_shared_and_sent() {
    fn can_cross_threads(_: &(impl Send + Sync + Clone)) {}
    let (mut agent, mut world) = (tree("<Plan/>").spawn(0), World::new());
    world.tick(&mut agent);
    can_cross_threads(&agent);
    std::thread::spawn(move || drop(agent)).join().unwrap();
    assert_eq!(world.heard(), "drop");
}
