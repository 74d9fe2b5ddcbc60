//! Attributes, elements and expressions that load, and do not do what they seem to.

use tickwood::Diagnostic;

use super::fixes::{after, assert_fix_runs, fixed, fixed_once};
use super::{assert_clean, assert_findings, findings, played, tree, with_subtree};

/// Whether a condition holds, after a script.
fn asking(code: &str, condition: &str) -> String {
    after(code, &format!("<ScriptCondition code=\"{condition}\"/>"))
}

#[test]
fn an_invented_guard() {
    for (attribute, meant) in [
        ("_onlyIf='armed'", "Success"),
        ("_if='{armed}'", "Success"),
        ("_run_when='armed || 1 &gt; 2'", "Success"),
        ("_condition='armed'", "Success"),
        ("_unless='!armed'", "Success"),
        ("_until='!armed'", "Success"),
        ("_failIf='!armed'", "Failure"),
        ("_abortIf='!armed'", "Success"),
        ("skipIf='!armed'", "Success"),
    ] {
        assert_fix_runs(
            &after("armed := false", &format!("<Charge {attribute}/>")),
            "ignored-attribute",
            &[],
            meant,
        );
    }
    let hook = after("n := 0", "<A _onDone='n := 1; n += 1'/><Loop times='{n}'><B/></Loop>");
    assert_fix_runs(&hook, "ignored-attribute", &[], "Success A=S B=S B=S");
    assert!(fixed(&tree("<A _alow='stand-in'/>"), "ignored-attribute").contains("_allow=\"stand-in\""));
    assert_findings(&[(tree("<A _zzz='hp &lt; 3'/>"), "warning: `_zzz` means nothing to the engine")]);
    assert_clean(&tree(
        "<A _collapsed='true' _uid='3' _favorite='true' _description='a > b' _online='1' ed:if='x'/>",
    ));
}

#[test]
fn attributes_of_a_tree() {
    let with = |attribute: &str, top: &str| {
        with_subtree("<SubTree ID='Sub'/>", top)
            .replace("<BehaviorTree ID='Sub'", &format!("<BehaviorTree ID='Sub' {attribute}"))
    };
    assert_fix_runs(&with("_skipIf='1 &lt; 2'", "<Action ID='Rush'/>"), "ignored-attribute", &[], "Success");
    let counted = with("pace='2'", "<Loop times='{pace}' _allow='unwritten-key'><A/></Loop>");
    assert_fix_runs(&counted, "ignored-attribute", &[], "Success A=S A=S");
    let both = findings("<BehaviorTree ID='Rush' _skipIf='tired' pace='2'><Run/></BehaviorTree>");
    let messages: Vec<_> = both.iter().map(Diagnostic::message).collect();
    assert_eq!(
        messages,
        ["`_skipIf` has no effect on `BehaviorTree`", "`pace` has no effect on `BehaviorTree`"]
    );
    assert_findings(&[(
        format!("<root _while='a'>{}</root>", tree("<A/>")),
        "warning: `_while` has no effect on `root`",
    )]);
    assert_clean(&with("_description='x' _fullpath='' xmlns:ed='e' ed:x='1'", "<A/>"));
}

#[test]
fn a_node_that_passes_for_an_editors_element() {
    for node in [
        "<ai:Shoot/>",
        "<ai:Shoot xmlns:ai='u'></ai:Shoot>",
        "<_Shoot/>",
        "<bt:Loop times='1'><Shoot/></bt:Loop>",
    ] {
        let xml = tree(&format!("<Sequence><Aim/>{node}</Sequence>"));
        assert_fix_runs(&xml, "ignored-element", &[], "Success Aim=S Shoot=S");
    }
    let known = tree("<Sequence><Action ID='ai:aim'/><ai:aim/></Sequence>");
    assert_fix_runs(&known, "ignored-element", &[], "Success ai:aim=S ai:aim=S");
    assert_clean(&tree(
        "<Sequence xmlns:e='u'><e:Note><e:Shoot/></e:Note><e:pin x='1'/><x:Todo>soon</x:Todo><_fold/><A/></Sequence>",
    ));
}

#[test]
fn braces_that_hold_more_or_less_than_a_key() {
    let names = "hero := 'Al'; foe := 'Bo'";
    let says = |text: &str, meant: &str| {
        let set = format!("<SetBlackboard output_key='line' value=\"{text}\"/>");
        after(names, &format!("{set}<ScriptCondition code=\"line == {meant}\"/>"))
    };
    for (text, meant) in [
        ("{hero} meets {foe}", "'Al meets Bo'"),
        ("&lt;{hero}&gt;", "'&lt;Al&gt;'"),
        ("{hero}{foe}", "'AlBo'"),
        ("it's {foe}", "&quot;it's Bo&quot;"),
    ] {
        assert_fix_runs(&says(text, meant), "key-in-text", &[], "Success");
    }
    for sum in ["{walk * 2}", "{walk+1}", "{ (3 - walk) }", "{3-walk}", "{walk > 0 ? 2 : 3}"] {
        let xml = after("walk := 1", &format!("<Loop times='{sum}'><A/></Loop>"));
        assert_fix_runs(&xml, "expression-in-braces", &[], "Success A=S A=S");
    }
    assert_fix_runs(&after("hp := 1", "<A _skipIf='{hp > 3}'/>"), "expression-in-braces", &[], "Success A=S");
    fixed(&tree("<Say text='{hero} meets {foe}'/>"), "key-in-text");
    fixed(&tree("<Walk speed='{walk * 2}'/>"), "expression-in-braces");
    assert_clean(&tree(
        "<A a='{left-arm}' b='{ns/goal}' c='${HOME}/x' d='[{mode: 1}]' e='{my key}' f='{{x}}' g='{a: 1}'/>",
    ));
}

#[test]
fn a_condition_whose_answer_never_changes() {
    for (code, condition, meant) in [
        ("job := 'cook'", "job != 'cook' || job != 'smith'", "Failure"),
        ("job := 'cook'", "job == 'cook' &amp;&amp; 'smith' == job", "Success"),
        ("n := 1", "n != 1 || (n != 2 || n != 3)", "Failure"),
        ("n := 1", "n &lt; 5 && n > 9", "Success"),
        ("n := 1", "5 &lt;= n || n &lt; 9", "Failure"),
        ("n := 3", "n == 1 || 2", "Failure"),
        ("job := 'smith'", "job == 'cook' || 'smith'", "Success"),
    ] {
        assert_fix_runs(&asking(code, condition), "constant-condition", &[], meant);
    }
    assert_findings(&[
        (asking("a := 1", "a || !a"), "warning: this condition always holds, whatever `a` is; change one"),
        (
            asking("a := 1; n := 1", "a && (n != 1 || n != 2)"),
            "warning: a part of this always holds, whatever `n` is",
        ),
        (after("n := 1", "<A _while='n > 3 && n == 3'/>"), "warning: this condition never holds"),
    ]);
    assert_eq!(findings(&asking("s := 1", "s != IDLE || s != BUSY"))[0].name(), Some("constant-condition"));
    for condition in [
        "n != 1 || m != 2",
        "n == 1 || n == 2",
        "n >= 3 && n &lt;= 3",
        "n &lt; 3 || n > 3",
        "n == 1 && n == '1'",
        "n == 1 || 2 == m",
    ] {
        assert_clean(&asking("n := 1; m := 1", condition));
    }
}

#[test]
fn a_check_against_a_wildcard_or_a_keys_name() {
    let check = |sort: &str, values: &str| {
        after("n := 3; m := 3", &format!("<BlackboardCheck{sort} {values}><A/></BlackboardCheck{sort}>"))
    };
    for (xml, name) in [
        (check("Int", "value_A='{n}' value_B='*'"), "constant-condition"),
        (check("String", "value_A='*' value_B='{n}'"), "constant-condition"),
        (check("Int", "value_A='n' value_B='3'"), "missing-brace"),
        (check("Double", "value_A='{n}' value_B='m'"), "missing-brace"),
    ] {
        assert_fix_runs(&xml, name, &[], "Success A=S");
    }
    assert_clean(&check("String", "value_A='{n}' value_B='m'"));
    let switch = after("n := 1", "<Switch2 variable='{n}' case_1='1' case_2='*'><A/><B/><C/></Switch2>");
    assert_findings(&[(switch, "warning: `*` is plain text")]);
}

#[test]
fn a_script_that_assigns_nothing() {
    assert_fix_runs(
        &after("hp := 9", "<When><Script code='hp &lt; 3'/><Flee/></When>"),
        "unused-value",
        &[],
        "Failure",
    );
    let hook = after("n := 0", "<A _onSuccess='n == 1'/><Loop times='{n}'><B/></Loop>");
    assert_fix_runs(&hook, "unused-value", &[], "Success A=S B=S");
}

#[test]
fn numbers_that_are_written_as_text() {
    let shop = |nodes: &str| {
        let set = |(key, value)| format!("<SetBlackboard output_key='{key}' value='{value}'/>");
        tree(&format!(
            "<Sequence>{}{nodes}</Sequence>",
            [("gold", 9), ("{price}", 10), ("tip", 2)].map(set).concat()
        ))
    };
    for nodes in [
        "<ScriptCondition code='gold &lt; price'/>",
        "<Script code='gold += tip'/><ScriptCondition code='gold == 11'/>",
        "<AlwaysSuccess _failureIf='gold + tip != 11'/>",
        "<SetBlackboard output_key='purse' value='{gold}'/><ScriptCondition code='purse &lt; price'/>",
    ] {
        let mended = fixed_once(&shop(nodes), "number-as-text", findings);
        assert!(mended.contains("<Script code=\"gold := 9\"/>"), "{mended}");
        assert_clean(&mended);
        assert_eq!([played(&shop(nodes), &[], 1), played(&mended, &[], 1)], ["Failure", "Success"]);
    }
    for condition in ["gold &lt; 10", "gold == price", "gold * tip > 3"] {
        assert_clean(&shop(&format!("<ScriptCondition code='{condition}'/>")));
    }
}
