//! Every suggested fix is applied: its message goes, the file loads, and the tree runs as was meant.

use tickwood::{Diagnostic, Library, Palette, Tree};

use super::{findings, library, played, tree, with_subtree};

fn edited(text: &str, file: &str, found: &Diagnostic) -> String {
    let mut text = text.to_owned();
    for edit in found.edits().iter().rev().filter(|edit| edit.file() == file) {
        text.replace_range(edit.range(), edit.text());
    }
    text
}

/// Applies the edits of a file's first message, which has this name, and finds that the message has gone.
#[track_caller]
pub(super) fn fixed_once(xml: &str, name: &str, check: impl Fn(&str) -> Vec<Diagnostic>) -> String {
    let found = check(xml);
    let first = found.first().unwrap_or_else(|| panic!("nothing is said of {xml}"));
    assert_eq!(first.name().unwrap_or("error"), name, "{found:?}");
    assert!(first.help().is_some() && !first.edits().is_empty(), "no fix in {first:?}");
    let mended = edited(xml, "test.xml", first);
    let left = check(&mended);
    assert!(
        left.iter().all(|other| other.is_warning() && other.message() != first.message()),
        "{mended}: {left:?}"
    );
    mended
}

/// As [`fixed_once`], and no warning may be left.
#[track_caller]
pub(super) fn fixed(xml: &str, name: &str) -> String {
    let mended = fixed_once(xml, name, findings);
    let left = findings(&mended);
    assert!(left.iter().all(Diagnostic::is_note), "{mended}: {left:?}");
    mended
}

/// The run differs from `meant` before the fix, and equals it afterwards.
#[track_caller]
pub(super) fn assert_fix_runs(xml: &str, name: &str, leaves: &[(&str, &str)], meant: &str) {
    let (ticks, mended) = (meant.split(" | ").count(), fixed(xml, name));
    assert_eq!(played(&mended, leaves, ticks), meant, "{mended}");
    assert_ne!(played(xml, leaves, ticks), meant, "{xml} needed no fix");
}

/// A tree that runs a script before its other nodes.
pub(super) fn after(code: &str, nodes: &str) -> String {
    tree(&format!("<Sequence><Script code=\"{code}\"/>{nodes}</Sequence>"))
}

#[test]
fn slips_in_names_and_values() {
    let switch = |attributes: &str| after("k := 1", &format!("<Switch2 {attributes}><A/><B/><C/></Switch2>"));
    for (xml, name, meant) in [
        (switch("variable='k' case_1='1'"), "missing-brace", "Success A=S"),
        (after("k := 2", "<A _skipIf='k = 1'/>"), "assigning-condition", "Success A=S"),
        (
            after("n := 2", "<Loop times='{n}'><fallback><A/><B/></fallback></Loop>"),
            "misspelt-node",
            "Success A=S A=S",
        ),
        (tree("<Control ID='Fallbak'><A/><B/></Control>"), "misspelt-node", "Success A=S"),
        (with_subtree("<Sub></Sub>", "<A/>"), "misspelt-node", "Success A=S"),
        (with_subtree("<Action ID='Sub'/>", "<A/>"), "misspelt-node", "Success A=S"),
        (with_subtree("<Subtree ID='Sub'/>", "<A/>"), "misspelt-node", "Success A=S"),
        (
            with_subtree(
                "<SubTree ID='Sub' roonds='2'/>",
                "<Loop times='{rounds}' _allow='unwritten-key'><A/></Loop>",
            ),
            "unused-port",
            "Success A=S A=S",
        ),
    ] {
        assert_fix_runs(&xml, name, &[], meant);
    }
    for (xml, name, meant) in [
        (tree("<Greet who = ' {guest '/>"), "missing-brace", "<Greet who=\"{guest}\"/>"),
        (tree("<A\n _weight='2' b='1'/>"), "ignored-attribute", "<A b='1'/>"),
        (switch("variable='{k}' case_6='1'"), "unknown-attribute", "<Switch2 variable='{k}'>"),
        (with_subtree("<SubTree ID='Sub' speed='3'/>", "<A/>"), "unused-port", "<SubTree ID='Sub'/>"),
        (tree("<A _allow='stand-in unreachabel'/>"), "unknown-allow", "'stand-in unreachable'"),
        (tree("<Loop Times='2'><A/></Loop>"), "error", "<Loop times='2'>"),
        (tree("<A _onHalt='x := 1'/>"), "error", "<A _onHalted='x := 1'/>"),
    ] {
        assert!(fixed(&xml, name).contains(meant), "{}", fixed(&xml, name));
    }
}

#[derive(serde::Deserialize)]
enum Npc {
    Patrol,
    Cooldown,
}

/// What the game's own load says.
fn as_loaded(xml: &str) -> Vec<Diagnostic> {
    let loaded = library(xml).main_tree::<Npc>();
    loaded.as_ref().map_or_else(|error| error.diagnostics().to_vec(), Tree::warnings)
}

#[test]
fn what_the_games_own_load_suggests() {
    assert_eq!(fixed_once(&tree("<Patrl></Patrl>"), "error", as_loaded), tree("<Patrol></Patrol>"));
    assert_eq!(
        fixed_once(&tree("<Cooldown/>"), "name-clash", as_loaded),
        tree("<Cooldown _custom=\"true\"/>")
    );
    assert!(
        fixed_once(&with_subtree("<Sub/>", "<Patrol/>"), "error", as_loaded)
            .contains("<SubTree ID=\"Sub\"/>")
    );
}

#[test]
fn the_old_misspelling_is_never_suggested() {
    let retry = |name: &str| tree(&format!("<{name} num_attempts='2'><Patrol/></{name}>"));
    let palette = Palette::of::<Npc>().unwrap();
    let with_palette = |xml: &str| library(xml).add_palette(&palette).check();
    for slip in ["RetryUntilSuccess", "RetryUntilSucessful", "retryUntilSuccesful"] {
        assert_eq!(fixed(&retry(slip), "misspelt-node"), retry("RetryUntilSuccessful"));
        assert_eq!(fixed_once(&retry(slip), "error", as_loaded), retry("RetryUntilSuccessful"));
        assert_eq!(fixed_once(&retry(slip), "error", with_palette), retry("RetryUntilSuccessful"));
    }
}

#[test]
fn a_fix_may_edit_another_file_and_a_place_names_it() {
    let check = |main: &str, sub: &str| {
        Library::new().add_xml("main.xml", main).unwrap().add_xml("sub.xml", sub).unwrap().check()
    };
    let main = after("n := 2", "\n<SubTree ID='Sub'/>");
    let sub = "<BehaviorTree ID='Sub'><Loop times='{n}'><A/></Loop></BehaviorTree>";
    let found = &check(&main, sub)[0];
    assert_eq!((found.file(), found.edits()[0].file()), ("sub.xml", "main.xml"));
    assert!(found.help().unwrap().ends_with("at main.xml:2"));
    assert_eq!(check(&edited(&main, "main.xml", found), sub), []);

    let main = tree("<Selector>\n<SubTree ID='Sub'/>\n<Loop><Patrol/></Loop></Selector>");
    let sub = "<BehaviorTree ID='Sub'><When><ScriptCondition code='true'/><Flee/></When></BehaviorTree>";
    let found = &check(&main, sub)[0];
    assert!(found.message().ends_with("`Loop` at main.xml:3 runs") && found.file() == "sub.xml", "{found}");
    assert_eq!(check(&edited(&main, "main.xml", found), sub), []);
}

/// Where only the author can write the edit, doing what the help says must silence it.
#[test]
fn advice_in_words_works() {
    let model = |nodes: &str, models: &str| {
        with_subtree(nodes, "<A/>")
            .replace("</root>", &format!("<TreeNodesModel>{models}</TreeNodesModel></root>"))
    };
    let ported = model("<SubTree ID='Sub'/>", "<SubTree ID='Sub'><input_port name='pace'/></SubTree>");
    let typed = model(
        "<Parallel><SubTree ID='Sub'/><N n='{k}'/><V v='{k}'/></Parallel>",
        "<Action ID='N'><inout_port name='n' type='int'/></Action><Action ID='V'><inout_port name='v' type='Vec2'/></Action>",
    );
    let version_3 = with_subtree("<SubTree ID='Sub' n='2'/>", "<Loop times='{n}'><A/></Loop>")
        .replace(" BTCPP_format='4'", "");
    for (xml, name, [old, new]) in [
        (tree("<Sequence><Loop><A/></Loop><B/></Sequence>"), "unreachable", ["<Loop>", "<Loop times='3'>"]),
        (tree("<SetBlackboard output_key='' value='1'/>"), "empty-key", ["key=''", "key='k'"]),
        (tree("<A _while='true false'/>"), "unused-value", ["true false", "true || false"]),
        (tree("<Sequence>A/><B/></Sequence>"), "stray-text", [">A/>", "><A/>"]),
        (
            tree("<A _cooldown='2s'/>"),
            "ignored-attribute",
            ["<A _cooldown='2s'/>", "<Cooldown duration='2s'><A/></Cooldown>"],
        ),
        (
            format!("<root>{}</root><Extra/>", tree("<A/>")),
            "ignored-element",
            ["</root><Extra/>", "<Extra/></root>"],
        ),
        ("<root><A/></root>".to_owned(), "empty-file", ["<A/>", "<BehaviorTree><A/></BehaviorTree>"]),
        (with_subtree("<A/>", "<B/>"), "unused-tree", ["<A/>", "<SubTree ID='Sub'/>"]),
        (ported, "missing-port", ["<SubTree ID='Sub'/>", "<SubTree ID='Sub' pace='1'/>"]),
        (typed, "mixed-types", ["v='{k}'", "v='{where}'"]),
        (version_3, "unwritten-key", ["<root", "<root BTCPP_format='4'"]),
    ] {
        assert_eq!(findings(&xml).iter().map(Diagnostic::name).collect::<Vec<_>>(), [Some(name)], "{xml}");
        assert_eq!(findings(&xml.replace(old, new)), [], "{xml}");
    }
}

#[test]
fn every_fix_for_a_public_file_works() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/trees");
    let Ok(table) = std::fs::read_to_string(folder.join("EXPECTED.tsv")) else {
        return eprintln!("skipped: there is no ../shared/trees");
    };
    let mut applied = 0;
    for path in table.lines().skip(1).filter_map(|row| row.split('\t').next()) {
        let Ok(text) = std::fs::read_to_string(folder.join(path)) else { continue };
        let text = text.trim_start_matches('\u{feff}');
        let before = findings(text);
        let errors = |found: &[Diagnostic]| found.iter().filter(|found| !found.is_warning()).count();
        for found in before.iter().filter(|found| found.is_warning() && !found.edits().is_empty()) {
            let left = findings(&edited(text, "test.xml", found));
            let is_same =
                |other: &&Diagnostic| (other.message(), other.line()) == (found.message(), found.line());
            assert_eq!((left.iter().find(is_same), errors(&left)), (None, errors(&before)), "{path}");
            applied += 1;
        }
    }
    assert!(applied > 10, "{applied}");
}
