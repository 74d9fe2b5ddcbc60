//! Mistakes that show inside a leaf are kept as faults.

use std::time::Duration;

use tickwood::{Error, In, InKey, InOut, Leaf, Library, Profile, Status, Tick, Tree};

#[derive(Clone, serde::Deserialize)]
enum Crop {
    Wheat,
}

#[derive(serde::Deserialize)]
enum Farmer {
    Count { n: In<u32> },
    Sow { crop: In<Crop> },
    Rest { time: In<Duration> },
    Peek { n: InKey<u32> },
    Bump { n: InOut<u32> },
    Refuse,
    MixState,
    MixMemory,
}

impl Leaf<()> for Farmer {
    fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
        match self {
            Farmer::Count { n } => tick.get(n).is_some().into(),
            Farmer::Sow { crop } => tick.get(crop).is_some().into(),
            Farmer::Rest { time } => (tick.get(time) == Some(Duration::from_secs(2))).into(),
            Farmer::Peek { n } => tick.get(n).is_some().into(),
            Farmer::Bump { n } => tick.with_mut(n, |n, _| *n += 1).is_some().into(),
            Farmer::Refuse => tick.fault("there is no field"),
            Farmer::MixState => {
                *tick.state() = 5;
                (*tick.state::<u32>() == 0).into()
            }
            Farmer::MixMemory => {
                *tick.memory::<u32>() = 5;
                (!*tick.memory::<bool>()).into()
            }
        }
    }
}

/// The status and the fault of one tick.
fn tick(script: &str, leaf: &str) -> (Status, Option<String>) {
    let xml =
        format!("<BehaviorTree><Sequence><Script code=\"{script}\"/>\n{leaf}</Sequence></BehaviorTree>");
    let tree = Tree::<Farmer>::from_xml(&xml).unwrap();
    let (mut agent, mut profile) = (tree.spawn(0), Profile::new(&tree));
    let status = agent.tick_with(&mut (), Duration::ZERO, &mut profile);
    let fault = agent.fault().map(|fault| fault.to_string());
    assert_eq!(profile.faults().first().map(ToString::to_string), fault);
    (status, fault)
}

#[test]
fn a_value_that_a_port_cannot_read_is_a_fault() {
    for (script, leaf, wanted) in [
        ("x := 7 / 2", "Count n", "u32"),
        ("x := -1", "Peek n", "u32"),
        ("x := 'many'", "Bump n", "u32"),
        ("x := 'Weat'", "Sow crop", "Crop"),
        ("x := -2", "Rest time", "Duration"),
        ("x := 0.5", "Count _post='0' n", "u32"),
    ] {
        let tag = leaf.split(' ').next().unwrap();
        let fault = format!("<text>:2: {tag}: the key `x` holds a value that is no `{wanted}`");
        assert_eq!(tick(script, &format!("<{leaf}='{{x}}'/>")), (Status::Failure, Some(fault)));
    }
}

#[test]
fn a_value_that_converts_and_an_unset_key_are_not() {
    assert_eq!(tick("x := 8 / 2.0", "<Count n='{x}'/>"), (Status::Success, None));
    assert_eq!(tick("x := 'Wheat'", "<Sow crop='{x}'/>"), (Status::Success, None));
    for leaf in ["Count", "Peek", "Bump"] {
        assert_eq!(tick("y := 1", &format!("<{leaf} n='{{x}}'/>")), (Status::Failure, None));
    }
}

#[test]
fn a_leaf_can_raise_a_fault() {
    assert_eq!(tick("0", "<Refuse/>"), (Status::Failure, Some("<text>:2: Refuse: there is no field".into())));
}

#[test]
fn state_that_is_asked_for_as_another_type_is_a_fault_and_the_result_stands() {
    for (leaf, wanted) in [("<MixState/>", "`u32`"), ("<MixMemory/>", "`bool`")] {
        let (status, fault) = tick("0", leaf);
        assert_eq!((status, fault.unwrap().rsplit(' ').next()), (Status::Success, Some(wanted)));
    }
}

#[test]
fn comparing_one_of_the_games_values_names_its_key() {
    for condition in ["crop == 'Wheat'", "'Wheat' != crop", "crop + 1 > 0"] {
        let xml = format!("<BehaviorTree><Sow crop='{{crop}}' _skipIf=\"{condition}\"/></BehaviorTree>");
        let mut agent = Tree::<Farmer>::from_xml(&xml).unwrap().spawn(0);
        agent.set("crop", Crop::Wheat).unwrap();
        agent.tick(&mut (), Duration::ZERO);
        let error = Error::from(agent.fault().unwrap()).to_string();
        assert!(error.starts_with("the key `crop` does not hold text, a number or a boolean\n"), "{error}");
    }
}

#[test]
fn a_constant_can_be_a_ports_time() {
    let mut library = Library::new();
    library.add_constant("NAP", Duration::from_secs(2));
    library.add_xml("nap.xml", "<BehaviorTree><Rest time='NAP'/></BehaviorTree>").unwrap();
    assert_eq!(
        library.main_tree::<Farmer>().unwrap().spawn(0).tick(&mut (), Duration::ZERO),
        Status::Success
    );
}
