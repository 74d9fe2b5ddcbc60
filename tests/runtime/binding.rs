//! How serde reads the game's leaves from elements.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tickwood::{Children, Error, In, Leaf, Library, Out, Status, Tick, Tree};

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "the fields are read through `Debug`")]
enum Npc {
    Idle,
    #[serde(rename = "go_to", alias = "MoveTo")]
    Go {
        #[serde(rename = "to", alias = "goal")]
        place: (f32, f32),
        #[serde(default)]
        gait: Gait,
        within: Option<Duration>,
    },
    Wait(Duration),
    Aim(Aim),
    Route {
        stops: Vec<[u8; 2]>,
    },
    Count {
        into: Out<u32>,
    },
    Say {
        text: In<String>,
    },
    Twice {
        child: Children<1, 1>,
    },
    Combat(Combat),
}

#[derive(Debug, Default, Deserialize)]
enum Gait {
    #[default]
    Walk,
    Run,
}

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "the fields are read through `Debug`")]
struct Aim {
    steady: bool,
    shots: u8,
}

#[derive(Debug, Deserialize)]
enum Combat {
    Shoot,
    Melee(Melee),
}

#[derive(Debug, Deserialize)]
enum Melee {
    Parry,
}

fn load<L: DeserializeOwned>(nodes: &str) -> Result<Tree<L>, Error> {
    Tree::from_xml(&format!("<BehaviorTree><Sequence>\n{nodes}</Sequence></BehaviorTree>"))
}

/// Each error's message and help.
fn complaints<L: DeserializeOwned>(nodes: &str) -> Vec<String> {
    let error = load::<L>(nodes).expect_err(nodes);
    error
        .diagnostics()
        .iter()
        .map(|found| format!("{}; {}", found.message(), found.help().unwrap_or("")))
        .collect()
}

#[track_caller]
fn assert_one_complaint<L: DeserializeOwned>(nodes: &str, words: &[&str]) {
    let found = complaints::<L>(nodes);
    assert!(found.len() == 1 && words.iter().all(|word| found[0].contains(word)), "{nodes}: {found:#?}");
}

#[test]
fn attributes_become_fields() {
    for (element, leaf) in [
        ("<Idle/>", "Idle"),
        (r#"<go_to to="1;2.5"/>"#, "Go { place: (1.0, 2.5), gait: Walk, within: None }"),
        (
            r#"<MoveTo goal=" 1; 2 " gait="Run" within="1.5s"/>"#,
            "Go { place: (1.0, 2.0), gait: Run, within: Some(1.5s) }",
        ),
        (r#"<go_to to="0;0" gait="" within=""/>"#, "Go { place: (0.0, 0.0), gait: Walk, within: None }"),
        (r#"<Wait value="200ms"/>"#, "Wait(200ms)"),
        (r#"<Aim steady="True" shots="0x10" name="aim" _x="3"/>"#, "Aim(Aim { steady: true, shots: 16 })"),
        (r#"<Route stops="1,2;3,4"/>"#, "Route { stops: [[1, 2], [3, 4]] }"),
        (r#"<Route stops=""/>"#, "Route { stops: [] }"),
        ("<Shoot/>", "Combat(Shoot)"),
        (r#"<Action ID="Parry"/>"#, "Combat(Melee(Parry))"),
    ] {
        let tree = load::<Npc>(element).unwrap();
        assert_eq!(format!("{:?}", tree.leaves().next().unwrap().1), leaf);
    }
}

#[test]
fn each_mistake_gets_one_error_that_names_it() {
    for (nodes, words) in [
        ("<Shot/>", &["no leaf `Shot`", "`Shoot`"][..]),
        ("<shoot/>", &["no leaf `shoot`", "`Shoot`"]),
        ("<Combat/>", &["no leaf `Combat`"]),
        ("<go_to/>", &["`to`"]),
        ("<Wait/>", &["`value`"]),
        (r#"<Idle speed="1"/>"#, &["`speed`"]),
        (r#"<Parry speed="1"/>"#, &["`speed`"]),
        (r#"<Wait value="1s" speed="1"/>"#, &["`speed`"]),
        (r#"<Aim steady="true" shot="1"/>"#, &["`shot`", "`shots`"]),
        (r#"<Aim steady="true" shots="256"/>"#, &["`256`", "0 to 255"]),
        (r#"<Aim steady="yes" shots="1"/>"#, &["`yes`", "`true`"]),
        (r#"<Aim steady="true" shots="{n}"/>"#, &["literal", "`In<"]),
        (r#"<Wait value="1.5"/>"#, &["`1.5s`"]),
        (r#"<go_to to="1;2;3"/>"#, &["2 items", "it has 3"]),
        (r#"<go_to to="1,5;2"/>"#, &["`1.5`"]),
        (r#"<go_to to="1;2" gait="run"/>"#, &["`Run`"]),
        (r#"<go_to to="1;2" goal="1;2"/>"#, &["duplicate", "`to`"]),
        (r#"<Count into="total"/>"#, &["`{total}`"]),
        (r#"<Count into="{k}"/><Say text="{k}"/>"#, &["`k`", "u32", "String"]),
        ("<Twice><Idle/><Idle/></Twice>", &["`Twice`", "child"]),
        ("<Twice/>", &["`Twice`", "child"]),
        ("<Idle><Idle/></Idle>", &["`Idle`", "child"]),
    ] {
        assert_one_complaint::<Npc>(nodes, words);
    }
}

#[test]
fn one_load_reports_every_error() {
    let nodes = "<Aim steady=\"maybe\" shots=\"-1\" colour=\"red\"/>\n<Aim/>\n<Dance/>\n<go_to gait=\"Fly\" within=\"soon\"/>";
    let error = load::<Npc>(nodes).unwrap_err();
    let mut lines: Vec<usize> = error.diagnostics().iter().filter_map(|found| found.line()).collect();
    lines.sort_unstable();
    assert_eq!(lines, [2, 2, 2, 3, 3, 4, 5, 5, 5], "{error}");
}

#[test]
#[expect(dead_code, reason = "these types are refused, so no value is ever made")]
fn types_that_cannot_work_are_refused_by_name() {
    #[derive(Deserialize)]
    enum Twins {
        Shoot,
        Combat(Combat),
    }
    #[derive(Deserialize)]
    enum Flattened {
        Shoot {
            #[serde(flatten)]
            aim: Aim,
        },
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Combat(Combat),
    }
    #[derive(Deserialize)]
    enum Nameless {
        Shoot(u8, u8),
    }
    #[derive(Deserialize)]
    enum Endless {
        Again(Box<Endless>),
    }
    assert_one_complaint::<Twins>("<Shoot/>", &["`Combat::Shoot`", "both called"]);
    assert_one_complaint::<Flattened>("<Shoot/>", &["`Shoot`", "flatten"]);
    assert_one_complaint::<Untagged>("<Shoot/>", &["untagged"]);
    assert_one_complaint::<Nameless>("<Shoot/>", &["`Shoot`", "no names"]);
    assert_one_complaint::<Endless>("<Shoot/>", &["contains itself"]);
}

impl Leaf<Vec<&'static str>> for Combat {
    fn tick(&self, log: &mut Vec<&'static str>, _: &mut Tick) -> Status {
        log.push("tick");
        if matches!(self, Combat::Melee(Melee::Parry)) { Status::Success } else { Status::Running }
    }

    fn halt(&self, log: &mut Vec<&'static str>, _: &mut Tick) {
        log.push("halt");
    }

    fn learn(&self, log: &mut Vec<&'static str>, _: &mut Tick) {
        log.push("learn");
    }
}

#[test]
fn a_group_is_forwarded_every_call() {
    #[derive(Deserialize)]
    enum Soldier {
        Combat(Combat),
    }
    tickwood::leaf_groups!(impl Leaf<Vec<&'static str>> for Soldier { Combat });

    let tree =
        load::<Soldier>(r#"<LearnOnSuccess target="Shoot"><Parry/></LearnOnSuccess><Shoot/>"#).unwrap();
    let (mut agent, mut log) = (tree.spawn(0), Vec::new());
    agent.tick(&mut log, Duration::ZERO);
    agent.halt(&mut log);
    assert_eq!(log, ["tick", "learn", "tick", "halt"]);
}

#[test]
fn a_function_can_make_the_leaves_instead() {
    let mut library = Library::new();
    let xml = r#"<BehaviorTree><Jump name="hop" height="HIGH" _note="x"/></BehaviorTree>"#;
    library.add_constant("HIGH", 3).add_xml("open.xml", xml).unwrap();
    let tree = library.tree_with("", |element| {
        let (height, spin) = (element.get::<u8>("height")?, element.get::<Option<u8>>("spin")?);
        let attributes: Vec<_> = element.attributes().collect();
        Ok(format!("{} {:?} {attributes:?} {height} {spin:?}", element.tag(), element.name()))
    });
    assert_eq!(tree.unwrap().leaves().next().unwrap().1, r#"Jump Some("hop") [("height", "HIGH")] 3 None"#);
    let error = library.tree_with("", |element| element.get::<u8>("speed")).unwrap_err();
    assert!(error.to_string().contains("`speed`") && error.diagnostics()[0].line() == Some(1), "{error}");
}

#[test]
fn a_group_used_as_a_leaf_is_explained() {
    #[derive(Debug, Deserialize)]
    enum Dish {
        Soup,
    }
    #[derive(Debug, Deserialize)]
    enum Chef {
        Cook(Dish),
    }
    let error = Tree::<Chef>::from_xml("<BehaviorTree><Cook/></BehaviorTree>").unwrap_err().to_string();
    assert!(error.contains("is a group of leaves, and this one has `Soup`"), "{error}");
}
