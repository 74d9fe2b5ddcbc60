//! Which keys a sub-tree shares, and which type a key's literal takes.

use tickwood::{Error, In, Leaf, Status, Tick, Tree};

use super::{assert_findings, findings, played, tree, with_subtree};

mod map {
    #[derive(Clone, serde::Deserialize)]
    pub struct Place;
}

#[derive(Clone, serde::Deserialize)]
struct Place;

#[derive(Debug, serde::Deserialize)]
enum Npc {
    Count { to: In<u32> },
    Lock { shut: In<bool> },
    Say { words: In<String> },
    Visit { place: tickwood::Out<Place> },
    Mark { place: tickwood::Out<map::Place> },
}

impl Leaf<String> for Npc {
    fn tick(&self, said: &mut String, tick: &mut Tick) -> Status {
        match self {
            Npc::Count { to } => said.extend(tick.get(to).map(|to| to.to_string())),
            Npc::Lock { shut } => said.extend(tick.get(shut).map(|shut| shut.to_string())),
            Npc::Say { words } => said.extend(tick.get(words)),
            Npc::Visit { place } => tick.set(place, Place),
            Npc::Mark { place } => tick.set(place, map::Place),
        }
        Status::Success
    }
}

fn load(nodes: &str) -> Result<Tree<Npc>, Error> {
    Tree::from_xml(&tree(&format!("<Sequence>{nodes}</Sequence>")))
}

/// What `leaf` says of the key `k` if `condition` holds, once for each way to give `k` a literal.
fn said(literal: &str, condition: &str, leaf: &str) -> [String; 2] {
    let body = format!("<ScriptCondition code=\"{condition}\"/>{leaf}");
    let set = load(&format!("<SetBlackboard output_key='k' value='{literal}'/>{body}"));
    let passed =
        with_subtree(&format!("<SubTree ID='Sub' k='{literal}'/>"), &format!("<Sequence>{body}</Sequence>"));
    [set, Tree::from_xml(&passed)].map(|tree| {
        let mut said = String::new();
        tree.unwrap().spawn(0).tick(&mut said, Default::default());
        said
    })
}

#[test]
fn a_literal_takes_the_type_of_the_ports_that_use_its_key() {
    assert_eq!(said("007", "k .. '' == '7'", "<Count to='{k}'/>"), ["7"; 2]);
    assert_eq!(said("1", "k .. '' == 'true'", "<Lock shut='{k}'/>"), ["true"; 2]);
    assert_eq!(said("007", "k .. '' == '007'", "<Say words='{k}'/>"), ["007"; 2]);
}

#[test]
fn a_literal_that_a_subtree_is_given_is_checked_against_its_ports_at_load() {
    let xml = with_subtree("<SubTree ID='Sub' k='many'/>", "<Count to='{k}'/>");
    assert!(Tree::<Npc>::from_xml(&xml).unwrap_err().diagnostics()[0].message().contains("`many`"));
}

#[test]
fn a_clash_of_types_names_both_and_the_first_use() {
    let error = load("<Lock shut='{other}'/>\n<Count to='{k}'/>\n<Say words='{k}'/>").unwrap_err();
    let clash = &error.diagnostics()[0];
    assert_eq!(clash.message(), "the key `k` is `String` here, but `u32` elsewhere");
    assert!(clash.help().unwrap().contains(":2; give one of the two another key"), "{error}");

    let error = load("<Visit place='{k}'/><Mark place='{k}'/>").unwrap_err();
    assert!(error.to_string().contains("::map::Place` here"), "types of one name show their paths: {error}");
}

/// The leaves that a sub-tree runs `key` times, after its caller has set that key to 2.
fn rounds(key: &str, attributes: &str) -> String {
    let main = format!("<Sequence><Script code='{key} := 2'/><SubTree ID='Sub' {attributes}/></Sequence>");
    played(&with_subtree(&main, &format!("<Loop times='{{{key}}}'><A/></Loop>")), &[], 1)
}

#[test]
fn autoremap_shares_every_key_that_is_not_private_or_given() {
    assert_eq!(rounds("n", "_autoremap='true'"), "Success A=S A=S");
    assert_eq!(rounds("n", "_autoremap='true' n=''"), "Success A=S A=S");
    assert_eq!(rounds("n", "_autoremap='true' n='1'"), "Success A=S");
    assert_eq!(rounds("_n", "_autoremap='true'"), "Failure");
}

#[test]
fn a_port_with_no_default_may_be_left_empty_but_not_left_out() {
    let call = |attributes: &str| {
        let model =
            "<TreeNodesModel><SubTree ID='Sub'><output_port name='found'/></SubTree></TreeNodesModel>";
        with_subtree(&format!("<SubTree ID='Sub' {attributes}/>"), "<Look at='{found}'/>")
            .replace("</root>", &format!("{model}</root>"))
    };
    assert_eq!(findings(&call("found=''")), []);
    assert_findings(&[(call("_note='x'"), "warning: the port `found` of `Sub` has no default")]);
}
