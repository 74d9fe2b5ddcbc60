//! The deepest trees that load fit the stack that the manual names, in a debug build too.

use std::time::Duration;

use tickwood::{HtmlReport, Library, Profile, Trace, Types};

use crate::actor::{Actor, Stage};

/// 127 levels of `control`, which may have attributes, and a leaf that works out `expression`.
fn nested(control: &str, expression: &str) -> String {
    let opening: String = (0..127).map(|level| format!("<{control} name='n{level}'>")).collect();
    let closing = format!("</{}>", control.split(' ').next().unwrap()).repeat(127);
    let leaf = format!(r#"<Walk script="RRS" _post="a := {expression}"/>"#);
    format!(r#"<BehaviorTree ID="Main">{opening}{leaf}{closing}</BehaviorTree>"#)
}

fn chain_of_sub_trees() -> String {
    let call = |level| {
        format!(
            r#"<BehaviorTree ID="T{level}"><SubTree ID="T{}" _skipIf="false"/></BehaviorTree>"#,
            level + 1
        )
    };
    let calls: String = (0..127).map(call).collect();
    let last = r#"<BehaviorTree ID="T127"><Walk script="RRS"/></BehaviorTree>"#;
    format!(r#"<root BTCPP_format="4">{}{last}</root>"#, calls.replacen("T0", "Main", 1))
}

fn use_fully(xml: &str) {
    let mut library = Library::new();
    library.add_xml("deep.xml", xml).unwrap();
    let load = || library.tree_with("Main", Actor::bind).unwrap();
    let (tree, mut stage, types) = (load(), Stage::default(), Types::new());
    assert_eq!(tree.nodes().map(|node| node.ancestors().count()).max(), Some(128));
    drop((tree.warnings(), library.to_xml().unwrap(), library.node("Main").unwrap()));
    let (mut agent, mut profile, mut trace) = (tree.spawn(0), Profile::new(&tree), Trace::new(&tree, 9));
    agent.tick(&mut stage, Duration::ZERO);
    for _ in 0..3 {
        agent.tick_with(&mut stage, Duration::ZERO, &mut (&mut profile, &mut trace));
    }
    tree.restore(&agent.save(&types).unwrap(), &types).unwrap();
    agent.reload(&load(), &mut stage);
    agent.halt(&mut stage);
    assert!(
        HtmlReport::new(&profile.to_saved().unwrap()).trace(&trace).unwrap().to_string().contains("Walk")
    );
}

fn use_on_a_stack_of(kibibytes: usize, xml: String) {
    let thread = std::thread::Builder::new().stack_size(kibibytes << 10);
    thread.spawn(move || use_fully(&xml)).unwrap().join().unwrap();
}

const CONTROLS: [&str; 5] =
    ["Sequence", "Parallel", "ReactiveSelector", "RandomSequence", r#"Conduct script="0R""#];

#[test]
fn a_tree_of_128_levels_fits_512_kib() {
    CONTROLS.into_iter().for_each(|control| use_on_a_stack_of(512, nested(control, "1")));
    use_on_a_stack_of(512, chain_of_sub_trees());
}

#[test]
fn with_a_condition_on_every_level_it_fits_1_mib() {
    for control in CONTROLS {
        use_on_a_stack_of(1024, nested(&format!(r#"{control} _while="true""#), "1"));
    }
}

#[test]
fn with_an_expression_of_128_levels_at_the_bottom_it_fits_2_mib() {
    for expression in [format!("{}1{}", "(".repeat(126), ")".repeat(126)), format!("{}1", "-".repeat(126))] {
        use_on_a_stack_of(2048, nested(r#"Conduct script="0R" _while="true""#, &expression));
    }
}
