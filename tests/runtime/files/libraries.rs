//! Includes, projects, folders and asset systems.

use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;
use tickwood::{Error, Library, Mocks};

use super::{assert_one, words};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// A file with one tree, which is the main one.
fn file(includes: &[&str], id: &str, nodes: &str) -> String {
    let includes: String = includes.iter().map(|path| format!("<include path='{path}'/>")).collect();
    format!(
        "<root BTCPP_format='4' main_tree_to_execute='{id}'>{includes}<BehaviorTree ID='{id}'>{nodes}</BehaviorTree></root>"
    )
}

fn load(folder: &TempDir, paths: &[&str]) -> Result<Library, Error> {
    let mut library = Library::new();
    paths.iter().try_for_each(|path| library.load(folder.path().join(path)).map(drop))?;
    Ok(library)
}

/// The leaves of the main tree.
fn leaves(library: &Library) -> String {
    let tree = Mocks::new().tree(library, library.main_id().unwrap()).unwrap();
    tree.leaves().map(|(node, _)| node.tag()).collect::<Vec<_>>().join(" ")
}

#[test]
fn includes_are_relative_to_their_file_and_read_once() {
    let folder = folder(&[
        ("main.xml", &file(&["parts\\fight.xml", "./idle.xml"], "Main", "<SubTree ID='Fight'/>")),
        (
            "parts/fight.xml",
            &file(&["../idle.xml"], "Fight", "<Sequence><Shoot/><SubTree ID='Idle'/></Sequence>"),
        ),
        ("idle.xml", &file(&[], "Idle", "<Yawn/>")),
    ]);
    for paths in [&["main.xml"][..], &["main.xml", "idle.xml", "main.xml"], &["."]] {
        let library = load(&folder, paths).unwrap();
        assert_eq!((leaves(&library), library.files().count()), ("Shoot Yawn".into(), 3));
        assert_eq!(library.check(), []);
    }
}

#[test]
fn a_project_brings_its_files_and_palette() {
    let project = r#"<root BTCPP_format="4" project_name="Project"><include path="guard.xml"/>
        <TreeNodesModel><Action ID="Patrol" editable="true"/></TreeNodesModel></root>"#;
    let folder = folder(&[("ai.btproj", project), ("guard.xml", &file(&[], "Guard", "<Patrol/>"))]);
    let library = load(&folder, &["ai.btproj"]).unwrap();
    assert_eq!((leaves(&library), library.palette().names().collect()), ("Patrol".into(), vec!["Patrol"]));
}

#[test]
fn a_folder_leaves_out_hidden_and_other_files() {
    let folder = folder(&[
        ("a/B.XML", &file(&[], "B", "<B/>")),
        (".#b.xml", "?"),
        ("notes.txt", "?"),
        ("c/d.txt", ""),
    ]);
    assert_eq!(leaves(&load(&folder, &["."]).unwrap()), "B");
    assert_one(
        load(&folder, &["c"]).unwrap_err().diagnostics(),
        "error: this folder has no `.xml` or `.btproj` file",
    );
}

#[test]
fn the_first_file_named_gives_the_main_tree_but_a_folder_has_no_first() {
    let folder = folder(&[("a.xml", &file(&[], "Main", "<A/>")), ("b.xml", &file(&[], "Main", "<B/>"))]);
    assert_eq!(leaves(&load(&folder, &["b.xml", "a.xml"]).unwrap()), "B");
    assert_eq!(leaves(&load(&folder, &[".", "b.xml"]).unwrap()), "B");
    let library = load(&folder, &["."]).unwrap();
    assert_eq!(library.check(), []);
    assert_one(
        library.main_id().unwrap_err().diagnostics(),
        "error: there are several trees, and no single main one",
    );
    assert_one(library.node("Main").unwrap_err().diagnostics(), "error: several files have a tree `Main`");
}

#[test]
fn the_caller_picks_among_trees_with_no_main_one() {
    let mut library = super::library(
        "<root><BehaviorTree ID='A'><X/></BehaviorTree><BehaviorTree ID='B'><Y/></BehaviorTree></root>",
    );
    assert!(library.main_id().unwrap_err().to_string().contains("`A`, `B`"));
    assert_eq!(leaves(library.set_main("B").unwrap()), "Y");
}

#[test]
fn of_two_trees_with_one_id_the_nearer_runs_or_else_the_later_with_a_warning() {
    let folder = folder(&[
        ("including.xml", &file(&["old.xml"], "Main", "<SubTree ID='Go'/>")),
        ("bare.xml", &file(&[], "Main", "<SubTree ID='Go'/>")),
        ("old.xml", &file(&[], "Go", "<Walk/>")),
        ("new.xml", &file(&[], "Go", "<Run/>")),
    ]);
    let near = load(&folder, &["including.xml", "new.xml"]).unwrap();
    assert_eq!((leaves(&near), near.check()), ("Walk".into(), vec![]));
    let far = load(&folder, &["bare.xml", "old.xml", "new.xml"]).unwrap();
    assert_eq!(leaves(&far), "Run");
    assert_one(&far.check(), "warning: several files have a tree `Go`");
}

#[test]
fn a_missing_include_and_a_cycle_are_named() {
    let folder = folder(&[
        ("lost.xml", &file(&["gone.xml"], "Lost", "<A/>")),
        ("a.xml", &file(&["b.xml"], "A", "<X/>")),
        ("b.xml", &file(&["a.xml"], "B", "<X/>")),
    ]);
    let missing = load(&folder, &["lost.xml"]).unwrap_err();
    assert_one(missing.diagnostics(), "error: cannot read");
    assert!(
        missing.diagnostics()[0].file().ends_with("lost.xml") && missing.to_string().contains("gone.xml`")
    );
    let cycle = words(&load(&folder, &["a.xml"]).unwrap_err().diagnostics()[0]);
    let cycle = cycle.replace(folder.path().to_str().unwrap(), "").replace(['/', '\\'], "");
    assert_eq!(cycle, "error: these files include each other: a.xml → b.xml → a.xml; ");
}

#[test]
fn a_refused_file_can_be_mended_and_loaded_again() {
    let folder =
        folder(&[("main.xml", &file(&["sub.xml"], "Main", "<SubTree ID='Sub'/>")), ("sub.xml", "<root>")]);
    let mut library = Library::new();
    let main = folder.path().join("main.xml");
    assert!(library.load(&main).is_err() && library.load(&main).is_err());
    fs::write(folder.path().join("sub.xml"), file(&[], "Sub", "<A/>")).unwrap();
    assert_eq!(leaves(library.load(&main).unwrap()), "A");
}

#[test]
fn a_package_is_found_where_the_caller_says() {
    let main = file(&["trees/dock.xml"], "Main", "<SubTree ID='Dock'/>")
        .replace("<include", "<include ros_pkg='nav'");
    let folder = folder(&[("main.xml", &main), ("share/trees/dock.xml", &file(&[], "Dock", "<Park/>"))]);
    assert_one(
        load(&folder, &["main.xml"]).unwrap_err().diagnostics(),
        "error: this include needs the ROS package `nav`",
    );
    let mut library = Library::new();
    library.add_package("nav", folder.path().join("share")).load(folder.path().join("main.xml")).unwrap();
    assert_eq!(leaves(&library), "Park");
}

#[test]
fn confined_includes_stay_in_their_folder() {
    let outside = file(&[], "Sub", "<Outside/>");
    let folder = folder(&[
        ("mods/inner.xml", &file(&[], "Sub", "<Inside/>")),
        ("mods2/a.xml", &outside),
        ("a.xml", &outside),
    ]);
    let mods = folder.path().join("mods");
    let including = |path: &str| {
        fs::write(mods.join("main.xml"), file(&[path], "Main", "<SubTree ID='Sub'/>")).unwrap();
        Library::new().confine_to(&mods).load(mods.join("main.xml")).map(|library| leaves(library))
    };
    let assert_refused =
        |path: &str| assert!(including(path).unwrap_err().to_string().contains("is not a file inside"));
    assert_eq!(including("../mods/inner.xml").unwrap(), "Inside");
    for path in [
        "../a.xml",
        "..\\a.xml",
        "../mods2/a.xml",
        "../absent.xml",
        folder.path().join("a.xml").to_str().unwrap(),
    ] {
        assert_refused(path);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path().join("a.xml"), mods.join("link.xml")).unwrap();
        assert_refused("link.xml");
    }
}

#[test]
fn an_asset_system_is_asked_for_tidy_paths_within_the_confinement() {
    let ask = |include: &str| {
        let mut asked = Vec::new();
        let loaded = Library::new()
            .confine_to("mods")
            .load_with("mods/ai/main.xml", |path| {
                asked.push(path.to_str().unwrap().replace('\\', "/"));
                match path == Path::new("mods/ai/main.xml") {
                    true => Ok::<_, io::Error>(file(&[include], "Main", "<A/>").into()),
                    false => Ok(file(&[], "Sub", "<B/>").into()),
                }
            })
            .is_ok();
        (loaded, asked.join(" "))
    };
    assert_eq!(ask("./x/../../sub.xml"), (true, "mods/ai/main.xml mods/sub.xml".into()));
    assert_eq!(ask("../../sub.xml"), (false, "mods/ai/main.xml".into()));
    assert_eq!(ask("/sub.xml"), (false, "mods/ai/main.xml".into()));
}

#[test]
fn the_needed_includes_are_those_that_a_load_would_go_on_to_read() {
    let main =
        file(&["./x/../../sub.xml", "../sub.xml", "main.xml", "../../out.xml", "more.xml"], "Main", "<A/>");
    let mut library = Library::new();
    library.confine_to("mods");
    let needed = library.needed_includes("mods/ai/main.xml", main.as_bytes());
    assert_eq!(needed, [Path::new("mods/sub.xml"), Path::new("mods/ai/more.xml")]);

    let mut asked = Vec::new();
    let loaded = library
        .clone()
        .load_with("mods/ai/main.xml", |path| {
            asked.push(path.to_owned());
            Ok(if asked.len() == 1 { main.clone() } else { file(&[], "Sub", "<B/>") }.into())
        })
        .is_ok();
    assert_eq!((loaded, &asked[1..]), (false, &needed[..]));

    library.load_with("mods/sub.xml", |_| Ok(file(&[], "Sub", "<B/>").into())).unwrap();
    assert_eq!(library.needed_includes("mods/ai/main.xml", main.as_bytes()), needed[1..]);
    assert!(library.needed_includes("mods/ai/main.xml", &main.as_bytes()[..main.len() / 2]).is_empty());
}

#[test]
fn text_reads_no_files() {
    let folder = folder(&[("sub.xml", &file(&[], "Sub", "<A/>"))]);
    let xml = file(&[folder.path().join("sub.xml").to_str().unwrap()], "Main", "<SubTree ID='Sub'/>");
    super::assert_findings(&[(xml, "error: a tree that was given as text cannot include files")]);
}
