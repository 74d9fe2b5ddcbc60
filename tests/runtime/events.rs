//! Events, `Every`, ranges of time, and what lets an agent sleep, case by case.

use std::time::Duration;

use tickwood::{Agent, Crowd, CrowdSave, Leaf, Library, Mock, Mocks, SaveTypes, Squad, Status, Tick, Tree};

use crate::support::{logged_tick, mocked};

const FRAME: Duration = Duration::from_millis(10);

fn tree(body: &str, scripts: &[(&str, &str)]) -> Tree<Mock> {
    mocked(&format!("<BehaviorTree ID='Main'>{body}</BehaviorTree>"), scripts.iter().copied())
}

fn listener(key: &str) -> Tree<Mock> {
    let body =
        format!("<ReactiveSelector><OnEvent key='{{{key}}}'><Look/></OnEvent><Patrol/></ReactiveSelector>");
    tree(&body, &[("Look", "RS"), ("Patrol", "R")])
}

fn tick(agent: &mut Agent<Mock>) -> String {
    logged_tick(agent, FRAME)
}

fn refusal(body: &str) -> String {
    let mut library = Library::new();
    library.add_xml("npc.xml", &format!("<BehaviorTree ID='Main'>{body}</BehaviorTree>")).unwrap();
    Mocks::new().tree(&library, "Main").unwrap_err().to_string()
}

#[test]
fn an_event_halts_the_running_branch_first_and_is_fresh_for_one_tick() {
    let mut agent = listener("noise").spawn(0);
    assert_eq!(tick(&mut agent), "Running Patrol=R");
    for _ in 0..2 {
        agent.set("noise", 1).unwrap();
        assert_eq!(tick(&mut agent), "Running Patrol=halt Look=R");
        assert_eq!(tick(&mut agent), "Success Look=S");
        assert_eq!(tick(&mut agent), "Running Patrol=R");
    }
    agent.set("noise", 1).unwrap();
    agent.take::<i32>("noise").unwrap();
    assert_eq!(tick(&mut agent), "Running Patrol=R");
}

#[test]
fn a_pending_event_survives_a_clone_a_save_and_a_reload_that_renames_its_node() {
    let (tree, types) = (listener("noise"), SaveTypes::new());
    let mut agent = tree.spawn(0);
    tick(&mut agent);
    agent.set("noise", 1).unwrap();
    let mut reloaded = agent.clone();
    let renamed =
        "<ReactiveSelector><OnEvent name='hark' key='noise'><Look/></OnEvent><Patrol/></ReactiveSelector>";
    reloaded.reload(&self::tree(renamed, &[("Look", "RS"), ("Patrol", "R")]), &mut ());
    let restored = tree.restore(&agent.save(&types).unwrap(), &types).unwrap();
    for mut agent in [agent.clone(), restored, reloaded] {
        assert_eq!(tick(&mut agent), "Running Patrol=halt Look=R");
        let mut later = tree.restore(&agent.save(&types).unwrap(), &types).unwrap();
        assert!(!tick(&mut later).contains("Look=halt"), "it was heard twice");
    }
}

#[test]
fn each_member_hears_a_squads_event_once_and_nothing_from_before_it_joined() {
    let tree = listener("$alarm");
    let (mut first, mut second) = (Squad::new(), Squad::new());
    let mut members = [tree.spawn(1), tree.spawn(2)];
    first.set("alarm", 1).unwrap();
    for member in &mut members {
        assert_eq!(first.lend(member, tick).unwrap(), "Running Patrol=R");
    }
    first.set("alarm", 1).unwrap();
    for member in &mut members {
        assert_eq!(tick(member), "Running Patrol=R");
        assert_eq!(first.lend(member, tick).unwrap(), "Running Patrol=halt Look=R");
        assert_eq!(first.lend(member, tick).unwrap(), "Success Look=S");
    }
    second.set("alarm", 7).unwrap();
    assert_eq!(second.lend(&mut members[0], tick).unwrap(), "Running Patrol=R");
}

#[test]
fn a_range_is_drawn_anew_for_each_run_also_from_a_key() {
    for body in ["<Sleep duration='2s..4s'/>", "<Sleep msec='2000 .. 4000'/>", "<Sleep duration='{nap}'/>"] {
        let mut agent = tree(body, &[]).spawn(3);
        _ = agent.set("nap", "2s..4s");
        let mut naps = Vec::new();
        for _ in 0..50 {
            agent.tick(&mut (), Duration::ZERO);
            naps.push(agent.next_wake().unwrap());
            assert_eq!(agent.tick(&mut (), naps[naps.len() - 1]), Status::Success);
        }
        let (shortest, longest) =
            (naps.iter().min().unwrap().as_millis(), naps.iter().max().unwrap().as_millis());
        assert!((2000..2300).contains(&shortest) && (3700..4000).contains(&longest), "{body}: {naps:?}");
    }
}

#[test]
fn a_wrong_range_is_refused_with_its_fix() {
    for (range, help) in [
        ("4s..2s", "write `2s..4s`"),
        ("2..4s", "add the unit"),
        ("2s..", "both ends"),
        ("1s..=2s", "both ends"),
    ] {
        let message = refusal(&format!("<Sleep duration='{range}'/>"));
        assert!(message.contains(help) && message.contains("npc.xml:1"), "{message}");
    }
}

#[test]
fn a_switch_takes_any_number_of_cases() {
    let cases: String = (1..=12).map(|case| format!(" case_{case}='{}'", case * 10)).collect();
    let children: String = (1..=13).map(|child| format!("<Do{child}/>")).collect();
    let mut agent = tree(&format!("<Switch variable='{{n}}'{cases}>{children}</Switch>"), &[]).spawn(0);
    for (value, child) in [(10, 1), (110, 11), (5, 13)] {
        agent.set("n", value).unwrap();
        assert_eq!(tick(&mut agent), format!("Success Do{child}=S"));
    }
    assert!(refusal("<Switch variable='{n}' case_1='a' case_2='b'><A/><B/></Switch>").contains("a last one"));
}

#[test]
fn files_and_leaves_that_had_the_new_names_keep_their_meaning() {
    let old = tree(
        "<Sequence><Every/><OnEvent topic='x'/><Switch/><Cooldown msec='5' on='monday'><A/></Cooldown><Sleep msec='0' on='x'/></Sequence>",
        &[],
    );
    assert_eq!(tick(&mut old.spawn(0)), "Success Every=S OnEvent=S Switch=S A=S");
    assert!(old.warnings().iter().all(|found| found.is_note() || found.name() != Some("name-clash")));
    assert!(old.warnings().iter().any(|warning| warning.message().contains("monday")));
}

#[derive(serde::Deserialize)]
enum Npc {
    Doze,
    Sees,
    Walk,
}

impl Leaf<()> for Npc {
    fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
        match self {
            Npc::Doze if tick.elapsed().is_zero() => tick.wait(Duration::from_secs(3)),
            Npc::Doze | Npc::Walk => Status::Running,
            Npc::Sees => Status::Failure,
        }
    }
}

fn npc(body: &str) -> Tree<Npc> {
    Tree::from_xml(&format!("<BehaviorTree>{body}</BehaviorTree>")).unwrap()
}

#[test]
fn an_agent_wakes_for_the_first_thing_that_needs_it() {
    let reactive =
        |branch: &str| format!("<ReactiveSelector>{branch}<Sleep duration='5s'/></ReactiveSelector>");
    let cases = [
        ("<Doze/>".to_owned(), Some(3000), None),
        ("<Timeout duration='2s'><Doze/></Timeout>".to_owned(), Some(2000), None),
        ("<Parallel><Doze/><Walk/></Parallel>".to_owned(), Some(0), Some("Walk")),
        ("<WaitValueUpdate entry='k'><Walk/></WaitValueUpdate>".to_owned(), None, None),
        (reactive("<OnEvent key='k'><Walk/></OnEvent>"), Some(5000), None),
        (reactive("<When><ScriptCondition code='k == 1'/><Walk/></When>"), Some(5000), None),
        (reactive("<When><Every duration='250ms'><Sees/></Every><Walk/></When>"), Some(250), None),
        (reactive("<Cooldown duration='1s' on='any'><Sees/></Cooldown>"), Some(1000), None),
        (reactive("<When><Sees/><Walk/></When>"), Some(0), Some("Sees")),
        (
            reactive("<Script code='k := 1' _post='j := 2'/>").replace("Selector", "Sequence"),
            Some(0),
            Some("Script"),
        ),
    ];
    for (body, milliseconds, culprit) in cases {
        let mut agent = npc(&body).spawn(0);
        assert_eq!(agent.next_wake(), Some(Duration::ZERO));
        agent.tick(&mut (), Duration::ZERO);
        assert_eq!(agent.next_wake(), milliseconds.map(Duration::from_millis), "{body}");
        assert_eq!(agent.why_awake().map(|why| why.node().unwrap().label()), culprit, "{body}");
        assert_eq!(
            agent.why_awake().map(|why| format!("{why:?}")),
            agent.why_awake().map(|why| why.to_string())
        );
    }
}

#[test]
fn a_write_a_restore_and_a_leafs_latest_answer_all_wake_an_agent() {
    let (tree, types) = (npc("<Doze _skipIf='k == 9'/>"), SaveTypes::new());
    let mut agent = tree.spawn(0);
    agent.set("k", 1).unwrap();
    agent.tick(&mut (), Duration::ZERO);
    agent.rest(Duration::from_secs(1));
    assert_eq!(agent.next_wake(), Some(Duration::from_secs(2)));

    let restored = tree.restore(&agent.save(&types).unwrap(), &types).unwrap();
    let [mut written, mut ticked] = [agent.clone(), agent];
    written.set("k", 1).unwrap();
    ticked.tick(&mut (), Duration::ZERO);
    for agent in [restored, written, ticked] {
        assert_eq!(agent.next_wake(), Some(Duration::ZERO));
    }
}

fn turns(crowd: &mut Crowd<Npc, u32>, frames: u32) -> Vec<u32> {
    for _ in 0..frames {
        crowd.tick_due(FRAME, |npc| {
            assert_eq!(npc.dt, FRAME);
            npc.agent.tick(&mut (), npc.dt);
            *npc.data += 1;
        });
    }
    crowd.iter().map(|(_, _, &turns)| turns).collect()
}

fn sleepers(tree: &Tree<Npc>) -> Crowd<Npc, u32> {
    let mut crowd = Crowd::new();
    (0..3).for_each(|seed| _ = crowd.spawn(tree.spawn(seed), 0));
    crowd
}

#[test]
fn a_crowd_spares_its_sleepers_and_brings_their_clocks_up_to_date() {
    let mut crowd = sleepers(&npc("<Sleep duration='1s'/>"));
    assert_eq!(turns(&mut crowd, 50), [1, 1, 1]);
    let ids: Vec<_> = crowd.iter().map(|(id, ..)| id).collect();
    assert_eq!(crowd.get_mut(ids[1]).unwrap().0.clock(), FRAME * 50);
    assert_eq!(turns(&mut crowd, 10), [1, 2, 1]);
    assert_eq!(crowd.remove(ids[0]).unwrap().0.clock(), FRAME * 60);
    crowd.tick_all(FRAME, |npc| assert_eq!((npc.agent.clock(), npc.dt), (FRAME * 60, FRAME)));
    crowd.tick_due(Duration::MAX, |_| {});
    crowd.tick_due(Duration::MAX, |_| {});
    assert_eq!(turns(&mut crowd, 1), [2, 3]);
}

#[test]
fn a_crowds_save_keeps_who_is_asleep_unless_the_tree_was_edited() {
    let (tree, types) = (npc("<Sleep duration='1s'/>"), SaveTypes::new());
    let mut crowd = sleepers(&tree);
    turns(&mut crowd, 50);
    let bytes = postcard::to_allocvec(&crowd.save(&types).unwrap()).unwrap();
    let restore = |tree: &Tree<Npc>| {
        let save: CrowdSave<u32> = postcard::from_bytes(&bytes).unwrap();
        Crowd::restore(save, |agent, _| tree.restore(agent, &types)).unwrap()
    };
    let mut same = restore(&tree);
    assert_eq!((turns(&mut same, 50), turns(&mut same, 1)), (vec![1; 3], vec![2; 3]));
    assert_eq!(turns(&mut restore(&npc("<Sleep duration='2s'/>")), 1), [2, 2, 2]);
}

#[test]
fn batches_on_threads_give_the_same_turns_and_can_wake_each_other() {
    let tree = npc("<Sleep duration='50ms..500ms'/>");
    let (mut whole, mut split) = (sleepers(&tree), sleepers(&tree));
    for _ in 0..300 {
        std::thread::scope(|threads| {
            for batch in split.split_due(FRAME, 2) {
                threads.spawn(|| {
                    batch.tick(|npc| {
                        npc.agent.tick(&mut (), npc.dt);
                        *npc.data += 1;
                    })
                });
            }
        });
    }
    assert_eq!(turns(&mut split, 0), turns(&mut whole, 300));

    let mut crowd = sleepers(&npc("<Sleep duration='1h'/>"));
    turns(&mut crowd, 1);
    let ids: Vec<_> = crowd.iter().map(|(id, ..)| id).collect();
    crowd.wake([ids[0]]);
    crowd.split_due(FRAME, 3).into_iter().rev().for_each(|batch| batch.tick(|npc| npc.wake([ids[2]])));
    assert_eq!(turns(&mut crowd, 1), [1, 1, 2]);
}
