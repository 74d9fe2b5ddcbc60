//! A game whose frames the tests play one by one.

use std::time::Duration;

use tickwood::{Agent, Debugger, Library, Mock, Mocks, Tree, Watch};

use crate::page::{Page, Site};

pub const DT: Duration = Duration::from_millis(100);

pub const GUARD: &str = r#"
    <BehaviorTree ID="Guard">
      <Keys><Key name="alarm" default="false"/><Key name="shots" default="0"/></Keys>
      <ReactiveSelector>
        <When name="fight">
          <ScriptCondition code="alarm"/>
          <Script name="count" code="shots += 1"/>
          <Sleep name="aim" duration="1h"/>
        </When>
        <Sleep name="doze" duration="1h"/>
      </ReactiveSelector>
    </BehaviorTree>"#;

pub fn tree(xml: &str) -> Tree<Mock> {
    let mut library = Library::new();
    library.add_xml("tree.xml", xml).unwrap();
    Mocks::new().tree(&library, library.main_id().unwrap()).unwrap()
}

pub fn debugger() -> Debugger {
    Debugger::start_with("Test", Some(0), None).unwrap()
}

pub struct Game {
    pub debugger: Debugger,
    pub npcs: Vec<(Agent<Mock>, Watch)>,
}

impl Game {
    /// Its agents are `npc 0`, `npc 1` and so on.
    pub fn new(xml: &str, agents: u64) -> Game {
        let (tree, mut game) = (tree(xml), Game { debugger: debugger(), npcs: Vec::new() });
        (0..agents).for_each(|number| game.add(&tree, &format!("npc {number}")));
        game
    }

    pub fn add(&mut self, tree: &Tree<Mock>, name: &str) {
        self.npcs.push((tree.spawn(self.npcs.len() as u64), self.debugger.watch(name)));
    }

    pub fn site(&self) -> Site {
        Site::at(&self.debugger.address())
    }

    /// A page that has picked the first agent.
    pub fn page(&self) -> Page {
        let page = self.site().open();
        page.pick("npc 0");
        page
    }

    pub fn first(&mut self) -> &mut Agent<Mock> {
        &mut self.npcs[0].0
    }

    /// Returns how many of the frames were not held.
    pub fn play(&mut self, frames: usize) -> usize {
        let mut played = 0;
        while played < frames && !self.debugger.is_paused() {
            self.npcs.iter_mut().for_each(|(agent, watch)| _ = watch.tick(agent, &mut (), DT));
            played += 1;
        }
        played
    }
}
