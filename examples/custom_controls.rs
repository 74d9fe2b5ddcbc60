//! The game's own composites and decorators: a recovery node, a round robin and a rate limiter.
//!
//! A variant with [`Children`] is driven by [`Leaf::step`]. It is told what has just happened, and
//! answers with the child to tick or halt next, or with its own result.

use std::time::Duration;

use tickwood::{Children, Leaf, Status, Step, Tick, Tree, Turn};

#[derive(serde::Deserialize)]
enum Robot {
    /// Runs its first child. After a failure the second puts things right, and the first tries again.
    Recovery {
        retries: u32,
        #[expect(dead_code, reason = "its type sets the number of children")]
        children: Children<2, 2>,
    },
    /// A selector that starts each run one child further on.
    RoundRobin { children: Children },
    /// Starts its child at most once in a period. In between it repeats the last result.
    RateLimit {
        period: Duration,
        #[expect(dead_code, reason = "its type sets the number of children")]
        child: Children<1, 1>,
    },
    /// Stands for the game's actions.
    Do { deed: String },
}

/// The world: what each deed will return, and a diary.
#[derive(Default)]
struct Yard {
    setbacks: Vec<(&'static str, Status)>,
    diary: Vec<String>,
}

impl Leaf<Yard> for Robot {
    fn tick(&self, yard: &mut Yard, _: &mut Tick) -> Status {
        let Robot::Do { deed } = self else { unreachable!("nodes with children are stepped") };
        yard.diary.push(deed.clone());
        let setback = yard.setbacks.iter().position(|(name, _)| name == deed);
        setback.map_or(Status::Success, |index| yard.setbacks.remove(index).1)
    }

    /// A halted composite's children are halted for it, so the three need nothing here.
    fn halt(&self, yard: &mut Yard, _: &mut Tick) {
        if let Robot::Do { deed } = self {
            yard.diary.push(format!("stop {deed}"));
        }
    }

    fn step(&self, _: &mut Yard, tick: &mut Tick, turn: Turn) -> Step {
        match self {
            Robot::Recovery { retries, .. } => recover(tick.state(), *retries, turn),
            Robot::RoundRobin { children } => round_robin(tick, children.count(), turn),
            Robot::RateLimit { period, .. } => rate_limit(tick, *period, turn),
            Robot::Do { .. } => unreachable!("leaves are ticked"),
        }
    }
}

/// Kept in `tick.state`, so it starts afresh with each run.
#[derive(Clone, Default)]
struct Attempts {
    current: usize,
    retried: u32,
}

fn recover(attempts: &mut Attempts, retries: u32, turn: Turn) -> Step {
    const TASK: usize = 0;
    const REMEDY: usize = 1;
    if let Turn::Ticked { child, status } = turn {
        attempts.current = match (child, status) {
            (TASK, Status::Failure) if attempts.retried < retries => REMEDY,
            (REMEDY, Status::Success) => {
                attempts.retried += 1;
                TASK
            }
            _ => return Step::Return(status),
        };
    }
    Step::Tick(attempts.current)
}

/// Whose turn it is lives in `tick.memory`, which outlasts a run. The failures of this run do not.
fn round_robin(tick: &mut Tick, count: usize, turn: Turn) -> Step {
    if let Turn::Ticked { child, status } = turn {
        if status == Status::Running {
            return Step::Return(status);
        }
        *tick.memory() = (child + 1) % count;
        let finished = tick.state::<usize>();
        *finished += 1;
        if status == Status::Success || *finished == count {
            return Step::Return(status);
        }
    }
    Step::Tick(*tick.memory())
}

/// When the child last finished, and whether it succeeded.
type LastRun = Option<(Duration, bool)>;

fn rate_limit(tick: &mut Tick, period: Duration, turn: Turn) -> Step {
    let now = tick.clock();
    let last = tick.memory::<LastRun>();
    match (turn, *last) {
        (Turn::Ticked { status, .. }, _) => {
            *last = (status != Status::Running).then_some((now, status == Status::Success));
            Step::Return(status)
        }
        (_, Some((then, succeeded))) if now - then < period => Step::Return(succeeded.into()),
        _ => Step::Tick(0),
    }
}

const COURIER: &str = r#"
<BehaviorTree ID="Courier">
  <Recovery retries="3">
    <ReactiveSequence>
      <RateLimit period="1s"><Do deed="plan"/></RateLimit>
      <Do deed="drive"/>
    </ReactiveSequence>
    <RoundRobin><Do deed="spin"/><Do deed="reverse"/></RoundRobin>
  </Recovery>
</BehaviorTree>"#;

/// One line for each tick of 400 ms.
fn play(
    xml: &str,
    setbacks: &[(&'static str, Status)],
    ticks: usize,
) -> Result<Vec<String>, tickwood::Error> {
    let mut agent = Tree::<Robot>::from_xml(xml)?.spawn(0);
    let mut yard = Yard { setbacks: setbacks.to_vec(), ..Yard::default() };
    let line = |_| {
        let status = agent.tick(&mut yard, Duration::from_millis(400));
        format!("{status}: {}", std::mem::take(&mut yard.diary).join(", "))
    };
    Ok((0..ticks).map(line).collect())
}

fn deliver() -> Result<Vec<String>, tickwood::Error> {
    use Status::{Failure, Running};
    let drives = [Running, Failure, Running, Running, Failure].map(|status| ("drive", status));
    play(COURIER, &drives, 4)
}

fn main() -> Result<(), tickwood::Error> {
    println!("{}", deliver()?.join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Status::{Failure, Running};

    fn around(open: &str, deeds: &[&str]) -> String {
        let children: String = deeds.iter().map(|deed| format!("<Do deed='{deed}'/>")).collect();
        let tag = open.split(' ').next().unwrap();
        format!("<BehaviorTree><{open}>{children}</{tag}></BehaviorTree>")
    }

    #[test]
    fn the_three_work_together() {
        let expected = [
            "Running: plan, drive",
            "Running: drive, spin, drive",
            "Running: drive",
            "Success: plan, drive, reverse, drive",
        ];
        assert_eq!(deliver().unwrap(), expected);
    }

    #[test]
    fn recovery_gives_up_after_its_retries_or_a_failed_remedy() {
        let xml = around("Recovery retries='1'", &["go", "fix"]);
        let setbacks = [
            ("go", Failure),
            ("fix", Running),
            ("fix", Status::Success),
            ("go", Failure),
            ("go", Failure),
            ("fix", Failure),
        ];
        assert_eq!(
            play(&xml, &setbacks, 3).unwrap(),
            ["Running: go, fix", "Failure: fix, go", "Failure: go, fix"]
        );
    }

    #[test]
    fn a_round_robin_takes_turns_and_fails_when_all_have() {
        let setbacks = [("b", Running), ("b", Failure), ("c", Failure), ("b", Failure)];
        let played = play(&around("RoundRobin", &["a", "b", "c"]), &setbacks, 4);
        assert_eq!(played.unwrap(), ["Success: a", "Running: b", "Success: b, c, a", "Success: b, c"]);
        let played = play(&around("RoundRobin", &["a", "b"]), &[("a", Failure), ("b", Failure)], 1);
        assert_eq!(played.unwrap(), ["Failure: a, b"]);
    }

    #[test]
    fn a_rate_limit_lets_its_child_finish_and_then_repeats_the_result() {
        let played =
            play(&around("RateLimit period='0.8s'", &["look"]), &[("look", Running), ("look", Failure)], 4);
        assert_eq!(played.unwrap(), ["Running: look", "Failure: look", "Failure: ", "Success: look"]);
    }

    #[test]
    fn halting_a_composite_halts_its_child() {
        let xml = "<BehaviorTree><Timeout msec='1'><RoundRobin><Do deed='a'/></RoundRobin></Timeout></BehaviorTree>";
        assert_eq!(play(xml, &[("a", Running)], 2).unwrap(), ["Running: a", "Failure: stop a"]);
    }

    #[test]
    fn the_number_of_children_is_checked_at_load() {
        let error = play(&around("Recovery retries='1'", &["go"]), &[], 1).unwrap_err();
        assert!(error.to_string().contains("takes 2 children, but has 1"), "{error}");
    }
}
