//! A warm tick allocates nothing. This is a binary of its own because it replaces the allocator.

use std::time::Duration;

use allocation_counter::measure;
use tickwood::{
    Agent, Children, In, InOut, Leaf, Library, Mocks, Out, Profile, Status, Step, Tick, Tree, Turn,
};

const TREE: &str = r#"<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <ReactiveSelector>
      <When>
        <Look found="{enemy}"/>
        <Cooldown duration="50ms"><SubTree ID="Fight" target="{enemy}" shots="0"/></Cooldown>
      </When>
      <Sequence>
        <Script code="pace := 1.5; mood := 'calm'; rest := 20"/>
        <RandomSequence>
          <Sleep msec="{rest}"/>
          <Timeout msec="20"><Walk trail="{trail}" pace="{pace}"/></Timeout>
          <Relay><Delay msec="10"><Walk trail="{trail}" pace="2"/></Delay></Relay>
        </RandomSequence>
        <Utility>
          <AlwaysFailure _score="pace * 2"/>
          <ScriptCondition _score="1" code="mood == 'calm' &amp;&amp; 0 &lt; pace &lt; 2"/>
        </Utility>
      </Sequence>
    </ReactiveSelector>
  </BehaviorTree>
  <BehaviorTree ID="Fight">
    <RandomSelector>
      <Loop times="2" _weight="3"><Shoot at="{target}" _post="shots := 1"/></Loop>
      <Parallel><LearnOnSuccess target="Shoot"><AlwaysSuccess/></LearnOnSuccess><Sleep msec="10"/></Parallel>
    </RandomSelector>
  </BehaviorTree>
</root>"#;

#[derive(Clone, serde::Deserialize)]
struct Place(f32, f32);

#[derive(serde::Deserialize)]
enum Npc {
    Look { found: Out<Place> },
    Shoot { at: In<Place> },
    Walk { trail: InOut<Vec<f32>>, pace: In<f32> },
    Relay { children: Children },
}

impl Leaf<()> for Npc {
    fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
        tick.attempt(|tick| match self {
            Npc::Look { found } => {
                tick.set(found, Place(1.0, 2.0));
                Some((tick.clock().as_millis() % 410 < 150).into())
            }
            Npc::Shoot { at } => tick.get(at).map(|Place(x, y)| (x < y).into()),
            Npc::Walk { trail, pace } => tick.with_mut(trail, |trail, tick| {
                trail[0] += tick.get(pace)?;
                *tick.state::<u32>() += 1;
                Some(if tick.random() < 0.6 { Status::Success } else { Status::Running })
            })?,
            Npc::Relay { .. } => None,
        })
    }

    fn step(&self, _: &mut (), tick: &mut Tick, turn: Turn) -> Step {
        *tick.state::<u64>() += 1;
        match (self, turn) {
            (_, Turn::Ticked { status, .. }) => Step::Return(status),
            (Npc::Relay { children }, _) => Step::Tick(children.count() - 1),
            _ => Step::Fault("only `Relay` has children"),
        }
    }
}

const DT: Duration = Duration::from_millis(10);

fn warm_agent() -> (Tree<Npc>, Agent<Npc>) {
    let tree = Tree::from_xml(TREE).unwrap();
    let mut agent = tree.spawn(1);
    agent.set("trail", vec![0f32]).unwrap();
    let warming = measure(|| (0..1000).for_each(|_| _ = agent.tick(&mut (), DT)));
    assert!(warming.count_total > 0, "the allocator counts nothing");
    (tree, agent)
}

#[test]
fn a_warm_tick_allocates_nothing() {
    let (_, mut agent) = warm_agent();
    assert_eq!(measure(|| (0..5000).for_each(|_| _ = agent.tick(&mut (), DT))).count_total, 0);
}

#[test]
fn a_warm_tick_with_a_profile_allocates_nothing() {
    let (tree, mut agent) = warm_agent();
    let mut profile = Profile::new(&tree);
    let ticks = || (0..5000).for_each(|_| _ = agent.tick_with(&mut (), DT, &mut profile));
    assert_eq!(measure(ticks).count_total, 0);
    profile.assert_all_used();
    profile.assert_no_faults();
}

/// An agent's own bytes and those that it holds on the heap, after some ticks.
fn agent_bytes(xml: &str) -> i64 {
    let mut library = Library::new();
    library.add_xml("tree.xml", xml).unwrap();
    let tree = Mocks::new().leaf("Is", "30%").unwrap().tree(&library, library.main_id().unwrap()).unwrap();
    let mut kept = None;
    let heap = measure(|| {
        let agent = kept.insert(tree.spawn(1));
        (0..1000).for_each(|_| _ = agent.tick(&mut (), DT));
    });
    size_of_val(&kept.unwrap()) as i64 + heap.bytes_current
}

#[test]
#[cfg(target_pointer_width = "64")]
fn an_agent_is_as_small_as_the_manual_says() {
    let blocks = "<Sequence><Is/><Is/><Act/><Act/><Act/></Sequence>".repeat(20);
    assert_eq!(agent_bytes(&format!("<BehaviorTree><Selector>{blocks}</Selector></BehaviorTree>")), 56);
    assert_eq!(agent_bytes(include_str!("../benches/runtime/npc.xml")), 352);
}

#[test]
fn a_stored_line_number_takes_no_memory() {
    let far = |json: &str| json.replace(r#""line":9"#, r#""line":60000000"#);
    let used = measure(|| {
        let profile: tickwood::SavedProfile =
            serde_json::from_str(&far(include_str!("data/reports/profile-v1.json"))).unwrap();
        assert_eq!(profile.node("Shoot").unwrap().node.line(), 60_000_000);
        let trace: tickwood::Trace =
            serde_json::from_str(&far(include_str!("data/reports/trace-v1.json"))).unwrap();
        assert_eq!(trace.why("Shoot", 1).unwrap().decider().line(), 60_000_000);
        assert!(trace.why("Nobody", 1).unwrap_err().to_string().contains("guard.xml"));
    });
    assert!(used.bytes_max < 1 << 20, "{} bytes", used.bytes_max);
}

#[test]
fn reloading_keeps_no_old_tree_alive() {
    let (mut tree, mut agent) = warm_agent();
    let mut edit = |times| {
        for _ in 0..times {
            tree = Tree::from_xml(TREE).unwrap();
            agent.reload(&tree, &mut ());
        }
    };
    edit(2);
    assert_eq!(measure(|| edit(20)).bytes_current, 0);
}

#[test]
fn a_tree_that_lives_on_stops_growing_however_many_others_it_meets() {
    let (tree, mut agent) = warm_agent();
    let mut visit_others = || {
        for _ in 0..20 {
            agent.reload(&Tree::from_xml(TREE).unwrap(), &mut ());
            agent.reload(&tree, &mut ());
        }
    };
    visit_others();
    assert_eq!(measure(visit_others).bytes_current, 0);
}

#[test]
fn only_the_first_agent_pays_for_matching_two_trees() {
    let cooldown = r#"<Cooldown duration="9s"><AlwaysSuccess/></Cooldown>"#;
    let load = |body: String| {
        let others = "<AlwaysSuccess/>".repeat(500);
        let xml =
            format!(r#"<BehaviorTree><Sequence>{others}{body}<Sleep msec="900"/></Sequence></BehaviorTree>"#);
        Tree::<Npc>::from_xml(&xml).unwrap()
    };
    let old = load(cooldown.to_owned());
    for new in [load(cooldown.to_owned()), load(format!("<ForceSuccess>{cooldown}</ForceSuccess>"))] {
        let [first, second] = [1, 2].map(|seed| {
            let mut agent = old.spawn(seed);
            agent.tick(&mut (), DT);
            measure(|| agent.reload(&new, &mut ())).count_total
        });
        assert!(first > 500 && second < 20, "{first} and {second} allocations");
    }
}

mod game_types {
    use serde::{Deserialize, Serialize};
    use tickwood::{InKey, Types};

    use super::*;

    #[derive(Clone, Copy, Serialize, Deserialize)]
    enum Alert {
        Calm,
        Combat,
    }

    #[derive(Clone, Copy, Serialize, Deserialize)]
    struct Vec2 {
        x: f32,
        y: f32,
    }

    #[derive(Clone, Serialize, Deserialize)]
    struct Sighting {
        who: String,
        at: Vec2,
        mood: Alert,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Entity(u64);

    #[derive(Deserialize)]
    enum Guard {
        Look { found: Out<Entity> },
        Act { alert: InKey<Alert>, goal: In<Vec2>, route: InKey<Vec<Vec2>>, seen: InKey<Sighting> },
    }

    impl Leaf<()> for Guard {
        fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
            match self {
                Guard::Look { found } => {
                    tick.unset(found);
                    tick.set(found, Entity(tick.clock().as_millis() as u64));
                    Status::Success
                }
                Guard::Act { alert, goal, route, seen } => {
                    let has_all = tick.get(alert).is_some() && tick.get(goal).is_some();
                    (has_all && tick.get_ref(route).is_some() && tick.get_ref(seen).is_some()).into()
                }
            }
        }
    }

    const TREE: &str = r#"<BehaviorTree><Sequence>
      <Look found="{target}"/>
      <Script code="alert := random(0, 1) > 0.5 ? 'Combat' : 'Calm'; leader := target; before := alert"/>
      <ScriptCondition code="leader == target && alert == before && (alert == 'Calm' || alert == 'Combat')"/>
      <Switch2 variable="{alert}" case_1="Calm" case_2="Combat">
        <SetBlackboard output_key="alert" value="Combat"/>
        <Script code="word := 'Calm'; alert := word; same := alert == word"/>
        <AlwaysFailure/>
      </Switch2>
      <UnsetBlackboard key="leader"/>
      <Script code="goal := '1;2'; goal := seen.at; alert := seen.mood; mood := seen.mood; x := clamp(goal.x, 0, 1)"/>
      <ScriptCondition code="seen.who == 'Bob' && seen.mood == alert && seen.at == goal && goal != '0;0' && seen == seen"/>
      <Script code="copy := route"/>
      <ScriptCondition code="len(route) == 500 && copy == route && !is_set(leader) && seen.at.y > 3"/>
      <ForEach list="{route}" item="{stop}"><ScriptCondition code="stop.x == 3"/></ForEach>
      <Act alert="{alert}" goal="{goal}" route="{route}" seen="{seen}"/>
    </Sequence></BehaviorTree>"#;

    #[test]
    fn a_warm_tick_allocates_nothing_with_enums_handles_fields_and_lists() {
        let types = Types::new().with::<Alert>("Alert").with::<Vec2>("Vec2").with::<Sighting>("Sighting");
        let mut library = Library::new();
        library.add_types(&types.with_handle::<Entity>("Entity")).add_xml("guard.xml", TREE).unwrap();
        let (mut agent, at) = (library.main_tree::<Guard>().unwrap().spawn(1), Vec2 { x: 3.0, y: 4.0 });
        agent.set("route", vec![at; 500]).unwrap();
        agent.set("seen", Sighting { who: "Bob".to_owned(), at, mood: Alert::Combat }).unwrap();
        let mut ticks = || (0..100).for_each(|_| assert_eq!(agent.tick(&mut (), DT), Status::Success));
        ticks();
        assert_eq!(measure(ticks).count_total, 0);
    }
}

/// A tree that chooses among so many candidates of 10 nodes and 3 keys, one in ten with a `Cooldown`.
fn smart_objects(count: usize) -> Tree<Npc> {
    let candidate = |n: usize| {
        let wait = if n % 10 == 9 { "Cooldown" } else { "Timeout" };
        format!(
            "<BehaviorTree ID='Use{n}'><Keys><Key name='pace{n}' default='{n}'/></Keys><Sequence>
               <Look found='{{seen{n}}}'/><Script code='shots{n} := pace{n} + 1'/>
               <{wait} duration='1s'><Selector><Shoot at='{{seen{n}}}'/><AlwaysSuccess/></Selector></{wait}>
               <Non><AlwaysFailure/></Non><Sleep msec='10'/>
             </Sequence></BehaviorTree>"
        )
    };
    let main = "<BehaviorTree ID='Main'><SubTree ID='{use}' among='Use*'/></BehaviorTree>";
    let tree =
        Tree::from_xml(&(0..count).map(candidate).chain([main.to_owned()]).collect::<String>()).unwrap();
    assert_eq!(tree.nodes().len(), 1 + count * 11);
    tree
}

#[test]
fn two_hundred_candidates_cost_an_agent_no_more_than_their_cooldowns() {
    let size = |tree: Tree<Npc>| {
        let (mut kept, chosen) = (None, tree.key("use").unwrap());
        let heap = measure(|| {
            let agent = kept.insert(tree.spawn(0));
            agent.set(chosen, "Use0").unwrap();
            assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Running);
        });
        size_of::<Agent<Npc>>() + heap.bytes_current as usize
    };
    let (one, many) = (size(smart_objects(1)), size(smart_objects(200)));
    assert_eq!(many, one + 20 * 16);
}

#[test]
fn choosing_a_subtree_allocates_nothing() {
    #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
    enum Job {
        UseA,
        UseB,
    }
    let xml = r#"<root BTCPP_format="4">
      <BehaviorTree ID="Main">
        <Keys><Key name="job" type="Job"/><Key name="odds" type="int[]" default="1;3"/></Keys>
        <SubTree ID="{job}" among="Use*" word="hello"/>
      </BehaviorTree>
      <BehaviorTree ID="UseA"><Sequence><Look found="{foe}"/><Shoot at="{foe}" _post="word := 'bye'"/></Sequence></BehaviorTree>
      <BehaviorTree ID="UseB"><Sequence><ForEach list="{@odds}" item="{n}"><Look found="{friend}"/></ForEach></Sequence></BehaviorTree>
    </root>"#;
    let mut library = Library::new();
    library.add_types(&tickwood::Types::new().with::<Job>("Job")).add_xml("jobs.xml", xml).unwrap();
    let mut agent = library.main_tree::<Npc>().unwrap().spawn(0);
    let mut round = || {
        for job in [Job::UseA, Job::UseB] {
            agent.set("job", job).unwrap();
            assert_eq!(agent.tick(&mut (), Duration::ZERO), Status::Success);
        }
    };
    round();
    assert_eq!(measure(round).count_total, 0);
}
