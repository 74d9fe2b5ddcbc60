//! `why` names the ports that a leaf found unset before it failed.

use std::time::Duration;

use tickwood::{In, InOut, Leaf, Status, Tick, Trace, Tree};

#[derive(serde::Deserialize)]
enum Npc {
    /// Reads `path`, and then `speed`.
    FollowPath {
        path: InOut<u32>,
        speed: In<f32>,
    },
    /// Reads both ports before it gives up.
    Aim {
        at: In<u32>,
        with: In<u32>,
    },
    /// Does without its port, and succeeds unless it is told otherwise.
    Hum {
        tune: In<u32>,
        fails: bool,
    },
    Rest,
}

impl Leaf<()> for Npc {
    fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
        tick.attempt(|tick| match self {
            Npc::FollowPath { path, speed } => {
                tick.with_mut(path, |_, tick| tick.get(speed).map(|_| Status::Running))?
            }
            Npc::Aim { at, with } => tick.get(at).zip(tick.get(with)).map(|_| Status::Success),
            Npc::Hum { fails: true, .. } => None,
            Npc::Hum { tune, .. } => Some(tick.get(tune).map_or(Status::Success, |_| Status::Running)),
            Npc::Rest => Some(Status::Success),
        })
    }
}

fn traced(body: &str, set: &[(&str, &str)]) -> Trace {
    let xml = format!(
        r#"<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main"><Sequence>{body}<Rest/></Sequence></BehaviorTree>
           <BehaviorTree ID="Go"><FollowPath path = '{{=}}' speed="{{pace}}"/></BehaviorTree></root>"#
    );
    let tree = Tree::<Npc>::from_xml(&xml).unwrap();
    let (mut agent, mut trace) = (tree.spawn(0), Trace::new(&tree, 9));
    set.iter().for_each(|(key, text)| agent.set_from_text(key, text).unwrap());
    agent.tick_with(&mut (), Duration::ZERO, &mut trace);
    assert!(agent.fault().is_none(), "an unset port is no fault");
    trace
}

fn why(trace: &Trace, address: &str) -> String {
    trace.why(address, 1).unwrap().to_string().replace(" (<text>:1)", "").replace(" (<text>:2)", "")
}

const FOLLOW: &str = r#"<FollowPath path="{route}" speed="{walk}"/>"#;

#[test]
fn the_port_is_named_for_the_leaf_for_what_it_stopped_and_for_what_is_above_it() {
    let trace = traced(FOLLOW, &[("route", "1")]);
    let unset = "failed; `speed` (`{walk}`) was unset";
    assert_eq!(why(&trace, "FollowPath"), format!("`FollowPath` ran on tick 1: it {unset}."));
    assert_eq!(
        why(&trace, "Sequence"),
        format!("`Sequence` ran on tick 1: it failed, because `FollowPath` {unset}.")
    );
    assert_eq!(
        why(&trace, "Rest"),
        format!("`Rest` did not run on tick 1: `FollowPath` {unset}, so `Sequence` did not get to `Rest`.")
    );
}

#[test]
fn only_the_ports_that_the_leaf_read_are_named() {
    let call = r#"<SubTree ID="Go" path="{route}" pace="{walk}"/>"#;
    for (body, set, words) in [
        (FOLLOW, &[][..], "failed; `path` (`{route}`) was unset, so"),
        (
            r#"<Aim at="{foe}" with="{$gun}"/>"#,
            &[],
            "failed; `at` (`{foe}`) and `with` (`{$gun}`) were unset, so",
        ),
        (
            r#"<Aim at="3" with="{gun}" _skipIf="false" _onSuccess="gun = 1"/>"#,
            &[],
            "failed; `with` (`{gun}`) was unset, so",
        ),
        (call, &[], "failed; `path` (`{=}`) was unset, so"),
        (call, &[("route", "1")], "failed; `speed` (`{pace}`) was unset, so"),
        (r#"<Hum tune="{song}" fails="true"/>"#, &[], "`Hum` failed, so"),
    ] {
        let sentence = why(&traced(body, set), "Rest");
        assert!(sentence.contains(words), "{sentence}");
    }
}

#[test]
fn a_leaf_that_does_without_a_port_leaves_no_word_of_it() {
    let trace = traced(r#"<Hum tune="{song}" fails="false"/>"#, &[]);
    assert!(!trace.to_string().contains("unset"), "{trace}");
}
