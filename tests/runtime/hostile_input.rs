//! Small inputs that ask for far more than their size.

use std::time::Duration;

use tickwood::Status;

use crate::support::mocked;

/// Ticks a script that gives each of `keys` keys a text of its own, `2^doublings` bytes long.
/// Returns how many bytes they then hold, and whether it met a limit.
fn fill(keys: usize, doublings: usize, assign: &str) -> (usize, bool) {
    let copies: String = (0..keys).map(|key| assign.replace("KEY", &format!("k{key}"))).collect();
    let code = format!("t := 'a'; {} {copies}", "t += t;".repeat(doublings));
    let mut agent = mocked(&format!(r#"<BehaviorTree><Script code="{code}"/></BehaviorTree>"#), []).spawn(0);
    let status = agent.tick(&mut (), Duration::ZERO);
    let is_past_limit = agent.fault().is_some_and(|fault| fault.is_past_limit());
    assert_eq!(status == Status::Failure, is_past_limit);
    let texts = (0..keys).filter_map(|key| agent.get::<String>(format!("k{key}").as_str()).unwrap());
    (texts.map(|text| text.len()).sum(), is_past_limit)
}

#[test]
fn the_keys_of_an_agent_share_64_mib_of_built_text() {
    for assign in ["KEY := t .. '';", "KEY := t + '';", "KEY := ''; KEY += t;"] {
        assert_eq!(fill(2, 20, assign), (2 << 20, false));
        assert_eq!(fill(1023, 16, assign), (1023 << 16, false));
        assert_eq!(fill(1024, 16, assign), (0, true));
    }
}

/// How many of a loop's 50,000 rounds fit in its first tick.
fn rounds(code: &str) -> i64 {
    let start = format!("n := 0; t := 'a'; {}", "t += t;".repeat(18));
    let nodes =
        format!("<Script code=\"{start}\"/><Loop times='50000'><Script code=\"n += 1; {code}\"/></Loop>");
    let mut agent =
        mocked(&format!("<BehaviorTree><Sequence>{nodes}</Sequence></BehaviorTree>"), []).spawn(0);
    agent.tick(&mut (), Duration::ZERO);
    agent.get("n").unwrap().unwrap()
}

#[test]
fn a_heavy_script_draws_on_the_ticks_budget() {
    assert_eq!(rounds("u := n * 2 + 1"), 50_000);
    for heavy in ["u := t + t; 0", "t == t", &"u := 1;".repeat(2000)] {
        assert!((1..500).contains(&rounds(heavy)), "{}", rounds(heavy));
    }
}
