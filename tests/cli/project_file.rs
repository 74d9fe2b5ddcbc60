//! `tickwood.toml`, as the commands read it.

use std::fs;

use crate::Desk;

const VERSION_1: &str = include_str!("../data/v1/tickwood.toml");

const GUARD: &str = r#"<root BTCPP_format="4" main_tree_to_execute="Guard">
  <include ros_pkg="shared" path="rest.xml"/>
  <BehaviorTree ID="Guard">
    <Sequence>
      <Walk _skipIf="is_set(health) && LOW > SPEED && IS_HARD && HOME == 'keep'"/>
      <SubTree ID="Wave"/>
      <SubTree ID="Rest"/>
    </Sequence>
  </BehaviorTree>
</root>"#;

fn game(project: &str) -> Desk {
    Desk::with(&[
        ("tickwood.toml", project),
        ("nodes.xml", "<root><TreeNodesModel><Action ID='Walk'/></TreeNodesModel></root>"),
        ("other.xml", "<root><TreeNodesModel><Action ID='Fly'/></TreeNodesModel></root>"),
        ("ai/guard.xml", GUARD),
        ("extra/wave.xml", "<BehaviorTree ID='Wave'><Walk/></BehaviorTree>"),
        ("packages/shared/rest.xml", "<BehaviorTree ID='Rest'><Walk/></BehaviorTree>"),
        ("drafts/fly.xml", "<BehaviorTree><Fly/></BehaviorTree>"),
    ])
}

#[test]
fn a_bare_command_works_with_the_frozen_file_as_people_save_it() {
    for project in [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let desk = game(&project);
        assert_eq!(desk.output("check"), "3 trees in 3 files: 0 errors, 0 warnings\n");
        assert!(desk.output("run --ticks 1 --events").contains("Walk=S Walk=S Walk=S"));
        let from_below = desk.command("check").current_dir(desk.0.path().join("drafts")).output().unwrap();
        assert!(from_below.status.success() && from_below.stdout.starts_with(b"3 trees"));
    }
}

#[test]
fn it_is_found_from_the_tree_upwards_and_flags_win() {
    let desk = game(VERSION_1);
    let errors = desk.assert_says("check drafts/fly.xml", 1, "`Fly`");
    assert!(errors.contains("drafts/fly.xml:1"), "{errors}");
    assert!(
        desk.output("check drafts/fly.xml --palette other.xml").starts_with("1 tree in 1 file: 0 errors")
    );
    assert!(desk.output("run --ticks 1 --events --key health=1").contains("Success Walk=S Walk=S\n"));
    assert!(
        desk.output("run --ticks 1 --events --key health=1 --const LOW=0").contains("Walk=S Walk=S Walk=S")
    );
}

#[test]
fn a_broken_one_gives_one_message_and_named_trees_still_work() {
    let cases = [
        ("version = 1\ntrees = [\"ai\"", "line 2"),
        ("version = 1\n\npalette = \"nodes.xml\"", "line 3: unknown field `palette`, expected one of"),
        ("version = 1\ntrees = \"ai\"", "expected a list"),
        ("version = 1\n[constants]\nA = [1]", "a constant is a number"),
        ("version = 2\nforests = 3", "it has version 2, and this tickwood reads version 1"),
        ("", "it must start with `version = 1`"),
    ];
    for (project, cause) in cases {
        let desk = game(project);
        for (arguments, status) in [("check", 1), ("check drafts", 1), ("run drafts", 0)] {
            let errors = desk.assert_says(arguments, status, cause);
            assert!(errors.contains("`tickwood.toml`") && errors.trim().lines().count() == 1, "{errors}");
        }
        assert_eq!(desk.run("check drafts").out, "1 tree in 1 file: 1 error, 0 warnings\n");
    }
}

#[test]
fn a_missing_palette_gives_one_message_and_the_trees_are_checked_without_it() {
    let desk = game(VERSION_1);
    fs::remove_file(desk.0.path().join("nodes.xml")).unwrap();
    desk.assert_says("check", 1, "error: the palette `nodes.xml` is ignored: cannot read");
    assert_eq!(desk.run("check").out, "3 trees in 3 files: 1 error, 0 warnings\n");
    desk.assert_says("run --profile out.json", 0, "warning: the palette `nodes.xml` is ignored");
}

#[test]
fn no_output_replaces_it_or_its_palette() {
    let desk = game(VERSION_1);
    desk.assert_says("run --profile tickwood.toml", 1, "cannot write");
    desk.assert_says("run --profile nodes.xml", 1, "cannot write");
}
