//! Which trees are candidates, and what is wrong at load.

use tickwood::{Diagnostic, Kind, Library, Mocks, Palette, Tree};

use super::{CHOICE, Npc, file, library, load, types};

const IDLE: &str = "<Sit/>";

fn candidates<L>(tree: &Tree<L>, address: &str) -> Vec<String> {
    let choice = tree.find(address).unwrap();
    assert_eq!(choice.kind(), Kind::SubTreeChoice);
    choice.children().map(|candidate| candidate.tag().to_owned()).collect()
}

#[test]
fn among_takes_ids_and_patterns() {
    let trees = ["UseWell", "UseBench", "Use", "ReUse", "Flee"].map(|id| (id, IDLE));
    for (among, expected) in [
        ("UseWell; Flee;", "UseWell Flee"),
        ("Use*", "Use UseBench UseWell"),
        ("*Use", "ReUse Use"),
        ("U*e*l", "UseWell"),
        ("Flee;*e*e*", "Flee ReUse UseBench UseWell"),
        ("*", "Flee ReUse Use UseBench UseWell"),
    ] {
        let tree = load(&CHOICE.replace("Use*", among), &trees);
        assert_eq!(candidates(&tree, "break").join(" "), expected);
    }
}

#[test]
fn a_new_file_adds_a_candidate_and_candidates_are_no_main_trees() {
    let mut library = Library::new();
    let tree = |id: &str, nodes: &str| format!("<BehaviorTree ID='{id}'>{nodes}</BehaviorTree>");
    library
        .add_xml("npc.xml", &tree("Npc", CHOICE))
        .unwrap()
        .add_xml("well.xml", &tree("UseWell", IDLE))
        .unwrap();
    library.add_xml("spring.xml", "<BehaviorTree ID='UseSpring' extends='UseWell'/>").unwrap();
    assert_eq!(candidates(&library.main_tree::<Npc>().unwrap(), "break"), ["UseSpring", "UseWell"]);
}

#[test]
fn a_pattern_never_matches_a_tree_that_is_being_expanded() {
    let nested = |name: &str| format!("<SubTree name='{name}' ID='{{@use}}' among='Use*'/>");
    let mut library = library(CHOICE, &[("UseA", &nested("a")), ("UseB", &nested("b"))]);
    library.add_xml("twin.xml", "<BehaviorTree ID='UseTwinOfA' extends='UseA'/>").unwrap();
    let tree = library.main_tree::<Npc>().unwrap();
    assert_eq!(candidates(&tree, "/break/UseA/a"), ["UseB"]);
    assert_eq!(candidates(&tree, "/break/UseTwinOfA/a"), ["UseB"]);
    assert_eq!(candidates(&tree, "/break/UseA/a/UseB/b"), [""; 0]);
    assert!(library.check().iter().all(Diagnostic::is_note), "{:?}", library.check());
}

#[test]
fn check_reaches_trees_that_only_match_each_other() {
    let tree = |id: &str| {
        format!(
            "<BehaviorTree ID='{id}'><Sequence><Loop/><SubTree ID='{{k}}' among='*'/></Sequence></BehaviorTree>\n"
        )
    };
    let mut library = Library::new();
    library.add_xml("npc.xml", &(tree("A") + &tree("B"))).unwrap();
    assert_eq!(library.check().iter().map(Diagnostic::line).collect::<Vec<_>>(), [Some(1), Some(2)]);
}

/// The game and `check` find the same one error, on this line.
#[track_caller]
fn assert_refused(main: &str, others: &[(&str, &str)], line: usize, message: &str, help: &str) {
    let library = library(main, others);
    let error = library.main_tree::<Npc>().unwrap_err();
    let [found] = error.diagnostics() else { panic!("{error:?}") };
    assert!(
        found.message().contains(message) && found.help().unwrap_or_default().contains(help),
        "{found:?}"
    );
    assert_eq!(found.line(), Some(line));
    let palette = Palette::of::<Npc>().unwrap().with_library(&library);
    let mut checked =
        Library::new().add_palette(&palette).add_xml("npc.xml", &file(main, others)).unwrap().check();
    checked.retain(|found| !found.is_warning());
    assert_eq!(checked, error.diagnostics());
}

#[test]
fn each_mistake_is_refused_with_its_line_and_fix() {
    let bench = [("UseBench", IDLE)];
    let among = |among: &str| CHOICE.replace("Use*", among);
    assert_refused(
        &among("UseBench;UseBnech"),
        &bench,
        1,
        "there is no tree `UseBnech`",
        "did you mean `UseBench`?",
    );
    assert_refused(&among("UseBench,Main"), &bench, 1, "there is no tree", "put `;` between IDs");
    assert_refused(&among(";"), &bench, 1, "`among` names no tree", "a pattern");
    assert_refused("<SubTree ID='{job}'/>", &bench, 1, "needs `among`", "add `among=");
    assert_refused(&among("Main"), &bench, 1, "cannot contain itself: `Main` → `Main`", "");
    assert_refused(CHOICE, &[("UseLoop", "<SubTree ID='Main'/>")], 2, "`Main` → `UseLoop` → `Main`", "");
    assert_refused(CHOICE, &[bench[0], ("UseBad", "<Sitt/>")], 3, "there is no leaf `Sitt`", "`Sit`");
    assert_refused(&CHOICE.replace("/>", "><Sit/></SubTree>"), &bench, 1, "takes no children", "belong in");
    let typed = |name: &str| format!("<Keys><Key name='use' type='{name}'/></Keys>{CHOICE}");
    assert_refused(&typed("Vec2"), &bench, 1, "cannot be a tree's ID", "text, or an enum");
    assert_refused(&typed("int"), &bench, 1, "cannot be a tree's ID", "text, or an enum");
}

#[test]
fn candidates_must_agree_on_an_attributes_type() {
    let trees = [("UseA", "<Say text='{object}'/>"), ("UseB", "<Pose mood='{object}'/>")];
    let passing = |object: &str| CHOICE.replace("/>", &format!(" object='{object}'/>"));
    assert_refused(&passing("{thing}"), &trees, 3, "is `Alert` here, but `String` elsewhere", "npc.xml:2");
    assert_refused(
        &passing("Calm"),
        &trees,
        1,
        "`object` is `String` in `UseA`, but `Alert` in `UseB`",
        "must agree",
    );
    assert!(library(CHOICE, &trees).main_tree::<Npc>().is_ok(), "their own keys may differ");
}

#[test]
fn slips_that_load_are_warnings() {
    let trees = [("UseA", "<Say text='{word}'/>"), ("UseB", IDLE)];
    let warnings = |main: &str| {
        let found = load(main, &trees).warnings();
        found
            .iter()
            .map(|found| format!("{}; {}", found.message(), found.help().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(warnings("<SubTree ID='{use}' among='Use*' word='hi'/>"), [""; 0]);
    let starting = |id: &str| {
        format!("<Keys><Key name='use' default='{id}'/></Keys><SubTree ID='{{use}}' among='Use*' word='hi'/>")
    };
    assert_eq!(
        warnings(&starting("usea")),
        ["`usea` is not among the trees that it chooses from; did you mean `UseA`?"]
    );
    assert_eq!(warnings(&starting("Nothing")), [""; 0]);
    let found = warnings("<SubTree ID='{use}' among='Use*' wrod='hi'/>");
    assert!(
        found.contains(&"no tree in `among` uses a key `wrod`; did you mean `word`?".to_owned()),
        "{found:?}"
    );
    assert!(
        warnings("<SubTree ID='{use}' among='Use*;Do*' word='hi'/>")[0].starts_with("no tree matches `Do*`")
    );
    assert!(
        warnings("<SubTree ID='{uze}' among='Use*' word='hi'/>")[0].starts_with("the key `uze` is read, but")
    );
}

#[test]
fn a_choice_whose_files_are_yet_to_come_loads_with_a_warning_and_faults() {
    let tree = load(&format!("<Selector>{CHOICE}<Say text='idle'/></Selector>"), &[]);
    assert_eq!(tree.warnings().iter().map(Diagnostic::name).collect::<Vec<_>>(), [Some("unmatched-id")]);
    let mut agent = tree.spawn(0);
    assert_eq!(
        (&*super::tick_using(&mut agent, "UseBench"), agent.fault().is_some()),
        ("Success idle", true)
    );
}

#[test]
fn among_and_a_key_are_special_only_together() {
    let mut agent =
        load("<SubTree ID='Talk' among='friends'/>", &[("Talk", "<Say text='{among}'/>")]).spawn(0);
    assert_eq!(super::tick(&mut agent), "Success friends");
    assert_eq!(load("<SubTree ID='{use}'/>", &[("{use}", IDLE)]).root().kind(), Kind::SubTree);
}

#[test]
fn it_works_in_format_3_and_survives_conversion() {
    let mut old = Library::new();
    old.add_types(&types())
        .add_xml("old.xml", &file(CHOICE, &[("UseA", IDLE)]).replace(" BTCPP_format='4'", ""))
        .unwrap();
    let (converted, warnings) = old.to_btcpp_xml().unwrap();
    assert!(warnings.iter().any(|found| found.message().contains("choose")), "{warnings:?}");
    let mut rebuilt = Library::new();
    rebuilt
        .add_node("Main", &old.node("Main").unwrap())
        .unwrap()
        .add_node("UseA", &old.node("UseA").unwrap())
        .unwrap();
    let copies = [old.to_xml().unwrap(), converted]
        .map(|xml| Library::new().add_xml("new.xml", &xml).unwrap().clone());
    for library in copies.iter().chain([&old, &rebuilt]) {
        assert_eq!(candidates(&Mocks::new().tree(library, "Main").unwrap(), "break"), ["UseA"]);
    }
}

#[test]
fn patterns_that_would_take_too_much_are_refused_quickly() {
    let trees = |count: usize| -> String {
        (0..count).map(|n| format!("<BehaviorTree ID='Use{n}'>{CHOICE}</BehaviorTree>")).collect()
    };
    let found = Library::new().add_xml("npc.xml", &trees(30)).unwrap().check();
    assert!(found[0].message().starts_with("with its sub-trees expanded, the tree"), "{found:?}");
    let error = Library::new().add_xml("npc.xml", &trees(5000)).unwrap_err();
    assert!(error.to_string().contains("5000 patterns in `among`"), "{error}");
}
