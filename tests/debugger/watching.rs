//! The list of agents, the picked one, its keys, and what can be saved.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use tickwood::{Agent, Crowd, Leaf, SavedProfile, Squad, Status, Tick, Trace, Tree, Watch};

use crate::game::{DT, GUARD, Game, debugger, tree};
use crate::page::{Site, column};

const SHEEP: &str = r#"<BehaviorTree ID="Sheep"><Graze/></BehaviorTree>"#;

#[test]
fn ten_thousand_agents_are_listed_by_name_tree_and_activity() {
    let mut game = Game::new(GUARD, 9_999);
    game.add(&tree(SHEEP), "Dolly");
    game.npcs[7].0.set("alarm", true).unwrap();
    // They have all ticked before any page was there.
    game.play(1);
    let mut page = game.site().open();
    let all = page.next("agents");
    assert_eq!((&all["total"], column(&all["rows"], "id").len()), (&json!(10_000), 100));
    assert_eq!(all["trees"], json!([{"id": "Guard", "agents": 9_999}, {"id": "Sheep", "agents": 1}]));

    let mut list = |mut query: Value, matching: usize| {
        query["do"] = json!("list");
        page.order(query);
        page.wait_for("agents", |agents| agents["matching"] == matching)["rows"].clone()
    };
    let fighter =
        json!({"id": "npc 7", "name": "npc 7", "tree": "Guard", "doing": "fight > aim", "status": "running"});
    assert_eq!(list(json!({"filter": "FIGHT"}), 1), json!([fighter]));
    assert_eq!(column(&list(json!({"filter": "npc 99", "from": 109, "count": 5}), 110), "id"), ["npc 9998"]);
    assert_eq!(column(&list(json!({"tree": "Sheep"}), 1), "status"), ["success"]);
    assert_eq!(list(json!({"from": usize::MAX, "count": usize::MAX}), 10_000), json!([]));
}

#[test]
fn names_are_unique_stay_text_and_leave_with_their_watch() {
    let (mut game, sheep) = (Game::new(SHEEP, 0), tree(SHEEP));
    let odd = "</script>\n\nevent: status\r\ndata: \"";
    ["ewe", "ewe #2", "ewe", odd].iter().for_each(|name| game.add(&sheep, name));
    let mut page = game.site().open();
    assert_eq!(column(&page.next("agents")["rows"], "id"), ["ewe", "ewe #2", "ewe #3", odd]);
    game.npcs.truncate(1);
    page.wait_for("agents", |agents| agents["total"] == 1);
}

#[test]
fn every_tick_of_the_picked_agent_comes_once_and_a_second_page_gets_the_history() {
    let mut game = Game::new(GUARD, 3);
    let mut page = game.page();
    game.play(4);
    assert_eq!(page.next("tree")["title"], "Guard");
    assert_eq!(page.ticks_until(4), [1, 2, 3, 4]);
    game.play(2);
    assert_eq!(page.ticks_until(6), [5, 6]);
    assert_eq!(game.site().open().ticks_until(6), [1, 2, 3, 4, 5, 6]);

    game.add(&tree(SHEEP), "Dolly");
    game.play(1);
    page.pick("Dolly");
    // It needs no further tick to show its tree.
    assert_eq!(page.next("tree")["title"], "Sheep");
}

#[test]
fn what_was_written_before_the_pick_is_not_put_down_to_the_game() {
    let mut game = Game::new(GUARD, 1);
    game.first().set("alarm", true).unwrap();
    game.play(2);
    let page = game.page();
    page.set("alarm", "false");
    game.play(1);
    let trace: Trace = serde_json::from_str(&page.order(json!({"do": "save", "as": "trace"}))).unwrap();
    let printed = trace.to_string();
    assert!(printed.contains("the game: alarm = false") && !printed.contains("shots = "), "{printed}");
    assert_eq!(trace.keys(1).unwrap()[1].to_string(), "shots: int = 1");
}

#[test]
fn an_agent_that_is_replaced_starts_a_new_history() {
    let mut game = Game::new(GUARD, 1);
    let mut page = game.page();
    game.play(3);
    page.ticks_until(3);
    *game.first() = tree(SHEEP).spawn(0);
    game.play(1);
    assert_eq!(page.next("tree")["title"], "Sheep");
    assert_eq!(page.ticks_until(1), [1]);
    *game.first() = Agent::default();
    assert_eq!(game.play(1), 1);
}

#[test]
fn usage_is_over_all_agents_of_the_tree_on_all_threads_and_can_be_saved() {
    let mut game = Game::new(GUARD, 6);
    // The same tree, loaded a second time, and two others.
    ["twin", "other twin"].iter().for_each(|name| game.add(&tree(GUARD), name));
    game.add(&tree(SHEEP), "Dolly");
    game.add(&tree(&GUARD.replace("Guard", "Archer")), "Robin");
    game.npcs[..2].iter_mut().for_each(|(agent, _)| agent.set("alarm", true).unwrap());
    let mut page = game.page();
    assert_eq!(page.site.post(json!({"do": "save", "as": "profile"})).body, "`npc 0` has not ticked yet.");
    std::thread::scope(|threads| {
        for (agent, watch) in &mut game.npcs {
            threads.spawn(|| (0..500).for_each(|_| _ = watch.tick(agent, &mut (), DT)));
        }
    });
    page.wait_for("usage", |usage| usage["ticks"] == 4000);

    let save = |what: &str| page.order(json!({"do": "save", "as": what}));
    let profile: SavedProfile = serde_json::from_str(&save("profile")).unwrap();
    assert_eq!(profile.node("aim").unwrap().usage(), 25.0);
    assert_eq!(profile.node("aim").unwrap().time_share().map(f64::round), Some(25.0));
    let trace: Trace = serde_json::from_str(&save("trace")).unwrap();
    assert!(trace.why("aim", 500).unwrap().ran());
    let (report, without_ticks) = (save("report"), tickwood::HtmlReport::new(&profile).to_string());
    assert!(report.starts_with("<!DOCTYPE html>") && report.contains(r#""tick":500"#));
    assert!(!without_ticks.contains(r#""tick":500"#));

    page.order(json!({"do": "reset_usage"}));
    game.play(1);
    page.wait_for("usage", |usage| usage["ticks"] == 8);
}

#[test]
fn a_key_is_set_and_cleared_and_a_wrong_one_is_explained() {
    let mut game = Game::new(&GUARD.replace(r#"name="shots""#, r#"name="shots" type="int""#), 2);
    let mut page = game.page();
    page.set("shots", "7");
    page.set("shots", "many");
    page.set("alram", "true");
    game.play(1);
    assert_eq!([0, 1].map(|npc| game.npcs[npc].0.get("shots").unwrap()), [Some(7), Some(0)]);
    for words in ["cannot be set to `many`", "`alarm`"] {
        let notice = page.next("notice");
        assert!(notice["error"] == true && notice["text"].as_str().unwrap().contains(words), "{notice}");
    }
    page.set("shots", Value::Null);
    game.play(1);
    assert_eq!(game.first().get::<i64>("shots").unwrap(), None);

    (0..64).for_each(|_| page.set("shots", "1"));
    assert_eq!(page.site.post(json!({"do": "set", "key": "shots", "value": "1"})).code, 409);
}

#[test]
fn an_event_wakes_only_the_picked_sleeper_and_reaches_its_squad() {
    let xml = r#"<BehaviorTree><ReactiveSelector>
        <OnEvent key="{$moon}"><Sleep name="howl" duration="1h"/></OnEvent><Sleep duration="1h"/>
        </ReactiveSelector></BehaviorTree>"#;
    let (debugger, tree, mut wolves, mut pack) = (debugger(), tree(xml), Crowd::new(), Squad::new());
    let ids = [0, 1].map(|seed| wolves.spawn(tree.spawn(seed), debugger.watch(format!("wolf {seed}"))));
    let mut play = |frames: usize| {
        let mut turns = Vec::new();
        for _ in 0..frames {
            debugger.wake(&mut wolves, |watch| watch);
            wolves.tick_due(DT, |wolf| {
                pack.lend(wolf.agent, |agent| wolf.data.tick(agent, &mut (), wolf.dt)).unwrap();
                turns.push(wolf.id);
            });
        }
        turns
    };
    play(3);
    let mut page = Site::at(&debugger.address()).open();
    page.pick("wolf 1");
    assert_eq!(play(3), []);
    page.set("$moon", "true");
    assert_eq!(play(1), [ids[1]]);
    page.wait_for("agents", |agents| column(&agents["rows"], "doing") == ["Sleep", "howl"]);
    assert_eq!(pack.get("moon").unwrap(), Some(true));
}

#[test]
fn errors_are_shown_until_a_load_succeeds() {
    let game = Game::new(GUARD, 1);
    game.debugger.show_load(&Tree::<Touchy>::from_xml("<BehaviorTree><Pok/></BehaviorTree>"));
    let mut page = game.page();
    assert!(page.next("status")["errors"].as_str().unwrap().contains("`Poke`"));
    game.debugger.show_load(&Tree::<Touchy>::from_xml("<BehaviorTree><Poke/></BehaviorTree>"));
    page.wait_for("status", |status| status["errors"].is_null());
}

#[derive(serde::Deserialize)]
enum Touchy {
    Poke,
}

impl Leaf<dyn FnMut() + '_> for Touchy {
    fn tick(&self, deed: &mut (dyn FnMut() + '_), _: &mut Tick) -> Status {
        deed();
        Status::Success
    }
}

#[test]
fn a_leaf_may_panic_or_tick_another_watched_agent() {
    let (debugger, tree) =
        (debugger(), Tree::<Touchy>::from_xml("<BehaviorTree><Poke/></BehaviorTree>").unwrap());
    let mut page = Site::at(&debugger.address()).open();
    page.pick("outer");
    let poke = |watch: &mut Watch, deed: &mut dyn FnMut()| _ = watch.tick(&mut tree.spawn(0), deed, DT);
    let mut outer = debugger.watch("outer");
    assert!(catch_unwind(AssertUnwindSafe(|| poke(&mut outer, &mut || panic!("ouch")))).is_err());
    poke(&mut outer, &mut || poke(&mut debugger.watch("inner"), &mut || {}));
    page.wait_for("usage", |usage| usage["ticks"] == 2);
}
