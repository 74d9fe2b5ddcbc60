//! A candidate's own keys start afresh on each entry, and what its nodes remember lasts.

use super::{CHOICE, load, tick, tick_using};

#[test]
fn own_keys_return_to_their_literals_and_defaults() {
    let count = "<Keys><Key name='given'/><Key name='own' default='10'/></Keys><Sequence>
        <Bump count='{given}'/><Bump count='{own}'/><Bump count='{blank}'/>
        <Say text='{words}' _post=\"words := 'stale'\"/>
        <Script code=\"line := given .. ',' .. own .. ',' .. blank\"/><Say text='{line}'/></Sequence>";
    let other = "<Sequence><Script code='a := 7; b := 7; c := 7'/><Say text='{unwritten}'/></Sequence>";
    let main = "<SubTree ID='{use}' among='Use*' given='5'/>";
    let mut agent = load(main, &[("UseCount", count), ("UseOther", other)]).spawn(0);
    for _ in 0..2 {
        assert_eq!(tick_using(&mut agent, "UseCount"), "Success unset 6,11,1");
        assert_eq!(tick(&mut agent), "Success unset 6,11,1");
        assert_eq!(tick_using(&mut agent, "UseOther"), "Success unset");
    }
}

#[test]
fn keys_of_different_types_keep_them() {
    let trees = [
        ("UseMood", "<Sequence><Script code=\"own := pick\"/><Pose mood='{own}'/></Sequence>"),
        (
            "UseSpot",
            "<Keys><Key name='own' default='3;4'/></Keys><Sequence><Script code='own := own'/><Go to='{own}'/></Sequence>",
        ),
        ("UseWord", "<Sequence><Script code=\"own := pick\"/><Say text='{own}'/></Sequence>"),
    ];
    let mut agent = load("<SubTree ID='{use}' among='Use*' pick='Wary'/>", &trees).spawn(0);
    for _ in 0..2 {
        assert_eq!(tick_using(&mut agent, "UseMood"), "Success Some(Wary)");
        assert_eq!(tick_using(&mut agent, "UseSpot"), "Success Some(3.0)");
        assert_eq!(tick_using(&mut agent, "UseWord"), "Success Wary");
    }
}

#[test]
fn choices_that_run_side_by_side_or_inside_each_other_share_nothing() {
    let keep = |word: &str, middle: &str| {
        format!("<Sequence><Script code=\"own := '{word}'\"/>{middle}<Say text='{{own}}'/></Sequence>")
    };
    let outer = keep("outer", "<SubTree ID='{inner}' among='In*' _allow='unwritten-key'/>")
        .replace("own :=", "inner := 'Inner'; own :=");
    let inner = keep("inner", "<Sleep duration='1s'/>");
    let main = "<Parallel><SubTree ID='{use}' among='Use*'/><SubTree ID='{use}' among='Use*'/>
        <Sequence><Script code=\"late := 'main'\"/><Sleep duration='1s'/><Say text='{late}'/></Sequence></Parallel>";
    let mut agent = load(main, &[("UseOuter", &outer), ("Inner", &inner), ("UseNothing", "<Sit/>")]).spawn(0);
    assert_eq!(tick_using(&mut agent, "UseOuter"), "Running");
    assert_eq!(tick(&mut agent), "Success inner outer inner outer main");
}

#[test]
fn cooldowns_held_results_single_runs_and_memory_last_for_each_candidate() {
    for (nodes, again) in [
        ("<Cooldown duration='1min'><Tally/></Cooldown>", "Failure"),
        ("<Every duration='1min'><Tally/></Every>", "Success"),
        ("<RunOnce then_skip='false'><Tally/></RunOnce>", "Success"),
        ("<Tally/>", "Success 2"),
    ] {
        let mut agent = load(CHOICE, &[("UseA", nodes), ("UseB", nodes)]).spawn(0);
        let ticks = ["UseA", "UseB", "UseA", "UseB"].map(|id| tick_using(&mut agent, id));
        assert_eq!(ticks, ["Success 1", "Success 1", again, again], "{nodes}");
    }
}

#[test]
fn each_entry_sees_its_own_updates_and_no_other_candidates() {
    let writer = "<Sequence><Bump count='{n}'/><WasEntryUpdated entry='n'/></Sequence>";
    let watcher = "<Keys><Key name='m' default='1'/></Keys><WasEntryUpdated entry='m'/>";
    let listener = "<Keys><Key name='k' default='1'/></Keys><OnEvent key='{k}'><Say text='heard'/></OnEvent>";
    let mut agent =
        load(CHOICE, &[("UseWriter", writer), ("UseWatcher", watcher), ("UseListener", listener)]).spawn(0);
    for _ in 0..2 {
        assert_eq!([tick_using(&mut agent, "UseWriter"), tick(&mut agent)], ["Success"; 2]);
        assert_eq!(tick_using(&mut agent, "UseListener"), "Failure");
        assert_eq!(tick_using(&mut agent, "UseWatcher"), "Failure");
    }
}

#[test]
fn a_write_to_an_own_key_is_an_event_within_the_run() {
    let nodes = "<ReactiveSelector><OnEvent key='{n}'><Say text='heard'/></OnEvent>
        <Sequence><Bump count='{n}'/><Sit/></Sequence></ReactiveSelector>";
    let mut agent = load(CHOICE, &[("UseA", "<Bump count='{other}'/>"), ("UseB", nodes)]).spawn(0);
    for _ in 0..2 {
        assert_eq!(tick_using(&mut agent, "UseB"), "Running");
        assert_eq!(tick(&mut agent), "Success halt heard");
    }
}

#[test]
fn a_key_whose_type_only_a_list_tells_shares_no_slot_with_text() {
    let each = "<Keys><Key name='moods' type='Alert[]' default='Calm;Wary'/></Keys>
        <ForEach list='{moods}' item='{mood}'><Script code=\"@seen := mood == 'Wary'\"/></ForEach>";
    let word = "<Sequence><Script code=\"a := 'Fight'; b := a; c := b\"/><Say text='{a}'/><Say text='{c}'/></Sequence>";
    let mut agent = load(CHOICE, &[("UseAWord", word), ("UseEach", each)]).spawn(0);
    for _ in 0..2 {
        assert_eq!((&*tick_using(&mut agent, "UseEach"), agent.get("seen")), ("Success", Ok(Some(true))));
        assert_eq!(tick_using(&mut agent, "UseAWord"), "Success Fight Fight");
    }
}
