//! Files that version 0.1 wrote, with every sort of content. Later releases must open them whole.

use std::fs;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{
    Children, Crowd, CrowdSave, In, Leaf, Library, Out, Palette, Save, SaveTypes, SavedProfile, Squad,
    Status, Step, Tick, Trace, Tree, Turn,
};

const DT: Duration = Duration::from_millis(100);

fn sample(name: &str) -> String {
    format!("tests/data/v1/{name}")
}

/// The shapes in which encoders differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stall {
    wares: Vec<Ware>,
    keeper: Option<char>,
    lease: Duration,
    takings: i128,
    sign: (),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Ware {
    Apple,
    Cloth(f32),
    Pot { cracked: bool },
}

fn stall() -> Stall {
    let wares = vec![Ware::Apple, Ware::Cloth(0.1), Ware::Pot { cracked: true }];
    Stall {
        wares,
        keeper: Some('é'),
        lease: Duration::from_nanos(1_500_000_001),
        takings: i128::MIN,
        sign: (),
    }
}

#[derive(Clone, Deserialize)]
enum Mood {
    Calm,
    Loud,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "some fields are there for the palette")]
enum Fair {
    Pack { stall: Out<Stall>, serial: Out<u64> },
    Wait,
    Relay { children: Children },
    Cry { mood: In<Mood>, times: Option<u8> },
}

impl Leaf<Vec<String>> for Fair {
    fn tick(&self, diary: &mut Vec<String>, tick: &mut Tick) -> Status {
        if let Fair::Pack { stall: key, serial } = self {
            tick.set(key, stall());
            tick.set(serial, u64::MAX);
            return Status::Success;
        }
        *tick.state::<u32>() += 1;
        let calls = *tick.state::<u32>();
        diary.push(format!("{calls} {:?} {}", tick.elapsed(), tick.random_below(1000)));
        if calls < 6 { Status::Running } else { Status::Success }
    }

    fn step(&self, _: &mut Vec<String>, tick: &mut Tick, turn: Turn) -> Step {
        let current = tick.state::<usize>();
        match turn {
            Turn::Ticked { child: 0, .. } => *current = 1,
            Turn::Ticked { status, .. } => return Step::Return(status),
            _ => {}
        }
        Step::Tick(*current)
    }
}

struct Game {
    squad: Squad,
    crowd: Crowd<Fair, u8>,
    diary: Vec<String>,
}

fn types() -> SaveTypes {
    SaveTypes::new().with::<Stall>("stall")
}

fn fair() -> Tree<Fair> {
    Tree::load(sample("fair.xml")).unwrap()
}

impl Game {
    fn under_way() -> Game {
        let mut game = Game { squad: Squad::new(), crowd: Crowd::new(), diary: Vec::new() };
        (0..3).for_each(|seed| _ = game.crowd.spawn(fair().spawn(seed.into()), seed));
        game.play(4);
        game
    }

    fn play(&mut self, frames: usize) -> Vec<String> {
        for _ in 0..frames {
            self.crowd.tick_share(DT, 2, |member| {
                let status = self.squad.lend(member.agent, |agent| agent.tick(&mut self.diary, member.dt));
                self.diary.push(format!("{} {:?} {}", member.data, member.dt, status.unwrap()));
            });
        }
        std::mem::take(&mut self.diary)
    }

    fn save(&self) -> (Save, CrowdSave<u8>) {
        (self.squad.save(&types()).unwrap(), self.crowd.save(&types()).unwrap())
    }
}

#[test]
fn a_saved_squad_and_crowd_go_on_exactly() {
    let json = fs::read_to_string(sample("game.json")).unwrap();
    let (squad, crowd): (Save, CrowdSave<u8>) = serde_json::from_str(&json).unwrap();
    let saved = (squad.clone(), crowd.clone());
    assert_eq!(saved, postcard::from_bytes(&fs::read(sample("game.postcard")).unwrap()).unwrap());
    let (tree, types) = (fair(), types());
    let crowd = Crowd::restore(crowd, |agent, _| tree.restore(agent, &types)).unwrap();
    let mut game = Game { squad: Squad::restore(&squad, &types).unwrap(), crowd, diary: Vec::new() };
    assert_eq!(game.save(), saved);
    assert_eq!(game.squad.get("open").unwrap(), Some(true));
    for (_, agent, _) in game.crowd.iter() {
        assert_eq!(
            (agent.get("stall").unwrap(), agent.get("serial").unwrap()),
            (Some(stall()), Some(u64::MAX))
        );
    }
    assert_eq!(game.play(20), Game::under_way().play(20));
}

fn traced() -> Trace {
    let tree = fair();
    let (mut agent, mut trace) = (tree.spawn(1), Trace::new(&tree, 10));
    for _ in 0..3 {
        agent.tick_with(&mut Vec::new(), DT, &mut trace);
        agent.set("word", "stop").unwrap();
    }
    agent.halt_with(&mut Vec::new(), &mut trace);
    trace
}

#[test]
fn a_trace_keeps_every_sort_of_event() {
    let text = Trace::load(sample("trace.json")).unwrap().to_string();
    // Version 0.1 told of a loop's item only after the loop's child had run.
    let late = "  AlwaysSuccess: succeeded\n  LoopString: item = ";
    let mut parts = text.split(late).map(str::to_owned).collect::<Vec<_>>();
    for part in &mut parts[1..] {
        *part = part.replacen('\n', "\n  AlwaysSuccess: succeeded\n", 1);
    }
    assert_eq!(parts.join("  LoopString: item = "), traced().to_string());
    for event in ["skipped", "halted", "learned", "`_skipIf`", "division by zero", "word = stop", "<Stall>"] {
        assert!(text.contains(event), "{event} in {text}");
    }
}

#[test]
fn a_profile_and_a_trace_in_postcard_open_as_their_json_does() {
    let trace: Trace = postcard::from_bytes(&fs::read(sample("trace.postcard")).unwrap()).unwrap();
    assert_eq!(trace.to_string(), Trace::load(sample("trace.json")).unwrap().to_string());
    let profile: SavedProfile = postcard::from_bytes(&fs::read(sample("profile.postcard")).unwrap()).unwrap();
    assert_eq!(
        profile.to_json(),
        SavedProfile::load("tests/data/reports/profile-v1.json").unwrap().to_json()
    );
}

#[test]
fn a_palette_still_says_what_the_game_demands() {
    let mut library = Library::new();
    library.add_palette(&Palette::load(sample("palette.xml")).unwrap());
    assert_eq!(library.palette().to_editor_xml(), Palette::of::<Fair>().unwrap().to_editor_xml());
    library.add_xml("cry.xml", "<BehaviorTree><Cry mood='Sad' times='300'/></BehaviorTree>").unwrap();
    assert_eq!(library.check().iter().filter(|found| !found.is_warning()).count(), 2);
}

/// Groot2 copies the models of our kinds into each file that it saves, and drops their mark.
#[test]
fn copied_models_of_builtins_are_not_taken_for_the_games() {
    let copied = fs::read_to_string(sample("palette.xml")).unwrap().replace("tickwood_builtin", "editable");
    let mut library = Library::new();
    library.add_xml("saved.xml", &copied).unwrap();
    assert!(library.palette().names().eq(["Cry", "Pack", "Relay", "Wait"]));
}

/// Saves and baselines rest on the stream: SplitMix64, seeded with its own first output.
#[test]
fn a_seed_gives_the_same_numbers_in_every_release() {
    let tree = Tree::<Fair>::from_xml("<BehaviorTree><Wait/></BehaviorTree>").unwrap();
    let (mut agent, mut diary) = (tree.spawn(7), Vec::new());
    (0..3).for_each(|_| _ = agent.tick(&mut diary, DT));
    assert_eq!(diary, ["1 0ns 721", "2 100ms 649", "3 200ms 549"]);
}
