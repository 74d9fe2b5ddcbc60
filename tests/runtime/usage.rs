//! Testing a tree: addresses, assertions, merging and mocks.

use std::time::Duration;

use tickwood::{Leaf, Library, Mock, Mocks, Profile, Status, Tick, Tree};

use crate::baselines::failure;
use crate::support::{logged_tick, mocked};

const GUARD: &str = r#"<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <ReactiveSelector>
      <When name="fight"><Sees/><Move/><Shoot/></When>
      <Sequence name="a/b"><SubTree ID="Round"/><SubTree ID="Round"/></Sequence>
    </ReactiveSelector>
  </BehaviorTree>
  <BehaviorTree ID="Round"><Move/></BehaviorTree>
</root>"#;

fn guard(sees: &str) -> Tree<Mock> {
    mocked(GUARD, [("Sees", sees), ("Shoot", "SSSF")])
}

fn profiled(tree: &Tree<Mock>, ticks: usize) -> Profile {
    let mut profile = Profile::new(tree);
    add_ticks(&mut profile, tree, ticks);
    profile
}

fn add_ticks(profile: &mut Profile, tree: &Tree<Mock>, ticks: usize) {
    let mut agent = tree.spawn(0);
    for _ in 0..ticks {
        agent.tick_with(&mut (), Duration::ZERO, profile);
    }
}

#[track_caller]
fn assert_mentions(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "{words:?} are not all in\n{text}");
}

#[test]
fn an_address_is_a_name_a_kind_an_id_or_a_path() {
    let tree = guard("S");
    for (address, index) in [
        ("fight", 1),
        ("When", 1),
        ("ReactiveFallback", 0),
        ("Shoot", 4),
        ("fight/Move", 3),
        ("ReactiveSelector/Shoot", 4),
        ("Move[2]", 7),
        ("Round[2]", 8),
        ("Round[2]/Move", 9),
        ("a/b", 5),
        (r"a\/b/Move[1]", 7),
    ] {
        assert_eq!(tree.find(address).unwrap().index(), index, "{address}");
    }
    for node in tree.nodes() {
        assert_eq!([tree.find(&node.address()).unwrap(), tree.find(&node.path()).unwrap()], [node; 2]);
    }
}

#[test]
fn an_address_that_matches_none_or_several_lists_the_candidates() {
    let tree = guard("S");
    assert_mentions(tree.find("Move").unwrap_err(), &["matches 3 nodes", "`fight/Move`", "test.xml:8"]);
    assert_mentions(tree.find("figth/Shoot").unwrap_err(), &["did you mean `fight`?"]);
    assert_mentions(tree.find("Round/Shoot").unwrap_err(), &["come close", "`Shoot`"]);
    for address in ["", "/", "Move[0]", "Move[4]", "Move[", "fight/", "Shoot/fight"] {
        assert!(tree.find(address).is_err(), "{address}");
    }
}

#[test]
fn assertions_hold_at_the_figures_of_their_twins() {
    // 4 fights in 16 ticks, of which one fails and falls through to the rounds.
    let profile = profiled(&guard("SFFF"), 16);
    profile.assert_usage("Shoot", 25.0..=25.0);
    profile.assert_success_rate("Shoot", 75.0..=75.0);
    profile.assert_usage_by_kind("Move", 100.0..);
    profile.assert_usage_by_kind("Round", 81.25..=81.25);
    profile.assert_all_used();
    profile.assert_no_faults();
    assert_eq!((profile.usage("Shoot").unwrap(), profile.success_rate("Shoot").unwrap()), (25.0, Some(75.0)));
}

#[test]
fn usage_by_kind_counts_every_node_that_a_spelling_finds() {
    let trees = "<BehaviorTree ID='Dig'><A/></BehaviorTree><BehaviorTree ID='Sequence'><B/></BehaviorTree>";
    for (one, other, kind) in [
        ("<SubTree ID='Dig'/>", "<SubTree ID='Sequence'/>", "SubTree"),
        ("<Sequence><A/></Sequence>", "<SubTree ID='Sequence'/>", "Sequence"),
        ("<Selector><A/></Selector>", "<Fallback><A/></Fallback>", "Fallback"),
    ] {
        let main =
            format!("<BehaviorTree ID='Main'><RandomSelector>{one}{other}</RandomSelector></BehaviorTree>");
        let xml = format!("<root BTCPP_format='4' main_tree_to_execute='Main'>{main}{trees}</root>");
        let profile = profiled(&mocked(&xml, []), 100);
        assert_eq!(profile.usage_by_kind(kind).unwrap(), 100.0, "{kind}");
        if kind == "SubTree" {
            profile.assert_usage_by_kind("Dig", 30.0..70.0);
        }
    }
}

#[test]
fn usage_by_kind_refuses_a_name_and_corrects_a_slip() {
    let profile = profiled(&guard("S"), 1);
    assert_mentions(profile.usage_by_kind("fight").unwrap_err(), &["not a kind of node", "`usage`"]);
    assert_mentions(profile.usage_by_kind("Shot").unwrap_err(), &["did you mean `Shoot`?"]);
}

#[test]
fn cleaning_up_after_the_games_halt_is_no_usage_however_many_kinds_there_are() {
    for kinds in [1, 70] {
        let others: String = (0..kinds).map(|kind| format!("<Kind{kind}/>").repeat(2)).collect();
        let job = "<TryCatch catch_on_halt='true'><Work/><Tidy/></TryCatch>";
        let xml = format!("<BehaviorTree><Sequence>{others}{job}<Tidy/></Sequence></BehaviorTree>");
        let tree = mocked(&xml, [("Work", "R")]);
        let (mut agent, mut profile) = (tree.spawn(0), Profile::new(&tree));
        agent.tick_with(&mut (), Duration::ZERO, &mut profile);
        agent.halt_with(&mut (), &mut profile);
        let visits = profile.node("TryCatch/Tidy").unwrap().visits;
        assert_eq!((visits, profile.usage_by_kind("Tidy").unwrap()), (1, 0.0), "{kinds} kinds");
    }
}

#[test]
fn a_failed_assertion_prints_the_tree_with_the_node_marked() {
    let profile = profiled(&guard("SFFF"), 16);
    let message = failure(|| profile.assert_usage("Shoot", ..25.0));
    assert_mentions(&message, &["`Shoot` is used in 25.00% of ticks", "..25.0", "Guard: 16 ticks", "Sees"]);
    let marked: Vec<&str> = message.lines().filter(|line| line.starts_with('>')).collect();
    assert!(marked.len() == 1 && marked[0].contains("Shoot"), "{message}");
    assert_mentions(failure(|| profile.assert_success_rate("Shoot", 80.0..)), &["75.00%"]);
    assert_mentions(failure(|| profile.assert_usage_by_kind("Move", ..100.0)), &["100.00%"]);
    assert_mentions(failure(|| profile.assert_usage("Shot", ..)), &["did you mean `Shoot`?"]);
}

#[test]
fn a_failed_assertion_on_a_guarded_branch_says_that_checks_count_as_use() {
    let profile = profiled(&guard("SFFF"), 16);
    assert_mentions(failure(|| profile.assert_usage("fight", ..30.0)), &["100.00%", "held in 25.00%"]);
    assert!(!failure(|| profile.assert_usage("Shoot", ..1.0)).contains("its branch"));

    let listener = mocked("<BehaviorTree><OnEvent key='{noise}'><Look/></OnEvent></BehaviorTree>", []);
    assert_mentions(failure(|| profiled(&listener, 4).assert_usage("OnEvent", ..1.0)), &["a node inside it"]);
}

#[test]
fn one_profile_serves_a_tree_and_its_archetypes() {
    let xml = "<root BTCPP_format='4'>
        <BehaviorTree ID='Bee'><Keys><Key name='speed' default='4'/></Keys><Fly speed='{speed}'/></BehaviorTree>
        <BehaviorTree ID='Drone' extends='Bee'><Keys><Key name='speed' default='2'/></Keys></BehaviorTree>
      </root>";
    let mut library = Library::new();
    library.add_xml("bees.xml", xml).unwrap();
    let [bee, drone] = ["Bee", "Drone"].map(|id| Mocks::new().tree(&library, id).unwrap());
    let mut profile = profiled(&bee, 3);
    add_ticks(&mut profile, &drone, 2);
    assert_eq!(profile.node("Fly").unwrap().visits, 5);
}

#[test]
fn unused_nodes_are_named_unless_excused() {
    let profile = profiled(&guard("F"), 5);
    assert_eq!(profile.unused().unwrap().iter().map(|node| node.index()).collect::<Vec<_>>(), [3, 4]);
    assert_mentions(failure(|| profile.assert_all_used()), &["2 of 10", "`fight/Move` (test.xml:4)"]);
    assert_mentions(failure(|| profile.assert_all_used_except(["Shoot"])), &["1 of 10"]);
    assert_mentions(failure(|| profile.assert_success_rate("Shoot", ..)), &["never finished"]);
    profile.assert_all_used_except(["fight"]);
}

#[test]
fn a_profile_shows_faults_with_their_file_and_line() {
    let profile = profiled(&mocked("<BehaviorTree>\n<Script code=\"x := 1 / 0\"/></BehaviorTree>", []), 3);
    assert_mentions(failure(|| profile.assert_no_faults()), &["×3", "test.xml:2", "division by zero"]);
}

#[test]
fn no_assertion_holds_without_ticks_or_after_an_agent_of_another_tree() {
    let mut mixed = profiled(&guard("SF"), 4);
    add_ticks(&mut mixed, &mocked("<BehaviorTree><Shoot/></BehaviorTree>", []), 1);
    let mut merged = profiled(&guard("SF"), 4);
    merged.merge(&mixed).unwrap();
    for (profile, words) in
        [(Profile::new(&guard("S")), "no ticks"), (mixed, "another tree"), (merged, "another tree")]
    {
        assert_mentions(failure(|| profile.assert_usage("Shoot", ..)), &[words]);
        assert_mentions(failure(|| profile.assert_usage_by_kind("Move", ..)), &[words]);
        assert_mentions(failure(|| profile.assert_success_rate("Shoot", ..)), &[words]);
        assert_mentions(failure(|| profile.assert_all_used()), &[words]);
        assert_mentions(failure(|| profile.assert_no_faults()), &[words]);
    }
}

#[test]
fn merged_profiles_equal_one_that_saw_every_agent() {
    use crate::generate::{Move, cases, check};
    check(100, cases(), |case| {
        let tree = case.tree();
        let [mut whole, mut first, mut second] = [(); 3].map(|()| Profile::new(&tree));
        for (seed, part) in [(1, &mut first), (2, &mut second)] {
            let (mut agent, mut stage) = (tree.spawn(seed), Default::default());
            for &step in case.moves.iter().chain(&[Move::Tick(Duration::ZERO)]) {
                match step {
                    Move::Tick(dt) => agent.tick_with(&mut stage, dt, &mut (&mut whole, &mut *part)),
                    _ => step.play(&mut agent, &mut stage).unwrap_or(Status::Success),
                };
            }
        }
        first.merge(&second)?;
        proptest::prop_assert_eq!(first.nodes(), whole.nodes());
        for node in tree.nodes() {
            proptest::prop_assert_eq!(first.usage_by_kind(node.tag())?, whole.usage_by_kind(node.tag())?);
        }
        Ok(())
    });
    let other = profiled(&mocked("<BehaviorTree><Shoot/></BehaviorTree>", []), 1);
    assert_mentions(profiled(&guard("S"), 1).merge(&other).unwrap_err(), &["different trees"]);
}

fn library(nodes: &str) -> Library {
    let mut library = Library::new();
    library.add_xml("test.xml", &format!("<BehaviorTree>{nodes}</BehaviorTree>")).unwrap();
    library
}

#[test]
fn leaves_of_a_kind_share_a_script_unless_one_is_named() {
    let xml = r#"<BehaviorTree><ParallelAll><A/><A/><A name="odd"/><B/></ParallelAll></BehaviorTree>"#;
    let tree = mocked(xml, [("A", "s, s, f"), ("odd", "F")]);
    for mut agent in [tree.spawn(0), tree.spawn(0)] {
        let ticks = [(); 2].map(|()| logged_tick(&mut agent, Duration::ZERO));
        assert_eq!(ticks, ["Failure A=S A=S A=F B=S", "Failure A=F A=S A=F B=S"]);
    }
}

#[test]
fn a_chance_is_a_rate_of_success() {
    for (chance, range) in [("0%", 0.0..=0.0), ("30 %", 27.0..=33.0), ("100%", 100.0..=100.0)] {
        profiled(&guard(chance), 2000).assert_success_rate("Sees", range);
    }
}

#[test]
fn a_bad_script_or_one_for_no_leaf_is_refused() {
    for script in ["", "SX", "101%", "-1%", "NaN%", "0.3"] {
        assert!(Mocks::new().leaf("Any", script).is_err(), "{script}");
    }
    let error = Mocks::new().leaf("Shot", "S").unwrap().tree(&library("<Shoot/>"), "").unwrap_err();
    assert_mentions(error, &["no leaf `Shot`", "did you mean `Shoot`?"]);
}

#[test]
fn an_unknown_node_with_children_runs_as_a_sequence() {
    let tree = mocked("<BehaviorTree><Combo><A/><B/></Combo></BehaviorTree>", [("B", "RF")]);
    assert_mentions(&tree.warnings()[0], &["`Combo`", "runs as a `Sequence`"]);
    let mut agent = tree.spawn(0);
    assert_eq!([(); 2].map(|()| logged_tick(&mut agent, Duration::ZERO)), ["Running A=S B=R", "Failure B=F"]);
}

#[test]
fn mocks_replace_some_of_the_games_leaves_and_leave_the_rest() {
    #[derive(serde::Deserialize)]
    enum Npc {
        Sees,
        Shoot,
    }
    impl Leaf<u32> for Npc {
        fn tick(&self, shots: &mut u32, _: &mut Tick) -> Status {
            *shots += if matches!(self, Npc::Shoot) { 1 } else { 100 };
            Status::Success
        }
    }
    let library = library("<Sequence><Sees/><Shoot/></Sequence>");
    let tree = Mocks::new().leaf("Sees", "SF").unwrap().tree_over::<Npc>(&library, "").unwrap();
    let (mut agent, mut shots) = (tree.spawn(0), 0);
    assert_eq!([(); 2].map(|()| agent.tick(&mut shots, Duration::ZERO)), [Status::Success, Status::Failure]);
    assert_eq!(shots, 1);
}
