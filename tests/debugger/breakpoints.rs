//! Pausing, stepping and going on.

use serde_json::{Value, json};
use tickwood::{Crowd, Mock, Watch};

use crate::game::{DT, GUARD, Game, debugger, tree};
use crate::page::{Page, Site, eventually};

fn hit(page: &mut Page) -> Value {
    page.wait_for("status", |status| status["paused"] == true)["hit"].clone()
}

fn resume(page: &mut Page) {
    page.order(json!({"do": "resume"}));
    page.wait_for("status", |status| status["paused"] == false && status["hit"].is_null());
}

#[test]
fn each_kind_of_breakpoint_pauses_after_its_tick_and_says_why() {
    let cases = [
        (json!({"on": "start", "node": "/ReactiveSelector/fight/aim"}), "`aim` started"),
        (json!({"on": "start", "node": "/ReactiveSelector/fight/count"}), "`count` started"),
        (json!({"on": "start", "node": "/ReactiveSelector/fight"}), "`fight` started"),
        (json!({"on": "halt", "node": "/ReactiveSelector/doze"}), "`doze` was halted"),
        (json!({"on": "write", "key": "shots"}), "`count` wrote `shots` = 1"),
        (json!({"on": "write", "key": "alarm"}), "the game wrote `alarm` = true"),
    ];
    for (breakpoint, text) in cases {
        let mut game = Game::new(GUARD, 2);
        game.first().set("alarm", false).unwrap();
        let mut page = game.page();
        page.wait_for("status", |status| status["picked"] == "npc 0");
        page.break_on(breakpoint.clone());
        // Only the picked agent counts.
        game.npcs[1].0.set("alarm", true).unwrap();
        assert_eq!(game.play(5), 5, "{text}");
        game.first().set("alarm", true).unwrap();
        assert_eq!(game.play(5), 1, "{text}");
        page.ticks_until(6);
        let hit = hit(&mut page);
        assert_eq!((&hit["text"], &hit["tick"], &hit["key"]), (&json!(text), &json!(6), &breakpoint["key"]));
        resume(&mut page);
        // A node that goes on running does not start again.
        assert_eq!(game.play(5), 5, "{text}");
    }
}

#[test]
fn a_failure_and_a_fault_pause() {
    let xml = r#"<BehaviorTree><Sequence>
        <Sleep duration="250ms"/><ScriptCondition name="check" code="unknown > 1"/></Sequence></BehaviorTree>"#;
    let cases = [
        (json!({"on": "failure", "node": "/Sequence"}), "/Sequence"),
        (json!({"on": "fault"}), "/Sequence/check"),
    ];
    for (breakpoint, node) in cases {
        let mut game = Game::new(xml, 1);
        let mut page = game.page();
        page.break_on(breakpoint);
        assert_eq!(game.play(10), 4);
        assert_eq!(hit(&mut page)["node"], node);
    }
}

#[test]
fn a_halt_by_the_game_pauses_and_the_node_then_starts_again() {
    let mut game = Game::new(GUARD, 1);
    let mut page = game.page();
    game.play(2);
    page.break_on(json!({"on": "halt", "node": "/ReactiveSelector/doze"}));
    let (agent, watch) = &mut game.npcs[0];
    watch.halt(agent, &mut ());
    assert_eq!(hit(&mut page)["text"], "`doze` was halted");
    resume(&mut page);
    page.break_on(json!({"on": "start", "node": "/ReactiveSelector/doze"}));
    assert_eq!(game.play(5), 1);
}

#[test]
fn the_write_that_wakes_a_picked_sleeper_pauses() {
    let (debugger, mut guards) = (debugger(), Crowd::new());
    let id = guards.spawn(tree(GUARD).spawn(0), debugger.watch("sleeper"));
    let play = |guards: &mut Crowd<Mock, Watch>| {
        debugger.wake(guards, |watch| watch);
        guards.tick_due(DT, |guard| _ = guard.data.tick(guard.agent, &mut (), guard.dt));
    };
    play(&mut guards);
    let mut page = Site::at(&debugger.address()).open();
    page.pick("sleeper");
    page.break_on(json!({"on": "write", "key": "alarm"}));
    play(&mut guards);
    guards.get_mut(id).unwrap().0.set("alarm", true).unwrap();
    play(&mut guards);
    let hit = hit(&mut page);
    assert_eq!((&hit["text"], &hit["tick"]), (&json!("the game wrote `alarm` = true"), &json!(1)));
}

#[test]
fn a_sub_trees_own_key_is_told_from_its_namesake() {
    let xml = r#"<root BTCPP_format="4">
        <BehaviorTree ID="Main"><Sequence><SubTree ID="Inner"/><Sleep duration="50ms"/><Script code="n := 2"/></Sequence></BehaviorTree>
        <BehaviorTree ID="Inner"><Script code="n := 1"/></BehaviorTree></root>"#;
    for (key, frames) in [("/Sequence/Inner/n", 1), ("n", 2)] {
        let mut game = Game::new(xml, 1);
        let page = game.page();
        page.break_on(json!({"on": "write", "key": key}));
        assert_eq!(game.play(9), frames, "{key}");
    }
}

#[test]
fn a_step_is_one_tick_and_a_key_set_meanwhile_comes_before_it() {
    let mut game = Game::new(GUARD, 1);
    let mut page = game.page();
    game.play(3);
    page.order(json!({"do": "pause"}));
    assert_eq!(game.play(5), 0);
    page.set("alarm", "true");
    assert_eq!(page.next("notice")["text"], "`alarm` changes before the next tick");
    page.order(json!({"do": "step"}));
    assert_eq!(game.play(5), 1);
    assert_eq!(game.first().get("shots").unwrap(), Some(1));
    page.order(json!({"do": "resume"}));
    assert_eq!(game.play(5), 5);
}

#[test]
fn the_pick_and_the_breakpoints_outlast_a_reload_and_the_agents_return() {
    let mut game = Game::new(GUARD, 1);
    let mut page = game.page();
    page.break_on(json!({"on": "start", "node": "/ReactiveSelector/yawn"}));
    assert_eq!(game.play(3), 3);
    page.ticks_until(3);
    let edited = tree(&GUARD.replace(r#"<Sleep name="doze""#, r#"<AlwaysFailure/><Sleep name="yawn""#));
    game.first().reload(&edited, &mut ());
    assert_eq!(game.play(3), 1);
    assert!(page.next("tree").to_string().contains("yawn"));
    assert_eq!(page.ticks_until(4), [4]);

    page.order(json!({"do": "resume"}));
    game.npcs.clear();
    assert_eq!(page.site.post(json!({"do": "step"})).body, "`npc 0` is not in the game.");
    game.add(&edited, "npc 0");
    assert_eq!(game.play(3), 1);
}

#[test]
fn with_no_page_the_game_is_never_held() {
    let mut game = Game::new(GUARD, 1);
    let page = game.page();
    page.break_on(json!({"on": "start", "node": "/ReactiveSelector/doze"}));
    assert_eq!(game.play(3), 1);
    drop(page);
    eventually(|| !game.debugger.is_paused());
    assert_eq!(game.site().post(json!({"do": "pause"})).code, 409);
    assert_eq!(game.play(3), 3);
}
