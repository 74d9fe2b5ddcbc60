//! Live agents moved to edited trees.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use tickwood::{Agent, Kind, Library, Node, SaveTypes, Status, Step, Tree, Turn};

use crate::actor::{Actor, Call, Deed, Stage};
use crate::generate::{Case, cases, check};

pub const DT: Duration = Duration::from_millis(100);

/// The tree `Main` with this body. `<Part>` holds the body of the sub-tree `Part`.
pub fn tree(body: &str) -> Tree<Actor> {
    let (main, part) = body.split_once("<Part>").unwrap_or((body, "<AlwaysSuccess/>"));
    let xml = format!(
        r#"<root BTCPP_format="4"><BehaviorTree ID="Main">{main}</BehaviorTree>
           <BehaviorTree ID="Part">{part}</BehaviorTree></root>"#
    );
    let mut library = Library::new();
    library.add_xml("test.xml", &xml).unwrap();
    library.tree_with("Main", Actor::bind).unwrap()
}

/// Takes the leaves' calls: `+Walk` starts, `Walk` goes on, `-Walk` is halted, `Walk:3` has read 3.
pub fn drain(stage: &mut Stage) -> String {
    let word = |call: Call| match call.deed {
        Deed::Halt => Some(format!("-{}", call.actor)),
        Deed::Tick { read, .. } => {
            let read = read.map(|read| format!(":{read}")).unwrap_or_default();
            Some(format!("{}{}{read}", if call.is_first { "+" } else { "" }, call.actor))
        }
        _ => None,
    };
    stage.calls.drain(..).filter_map(word).collect::<Vec<_>>().join(" ")
}

/// The calls of a reload after some ticks, and of the next tick. A save from before the edit must tick the same.
fn after_edit(old: &str, ticks: usize, new: &str) -> String {
    let (mut agent, mut stage, types) = (tree(old).spawn(1), Stage::default(), SaveTypes::new());
    for _ in 0..ticks {
        agent.tick(&mut stage, DT);
    }
    drain(&mut stage);
    let save = agent.save(&types).unwrap();
    agent.reload(&tree(new), &mut stage);
    let halts = drain(&mut stage);
    let mut lost: Vec<_> = save.lost_leaves(&tree(new)).iter().map(|leaf| format!("-{leaf}")).collect();
    lost.sort_by_key(|leaf| halts.find(leaf));
    assert_eq!(lost.join(" "), halts);

    let mut other_stage = stage.clone();
    tree(new).restore(&save, &types).unwrap().tick(&mut other_stage, DT);
    agent.tick(&mut stage, DT);
    assert_eq!(stage, other_stage);
    format!("{halts} | {}", drain(&mut stage)).trim().to_owned()
}

const WALK: &str = r#"<Walk script="R"/>"#;
const HUM: &str = r#"<Hum script="R"/>"#;
const LOOK: &str = r#"<Look script="S"/>"#;

#[test]
fn only_the_branch_that_is_gone_is_halted() {
    let old = format!("<Parallel>{WALK}{HUM}</Parallel>");
    assert_eq!(after_edit(&old, 1, &format!("<Parallel>{LOOK}{HUM}</Parallel>")), "-Walk | +Look Hum");
    assert_eq!(after_edit(&old, 1, &format!("<Parallel>{HUM}{WALK}</Parallel>")), "| Hum Walk");
    assert_eq!(after_edit(&old, 1, WALK), "-Walk -Hum | +Walk");
}

#[test]
fn a_branch_is_not_confused_with_a_twin_inserted_before_it() {
    let branch = |last: &str| format!(r#"<Sequence><Walk script="RS"/><{last} script="R"/></Sequence>"#);
    let old = format!("<Selector>{}</Selector>", branch("Eat"));
    let new = format!("<Selector>{}{}</Selector>", branch("Sing"), branch("Eat"));
    assert_eq!(after_edit(&old, 1, &new), "| Walk +Eat");
    let also_edited = new.replace("<Eat", &format!("{LOOK}<Eat"));
    assert_eq!(after_edit(&old, 1, &also_edited), "| Walk +Look +Eat");
    assert_eq!(after_edit(&new, 1, &old), "-Walk | +Walk +Eat");
}

#[test]
fn identical_twins_are_told_apart_by_their_neighbours() {
    let step = r#"<Step script="SRS"/>"#;
    let old = format!("<Sequence>{step}{LOOK}{step}{HUM}</Sequence>");
    let new = format!("<Sequence>{WALK}{step}{step}{LOOK}{step}{HUM}{WALK}</Sequence>");
    assert_eq!(after_edit(&old, 1, &new), "| Step +Hum");
}

#[test]
fn another_spelling_attribute_or_guard_is_the_same_node() {
    let old = format!("<Fallback>{WALK}</Fallback>");
    assert_eq!(after_edit(&old, 1, r#"<Selector><Walk script="RR" get="4"/></Selector>"#), "| Walk:4");
    assert_eq!(after_edit(&old, 1, r#"<Selector><Walk script="R" _skipIf="true"/></Selector>"#), "| Walk");
}

#[test]
fn cooldowns_follow_their_node_and_not_its_twin() {
    let roar = r#"<Cooldown duration="1s"><Roar script="S"/></Cooldown>"#;
    let old = format!("<Selector>{roar}{WALK}</Selector>");
    assert_eq!(after_edit(&old, 1, &old.replace("Walk", "Hum")), "| +Hum");
    assert_eq!(after_edit(&old, 1, &old.replace("Selector", "ReactiveSelector")), "| +Walk");
    assert_eq!(after_edit(&old, 1, &old.replace("1s", "50ms")), "| +Roar");
    let twin = format!(r#"<Sequence name="b">{roar}</Sequence>"#);
    let old = format!(r#"<Selector><Sequence name="a">{roar}</Sequence>{twin}</Selector>"#);
    assert_eq!(after_edit(&old, 1, &format!("<Selector>{twin}</Selector>")), "| +Roar");
}

#[test]
fn places_and_results_stay_with_their_children() {
    let old = format!(r#"<SequenceStar rewind_on_halt="true">{LOOK}<Try script="F"/></SequenceStar>"#);
    assert_eq!(after_edit(&old, 1, &old.replace(LOOK, &format!("{HUM}{LOOK}"))), "| +Try");
    let old = format!("<Parallel>{LOOK}{WALK}</Parallel>");
    assert_eq!(after_edit(&old, 1, &format!("<Parallel>{HUM}{WALK}{LOOK}</Parallel>")), "| +Hum Walk");
    let old = format!("<Sequence><RunOnce>{LOOK}</RunOnce><Eat script='S'/></Sequence>");
    assert_eq!(after_edit(&old, 1, &old.replace("Eat", "Sing")), "| +Sing");
    let old = r#"<Utility><A script="F" _score="1"/><B script="RF" _score="2"/><C script="F" _score="3"/></Utility>"#;
    assert_eq!(after_edit(old, 1, &old.replace("<A", r#"<D script="F" _score="9"/><A"#)), "| B +A +D");
}

#[test]
fn a_sub_tree_keeps_its_keys_unless_the_edit_changed_their_literal() {
    let old = r#"<SubTree ID="Part" n="5"/><Part><Sequence><Script code="n += 1"/><Walk script="R" get="{n}"/></Sequence>"#;
    assert_eq!(after_edit(old, 1, &old.replace("+= 1", "+= 2")), "| Walk:6");
    assert_eq!(after_edit(old, 1, &old.replace("\"5\"", "\"9\"")), "| Walk:9");
}

#[test]
fn the_games_composite_restarts_if_its_children_move() {
    let old = format!(r#"<Conduct script="0R">{WALK}</Conduct>"#);
    assert_eq!(after_edit(&old, 1, &old.replace(WALK, &format!("{WALK}{HUM}"))), "| Walk");
    assert_eq!(after_edit(&old, 1, &old.replace(WALK, &format!("{HUM}{WALK}"))), "-Walk -Conduct | +Hum");
}

#[test]
fn what_a_halt_writes_reaches_the_new_tree() {
    let mut agent = tree(r#"<Walk script="R" _onHalted="stopped := 1"/>"#).spawn(0);
    agent.tick(&mut Stage::default(), DT);
    agent.reload(&tree(r#"<Hum script="R" get="{stopped}"/>"#), &mut Stage::default());
    assert_eq!(agent.get("stopped").unwrap(), Some(1));
}

/// Plays a case twice, with `interlude` between the moves of one agent, and compares all that the game can see.
pub fn goes_on_exactly(case: &Case, interlude: impl Fn(&mut Agent<Actor>, &mut Stage)) -> TestCaseResult {
    let (mut original, mut original_stage) = (case.tree().spawn(case.seed), Stage::default());
    let (mut other, mut other_stage, types) = (original.clone(), Stage::default(), SaveTypes::new());
    for step in &case.moves {
        let status = step.play(&mut original, &mut original_stage);
        prop_assert_eq!(status, step.play(&mut other, &mut other_stage));
        interlude(&mut other, &mut other_stage);
        prop_assert_eq!(&original_stage, &other_stage);
        prop_assert_eq!(original.running_nodes(), other.running_nodes());
        prop_assert_eq!(original.save(&types).unwrap(), other.save(&types).unwrap());
        original_stage.calls.clear();
        other_stage.calls.clear();
    }
    Ok(())
}

#[test]
fn a_reload_to_the_same_tree_changes_nothing() {
    check(200, cases(), |case| {
        let loads = [case.tree(), case.tree()];
        goes_on_exactly(&case, |agent, stage| {
            let fault = agent.fault().map(|fault| fault.to_string());
            loads.iter().for_each(|tree| agent.reload(tree, stage));
            assert_eq!(agent.fault().map(|fault| fault.to_string()), fault);
        })
    });
}

/// Checks that every run that is `open` or gets to be, told apart by `key`, ends exactly once.
pub fn ends_once<K: Ord>(calls: &[Call], mut open: BTreeSet<K>, key: impl Fn(&Call) -> K) -> TestCaseResult {
    for call in calls {
        if let Deed::Tick { .. } | Deed::Step(Turn::Start, _) | Deed::Halt = call.deed {
            prop_assert_eq!(open.contains(&key(call)), !call.is_first, "{:?}", call);
        }
        match call.deed {
            Deed::Tick { status: Status::Running, .. } | Deed::Step(_, Step::Return(Status::Running)) => {
                open.insert(key(call))
            }
            Deed::Tick { .. } | Deed::Step(_, Step::Return(_)) | Deed::Halt => open.remove(&key(call)),
            _ => false,
        };
    }
    prop_assert!(open.is_empty(), "{} runs never ended", open.len());
    Ok(())
}

/// Changes a node that the throws lead to. The result may not load.
fn edit(node: &mut Node, [what, first, second, third]: [usize; 4]) {
    let count = node.children().len();
    let below = node.children_mut().get_mut(first % (count + 1));
    if let Some(child) = below.filter(|child| !child.children().is_empty() || what % 8 > 4) {
        return edit(child, [what, first / (count + 1), second, third]);
    }
    let (is_list, new_leaf) =
        (count > 0 && node.kind() != Kind::SubTree, Node::leaf("Act").with("script", "RRS"));
    match what % 8 {
        0 if is_list => node.children_mut().insert(second % (count + 1), new_leaf.with("_score", 1)),
        1 if is_list && count > 1 => drop(node.children_mut().remove(second % count)),
        2 if is_list => node.children_mut().swap(second % count, third % count),
        3 if is_list => node.children_mut()[second % count] = new_leaf,
        4 if is_list => {
            let kinds =
                [Kind::Sequence, Kind::ReactiveSelector, Kind::Parallel, Kind::When, Kind::IfThenElse];
            *node = Node::new(kinds[second % kinds.len()], node.children().to_vec());
        }
        5 => *node = Node::new([Kind::Non, Kind::Loop, Kind::Selector][second % 3], [node.clone()]),
        6 => *node = node.clone().with(["_while", "_skipIf"][second % 2], ["a != 1", ""][third % 2]),
        _ => *node = node.clone().named(format!("renamed{third}")),
    }
}

#[test]
fn each_started_leaf_ends_once_across_random_edits() {
    let throws = [0..8usize, 0..100_000, 0..60, 0..60];
    let (kept, halted) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    check(300, (cases(), vec(throws, 12)), |(mut case, edits)| {
        let (mut agent, mut stage) = (case.tree().spawn(case.seed), Stage::default());
        for (step, throws) in case.moves.clone().into_iter().zip(edits.into_iter().cycle()) {
            step.play(&mut agent, &mut stage);
            let mut edited = case.clone();
            edit(&mut edited.root, throws);
            if agent.is_running()
                && let Ok(tree) = edited.library().tree_with("Main", Actor::bind)
            {
                let calls = stage.calls.len();
                agent.reload(&tree, &mut stage);
                kept.set(
                    kept.get()
                        + usize::from(agent.running_nodes().iter().any(|node| node.kind() == Kind::Leaf)),
                );
                halted.set(halted.get() + usize::from(stage.calls.len() > calls));
                case = edited;
            }
        }
        agent.halt(&mut stage);
        ends_once(&stage.calls, BTreeSet::new(), |call| call.run)
    });
    assert!(kept.get() > 50 && halted.get() > 50, "the edits are one-sided: {kept:?}, {halted:?}");
}

/// A save finds its nodes afresh each time, so it is the measure of what the trees have kept between them.
#[test]
fn each_agent_is_reloaded_as_its_save_is_restored() {
    let throws = [0..8usize, 0..100_000, 0..60, 0..60];
    let compared = std::cell::Cell::new(0);
    check(200, (cases(), vec(throws, 1..4)), |(case, edits)| {
        let mut edited = case.clone();
        edits.into_iter().for_each(|throws| edit(&mut edited.root, throws));
        let Ok(new) = edited.library().tree_with("Main", Actor::bind) else { return Ok(()) };
        let (mut agent, mut stage, types) =
            (case.tree().spawn(case.seed), Stage::default(), SaveTypes::new());
        for step in &case.moves {
            step.play(&mut agent, &mut stage);
            let mut idle = agent.clone();
            idle.halt(&mut stage.clone());
            for agent in [&agent, &idle] {
                let restored = new.restore(&agent.save(&types).unwrap(), &types).unwrap();
                let mut reloaded = agent.clone();
                reloaded.reload(&new, &mut stage.clone());
                // Only a reload halts, and a halt may write.
                if restored.running_nodes().len() == agent.running_nodes().len() {
                    prop_assert_eq!(reloaded.save(&types).unwrap(), restored.save(&types).unwrap());
                    compared.set(compared.get() + 1);
                }
            }
        }
        Ok(())
    });
    assert!(compared.get() > 1000, "{compared:?}");
}

#[test]
fn agents_move_between_any_two_of_many_trees() {
    let roar = r#"<Cooldown duration="9s"><Roar script="S"/></Cooldown>"#;
    let version = |number: usize| {
        let (open, close) = if number.is_multiple_of(2) { ("", "") } else { ("<Sequence>", "</Sequence>") };
        tree(&format!("<Parallel>{}{open}{roar}{close}{WALK}</Parallel>", LOOK.repeat(number)))
    };
    let (trees, types): (Vec<_>, _) = ((0..40).map(version).collect(), SaveTypes::new());
    for old in &trees {
        let (mut agent, mut stage) = (old.spawn(0), Stage::default());
        agent.tick(&mut stage, DT);
        let save = agent.save(&types).unwrap();
        for new in &trees {
            let mut moved = agent.clone();
            moved.reload(new, &mut stage);
            assert_eq!(moved.running_nodes()[1], new.find("Walk").unwrap());
            assert_eq!(
                moved.save(&types).unwrap(),
                new.restore(&save, &types).unwrap().save(&types).unwrap()
            );
        }
    }
}

#[test]
fn a_running_timeout_follows_its_new_limit() {
    let timeout = |msec: &str| {
        let set_up = r#"<Script code="short := 150; none := 0"/>"#;
        format!(r#"<Sequence>{set_up}<Timeout msec="{msec}">{WALK}</Timeout></Sequence>"#)
    };
    for (old, new, ticks_left) in [
        ("0", "100", Some(1)),
        ("0", "300", Some(3)),
        ("0", "{short}", Some(2)),
        ("{none}", "300", Some(3)),
        ("9000", "{short}", Some(2)),
        ("400", "9000", Some(3)),
        ("400", "0", None),
        ("400", "{none}", None),
    ] {
        let (mut agent, mut stage, types) =
            (tree(&timeout(old)).spawn(0), Stage::default(), SaveTypes::new());
        (0..2).for_each(|_| _ = agent.tick(&mut stage, DT));
        let restored = tree(&timeout(new)).restore(&agent.save(&types).unwrap(), &types).unwrap();
        agent.reload(&tree(&timeout(new)), &mut stage);
        for mut agent in [agent, restored] {
            let failed = (1..10).find(|_| agent.tick(&mut stage, DT) == Status::Failure);
            assert_eq!(failed, ticks_left, "{old} to {new}");
        }
    }
}

#[test]
fn a_timeout_that_was_not_edited_does_not_read_its_key_again() {
    let old = format!(r#"<Timeout msec="{{limit}}">{WALK}</Timeout>"#);
    let (mut agent, mut stage) = (tree(&old).spawn(0), Stage::default());
    agent.set("limit", 0).unwrap();
    agent.tick(&mut stage, DT);
    agent.set("limit", 50).unwrap();
    agent.reload(&tree(&old.replace("\"R\"", "\"RR\"")), &mut stage);
    assert_eq!(agent.tick(&mut stage, DT), Status::Running);
}
