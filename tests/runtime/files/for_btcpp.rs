//! A tree is written in the words that BehaviorTree.CPP 4 loads, or with a warning that says why not.

use super::converting::flat;
use super::{assert_one, library, tree, with_subtree};

#[test]
fn what_it_spells_otherwise_is_respelled() {
    for (ours, theirs) in [
        ("<Selector><Non><A/></Non></Selector>", "<Fallback><Inverter><A/></Inverter></Fallback>"),
        ("<Control ID='ReactiveSelector'><A/></Control>", "<Control ID='ReactiveFallback'><A/></Control>"),
        (
            "<SequenceStar rewind_on_halt='0'><A/></SequenceStar>",
            "<SequenceWithMemory><A/></SequenceWithMemory>",
        ),
        ("<Action ID='nav.Go' to='1'/>", "<Action ID='nav.Go' to='1'/>"),
        ("<nav.Try><a::b x='1'/></nav.Try>", "<Decorator ID='nav.Try'><Action ID='a::b' x='1'/></Decorator>"),
        ("<Sleep duration='1.5s' msec=''/>", "<Sleep msec='1500'/>"),
        ("<Delay msec='{wait}'><A/></Delay>", "<Delay delay_msec='{wait}'><A/></Delay>"),
        ("<Timeout msec='TWO'><A/></Timeout>", "<Timeout msec='2'><A/></Timeout>"),
        ("<Repeat num_cycles=' TWO '><A/></Repeat>", "<Repeat num_cycles='2'><A/></Repeat>"),
        (
            "<Parallel policy='race'><A/></Parallel>",
            "<Parallel success_count='1' failure_count='1'><A/></Parallel>",
        ),
        ("<RunOnce then_skip='fAlse' _skipIf=''><A/></RunOnce>", "<RunOnce then_skip='false'><A/></RunOnce>"),
        (
            "<Precondition if='TRUE' else='success'><A/></Precondition>",
            "<Precondition if='true' else='SUCCESS'><A/></Precondition>",
        ),
        (
            "<LoopInt queue='${all}' value='i'><A/></LoopInt>",
            "<LoopInt queue='{all}' value='{i}'><A/></LoopInt>",
        ),
        ("<SetBlackboard output_key='{k}' value=''/>", "<SetBlackboard output_key='k' value=''/>"),
        (
            "<Inverter ID='7' by='me' _uid='1'><A/></Inverter>",
            "<!-- ID='7' by='me' --><Inverter _uid='1'><A/></Inverter>",
        ),
        ("<A ed:x='1'><ed:note/><?pi?></A>", "<!-- ed:x='1' --><A><!-- <ed:note/> --><!-- <?pi?> --></A>"),
    ] {
        let (xml, warnings) = library(&tree(ours)).add_constant("TWO", 2).to_btcpp_xml().unwrap();
        let expected = format!("<root BTCPP_format='4' main_tree_to_execute='Main'>{}</root>", tree(theirs));
        assert_eq!((flat(&xml), warnings), (expected, vec![]));
    }
}

#[test]
fn what_it_cannot_express_has_a_warning_at_its_line() {
    let call = "<SubTree ID='Sub' name='x'/>";
    let waiting = "<AsyncSequence><A/></AsyncSequence>";
    for (nodes, what) in [
        ("<When><A/><B/></When>", "has no `When`; the nearest is a `ReactiveSequence`"),
        ("<Cooldown duration='1s'><A/></Cooldown>", "has no `Cooldown`"),
        (
            "<BlackboardCheckInt value_A='1' value_B='1'><A/></BlackboardCheckInt>",
            "has no `BlackboardCheckInt`",
        ),
        (
            "<SequenceStar rewind_on_halt='true'><A/></SequenceStar>",
            "has nothing like the `SequenceStar` of version 3",
        ),
        ("<OnEvent key='{noise}'><A/></OnEvent>", "has no `OnEvent`"),
        ("<Switch variable='{v}' case_1='a'><A/><B/></Switch>", "has no `Switch`"),
        ("<Sleep duration='2s..4s'/>", "cannot wait for `2s..4s`"),
        ("<Sleep duration='1500us'/>", "cannot wait for `1500us`"),
        ("<Sleep duration='{t}'/>", "reads only milliseconds from a key"),
        ("<Repeat num_cycles='MANY'><A/></Repeat>", "cannot read `MANY` as a count"),
        ("<Sleep _custom='true'/>", "would take this for its own `Sleep`"),
        ("<A ID='7'/>", "allows no port that is called `ID`"),
        ("<A x='{$alarm}'/>", "has no keys that a squad shares"),
        ("<A _while='$alarm'/>", "has no keys that a squad shares"),
        ("<A _skipIf='{tired}'/>", "takes no braces in `_skipIf`"),
        ("<Script code='a := b.x'/>", "cannot read the `.x` in this script"),
        ("<Script code='a := len(b)'/>", "has no function `len`"),
        ("<SubTree ID='Sub' __shared_blackboard='1'/>", "ignores `__shared_blackboard`"),
        (&format!("<Sequence>{call}{call}</Sequence>"), "refuses two `SubTree`s with one `name`"),
        (&format!("<ReactiveSequence>{waiting}{waiting}</ReactiveSequence>"), "refuses two `AsyncSequence`s"),
    ] {
        let warnings = |nodes: String| library(&with_subtree(&nodes, "<A/>")).to_btcpp_xml().unwrap().1;
        let found = warnings(format!("\n{nodes}"));
        assert_one(&found, &format!("warning: BehaviorTree.CPP 4 {what}"));
        assert_eq!(found[0].line(), Some(2));
        assert_eq!(warnings(format!("<Inverter _allow='not-in-btcpp'>{nodes}</Inverter>")), []);
    }
}

#[test]
fn a_tree_needs_an_id_that_it_takes() {
    let convert = |id: &str| {
        library(&format!("<BehaviorTree ID='{id}'><Walk/></BehaviorTree>")).to_btcpp_xml().unwrap()
    };
    for id in ["Root", "My Tree", "a.b", "Walk", "Sequence"] {
        assert_one(&convert(id).1, "warning: BehaviorTree.CPP 4 refuses");
    }
    assert!(convert("").0.contains(r#"<BehaviorTree ID="Main">"#));
}
