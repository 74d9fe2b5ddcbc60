//! A value means the same to everything that reads it, and large ones are paid for.

use std::time::Duration;

use tickwood::{
    Agent, Children, Event, In, InKey, Leaf, Mock, Out, Status, Step, Storable, Tick, Tree, Turn, Types,
};

use crate::support::{logged_tick, mocked};

fn agent_with<T: Storable>(nodes: &str, value: T) -> Agent<Mock> {
    let mut agent = mocked(&format!("<BehaviorTree>{nodes}</BehaviorTree>"), []).spawn(0);
    agent.set("d", value).unwrap();
    agent
}

fn holds_of_f32(value: f32, condition: &str) -> bool {
    let mut agent = agent_with(&format!(r#"<ScriptCondition code="{condition}"/>"#), value);
    let status = agent.tick(&mut (), Duration::ZERO);
    assert!(agent.fault().is_none());
    status == Status::Success
}

#[test]
fn an_f32_equals_the_decimal_that_it_was_written_as() {
    for decimal in ["16.7", "0.1", "-1234.567", "99999.9", "0.000001234", "3.3e20", "8.589973", "1e-20"] {
        let condition = format!(
            "d == {decimal} && {decimal} == d && d >= {decimal} && d &lt;= {decimal} \
            && !(d > {decimal}) && !(d &lt; {decimal}) && !(d != {decimal})"
        );
        assert!(holds_of_f32(decimal.parse().unwrap(), &condition), "{decimal}");
    }
    for condition in [
        "d > 16.69999 && d &lt; 16.70001 && d != 16.70001 && d > 16 && d == '16.7'",
        "d * 10 == 167 && d + 1 == 17.7 && d - 16.7 == 0 && -d == -16.7 && max(d, 1) == 16.7",
        "e := d; e == 16.7 && 'd' .. e == 'd16.7'",
        "d == 16.700000762939453",
    ] {
        assert!(holds_of_f32(16.7, condition), "{condition}");
    }
    assert!(holds_of_f32(16_777_216.0, "d != 16777217 && d &lt; 1e300"));
}

#[test]
fn an_f64_keeps_all_its_digits() {
    let condition = r#"<ScriptCondition code="d != 1000000.01 && d &lt; 1000000.01"/>"#;
    assert_eq!(agent_with(condition, 1e6).tick(&mut (), Duration::ZERO), Status::Success);
}

#[test]
fn built_ins_and_saves_take_an_f32_for_its_decimal() {
    let switch = r#"<Switch2 variable="{d}" case_1="16.6" case_2="16.7"><A/><B/><C/></Switch2>"#;
    let check = r#"<BlackboardCheckDouble value_A="{d}" value_B="16.7"><B/></BlackboardCheckDouble>"#;
    for nodes in [switch, check] {
        let tree = mocked(&format!("<BehaviorTree>{nodes}</BehaviorTree>"), []);
        let mut agent = agent_with(nodes, 16.7f32);
        let mut restored = tree.restore(&agent.save(&Types::new()).unwrap(), &Types::new()).unwrap();
        assert_eq!(
            [&mut agent, &mut restored].map(|agent| logged_tick(agent, Duration::ZERO)),
            ["Success B=S"; 2]
        );
        assert_eq!(restored.get("d").unwrap(), Some(f64::from(16.7f32)));
    }
    let mut sleeper = agent_with(r#"<Sleep duration="{d}"/>"#, 0.1f32);
    assert_eq!(
        [(); 2].map(|()| sleeper.tick(&mut (), Duration::from_millis(100))),
        [Status::Running, Status::Success]
    );
}

#[derive(serde::Deserialize)]
enum Npc {
    Wait { time: In<Duration>, same: InKey<Duration> },
    Say { n: In<i32> },
    Deal { card: Out<i32>, children: Children },
}

impl Leaf<Vec<Duration>> for Npc {
    fn tick(&self, read: &mut Vec<Duration>, tick: &mut Tick) -> Status {
        match self {
            Npc::Wait { time, same } => read.extend([tick.get(time), tick.get(same)].into_iter().flatten()),
            Npc::Say { n } => return tick.get(n).is_some().into(),
            Npc::Deal { .. } => {}
        }
        Status::Success
    }

    fn step(&self, _: &mut Vec<Duration>, tick: &mut Tick, turn: Turn) -> Step {
        match (self, turn) {
            (Npc::Deal { card, children }, Turn::Start) => {
                tick.set(card, 1);
                Step::Tick(children.count() - 1)
            }
            _ => Step::Return(Status::Success),
        }
    }
}

fn spawn(nodes: &str) -> Agent<Npc> {
    Tree::from_xml(&format!("<BehaviorTree>{nodes}</BehaviorTree>")).unwrap().spawn(0)
}

#[test]
fn a_port_reads_a_plain_number_as_seconds_as_a_timer_does() {
    for (value, milliseconds) in
        [("3", Some(3000)), ("0.25", Some(250)), ("'3'", Some(3000)), ("'20ms'", Some(20)), ("-1", None)]
    {
        let mut agent = spawn(&format!(
            r#"<Sequence><Script code="t := {value}"/><Wait time="{{t}}" same="{{t}}"/></Sequence>"#
        ));
        let (mut read, expected) = (Vec::new(), milliseconds.map(Duration::from_millis));
        agent.tick(&mut read, Duration::ZERO);
        assert_eq!(read, Vec::from_iter([expected; 2].into_iter().flatten()), "{value}");
        assert_eq!(
            (agent.get("t").unwrap(), agent.fault().is_some()),
            (expected, expected.is_none()),
            "{value}"
        );
    }
}

#[test]
fn a_loop_over_an_unset_queue_has_no_items() {
    for (if_empty, status) in [("", Status::Success), ("FAILURE", Status::Failure)] {
        let mut agent =
            spawn(&format!(r#"<LoopInt queue="{{never_set}}" if_empty="{if_empty}"><Say n="1"/></LoopInt>"#));
        assert_eq!((agent.tick(&mut Vec::new(), Duration::ZERO), agent.fault().is_none()), (status, true));
    }
}

#[test]
fn a_write_is_credited_to_the_node_that_made_it_and_not_to_a_child_that_reads_it() {
    let say = r#"<Say n="{i}"/>"#;
    for (nodes, writer) in [
        (format!(r#"<LoopInt queue="1;2" value="{{i}}">{say}</LoopInt>"#), "LoopInt"),
        (format!(r#"<Deal card="{{i}}">{say}</Deal>"#), "Deal"),
        (format!(r#"<Precondition if="i := 1">{say}</Precondition>"#), "Precondition"),
        (format!(r#"<Sequence _while="i := 1">{say}</Sequence>"#), "Sequence"),
        (
            r#"<Utility><AlwaysFailure _score="i := 1"/><Say _score="2" n="{i}"/></Utility>"#.to_owned(),
            "AlwaysFailure",
        ),
    ] {
        let mut log = Vec::new();
        spawn(&nodes)
            .tick_with(&mut Vec::new(), Duration::ZERO, &mut |event: Event| log.push(event.to_string()));
        assert_eq!(log[..2], [format!("{writer}: i = 1"), "Say: Success".to_owned()], "{nodes}");
        assert_eq!(log.iter().filter(|line| line.contains('=')).count(), 1, "{log:?}");
    }
}

/// How many of a loop's 1,000 rounds of `body` fit in one tick, with `value` in the key `d`.
fn rounds_in_a_tick<T: Storable>(body: &str, value: T) -> usize {
    let nodes = format!(
        r#"<Loop times="1000"><Sequence><ForceSuccess>{body}</ForceSuccess><Round/></Sequence></Loop>"#
    );
    logged_tick(&mut agent_with(&nodes, value), Duration::ZERO).matches("Round").count()
}

#[test]
fn copying_or_comparing_a_large_value_draws_on_the_ticks_budget() {
    const MIB: usize = 1 << 20;
    let copies = [
        r#"<Script code="t := d"/>"#,
        r#"<Script code="t := true ? d : 0"/>"#,
        r#"<SetBlackboard output_key="t" value="{d}"/>"#,
        r#"<ScriptCondition code="d == d"/>"#,
        r#"<ScriptCondition code="d != (d := d)"/>"#,
        r#"<Switch2 variable="{d}" case_1="{d}"><A/><A/><A/></Switch2>"#,
        r#"<BlackboardCheckString value_A="{d}" value_B="{d}"><A/></BlackboardCheckString>"#,
    ];
    for body in copies {
        assert!((1..=100).contains(&rounds_in_a_tick(body, "x".repeat(MIB))), "{body}");
        assert_eq!(rounds_in_a_tick(body, "x".repeat(100)), 1000, "{body}");
    }
    for body in &copies[..3] {
        assert!((1..=100).contains(&rounds_in_a_tick(body, vec![0u64; MIB / 8])), "{body}");
        assert!((1..=100).contains(&rounds_in_a_tick(body, vec!["x".repeat(MIB / 4); 4])), "{body}");
    }
    let restarted = r#"<LoopInt queue="{d}"><AlwaysFailure/></LoopInt>"#;
    assert!((1..=100).contains(&rounds_in_a_tick(restarted, vec![0u64; MIB / 8])));
    assert_eq!(
        rounds_in_a_tick(r#"<ScriptCondition code="is_set(d) && len(d) > 0"/>"#, vec![0u8; MIB]),
        1000
    );
}
