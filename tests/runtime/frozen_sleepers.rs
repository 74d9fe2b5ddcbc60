//! Saves of version 2, with all that it added. Later releases must open them whole.

use std::fs;
use std::time::Duration;

use tickwood::{Crowd, CrowdSave, In, Leaf, Save, Squad, Status, Tick, Tree, Types};

const DT: Duration = Duration::from_millis(100);

const TREE: &str = r#"
<BehaviorTree ID="Watch">
  <Keys><Key name="posts" type="int[]" default="1;2;3"/></Keys>
  <ReactiveSelector>
    <OnEvent key="{$alarm}"><Say what="100"/><Sleep duration="1s..2s"/></OnEvent>
    <OnEvent key="{knock}"><Say what="200"/></OnEvent>
    <Cooldown duration="5s" start_cooling="true"><Say what="300"/></Cooldown>
    <When><Every duration="700ms"><Yawns/></Every><Say what="400"/></When>
    <ForEach list="{posts}" item="{post}" resume="true">
      <Sequence><Say what="{post}"/><Sleep duration="400ms..600ms"/></Sequence>
    </ForEach>
  </ReactiveSelector>
</BehaviorTree>"#;

#[derive(serde::Deserialize)]
enum Watch {
    Say { what: In<u32> },
    Yawns,
}

impl Leaf<Vec<String>> for Watch {
    fn tick(&self, diary: &mut Vec<String>, tick: &mut Tick) -> Status {
        let Watch::Say { what } = self else { return (tick.random() < 0.05).into() };
        diary.push(format!("{:?} at {:?}", tick.get(what), tick.clock()));
        Status::Success
    }
}

struct Game {
    squad: Squad,
    crowd: Crowd<Watch, u8>,
}

impl Game {
    /// Some are asleep after an alarm that halted their rounds, and one has a knock yet to hear.
    fn under_way(tree: &Tree<Watch>) -> Game {
        let mut game = Game { squad: Squad::new(), crowd: Crowd::new() };
        let ids = [0, 1, 2].map(|number| game.crowd.spawn(tree.spawn(number.into()), number));
        game.play(9);
        game.squad.set("alarm", true).unwrap();
        game.crowd.wake(ids);
        game.play(4);
        game.crowd.get_mut(ids[2]).unwrap().0.set("knock", true).unwrap();
        game
    }

    /// Each turn, and what was said in it.
    fn play(&mut self, frames: u32) -> Vec<String> {
        let mut diary = Vec::new();
        for frame in 0..frames {
            self.crowd.tick_due(DT, |npc| {
                diary.push(format!("{} has a turn in frame {frame}", npc.data));
                self.squad.lend(npc.agent, |agent| agent.tick(&mut diary, npc.dt)).unwrap();
            });
        }
        diary
    }
}

#[test]
fn sleepers_events_and_lists_go_on_exactly() {
    let (tree, types) = (Tree::from_xml(TREE).unwrap(), Types::new());
    let json = fs::read_to_string("tests/data/v2/sleepers.json").unwrap();
    for variant in ["Held", "Listening", "Progress", "Rested", "Asleep", r#""is_pending":true"#] {
        assert!(json.contains(variant), "{variant}");
    }
    let saved: (Save, CrowdSave<u8>) = serde_json::from_str(&json).unwrap();
    assert_eq!(saved, postcard::from_bytes(&fs::read("tests/data/v2/sleepers.postcard").unwrap()).unwrap());
    let crowd = Crowd::restore(saved.1, |agent, _| tree.restore(agent, &types)).unwrap();
    let mut game = Game { squad: Squad::restore(&saved.0, &types).unwrap(), crowd };
    assert_eq!(game.play(80), Game::under_way(&tree).play(80));
}
