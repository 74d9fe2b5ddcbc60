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
