//! Completion, hover and the outline.

use crate::{Editor, GUARD, bytes_of};

/// Each suggestion's label, and the node as it is after taking it. The node is typed into the sample's `When`.
fn offers(editor: &mut Editor, typed: &str) -> Vec<(String, String)> {
    let (before, after) = GUARD.split_at(GUARD.find("\n      </When>").unwrap());
    let marked = format!("{before}{typed}{after}");
    let items = editor.ask("completion", "ai/guard.xml", &marked, "").unwrap();
    let taken = |item: &serde_json::Value| {
        let (mut text, edit) = (marked.replace('‸', ""), &item["textEdit"]);
        text.replace_range(bytes_of(&edit["range"], &text), edit["newText"].as_str().unwrap());
        (item["label"].as_str().unwrap().to_owned(), text[before.len()..text.len() - after.len()].to_owned())
    };
    items.as_array().unwrap().iter().map(taken).collect()
}

#[test]
fn a_suggestion_fits_in_with_what_is_half_typed() {
    let mut editor = Editor::in_game();
    let cases = [
        ("<Se‸", "SeesEnemy", r#"<SeesEnemy found="${1}"/>"#),
        ("<‸", "Timeout", r#"<Timeout duration="${1}">${2}</Timeout>"#),
        (" Sh‸", "Shout", " <Shout/>"),
        ("<Sw‸/>", "Switch2", r#"<Switch2 variable="${1}" case_1="${2}" case_2="${3}"/>"#),
        ("<Sh‸ot target='1'/>", "Shoot", "<Shoot target='1'/>"),
        ("<Loop><Shout/></‸", "Loop", "<Loop><Shout/></Loop>"),
        ("<SeesEnemy ‸", "range", r#"<SeesEnemy range="${1}""#),
        ("<Action ID='Shoot' t‸='1'/>", "target", "<Action ID='Shoot' target='1'/>"),
        ("<Shout _sk‸/>", "_skipIf", r#"<Shout _skipIf="${1}"/>"#),
        ("<SubTree ID='Patrol' ‸/>", "goal", r#"<SubTree ID='Patrol' goal="${1}"/>"#),
        ("<Shoot target='{en‸}'/>", "{enemy}", "<Shoot target='{enemy}'/>"),
        ("<Shoot target='{‸", "{enemy}", "<Shoot target='{enemy}"),
        ("<Script code='🐉 &lt; he‸ + 1'/>", "health", "<Script code='🐉 &lt; health + 1'/>"),
        (r#"<Script code="alert == ‸"/>"#, "Calm", r#"<Script code="alert == 'Calm'"/>"#),
    ];
    for (typed, label, result) in cases {
        let offers = offers(&mut editor, typed);
        assert!(offers.contains(&(label.to_owned(), result.to_owned())), "{typed}: {offers:?}");
    }
}

#[test]
fn values_are_of_the_right_type() {
    let mut editor = Editor::in_game();
    let cases = [
        ("<MoveTo goal='{‸'/>", "{post} {health}"),
        ("<SubTree ID='Patrol' goal='‸'/>", "{post} {health}"),
        ("<Shout mood='‸'/>", "Calm Combat {alert} {health}"),
        ("<SeesEnemy range='‸'/>", "LOW {enemy} {sight} {health}"),
        ("<Switch variable='{alert}' case_1='‸'/>", "Calm Combat {alert} {health}"),
        (r#"<Script code="alert := 'C‸'"/>"#, "Calm Combat"),
        ("<Script code='post.‸'/>", "x y"),
        ("<SubTree ID='‸'/>", "Patrol"),
        ("<SubTree ID='{use}' among='Patrol;‸'/>", "Patrol"),
    ];
    for (typed, expected) in cases {
        let labels: Vec<_> = offers(&mut editor, typed).into_iter().map(|(label, _)| label).collect();
        assert_eq!(labels.join(" "), expected, "{typed}");
    }
}

#[test]
fn an_include_is_offered_files_and_folders() {
    let mut editor = Editor::in_game();
    for (path, expected) in [("", ["ai/", "nodes.xml"]), ("ai/", ["guard.xml", "patrol.xml"])] {
        let items =
            editor.ask("completion", "main.xml", &format!("<root><include path='{path}‸'"), "").unwrap();
        assert_eq!(items.as_array().unwrap().iter().map(|item| &item["label"]).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn hover_tells_of_nodes_ports_trees_and_keys() {
    let mut editor = Editor::in_game();
    let cases = [
        ("<Sees‸Enemy", "Holds while a foe is in view\n\n- `range` (`float`, default `12`): In metres"),
        ("<Wh‸en", "for as long as the first one holds"),
        ("fo‸und=", "written by the node, required): The nearest foe"),
        (
            "{si‸ght}",
            "`sight` (key, `float`, default `12`, min `4`, max `40`)\n\nHow far she sees, in metres",
        ),
        ("target=\"{en‸emy}", "Written by `SeesEnemy` (guard.xml:10)."),
        ("{al‸ert}", "Written by `Script` (guard.xml:11)."),
        ("Pat‸rol", "(tree, patrol.xml:1)\n\n- `goal` (`Vec2`)"),
    ];
    for (place, expected) in cases {
        let hover = editor.ask_at("hover", "ai/guard.xml", place, "").unwrap();
        assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{place}: {hover}");
    }
}

#[test]
fn a_description_stays_text_in_a_hover() {
    let text =
        "<BehaviorTree><Keys><Key name='‸a' description='![x](y) &lt;b>'/></Keys><Nap/></BehaviorTree>";
    let hover = Editor::with(&[]).ask("hover", "a.xml", text, "").unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().contains(r"!\[x\](y) \<b\>"), "{hover}");
}

#[test]
fn the_outline_nests_as_the_file_does() {
    let outline = Editor::in_game().ask("documentSymbol", "ai/guard.xml", GUARD, "").unwrap();
    let (guard, selector) = (&outline[0], &outline[0]["children"][1]);
    assert_eq!([&guard["name"], &guard["children"][0]["children"][0]["name"]], ["Guard", "sight"]);
    assert_eq!([0, 1, 2].map(|child| &selector["children"][child]["name"]), ["fight", "Patrol", "lost"]);
}

#[test]
fn no_built_in_node_lacks_an_attribute_when_it_has_been_completed() {
    let mut editor = Editor::in_game();
    let offers = offers(&mut editor, "<‸");
    assert!(offers.len() > 60);
    for (label, node) in offers {
        let children =
            "<Nap/>".repeat(label.strip_prefix("Switch").map_or(2, |cases| cases.parse().unwrap_or(1) + 1));
        let errors = [&children, "<Nap/>"].map(|children| {
            let fill = |node: String, stop| {
                node.replace(&format!(">${{{stop}}}<"), &format!(">{children}<"))
                    .replace(&format!("${{{stop}}}"), "1")
            };
            let text = format!("<BehaviorTree>{}</BehaviorTree>", (1..=8).fold(node.clone(), fill));
            let mut library = tickwood::Library::new();
            format!("{:?}", library.add_xml("a.xml", &text).map(|library| library.check()))
        });
        assert!(!errors.concat().contains("needs the attribute"), "{errors:?}");
    }
}
