//! Training and walking through the trees.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use waypoints::{
    data::{Cell, Direction, Row, Trace, Track, Turn, Walk},
    experiments::{Contender, Lab},
    method::*,
    metrics::Averages,
    simulated_areas,
    travel::{LEARNING_TRAVEL_XML, TRAVEL_XML, TravelTree},
};

use crate::{assert_near, field, trace};

fn trained<L: Learner>(mut learner: L, traces: &[Trace]) -> L {
    TravelTree::learning().train(&mut learner, &Vec::from_iter(traces), &mut ());
    learner
}

/// Two legs, with 8 moves and 2 pauses in all.
fn errand() -> Trace {
    trace(&field(4, 3), (0, 0), &[((2, 0), "S.EEN"), ((3, 1), "W.EES")])
}

/// The tree of Figure 4.1 with the decorator over the text from `first` to `last`.
fn decorated(first: &str, last: &str) -> TravelTree {
    let xml = TRAVEL_XML.replacen(first, &format!("<LearnOnSuccess target=\"SetWaypoint\">{first}"), 1);
    TravelTree::from_xml(&xml.replacen(last, &format!("{last}</LearnOnSuccess>"), 1)).unwrap()
}

#[test]
fn known_step_probabilities_are_recovered() {
    const FORWARD_RIGHT_BACK_LEFT: [f64; 4] = [0.6, 0.2, 0.05, 0.15];
    // The goal keeps due east of the walker, so all four steps are always on offer.
    let (map, mut rng) = (field(25, 25), SplitMix64::seed_from_u64(1));
    let mut chase = |_| {
        let mut rows = vec![Row { cell: Cell::new(10, 12), goal: Cell::new(10, 12) }];
        for step in 0..8 {
            let (from, mut roll) = (rows[step].cell, rng.random::<f64>());
            let turn = FORWARD_RIGHT_BACK_LEFT.iter().position(|share| {
                roll -= share;
                roll < 0.0
            });
            let cell = from.step(Direction::East.turned(Turn::ALL[turn.unwrap()]));
            rows.push(Row { cell, goal: Cell::new(23 + step as i32 % 2, from.y) });
        }
        Trace::new(&map, rows).unwrap()
    };
    let walkers: Vec<_> = (0..1500).map(&mut chase).collect();
    let probe = trace(&map, (10, 12), &[((24, 12), ".")]);
    let learners: [&dyn Learner; 2] =
        [&trained(PaperMethod::default(), &walkers), &trained(DetourMethod::default(), &walkers)];
    assert_eq!(learners.map(Learner::examples), [12_000; 2]);

    let agents = TravelTree::learning().simulate(learners[0], &[&probe; 12_000], 1, 0, &mut ());
    let went = |turn| {
        let cell = Cell::new(10, 12).step(Direction::East.turned(turn));
        agents.iter().filter(|track| track.at(1) == cell).count() as f64 / 12_000.0
    };
    assert_near(&Turn::ALL.map(went), &FORWARD_RIGHT_BACK_LEFT, 0.015);
}

#[test]
fn both_methods_reproduce_walkers_who_step_back_one_time_in_five() {
    let (corridor, mut rng) = (field(80, 1), SplitMix64::seed_from_u64(2));
    let mut walker = |_| {
        let (mut steps, mut x) = (String::new(), 40);
        while x < 70 {
            let back = rng.random_bool(0.2);
            steps.push(if back { 'W' } else { 'E' });
            x += if back { -1 } else { 1 };
        }
        trace(&corridor, (40, 0), &[((70, 0), &steps)])
    };
    let walkers: Vec<_> = (0..400).map(&mut walker).collect();
    let learners: [&dyn Learner; 2] =
        [&trained(PaperMethod::default(), &walkers), &trained(DetourMethod::default(), &walkers)];
    for learner in learners {
        let agents = TravelTree::learning().simulate(learner, &Vec::from_iter(&walkers), 1000, 0, &mut ());
        // 30 cells at 0.8 - 0.2 cells a move.
        assert_near(&[Averages::of(&agents).moves], &[50.0], 2.5);
    }
}

#[test]
fn learn_is_called_once_for_each_success_of_move() {
    let tree = TravelTree::learning();
    let (mut model, mut profile) = (PaperMethod::default(), tree.profile());
    tree.train(&mut model, &[&errand(), &errand()], &mut profile);
    let (set_waypoint, moves) = (profile.node("SetWaypoint").unwrap(), profile.node("Move").unwrap());
    assert_eq!((set_waypoint.learn_calls, moves.successes, model.examples()), (16, 16, 16));
    assert!(moves.visits > moves.successes, "Move runs on while the player pauses");
    profile.assert_all_used();
}

#[test]
fn without_the_decorator_nothing_is_learned() {
    let kept: Vec<_> = LEARNING_TRAVEL_XML.lines().filter(|line| !line.contains("LearnOnSuccess")).collect();
    let tree = TravelTree::from_xml(&kept.join("\n")).unwrap();
    let (mut model, mut profile) = (PaperMethod::default(), tree.profile());
    tree.train(&mut model, &[&errand()], &mut profile);
    assert_eq!(
        (profile.node("SetWaypoint").unwrap().learn_calls, profile.node("Move").unwrap().successes),
        (0, 8)
    );
    assert_eq!(serde_json::to_value(&model).unwrap(), serde_json::to_value(PaperMethod::default()).unwrap());
    assert_eq!(tree.simulate(&model, &[&errand()], 100, 0, &mut ())[0].tally().moves, 4);
}

#[test]
fn moving_the_decorator_changes_when_learning_happens() {
    let examples = |tree: TravelTree| {
        let mut model = PaperMethod::default();
        tree.train(&mut model, &[&errand()], &mut ());
        model.examples()
    };
    assert_eq!(examples(decorated("<Move", "<Move waypoint=\"{waypoint}\"/>")), 8, "every move");
    assert_eq!(examples(decorated("<LoopUntil>", "</LoopUntil>")), 2, "the last move of each leg");
    assert_eq!(examples(decorated("<GeneratePath", "path=\"{path}\"/>")), 0, "before any move");
}

#[test]
fn agents_that_walk_alone_do_not_learn() {
    let (tree, model) = (TravelTree::learning(), trained(PaperMethod::default(), &[errand()]));
    let mut profile = tree.profile();
    let tracks = tree.simulate(&model, &[&errand()], 1000, 0, &mut profile);
    assert_eq!(profile.node("SetWaypoint").unwrap().learn_calls, 0);
    assert_eq!(profile.node("Move").unwrap().successes, u64::from(tracks[0].tally().moves));
}

#[test]
fn lingering_and_giving_up_do_not_put_the_replay_out_of_step() {
    let player = trace(&field(9, 1), (0, 0), &[((1, 0), "E.E"), ((8, 0), "EE."), ((2, 0), "WW")]);
    assert_eq!(player.track().tally().moves, 6);
    // The move off the first goal belongs to no leg.
    assert_eq!(trained(PaperMethod::default(), &[player]).examples(), 5);
}

#[test]
fn an_agent_knows_only_the_start_and_the_goals() {
    let direct = trace(&field(4, 3), (0, 0), &[((2, 0), "EE"), ((3, 1), "ES")]);
    let model = trained(DetourMethod::default(), &simulated_areas()[0].traces);
    let walk = |errand| TravelTree::learning().simulate(&model, &[errand], 50, 3, &mut ()).remove(0);
    assert_eq!(walk(&errand()).cells(), walk(&direct).cells());
}

#[test]
fn agents_keep_to_open_cells_and_reach_their_goals() {
    let [village, keep] = simulated_areas();
    assert_eq!([village.traces.len(), keep.traces.len()], [20, 17]);
    let model = trained(PaperMethod::default(), &village.traces);
    let tracks = TravelTree::learning().simulate(&model, &Vec::from_iter(&keep.traces), 10_000, 0, &mut ());
    for (track, errand) in tracks.iter().zip(&keep.traces) {
        assert!(
            track.cells().windows(2).all(|step| keep.map.neighbours(step[0]).any(|cell| cell == step[1]))
        );
        let mut cells = track.cells().iter();
        assert!(errand.legs().iter().all(|leg| cells.any(|&cell| cell == leg.goal)));
        assert_eq!(cells.next(), None);
    }
}

#[test]
fn a_tree_that_never_arrives_still_ends() {
    let tree = TravelTree::from_xml(
        "<BehaviorTree ID='T'><Loop><AtTarget target='{target}'/></Loop></BehaviorTree>",
    )
    .unwrap();
    let mut model = PaperMethod::default();
    tree.train(&mut model, &[&errand()], &mut ());
    assert_eq!(tree.simulate(&model, &[&errand()], 5, 0, &mut ())[0].cells(), [Cell::new(0, 0); 6]);
}

#[test]
fn move_takes_several_ticks_to_a_far_waypoint() {
    let tree =
        TravelTree::from_xml("<BehaviorTree ID='T'><Move waypoint='{target}'/></BehaviorTree>").unwrap();
    let walk =
        |tree: &TravelTree| tree.simulate(&PaperMethod::default(), &[&errand()], 50, 0, &mut ()).remove(0);
    assert_eq!(walk(&tree).cells(), walk(&TravelTree::plain()).cells());
}

#[test]
fn a_tree_without_a_target_is_refused() {
    let error = TravelTree::from_xml(&TRAVEL_XML.replace("{target}", "{goal}")).err().unwrap();
    assert!(error.to_string().contains("{target}"), "{error}");
}

#[test]
fn every_part_of_the_method_can_be_replaced() {
    struct OffTheEdge;
    impl Locations for OffTheEdge {
        fn around(&self, walk: &Walk) -> PerChoice<Cell> {
            GridCells.around(walk).into_iter().filter(|cell| cell.y > 0).collect()
        }
    }
    struct Compass;
    impl ErrorFunction for Compass {
        fn label(&self, situation: &Situation, to: Cell) -> u32 {
            situation.walk.at().direction_to(to).unwrap() as u32
        }
    }
    struct EvenColumn;
    impl FeatureExtractor for EvenColumn {
        fn extract(&self, situation: &Situation, _: Cell) -> Features {
            [Feature::from(situation.walk.at().x % 2 == 0)].into_iter().collect()
        }
    }
    /// Repeats the label last seen with the feature's value.
    struct Parrot([u32; 2]);
    impl Classifier for Parrot {
        fn learn(&mut self, choices: &[Choice], taken: usize) {
            self.0[choices[taken].features[0].value as usize] = choices[taken].label;
        }
        fn weigh(&self, choices: &[Choice]) -> PerChoice<f64> {
            choices
                .iter()
                .map(|choice| f64::from(self.0[choice.features[0].value as usize] == choice.label))
                .collect()
        }
    }

    let player = trace(&field(4, 4), (0, 1), &[((1, 3), "NSESS")]);
    let method =
        trained(Method::new(OffTheEdge, Compass, EvenColumn, Parrot([0; 2])), std::slice::from_ref(&player));
    assert_eq!(method.examples(), 4, "the step onto the edge is outside L");
    let tracks: Vec<Track> = TravelTree::learning().simulate(&method, &[&player], 9, 0, &mut ());
    assert_eq!(tracks[0].cells(), [(0, 1), (1, 1), (1, 2), (1, 3)].map(|(x, y)| Cell::new(x, y)));
}

#[test]
fn learned_walks_are_nearer_to_simulated_players_than_shortest_paths() {
    let [village, keep] = simulated_areas().map(|area| area.traces);
    let lab = Lab::new([Contender::LearningTree, Contender::DetourTree, Contender::ShortestPath], 20);
    let scores = lab.evaluate(&Vec::from_iter(&village), &Vec::from_iter(&keep));
    let shortest = scores[2].1.mean;
    for (contender, summary) in &scores[..2] {
        assert!(summary.mean.path_len.abs() < shortest.path_len.abs(), "{contender:?}: {scores:?}");
        assert!(summary.mean.revisit.abs() < shortest.revisit.abs(), "{contender:?}: {scores:?}");
    }
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_cores() {
    let [village, keep] = simulated_areas();
    let run = |seed, threads| {
        let mut lab = Lab::new([Contender::LearningTree], 4);
        lab.seed = seed;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let tables = pool.install(|| lab.experiments(&village, &keep)).unwrap();
        assert_eq!((lab.progress.position(), lab.progress.length()), (32, Some(32)));
        tables
    };
    assert_eq!(run(1, 1), run(1, 3));
    assert_ne!(run(1, 1), run(2, 1));
}
