//! What the manual says about real people's walks, which are not part of this repository.

use std::path::Path;

use waypoints::{
    data::{Area, Trace},
    experiments::{Contender, Lab, Scores},
    metrics::{Averages, Summary},
};

use crate::assert_near;

fn areas() -> Option<[Area; 3]> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/walks");
    if !folder.is_dir() {
        eprintln!("skipped: ../shared/walks is absent");
        return None;
    }
    Some(["A.csv", "B.csv", "C.csv"].map(|name| Area::load(folder.join(name)).unwrap()))
}

#[test]
fn the_papers_method_agrees_with_an_independent_implementation() {
    let Some([a, b, _]) = areas() else { return };
    let tables = Lab::new([Contender::LearningTree], 60).experiments(&a, &b).unwrap();
    // That implementation's means, then its standard deviations, with half a digit added to
    // Dist's for rounding.
    for (table, section, expected, spread) in [
        (0, 2, [0.54, -27.0, 0.03], [0.10, 12.0, 0.03]),
        // The manual explains why this Revisit is allowed more than the 0.02 of the others.
        (1, 2, [0.39, -16.0, 0.04], [0.015, 7.0, 0.03]),
        (2, 0, [0.49, -2.0, 0.05], [0.015, 7.0, 0.02]),
        (2, 1, [0.52, -43.0, 0.01], [0.015, 7.0, 0.02]),
    ] {
        let mean = tables[table].sections[section].1[0].1.mean;
        for (index, figure) in [mean.dist, mean.path_len, mean.revisit].into_iter().enumerate() {
            assert_near(&[figure], &[expected[index]], spread[index]);
        }
    }
}

/// The page has the means of 1,000 trials, so fewer may differ by four standard errors and its rounding.
fn assert_page_shows(train: &Area, test: &Area, scores: &Scores, trials: u32) {
    let page = include_str!("../../../../docs/waypoints.md").replace('−', "-");
    let [train, test] =
        [train, test].map(|area| Path::new(&area.name).file_stem().unwrap().to_string_lossy());
    let start = format!("| {train}, {test} |");
    let row = page.lines().find_map(|line| line.strip_prefix(&start)).expect(&start);
    let shown: Vec<f64> = row.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert_eq!(shown.len(), 3 * scores.len(), "{row}");
    for (shown, (_, Summary { mean, sd })) in shown.chunks(3).zip(scores) {
        let slack = |sd: f64, rounding: f64| 4.0 * sd / f64::from(trials).sqrt() + rounding;
        assert_near(&[mean.dist], &[shown[0]], slack(sd.dist, 0.0005));
        assert_near(&[mean.path_len], &[shown[1]], slack(sd.path_len, 0.05));
        assert_near(&[mean.revisit], &[shown[2]], slack(sd.revisit, 0.0005));
    }
}

#[test]
fn between_every_pair_of_areas_the_trees_beat_shortest_paths_as_the_page_shows() {
    let Some(areas) = areas() else { return };
    let lab = Lab::new([Contender::LearningTree, Contender::DetourTree, Contender::ShortestPath], 60);
    for (train, test) in [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)].map(|(i, j)| (&areas[i], &areas[j]))
    {
        let scores = lab.evaluate(&Vec::from_iter(&train.traces), &Vec::from_iter(&test.traces));
        assert_page_shows(train, test, &scores, lab.trials);
        let [paper, detour, shortest] = [0, 1, 2].map(|index| scores[index].1.mean);
        let context = format!("{} to {}: {scores:?}", train.name, test.name);
        for tree in [paper, detour] {
            assert!(tree.path_len.abs() < shortest.path_len.abs(), "{context}");
            assert!(tree.revisit.abs() < shortest.revisit.abs(), "{context}");
            assert!(tree.dist <= shortest.dist + 0.03, "{context}");
        }
    }
}

#[test]
fn the_detour_method_is_near_to_people_in_the_areas_it_was_chosen_on() {
    let Some([a, b, _]) = areas() else { return };
    for (train, test) in [(&a, &b), (&b, &a)] {
        let lab = Lab::new([Contender::DetourTree], 100);
        let mean = lab.evaluate(&Vec::from_iter(&train.traces), &Vec::from_iter(&test.traces))[0].1.mean;
        let people = Averages::of(test.traces.iter().map(Trace::track));
        assert!(mean.path_len.abs() <= 0.1 * people.moves && mean.revisit.abs() <= 0.02, "{mean:?}");
    }
}
