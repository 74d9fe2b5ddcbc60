//! The paper's Tables 2 and 3, in Markdown.

use super::gather::{Study, System, any_run};
use super::statistics::{deviation, fit, mean};
use crate::markdown::escape;
use crate::search::Regime;

const NONE: &str = "–";

pub fn markdown(study: &Study) -> String {
    let mut learning = header(&[
        "Training intercept",
        "Slope",
        "Std. error",
        "Residual error",
        "Test intercept",
        "Slope",
        "Std. error",
        "Residual error",
    ]);
    let mut scores = header(&[
        "Runs",
        "Evaluations",
        "Test score",
        "Std. dev.",
        "Gain over reference",
        "Paper",
        "Std. dev.",
    ]);
    for (grammar, systems) in &study.grammars {
        let run = any_run(systems);
        for (&regime, system) in systems {
            let approach = regime.to_string();
            let training = line_cells(&system.curve(|generation| Some(generation.training)));
            let test = line_cells(&system.curve(|generation| Some(generation.test?.score)));
            learning += &row(grammar, &approach, training.into_iter().chain(test));
            scores += &row(
                grammar,
                &approach,
                score_cells(system).into_iter().chain(paper_cells(grammar, Some(regime))),
            );
        }
        let cells = [NONE, NONE, &format!("{:.1}", run.reference.score), NONE, NONE].map(String::from);
        scores += &row(grammar, &run.reference_name, cells.into_iter().chain(paper_cells(grammar, None)));
    }
    format!(
        "## Table 2: least-squares analysis of learning rates\n\n{learning}\n\
         ## Table 3: test score of the last generation's best in training\n\n{scores}"
    )
}

fn header(columns: &[&str]) -> String {
    format!("| Grammar | Approach | {} |\n|---|---|{}\n", columns.join(" | "), "--:|".repeat(columns.len()))
}

fn row(grammar: &str, approach: &str, cells: impl Iterator<Item = String>) -> String {
    format!("| {} | {} | {} |\n", escape(grammar), escape(approach), cells.collect::<Vec<_>>().join(" | "))
}

fn line_cells(curve: &[(f64, f64)]) -> [String; 4] {
    match fit(curve) {
        Some(line) => [
            format!("{:.0}", line.intercept),
            format!("{:.2e}", line.slope),
            format!("{:.2e}", line.slope_error),
            format!("{:.0}", line.residual_error),
        ],
        None => [NONE; 4].map(String::from),
    }
}

fn score_cells(system: &System) -> [String; 5] {
    let scores: Vec<_> = system.runs().map(|run| run.best.score).collect();
    let gains: Vec<_> =
        system.runs().map(|run| 100.0 * (run.best.score / run.reference.score - 1.0)).collect();
    let budget = system.runs().map(|run| run.setup.settings.evaluations).max().unwrap_or_default();
    [
        scores.len().to_string(),
        budget.to_string(),
        format!("{:.1}", mean(&scores)),
        tenths(deviation(&scores)),
        format!("{:+.1}%", mean(&gains)),
    ]
}

fn tenths(value: Option<f64>) -> String {
    value.map_or(NONE.into(), |value| format!("{value:.1}"))
}

/// The paper's mean and standard deviation over 30 runs. Without a regime, its reference tree's.
fn paper_cells(grammar: &str, regime: Option<Regime>) -> [String; 2] {
    let [reactive, astar] = match regime {
        Some(Regime::Single) => [(21668.1, 1531.9), (34224.1, 1016.8)],
        Some(Regime::Five) => [(23033.3, 2210.9), (36350.1, 468.6)],
        Some(Regime::Change1) => [(24910.4, 1860.2), (37435.2, 596.2)],
        Some(Regime::Slide) => [(26629.3, 1631.7), (42616.7, 731.7)],
        Some(Regime::Change5) => [(25374.7, 1609.9), (39282.5, 579.9)],
        None => [(21790.2, 0.0), (31173.8, 0.0)],
    };
    let (score, spread) = match grammar {
        "reactive" => Some(reactive),
        "astar" => Some(astar),
        _ => None,
    }
    .unzip();
    [tenths(score), tenths(spread.filter(|_| regime.is_some()))]
}
