//! A small file whose sub-trees expand past a limit is refused before it is expanded.

use tickwood::Library;

use super::{findings, library};

/// The trees `Main`, and `X1` up to `X1000000`, of which `Xn` holds `leaf` n times.
fn multiplying(main: &str, leaf: &str) -> String {
    let tenfold = |power: u32| {
        let calls = format!("<SubTree ID='X{}'/>", 10_u32.pow(power - 1)).repeat(10);
        format!("<BehaviorTree ID='X{}'><Sequence>{calls}</Sequence></BehaviorTree>", 10_u32.pow(power))
    };
    let trees: String = (1..=6).map(tenfold).collect();
    format!(
        "<root BTCPP_format='4'><BehaviorTree ID='Main'><Sequence>{main}</Sequence></BehaviorTree>
           <BehaviorTree ID='X1'>{leaf}</BehaviorTree>{trees}</root>"
    )
}

/// Ends a tree with a cycle, which stops the load as soon as all before it has been found to fit.
const STOP: &str = "<SubTree ID='Main'/>";

/// The limit that `Main` exceeds, with leaves of `BYTES` bytes.
fn exceeded<const BYTES: usize>(library: &Library) -> Option<String> {
    let error = library.tree_with("Main", |_| Ok([0_u8; BYTES])).unwrap_err();
    let message = error.diagnostics()[0].message();
    let limit = message.strip_prefix("with its sub-trees expanded, the tree ");
    assert!(limit.is_some() || message.starts_with("a tree cannot contain itself"), "{message}");
    limit.map(str::to_owned)
}

fn copies(count: u32, leaf: &str) -> String {
    multiplying(&format!("<SubTree ID='X{count}'/>{STOP}"), leaf)
}

#[track_caller]
fn assert_too_large(xml: &str) {
    assert_eq!(exceeded::<1>(&library(xml)).as_deref(), Some("needs more than 256 MiB"));
}

#[track_caller]
fn assert_fits(xml: &str) {
    assert_eq!(exceeded::<1>(&library(xml)), None);
}

#[test]
fn the_levels_of_a_subtree_count_from_its_call_and_not_from_an_earlier_sibling() {
    let below = |levels: usize, node: &str| "<Non>".repeat(levels) + node + &"</Non>".repeat(levels);
    let tree = |leaf_levels: usize| {
        let main = below(120, "<A/>") + "<A/>" + &below(60, "<SubTree ID='X1'/>") + STOP;
        library(&multiplying(&main, &below(leaf_levels - 1, "<A/>")))
    };
    // The `Sequence`, 60 levels and the `SubTree` leave 66.
    assert_eq!(exceeded::<1>(&tree(66)), None);
    for levels in [67, 100] {
        assert_eq!(exceeded::<1>(&tree(levels)).unwrap(), "is more than 128 levels deep");
    }
}

#[test]
fn a_long_chain_of_calls_is_too_deep() {
    let call = |id: u32| format!("<BehaviorTree ID='T{id}'><SubTree ID='T{}'/></BehaviorTree>", id + 1);
    let xml = format!("<root>{}</root>", (0..200).map(call).collect::<String>());
    assert!(findings(&xml)[0].message().ends_with("is more than 128 levels deep"));
}

#[test]
fn a_million_nodes_fit_and_no_more() {
    // A call of `X100000` is 222,222 nodes, one of `X10000` 22,222, and so on.
    let calls = [(100_000, 4), (10_000, 5)].map(|(id, times)| format!("<SubTree ID='X{id}'/>").repeat(times));
    let with = |more: &str| library(&multiplying(&format!("{}{more}{STOP}", calls.concat()), "<A/>"));
    assert_eq!(exceeded::<1>(&with("<A/>")), None);
    for more in ["<A/><A/>", "<SubTree ID='X10'/>"] {
        assert_eq!(exceeded::<1>(&with(more)).unwrap(), "has more than 1,000,000 nodes");
    }
}

#[test]
fn each_copy_of_a_leaf_takes_the_size_of_the_games_type() {
    let library = library(&copies(100_000, "<A/>"));
    assert_eq!(exceeded::<500>(&library), None);
    assert_eq!(exceeded::<3000>(&library).unwrap(), "needs more than 256 MiB");
}

#[test]
fn a_script_takes_more_room_than_text_and_a_description_none() {
    let thousand = |start: &str, bytes: usize| copies(1000, &format!("<{start}='{}'/>", "a".repeat(bytes)));
    assert_fits(&thousand("Say words", 20_000));
    assert_too_large(&thousand("Say words", 100_000));
    assert_too_large(&thousand("Script code", 20_000));
    assert_too_large(&thousand("Say _skipIf", 20_000));
    assert_fits(&thousand("Say _description", 300_000));
}

#[test]
fn attributes_take_room_by_their_number_and_their_names() {
    let leaf = |count: usize, name: &str| {
        format!("<A{}/>", (0..count).map(|number| format!(" {name}{number}=''")).collect::<String>())
    };
    assert_fits(&copies(100_000, &leaf(15, "port")));
    assert_too_large(&copies(100_000, &leaf(100, "port")));
    assert_too_large(&copies(1000, &leaf(1, &"a".repeat(300_000))));
}

#[test]
fn each_call_takes_room_for_the_defaults_of_its_ports() {
    let modelled = |calls: u32, ports: usize, bytes: usize| {
        let port = |number| format!("<input_port name='port{number}' default='{}'/>", "a".repeat(bytes));
        let ports: String = (0..ports).map(port).collect();
        let model = format!("<TreeNodesModel><SubTree ID='X1'>{ports}</SubTree></TreeNodesModel></root>");
        copies(calls, "<A/>").replace("</root>", &model)
    };
    assert_fits(&modelled(1000, 1, 20_000));
    assert_too_large(&modelled(1000, 1, 100_000));
    assert_too_large(&modelled(100_000, 50, 1));
}

#[test]
fn a_check_refuses_many_trees_that_each_would_fit() {
    let leaf = format!("<Say words='{}'/>", "a".repeat(50_000));
    let user = |id: u32| format!("<BehaviorTree ID='User{id}'><SubTree ID='Crowd'/></BehaviorTree>");
    let xml = format!(
        "<root BTCPP_format='4'><BehaviorTree ID='One'>{leaf}</BehaviorTree>
           <BehaviorTree ID='Crowd'><Sequence>{}</Sequence></BehaviorTree>{}</root>",
        "<SubTree ID='One'/>".repeat(1000),
        (0..3).map(user).collect::<String>()
    );
    super::assert_findings(&[(
        xml,
        "error: with their sub-trees expanded, the trees up to here take more than 512",
    )]);
}
