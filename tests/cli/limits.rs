//! Input at a limit loads. Input past it gets status 1 and a short message that names the file.

use crate::{Desk, tree};

#[track_caller]
fn assert_refused(xml: &str, message: &str) {
    let desk = Desk::with(&[("big.xml", xml)]);
    for command in ["check", "run"] {
        let errors = desk.assert_says(&format!("{command} big.xml"), 1, message);
        assert!(errors.contains("big.xml") && errors.len() < 1000, "{errors}");
    }
}

#[track_caller]
fn assert_runs(xml: &str) {
    let events = Desk::with(&[("big.xml", xml)]).output("run big.xml --events --ticks 1");
    assert!(events.starts_with("1 Success"), "{events}");
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

/// Trees that each use the next one `uses` times, down to `last`.
fn subtrees(count: usize, uses: usize, last: &str) -> String {
    let caller = |id: usize| {
        let calls = format!("<SubTree ID='T{}'/>", id + 1).repeat(uses);
        format!("<BehaviorTree ID='T{id}'><Sequence>{calls}</Sequence></BehaviorTree>\n")
    };
    let callers: String = (0..count).map(caller).collect();
    format!("<root BTCPP_format='4'>{callers}<BehaviorTree ID='T{count}'>{last}</BehaviorTree></root>")
}

#[test]
fn a_file_has_16_mib() {
    let padded = |bytes: usize| tree("<A/>") + &" ".repeat(bytes - tree("<A/>").len());
    assert_runs(&padded(16 << 20));
    assert_refused(&padded((16 << 20) + 1), "larger than 16 MiB");
}

#[test]
fn a_tree_has_128_levels() {
    let deep = "more than 128 levels deep";
    assert_runs(&tree(&nested("<Loop times='1'>", "<A/>", "</Loop>", 127)));
    assert_refused(&tree(&nested("<Non>", "<A/>", "</Non>", 128)), deep);
    assert_refused(&tree(&nested("<Non>", "<A/>", "</Non>", 200_000)), deep);
    assert_refused(&nested("<root>", "", "</root>", 200_000), deep);
    let behavior = |open: &str, close: &str, depth| {
        format!("<Behavior>{}</Behavior>", nested(open, "<Node Type='Action' Name='A'/>", close, depth))
    };
    assert_runs(&behavior("<Node Type='Sequence'><Connector>", "</Connector></Node>", 127));
    assert_refused(&behavior("<Connector>", "</Connector>", 200_000), deep);
    assert_refused(&subtrees(50_000, 1, "<A/>"), deep);
}

#[test]
fn a_tree_has_a_million_nodes() {
    assert_refused(&tree(&format!("<Sequence>{}</Sequence>", "<A/>".repeat(1_000_000))), "1,000,000 nodes");
    assert_refused(&subtrees(40, 2, "<A/>"), "1,000,000 nodes");
}

#[test]
fn a_tree_has_256_mib() {
    assert_refused(&subtrees(12, 2, &format!("<Say words='{}'/>", "a".repeat(100_000))), "256 MiB");
}

#[test]
fn a_check_has_512_mib_for_all_its_trees() {
    let users: String =
        (0..300).map(|id| format!("<BehaviorTree ID='U{id}'><SubTree ID='T0'/></BehaviorTree>")).collect();
    let desk = Desk::with(&[("big.xml", &subtrees(17, 2, "<A/>").replace("</root>", &(users + "</root>")))]);
    assert!(desk.assert_says("check big.xml", 1, "more than 512 MiB").contains("big.xml:"));
}

#[test]
fn includes_nest_64_deep() {
    let desk = Desk::with(&[("65.xml", &tree("<A/>"))]);
    for level in 0..65 {
        desk.write(&format!("{level}.xml"), &format!("<root><include path='{}.xml'/></root>", level + 1));
    }
    desk.output("check 1.xml");
    assert!(desk.assert_says("check 0.xml", 1, "nested more than 64 deep").contains("64.xml:1"));
}

#[test]
fn an_expression_has_128_levels() {
    let script = |code: String| tree(&format!("<Script code='x := {code}'/>"));
    assert_runs(&script("1+".repeat(126) + "1"));
    for code in [
        "1+".repeat(200_000) + "1",
        nested("(", "1", ")", 200_000),
        "!".repeat(200_000),
        "y := ".repeat(200_000),
    ] {
        assert_refused(&script(code), "more than 128 levels high");
    }
}

#[test]
fn a_script_builds_1_mib_of_text() {
    let code = format!("t := 'ab'{}", "; t := t .. t".repeat(60));
    let desk = Desk::with(&[("big.xml", &tree(&format!("<Script code=\"{code}\"/>")))]);
    for options in ["", "--events"] {
        desk.assert_says(
            &format!("run big.xml --ticks 1 {options}"),
            1,
            "big.xml:1: Script: a script built more than 1 MiB",
        );
    }
}

#[test]
fn an_element_has_256_attributes() {
    let leaf = |count| tree(&format!("<A{}/>", (0..count).map(|n| format!(" a{n}='1'")).collect::<String>()));
    assert_runs(&leaf(256));
    assert_refused(&leaf(200_000), "more than 256 attributes");
}

#[test]
fn entities_are_never_expanded() {
    let doctype = "<!DOCTYPE root [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>";
    assert_refused(&(doctype.to_owned() + &tree("<Say words='&b;'/>")), "not expanded");
}
