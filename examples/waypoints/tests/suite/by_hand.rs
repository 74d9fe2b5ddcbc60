//! Cases small enough to work out on paper. The comments hold the working.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use waypoints::{
    data::{Cell, Map, Tally, Trace, Turn},
    experiments::{Contender, Lab},
    method::*,
    metrics::{Metrics, Summary},
};

use crate::{assert_near, field, trace};

const EXACT: f64 = 1e-12;

fn figures(metrics: Metrics) -> [f64; 3] {
    [metrics.dist, metrics.path_len, metrics.revisit]
}

fn compare(reference: &[Trace], simulated: &[Trace]) -> [f64; 3] {
    let [reference, simulated] =
        [reference, simulated].map(|traces| Vec::from_iter(traces.iter().map(Trace::track)));
    figures(Metrics::between(&reference, &simulated))
}

fn choice(label: u32, features: &[bool]) -> Choice {
    Choice { cell: Cell::new(0, 0), label, features: features.iter().map(|&value| value.into()).collect() }
}

fn shares(weights: &[f64]) -> Vec<f64> {
    weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
}

#[test]
fn the_three_metrics() {
    let map = field(4, 1);
    let walk = |steps| trace(&map, (0, 0), &[((3, 0), steps)]);
    // step       0 1 2 3 4 5
    // people     0 1 0 1 2 3    5 moves, 2 revisits
    //            0 0 1 2 3 3    3 moves
    // agents     0 1 2 3 3 3    3 moves, twice
    // unmatched  0 1 2 2 1 0    6 of 12
    let metrics = compare(&[walk("EWEEE"), walk(".EEE")], &[walk("EEE"), walk("EEE")]);
    assert_near(&metrics, &[0.5, 3.0 - 4.0, 0.0 - 0.4 / 2.0], EXACT);
}

#[test]
fn the_same_cell_of_another_map_is_no_match() {
    let [here, there] = [field(3, 1), field(4, 1)].map(|map| [trace(&map, (0, 0), &[((2, 0), "EE")])]);
    assert_eq!(compare(&here, &here), [0.0; 3]);
    assert_eq!(compare(&here, &there), [1.0, 0.0, 0.0]);
}

#[test]
fn dist_agrees_with_equation_one_summed_over_every_cell() {
    let (map, mut rng) = (field(13, 13), SplitMix64::seed_from_u64(1));
    for _ in 0..50 {
        let mut wander = |_| {
            let steps: String =
                (0..rng.random_range(0..7)).map(|_| char::from(b"NESW."[rng.random_range(0..5)])).collect();
            trace(&map, (6, 6), &[((0, 0), &steps)])
        };
        let [people, agents]: [[Trace; 5]; 2] = [(); 2].map(|()| std::array::from_fn(&mut wander));
        let steps = people.iter().map(|trace| trace.track().cells().len()).max().unwrap();
        let count = |traces: &[Trace], step, cell| {
            traces.iter().filter(|trace| trace.track().at(step) == cell).count()
        };
        let matched = |step| {
            map.open_cells()
                .map(|cell| count(&people, step, cell).min(count(&agents, step, cell)))
                .sum::<usize>()
        };
        let unmatched: usize = (0..steps).map(|step| 5 - matched(step)).sum();
        assert_near(&compare(&people, &agents)[..1], &[unmatched as f64 / (5 * steps) as f64], EXACT);
    }
}

#[test]
fn mean_and_standard_deviation() {
    let summary =
        Summary::of(&[1.0, 2.0, 6.0].map(|x| Metrics { dist: x, path_len: -2.0 * x, revisit: 4.0 }));
    assert_near(&figures(summary.mean), &[3.0, -6.0, 4.0], EXACT);
    // (4 + 1 + 9) / 2
    assert_near(&figures(summary.sd), &[7_f64.sqrt(), 28_f64.sqrt(), 0.0], EXACT);
}

#[test]
fn revisits_count_within_a_leg_and_pauses_do_not_count() {
    let walk = trace(&field(4, 1), (0, 0), &[((2, 0), "E.WEE"), ((0, 0), "W.W")]);
    let tallies: Vec<_> = walk.legs().iter().map(|leg| leg.tally).collect();
    assert_eq!(tallies, [Tally { moves: 4, revisits: 2 }, Tally { moves: 2, revisits: 0 }]);
    assert_eq!(walk.track().tally(), Tally { moves: 6, revisits: 2 });
}

#[test]
fn a_leg_ends_on_reaching_or_changing_the_goal() {
    let walk = trace(&field(9, 1), (0, 0), &[((1, 0), "E.."), ((8, 0), "EE"), ((2, 0), "W")]);
    let legs: Vec<_> = walk.legs().iter().map(|leg| (leg.goal.x, leg.steps.clone())).collect();
    assert_eq!(legs, [(1, 1..2), (8, 4..6), (2, 6..7)]);

    let (earlier, later) = walk.halves().unwrap();
    assert_eq!((earlier.legs().len(), later.legs().len()), (1, 2));
    assert_eq!(later.track().at(0), Cell::new(1, 0));
    assert!(earlier.halves().is_none());
}

#[test]
fn steps_are_labelled_relative_to_the_path() {
    let map = Map::from_fn(5, 5, |cell| cell != Cell::new(2, 3));
    let mut walk = trace(&map, (2, 1), &[]).start();
    walk.step(Cell::new(2, 2));
    let choices = |goal| {
        let path = map.path_to(goal);
        let heading = path.heading(walk.at()).unwrap();
        PaperMethod::default().choices(&Situation {
            walk: &walk,
            path: &path,
            heading,
            allowance: Allowance::default(),
        })
    };
    let labels =
        |goal| choices(goal).iter().map(|choice| Turn::ALL[choice.label as usize]).collect::<Vec<_>>();
    // On offer are north, east and west; south is a wall.
    assert_eq!(labels(Cell::new(4, 2)), [Turn::Left, Turn::Forward, Turn::Back]);
    assert_eq!(labels(Cell::new(2, 0)), [Turn::Forward, Turn::Right, Turn::Left]);
    assert_eq!(labels(Cell::new(4, 0)), [Turn::Forward, Turn::Forward, Turn::Back]);
    // Heading east, the walker came from its left.
    assert_eq!(choices(Cell::new(4, 2))[0].features[..], [false, false, false, true].map(Feature::from));
}

#[test]
fn naive_bayes_with_add_one_smoothing() {
    let mut bayes = NaiveBayes::default();
    for (label, features) in [(0, [true, false]), (0, [true, true]), (0, [false, false]), (1, [false, true])]
    {
        bayes.learn(&[choice(label, &features)], 0);
    }
    let probabilities = |labels: &[u32]| {
        shares(&bayes.weigh(&labels.iter().map(|&label| choice(label, &[true, false])).collect::<Vec<_>>()))
    };
    // Class 0: 4 * 3/5 * 3/5. Class 1: 2 * 1/3 * 1/3. Class 2, never seen: 1 * 1/2 * 1/2.
    // In 900ths those are 1296, 200 and 225.
    assert_near(&probabilities(&[0, 1, 2]), &[1296.0 / 1721.0, 200.0 / 1721.0, 225.0 / 1721.0], EXACT);
    // A blocked step is left out, and two forward steps share their class.
    assert_near(&probabilities(&[1, 2]), &[200.0 / 425.0, 225.0 / 425.0], EXACT);
    assert_near(&probabilities(&[0, 0, 1]), &[648.0 / 1496.0, 648.0 / 1496.0, 200.0 / 1496.0], EXACT);
}

#[test]
fn log_linear_allows_for_what_was_on_offer() {
    let mut model = LogLinear::default();
    let offer = |labels: &[u32]| labels.iter().map(|&label| choice(label, &[])).collect::<Vec<_>>();
    // 0 beats 1 by two to one and 1 beats 2 by three to one, so the three stand as 6 : 3 : 1.
    for (labels, taken, times) in [([0, 1], 0, 2000), ([0, 1], 1, 1000), ([1, 2], 0, 3000), ([1, 2], 1, 1000)]
    {
        model.weigh(&offer(&labels));
        (0..times).for_each(|_| model.learn(&offer(&labels), taken));
    }
    assert_near(&shares(&model.weigh(&offer(&[0, 1, 2]))), &[0.6, 0.3, 0.1], 0.002);
}

#[test]
fn position_goal_repeats_a_route_that_is_not_the_shortest() {
    let detour = trace(&field(3, 3), (0, 0), &[((2, 0), "SSEENN")]);
    let model = PositionGoal::train(&[&detour; 500]);
    let track = model.walk(&detour, 100, &mut SplitMix64::seed_from_u64(1));
    assert_eq!(track.cells(), detour.track().cells());
    assert_eq!(model.walk(&detour, 2, &mut SplitMix64::seed_from_u64(1)).tally().moves, 2);
}

#[test]
fn the_replayed_and_the_shortest_contenders() {
    let map = field(4, 1);
    let [train, test] = ["EWEWEEE", "EWEEE"].map(|steps| trace(&map, (0, 0), &[((3, 0), steps)]));
    let scores = Lab::new([Contender::TrainingSet, Contender::ShortestPath], 2).evaluate(&[&train], &[&test]);
    // test      0 1 0 1 2 3
    // train     0 1 0 1 0 1    7 moves in all, 4 revisits
    // shortest  0 1 2 3 3 3
    assert_near(&figures(scores[0].1.mean), &[2.0 / 6.0, 2.0, 4.0 / 7.0 - 0.4], EXACT);
    assert_near(&figures(scores[1].1.mean), &[3.0 / 6.0, -2.0, -0.4], EXACT);
}
