//! `ForEach` over the game's own lists. The reference interpreter covers how it runs.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{Agent, Error, In, InOut, Leaf, Library, Mocks, Palette, Status, Tick, Tree, Types};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Spot {
    x: i32,
    y: i32,
}

#[derive(Clone, Deserialize)]
struct Secret;

#[derive(Deserialize)]
enum Npc {
    /// It takes two ticks.
    Visit {
        spot: In<Spot>,
    },
    Say {
        number: In<i32>,
    },
    Shorten {
        route: InOut<Vec<Spot>>,
    },
    Hide {
        secrets: InOut<Vec<Secret>>,
    },
}

impl Leaf<Vec<i32>> for Npc {
    fn tick(&self, log: &mut Vec<i32>, tick: &mut Tick) -> Status {
        match self {
            Npc::Visit { spot } if tick.is_first() => {
                log.extend(tick.get(spot).map(|spot| spot.x));
                return Status::Running;
            }
            Npc::Visit { .. } => {}
            Npc::Say { number } => log.extend(tick.get(number)),
            Npc::Shorten { route } => _ = tick.with_mut(route, |route, _| route.pop()),
            Npc::Hide { secrets } => tick.unset(secrets),
        }
        Status::Success
    }
}

fn types() -> Types {
    Types::new().with::<Spot>("Spot")
}

fn library(body: &str) -> Library {
    let mut library = Library::new();
    library
        .add_types(&types())
        .add_xml("npc.xml", &format!("<BehaviorTree ID='Main'>{body}</BehaviorTree>"))
        .unwrap();
    library
}

fn load(body: &str) -> Result<Tree<Npc>, Error> {
    library(body).tree("Main")
}

fn route() -> Vec<Spot> {
    (1..=3).map(|x| Spot { x, y: 10 * x }).collect()
}

fn play(agent: &mut Agent<Npc>, ticks: usize) -> Vec<i32> {
    let mut log = Vec::new();
    (0..ticks).for_each(|_| _ = agent.tick(&mut log, Duration::ZERO));
    assert!(agent.fault().is_none(), "{:?}", agent.fault());
    log
}

#[test]
fn it_runs_over_the_list_as_it_was_on_entry_and_knows_the_items_fields() {
    let body =
        "<Sequence><Script code='n := stop.y'/><Say number='{n}'/><Shorten route='{route}'/></Sequence>";
    let mut agent =
        load(&format!("<ForEach list='{{route}}' item='{{stop}}'>{body}</ForEach>")).unwrap().spawn(0);
    agent.set("route", route()).unwrap();
    assert_eq!(play(&mut agent, 1), [10, 20, 30]);
    assert_eq!(agent.tick(&mut Vec::new(), Duration::ZERO), Status::Success);
}

#[test]
fn a_literal_is_read_as_a_list_of_the_items_type() {
    let mut agent =
        load("<ForEach list='4,0;5,0' item='{stop}'><Visit spot='{stop}'/></ForEach>").unwrap().spawn(0);
    assert_eq!(play(&mut agent, 3), [4, 5]);
}

#[test]
fn with_resume_it_starts_at_the_halted_item_also_after_a_save() {
    for (resume, expected) in [(true, [2, 3]), (false, [1, 2])] {
        let tree = load(&format!(
            "<ForEach list='{{route}}' item='{{stop}}' resume='{resume}'><Visit spot='{{stop}}'/></ForEach>"
        ));
        let tree = tree.unwrap();
        let mut agent = tree.spawn(0);
        agent.set("route", route()).unwrap();
        assert_eq!(play(&mut agent, 2), [1, 2]);
        let mut in_mid_run = tree.restore(&agent.save(&types()).unwrap(), &types()).unwrap();
        assert_eq!(play(&mut in_mid_run, 1), [3]);
        agent.halt(&mut Vec::new());
        let mut restored = tree.restore(&agent.save(&types()).unwrap(), &types()).unwrap();
        assert_eq!((play(&mut agent, 2), play(&mut restored, 2)), (expected.to_vec(), expected.to_vec()));
    }
}

#[test]
fn a_list_that_is_unset_is_a_fault_and_a_long_one_goes_on_in_the_next_tick() {
    let mut agent = load("<ForEach list='{many}' item='{n}'><Say number='{n}'/></ForEach>").unwrap().spawn(0);
    assert_eq!(agent.tick(&mut Vec::new(), Duration::ZERO), Status::Failure);
    assert!(agent.fault().unwrap().message().contains("`many`"));
    agent.clear_fault();
    let many: Vec<i32> = (0..150_000).collect();
    agent.set("many", many.clone()).unwrap();
    let first = play(&mut agent, 1);
    assert!(first.len() < many.len() && agent.is_running());
    assert_eq!([first, play(&mut agent, 1)].concat(), many);
}

#[test]
fn what_does_not_fit_is_refused_at_load_by_the_game_and_by_check() {
    let cases = [
        (
            "<ForEach list='{route}' item='{n}'><Sequence><Say number='{n}'/><Shorten route='{route}'/></Sequence></ForEach>",
            "is given to a key that holds a number",
        ),
        ("<ForEach list='{n}' item='{i}'><Say number='{n}'/></ForEach>", "`list` needs a `Vec`"),
        ("<ForEach list='1;two' item='{n}'><Say number='{n}'/></ForEach>", "`two` is text"),
        (
            "<ForEach list='1,2;3' item='{stop}'><Visit spot='{stop}'/></ForEach>",
            "cannot be read as `Spot[]`",
        ),
        ("<ForEach list='{all}' item='{one}'><Hide secrets='{all}'/></ForEach>", ".with::<Secret>"),
        (
            "<ForEach list='{route}' item='{stop}'><Shorten route='{route}' _skipIf='stop.z > 1'/></ForEach>",
            "has no field `z`",
        ),
    ];
    for (body, words) in cases {
        let by_game = load(body).unwrap_err().to_string();
        let mut designers = Library::new();
        designers.add_palette(&Palette::of::<Npc>().unwrap().with_library(&library(body)));
        designers.add_xml("npc.xml", &format!("<BehaviorTree ID='Main'>{body}</BehaviorTree>")).unwrap();
        let by_check = Mocks::new().tree(&designers, "Main").unwrap_err().to_string();
        for message in [by_game, by_check] {
            assert!(message.contains(words) && message.contains("npc.xml:1"), "{body}: {message}");
        }
    }
}
