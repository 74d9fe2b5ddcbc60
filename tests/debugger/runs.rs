//! The debugger changes no run.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::json;
use tickwood::{Crowd, Debugger, Leaf, Member, Out, Status, Tick, Tree, Watch};

use crate::game::{DT, debugger};
use crate::page::{Page, Site};

const TOWN: &str = r#"
    <BehaviorTree ID="Villager">
      <ReactiveSelector>
        <OnEvent key="{bell}"><Timeout duration="200ms..900ms"><Work found="{loot}"/></Timeout></OnEvent>
        <RandomSelector>
          <Sequence><Work found="{loot}"/><Script code="luck := random(0, 1) + loot"/></Sequence>
          <Sleep duration="300ms..2s"/>
        </RandomSelector>
      </ReactiveSelector>
    </BehaviorTree>"#;

#[derive(serde::Deserialize)]
enum Villager {
    Work { found: Out<f64> },
}

impl Leaf<DefaultHasher> for Villager {
    fn tick(&self, calls: &mut DefaultHasher, tick: &mut Tick) -> Status {
        let (Villager::Work { found }, luck) = (self, tick.random());
        (luck.to_bits(), tick.dt()).hash(calls);
        tick.set(found, luck);
        [Status::Success, Status::Failure, Status::Running, Status::Running][(luck * 4.0) as usize]
    }

    fn halt(&self, calls: &mut DefaultHasher, _: &mut Tick) {
        "halt".hash(calls);
    }
}

fn take_turn(villager: Member<'_, Villager, (DefaultHasher, Option<Watch>)>) {
    let (calls, watch) = villager.data;
    let status = match watch {
        Some(watch) => watch.tick(villager.agent, calls, villager.dt),
        None => villager.agent.tick(calls, villager.dt),
    };
    status.hash(calls);
}

/// Of every turn, leaf call and key of a town that sleeps, runs on two threads, is halted and is reloaded.
fn checksum(debugger: Option<&Debugger>, mut before_frame: impl FnMut(usize)) -> u64 {
    let (tree, mut town) = (Tree::<Villager>::from_xml(TOWN).unwrap(), Crowd::new());
    let watch = |seed| debugger.map(|debugger| debugger.watch(seed));
    let ids: Vec<_> =
        (0..20).map(|seed| town.spawn(tree.spawn(seed), (DefaultHasher::new(), watch(seed)))).collect();
    let edited = Tree::from_xml(&TOWN.replace("2s", "3s")).unwrap();
    for frame in 0..200 {
        before_frame(frame);
        let (agent, (calls, watch)) = town.get_mut(ids[frame % 7]).unwrap();
        match (frame % 5, watch) {
            (0, Some(watch)) => watch.halt(agent, calls),
            (0, None) => agent.halt(calls),
            (1, _) if frame > 100 => agent.reload(&edited, calls),
            _ => agent.set("bell", true).unwrap(),
        }
        debugger.inspect(|debugger| debugger.wake(&mut town, |(_, watch)| watch.as_ref().unwrap()));
        std::thread::scope(|threads| {
            town.split_due(DT, 2).into_iter().for_each(|batch| _ = threads.spawn(|| batch.tick(take_turn)));
        });
    }
    let mut sum = DefaultHasher::new();
    town.iter().for_each(|(_, agent, (calls, _))| (format!("{agent:?}"), calls.finish()).hash(&mut sum));
    sum.finish()
}

fn look_around(page: &Page, frame: usize) {
    match frame % 40 {
        0 => page.pick(&(frame / 40).to_string()),
        10 => page.break_on(json!({"on": "write", "key": "loot"})),
        20 => _ = page.order(json!({"do": "save", "as": "trace"})),
        30 => _ = page.order(json!({"do": "reset_usage"})),
        _ => {}
    }
}

#[test]
fn a_seeded_game_has_one_checksum_with_the_debugger_attached_or_not_until_a_key_is_set() {
    let plain = checksum(None, |_| {});
    assert_eq!(checksum(Some(&debugger()), |_| {}), plain);

    let debugger = debugger();
    let (page, mut pauses) = (Site::at(&debugger.address()).open(), 0);
    let attached = checksum(Some(&debugger), |frame| {
        look_around(&page, frame);
        if debugger.is_paused() {
            pauses += 1;
            page.order(json!({"do": "resume"}));
        }
    });
    assert!(attached == plain && pauses > 10, "{pauses} pauses");

    page.pick("12");
    let meddled = checksum(Some(&debugger), |frame| {
        if frame == 50 {
            page.set("bell", "true");
        }
    });
    assert_ne!(meddled, plain);
}

#[test]
fn a_watch_with_no_debugger_just_ticks() {
    let tree = Tree::<Villager>::from_xml(TOWN).unwrap();
    let orphan = debugger().watch("orphan");
    for mut watch in [Watch::default(), orphan] {
        let (mut watched, mut twin, mut calls) = (tree.spawn(3), tree.spawn(3), DefaultHasher::new());
        for _ in 0..50 {
            assert_eq!(watch.tick(&mut watched, &mut calls, DT), twin.tick(&mut calls, DT));
        }
        watch.halt(&mut watched, &mut calls);
        assert!(!watched.is_running());
    }
}

#[test]
fn a_debugger_and_a_watch_can_be_an_ecss_resource_and_component() {
    fn fits<T: Send + Sync + 'static>() {}
    fits::<Debugger>();
    fits::<Watch>();
}
