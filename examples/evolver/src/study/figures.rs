//! The paper's Figures 8 to 11: a row for each quantity, a column for each grammar.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::gather::{Study, Systems, any_run};
use crate::run::{Generation, Measures};

const PANEL: (u32, u32) = (620, 320);
const TITLE_HEIGHT: u32 = 36;
const LEGEND_WIDTH: u32 = 140;
const FONT: &str = "sans-serif";
/// By regime. These stay apart for colour-blind readers.
const COLOURS: [RGBColor; 5] = [
    RGBColor(213, 94, 0),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
];

pub struct Figure {
    pub file: &'static str,
    title: &'static str,
    rows: &'static [(&'static str, Quantity)],
}

#[derive(Clone, Copy)]
enum Quantity {
    Training(fn(&Generation) -> f64),
    Test(fn(&Measures) -> f64),
}

pub const FIGURES: [Figure; 4] = [
    Figure {
        file: "figure8.svg",
        title: "Figure 8: mean best training score",
        rows: &[("Score", Quantity::Training(|best| best.training))],
    },
    Figure {
        file: "figure9.svg",
        title: "Figure 9: mean test score of the best in training",
        rows: &[("Score", Quantity::Test(|test| test.score))],
    },
    Figure {
        file: "figure10.svg",
        title: "Figure 10: breakdown of test performance",
        rows: &[
            ("Cells passed (%)", Quantity::Test(|test| test.cells)),
            ("Kills per mapset", Quantity::Test(|test| test.kills)),
            ("Time left (%)", Quantity::Test(|test| test.time_left)),
        ],
    },
    Figure {
        file: "figure11.svg",
        title: "Figure 11: size of the best individuals",
        rows: &[
            ("Codons used", Quantity::Training(|best| best.codons as f64)),
            ("Behaviour blocks", Quantity::Training(|best| best.blocks as f64)),
        ],
    },
];

struct Line {
    name: String,
    colour: RGBColor,
    points: Vec<(f64, f64)>,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

impl Figure {
    pub fn svg(&self, study: &Study) -> Result<String> {
        let (rows, columns) = (self.rows.len(), study.grammars.len());
        let mut svg = String::new();
        let page = SVGBackend::with_string(
            &mut svg,
            (PANEL.0 * columns as u32, PANEL.1 * rows as u32 + TITLE_HEIGHT),
        )
        .into_drawing_area();
        page.fill(&WHITE)?;
        let panels = page.titled(self.title, (FONT, 22))?.split_evenly((rows, columns));
        let contents =
            self.rows.iter().flat_map(|row| study.grammars.iter().map(move |grammar| (row, grammar)));
        for (panel, ((axis, quantity), (grammar, systems))) in panels.into_iter().zip(contents) {
            let lines = lines(systems, *quantity);
            let (plot, legend) = panel.split_horizontally(PANEL.0 - LEGEND_WIDTH);
            draw_plot(&plot, grammar, axis, &lines)?;
            draw_legend(&legend, &lines)?;
        }
        page.present()?;
        drop(page);
        Ok(svg)
    }
}

fn lines(systems: &Systems, quantity: Quantity) -> Vec<Line> {
    let value = |best: &Generation| match quantity {
        Quantity::Training(value) => Some(value(best)),
        Quantity::Test(value) => best.test.as_ref().map(value),
    };
    let mut lines: Vec<_> = systems
        .iter()
        .map(|(&regime, system)| Line {
            name: regime.to_string(),
            colour: COLOURS[regime as usize],
            points: system.curve(value),
        })
        .collect();
    if let Quantity::Test(value) = quantity {
        let run = any_run(systems);
        let level = value(&run.reference);
        let points = vec![(0.0, level), (extent(&lines, |point| point.0).end, level)];
        lines.push(Line { name: run.reference_name.clone(), colour: BLACK, points });
    }
    lines
}

/// The range of one coordinate; never empty, which could not be drawn.
fn extent(lines: &[Line], coordinate: fn(&(f64, f64)) -> f64) -> std::ops::Range<f64> {
    let values = || lines.iter().flat_map(|line| &line.points).map(coordinate);
    let low = values().reduce(f64::min).unwrap_or_default();
    low..values().fold(low + 1.0, f64::max)
}

fn draw_plot(area: &Area, grammar: &str, axis: &str, lines: &[Line]) -> Result<()> {
    let values = extent(lines, |point| point.1);
    let margin = (values.end - values.start) / 20.0;
    let mut chart = ChartBuilder::on(area)
        .caption(grammar.replace(char::is_control, " "), (FONT, 18))
        .margin(12)
        .x_label_area_size(40)
        .y_label_area_size(64)
        .build_cartesian_2d(extent(lines, |point| point.0), values.start - margin..values.end + margin)?;
    let label = |value: &f64| ((value * 10.0).round() / 10.0).to_string();
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_labels(6)
        .y_labels(6)
        .label_style((FONT, 14))
        .x_label_formatter(&label)
        .y_label_formatter(&label)
        .x_desc("Evaluations")
        .y_desc(axis)
        .draw()?;
    for line in lines {
        chart.draw_series(LineSeries::new(line.points.iter().copied(), line.colour.stroke_width(2)))?;
    }
    Ok(())
}

fn draw_legend(area: &Area, lines: &[Line]) -> Result<()> {
    for (line, y) in lines.iter().zip((50..).step_by(20)) {
        area.draw(&PathElement::new([(0, y), (20, y)], line.colour.stroke_width(3)))?;
        area.draw(&Text::new(line.name.as_str(), (26, y - 5), (FONT, 15)))?;
    }
    Ok(())
}
