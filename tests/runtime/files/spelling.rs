//! Entities, names in any alphabet, and a repeated ID are read as BehaviorTree.CPP reads them.

use super::{assert_clean, assert_findings, findings, library, played, tree};

#[test]
fn only_the_entities_of_xml_are_decoded() {
    for (written, meant) in [
        ("a&&not;", "a&&not;"),
        ("a&lt;b&&copy;&amp;&times;", "a<b&&copy;&&times;"),
        ("&LT;&nbsp;&para", "&LT;&nbsp;&para"),
        ("&gt;&quot;&apos;&amp;lt;", ">\"'&lt;"),
        ("&#65;&#x42;&#00000000000000000000000000000000000067;", "ABC"),
        ("&#0;&#xD800;&#x110000;&#;&;&", "&#0;&#xD800;&#x110000;&#;&;&"),
    ] {
        let library = library(&tree(&format!("<Say text='{written}'/>")));
        for library in [super::library(&library.to_xml().unwrap()), library] {
            assert_eq!(library.node("Main").unwrap().attributes().next(), Some(("text", meant)));
        }
    }
}

#[test]
fn a_key_may_have_the_name_of_an_entity_of_html() {
    let script = "<Script code='a := 1; reg := 0; both := a&&reg;' _post='both := !both'/>";
    let xml = tree(&format!("<Sequence>{script}<ScriptCondition code='both'/></Sequence>"));
    assert_eq!(played(&xml, &[], 1), "Success");
    assert_eq!(findings(&tree("\n<Script code='a&&reg; %'/>"))[0].column(), Some(23));
}

#[test]
fn a_name_may_be_in_any_alphabet() {
    for name in ["प्रतीक्षा", "เล่น", "நில்", "می\u{200c}رود", "Cafe\u{301}", "移動・攻撃", "🏃"]
    {
        let xml = tree(&format!("<{name} {name}='1'></{name}>"));
        assert_eq!(played(&xml, &[], 1), format!("Success {name}=S"));
        assert_eq!(played(&library(&xml).to_xml().unwrap(), &[], 1), format!("Success {name}=S"));
    }
    assert_clean(&tree("<Script code='शक्ति := 1; เล่น := शक्ति; शक्ति += เล่น'/>"));
    assert_findings(&[(tree("<Walk\u{a0}fast/>"), "error: `Walk\u{a0}fast` cannot be an element's name")]);
}

#[test]
fn of_two_trees_with_one_id_the_later_runs() {
    let sub = |leaf: &str| format!("<BehaviorTree ID='Sub'><{leaf}/></BehaviorTree>\n");
    for (trees, warning) in [
        ([tree("<Old/>") + "\n", tree("<New/>")].concat(), "the `Main` on line 2"),
        ([sub("Old"), tree("<SubTree ID='Sub'/>"), sub("New")].concat(), "the `Sub` on line 2"),
    ] {
        let xml = format!("<root BTCPP_format='4'>{trees}</root>");
        assert_findings(&[(&xml, &*format!("warning: this tree never runs: {warning} replaces it"))]);
        let converted = library(&xml).to_xml().unwrap();
        assert!(converted.contains("<Old/>"));
        for xml in [xml, converted] {
            assert_eq!(played(&xml, &[], 1), "Success New=S");
        }
    }
}
