//! Crowds and squads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use tickwood::{Crowd, Member, SaveTypes, Squad, Status};

use crate::actor::{Actor, Stage};
use crate::generate::check;
use crate::reload::{DT, drain, tree};

fn walk(member: Member<'_, Actor, Duration>) {
    member.agent.tick(&mut Stage::default(), member.dt);
}

/// Whose turns come next, by the time of their birth, and the time that each gets.
fn next_turns(mut crowd: Crowd<Actor, Duration>) -> Vec<(Duration, Duration)> {
    let mut turns = Vec::new();
    (0..3).for_each(|_| crowd.tick_share(DT, 2, |member| turns.push((*member.data, member.dt))));
    crowd.tick_all(DT, |member| turns.push((*member.data, member.dt)));
    turns
}

#[test]
fn handles_and_clocks_survive_any_mix_of_calls() {
    let tree = tree(r#"<Walk script="R"/>"#);
    check(200, vec((0..7u8, 0..9usize), 0..60), |calls| {
        let (mut crowd, mut now) = (Crowd::new(), Duration::ZERO);
        let (mut living, mut gone) = (Vec::new(), Vec::new());
        for (what, amount) in calls {
            match what {
                0 | 1 => living.push((crowd.spawn(tree.spawn(0), now), now)),
                2 if amount < living.len() => {
                    let (id, born) = living.remove(amount);
                    prop_assert_eq!(crowd.despawn(id, &mut Stage::default()), Some(born));
                    gone.push(id);
                }
                2 => {
                    let types = SaveTypes::new();
                    let save = crowd.save(&types).unwrap();
                    let restored = Crowd::restore(save, |agent, _| tree.restore(agent, &types)).unwrap();
                    prop_assert_eq!(next_turns(restored), next_turns(crowd.clone()));
                }
                3..=4 => {
                    let mut ticked = std::collections::BTreeSet::new();
                    crowd.tick_share(DT, amount, |member| {
                        assert!(ticked.insert(member.id));
                        walk(member);
                    });
                    prop_assert_eq!(ticked.len(), amount.min(living.len()));
                    now += DT;
                }
                _ => {
                    match what {
                        5 => crowd.tick_all(DT, walk),
                        _ => crowd.split(DT, amount).into_iter().for_each(|batch| batch.tick(walk)),
                    }
                    now += DT;
                    prop_assert!(crowd.iter().all(|(_, agent, born)| *born + agent.clock() == now));
                }
            }
            prop_assert_eq!(crowd.len(), living.len());
            prop_assert!(gone.iter().all(|&id| crowd.get(id).is_none()));
            prop_assert!(living.iter().all(|(id, born)| crowd.get(*id).unwrap().1 == born));
        }
        Ok(())
    });
}

#[test]
fn nobody_waits_more_than_two_rounds_while_others_come_and_go() {
    let (tree, mut crowd) = (tree(r#"<Walk script="R"/>"#), Crowd::new());
    let residents: Vec<_> = (0..9).map(|seed| crowd.spawn(tree.spawn(seed), Duration::ZERO)).collect();
    for frame in 1..100 {
        let visitor = crowd.spawn(tree.spawn(0), Duration::ZERO);
        crowd.tick_share(DT, 1, walk);
        crowd.despawn(visitor, &mut Stage::default());
        assert!(residents.iter().all(|&id| crowd.get(id).unwrap().0.clock() + DT * 20 >= DT * frame));
    }
}

#[test]
fn despawning_halts_once() {
    let (mut crowd, mut stage) = (Crowd::new(), Stage::default());
    let id = crowd.spawn(tree(r#"<Walk script="R"/>"#).spawn(0), ());
    crowd.tick_all(DT, |member| _ = member.agent.tick(&mut stage, member.dt));
    assert_eq!([crowd.despawn(id, &mut stage), crowd.despawn(id, &mut stage)], [Some(()), None]);
    assert_eq!(drain(&mut stage), "+Walk -Walk");
}

#[test]
fn a_squad_shares_its_keys_and_their_updates_only_while_lent() {
    let mut scout = tree(r#"<Spot script="S" put="{$target}"/>"#).spawn(0);
    let mut gunner = tree(
        r#"<SubTree ID="Part"/><Part><Sequence><WasEntryUpdated entry="$target"/><Aim script="S" get="{$target}"/></Sequence>"#,
    )
    .spawn(0);
    let (mut squad, mut stage) = (Squad::new(), Stage::default());
    squad.lend(&mut scout, |scout| scout.tick(&mut stage, DT)).unwrap();
    assert_eq!(gunner.tick(&mut stage, DT), Status::Failure);
    let statuses = [0, 1].map(|_| squad.lend(&mut gunner, |gunner| gunner.tick(&mut stage, DT)).unwrap());
    assert_eq!(statuses, [Status::Success, Status::Failure]);
    assert_eq!(drain(&mut stage), "+Spot +Aim:1");
    assert_eq!((squad.get("$target").unwrap(), scout.get::<i64>("$target").unwrap()), (Some(1), None));
}

#[test]
fn a_squad_keeps_its_values_through_a_wrong_type_a_panic_and_a_reload() {
    let xml = r#"<Aim script="R" get="{$ammo}" put="{$target}" _onHalted="$ammo += 1"/>"#;
    let (mut agent, mut squad) = (tree(xml).spawn(0), Squad::new());
    squad.set("ammo", 5).unwrap();
    squad.set("target", "north").unwrap();
    let error = squad.lend(&mut agent, |_| unreachable!()).unwrap_err();
    assert!(error.to_string().contains("the key `$target` is `String`, not `i64`"), "{error}");
    assert_eq!(squad.take("target").unwrap(), Some("north".to_owned()));

    assert!(catch_unwind(AssertUnwindSafe(|| squad.lend(&mut agent, |_| panic!("a leaf's bug")))).is_err());
    let without_squad_keys = tree(r#"<Hum script="R" get="{own}"/>"#);
    let mut stage = Stage::default();
    squad.lend(&mut agent, |agent| agent.tick(&mut stage, DT)).unwrap();
    squad.lend(&mut agent, |agent| agent.reload(&without_squad_keys, &mut stage)).unwrap();
    assert_eq!((squad.get("ammo").unwrap(), squad.get("target").unwrap()), (Some(6), Some(1)));
}

#[test]
#[cfg(target_pointer_width = "64")]
fn an_agent_is_56_bytes() {
    assert_eq!(size_of::<tickwood::Agent<Actor>>(), 56);
}

#[test]
fn a_share_of_endless_time_does_not_stop_the_crowds_clock() {
    const SECOND: Duration = Duration::from_secs(1);
    let tree = crate::support::mocked("<BehaviorTree><Idle/></BehaviorTree>", []);
    for huge in [Duration::MAX, Duration::MAX - 2 * SECOND] {
        let mut crowd = Crowd::new();
        let share = |crowd: &mut Crowd<_, &'static str>, dt, count| {
            let mut turns = Vec::new();
            crowd.tick_share(dt, count, |member| turns.push((*member.data, member.dt)));
            turns.sort_unstable();
            turns
        };
        crowd.spawn(tree.spawn(0), "first");
        crowd.spawn(tree.spawn(0), "second");
        assert_eq!(share(&mut crowd, huge, 1), [("first", huge)]);
        crowd.spawn(tree.spawn(0), "late");
        assert_eq!(share(&mut crowd, 2 * SECOND, 0), []);
        assert_eq!(
            share(&mut crowd, SECOND, 3),
            [("first", 3 * SECOND), ("late", 3 * SECOND), ("second", Duration::MAX)]
        );
        assert_eq!(share(&mut crowd, SECOND, 3), [("first", SECOND), ("late", SECOND), ("second", SECOND)]);
    }
}
