//! A profile as a picture. Usage shows as a number, a lightness and a line's width, so no hue carries meaning.

use unicode_width::UnicodeWidthStr;

use super::escape;
use super::layout::{Layout, Place};
use crate::base::error::{Error, clip};
use crate::base::kind::{Flow, Sorting};
use crate::base::limits;
use crate::base::status::Outcome;
use crate::run::nodes::NodeRef;
use crate::tools::profile::{NodeUsage, SavedProfile, percentage, place};

const MARGIN: f64 = 16.0;
const CARD_HEIGHT: f64 = 40.0;
/// What all cards gain if any has a third line.
const THIRD_LINE: f64 = 14.0;
const HEADER_HEIGHT: f64 = 92.0;
const LEGEND_WIDTH: f64 = 660.0;
const LABEL_CHARACTERS: usize = 36;
const DETAIL_CHARACTERS: usize = 26;
/// The advance of a monospaced character, in font sizes.
const ADVANCE: f64 = 0.61;
const INK: &str = "#14202b";
const ALARM: &str = "#b33a00";

/// The least usage of each shade, its fill, and the ink that is legible on it.
const SHADES: [(f64, &str, &str); 5] = [
    (0.0, "#eef4fb", INK),
    (5.0, "#c6dcf1", INK),
    (25.0, "#8bbbe0", INK),
    (50.0, "#2a6fb0", "#fff"),
    (75.0, "#0b3a70", "#fff"),
];

/// The sign of a kind, drawn around the origin. Strokes stand in for letters, which fonts may lack.
fn sign(node: NodeRef<'_>) -> Option<String> {
    const ARROW: &str = "M-7 0H7M2-4L7 0 2 4";
    const QUESTION: &str = "M-3.5-3C-3.5-8 3.5-8 3.5-3.5C3.5-1 0-1 0 2M0 5.5v.5";
    let circle = |mark: &str| format!(r#"<circle r="13"/><path d="{mark}"/>"#);
    let shuffled = |mark: &str| {
        circle("M-5-7q2.5-3 5 0t5 0")
            + &format!(r#"<path transform="translate(0 3.5)scale(.8)" d="{mark}"/>"#)
    };
    let diamond = || r#"<path d="M0-13L13 0 0 13-13 0Z"/>"#.to_owned();
    let children = node.children().take(2).count();
    if children == 0 {
        return None;
    }
    Some(match node.kind().flow() {
        Flow::List(list) => {
            let mark = if list.decisive == Outcome::Failure { ARROW } else { QUESTION };
            if list.sorting == Sorting::Random { shuffled(mark) } else { circle(mark) }
        }
        Flow::Listens => circle("M2-8L-4 1H4L-2 8"),
        Flow::Parallel => circle("M-7-4H7M4-7L7-4 4-1M-7 4H7M4 1L7 4 4 7"),
        Flow::Call => r#"<path d="M-11-11H11V11H-11ZM-6-11V11M6-11V11"/>"#.to_owned(),
        Flow::Game | Flow::Asks { .. } | Flow::Picks | Flow::Repeats { .. } => {
            if children == 1 {
                diamond()
            } else {
                circle("M0-7V-1L-6 6M0-1L6 6")
            }
        }
        Flow::Maps { .. } | Flow::Iterates | Flow::Watches | Flow::Admits { .. } => diamond(),
        Flow::Waits | Flow::Condition | Flow::Instant(_) => return None,
    })
}

struct Card<'a> {
    counts: NodeUsage<'a>,
    sign: Option<String>,
    label: String,
    figure: String,
    detail: String,
    /// How often it held, and its time share.
    shares: String,
}

impl<'a> Card<'a> {
    fn new(counts: NodeUsage<'a>) -> Self {
        let node = counts.node;
        let tag = if node.label() == node.tag() { "" } else { node.tag() };
        let held = counts.held().map(|held| format!("held {}", percentage(held)));
        let time = counts
            .time_share()
            .filter(|&share| share > 0.0)
            .map(|share| format!("time {}", percentage(share)));
        Card {
            shares: held.into_iter().chain(time).collect::<Vec<_>>().join(", "),
            counts,
            sign: sign(node),
            label: clip(node.label(), LABEL_CHARACTERS),
            figure: if counts.visits == 0 { "unused".to_owned() } else { percentage(counts.usage()) },
            detail: clip(format!("{tag} {}", node.attribute_summary()).trim(), DETAIL_CHARACTERS),
        }
    }

    fn indent(&self) -> f64 {
        if self.sign.is_some() { 39.0 } else { 9.0 }
    }

    fn width(&self) -> f64 {
        let detail =
            if self.detail.is_empty() { 0.0 } else { 6.0 + 10.0 * self.detail.width() as f64 * ADVANCE };
        let lower = 13.0 * self.figure.width() as f64 * ADVANCE + detail;
        let (label, shares) =
            (12.0 * self.label.width() as f64 * ADVANCE, 11.0 * self.shares.len() as f64 * ADVANCE);
        (self.indent() + lower.max(label).max(shares) + 9.0).ceil()
    }

    fn draw(&self, Place { x, y, width }: Place, height: f64) -> String {
        let (node, indent) = (self.counts.node, self.indent());
        let (paint, ink) = paint((self.counts.visits > 0).then(|| self.counts.usage()));
        let tip = format!("{node} {}", node.attribute_summary());
        let tip = format!("{}\n{}", escape(tip.trim()), escape(&place(node)));
        let sign = self.sign.as_ref().map_or(String::new(), |sign| {
            format!(
                r#"<g transform="translate(20 {})" fill="none" stroke="{ink}" stroke-width="1.6">{sign}</g>"#,
                height / 2.0
            )
        });
        let shares = match &*self.shares {
            "" => String::new(),
            shares => format!(r#"<text x="{indent}" y="46" font-size="11">{}</text>"#, escape(shares)),
        };
        format!(
            "<g id=\"n{}\" class=\"node\" transform=\"translate({x:.0} {y:.0})\" fill=\"{ink}\"><title>{tip}</title>\
             <rect width=\"{width}\" height=\"{height}\" rx=\"{}\" {paint}/>{sign}\
             <text x=\"{indent}\" y=\"16\">{}</text>\
             <text x=\"{indent}\" y=\"32\"><tspan font-size=\"13\" font-weight=\"bold\">{}</tspan>\
             <tspan dx=\"6\" font-size=\"10\">{}</tspan></text>{shares}</g>\n",
            node.index(),
            if self.sign.is_some() { 12 } else { 2 },
            escape(&self.label),
            escape(&self.figure),
            escape(&self.detail),
        )
    }
}

/// The attributes of a box and the ink on it, for a usage or for an unused node.
fn paint(usage: Option<f64>) -> (String, &'static str) {
    match usage.and_then(|usage| SHADES.iter().rfind(|shade| shade.0 <= usage)) {
        Some((_, fill, ink)) => (format!(r##"fill="{fill}" stroke="#52708c""##), ink),
        None => (
            format!(r#"fill="url(#hatch)" stroke="{ALARM}" stroke-width="2.5" stroke-dasharray="6 3""#),
            ALARM,
        ),
    }
}

fn edge(layout: &Layout, counts: &NodeUsage<'_>) -> Option<String> {
    let stroke = match counts.visits {
        0 => format!(r#"stroke="{ALARM}" stroke-dasharray="3 3""#),
        _ => format!(r##"stroke="#52708c" stroke-width="{:.1}""##, 1.0 + counts.usage() / 25.0),
    };
    Some(format!("<path d=\"{}\" fill=\"none\" {stroke}/>\n", layout.edge(counts.node)?))
}

fn legend() -> String {
    let shades = SHADES.iter().enumerate().map(|(shade, &(least, ..))| {
        (Some(least), format!("{least}–{}%", SHADES.get(shade + 1).map_or(100.0, |next| next.0)))
    });
    let swatch = |(position, (usage, text)): (usize, (Option<f64>, String))| {
        let ((paint, ink), x) = (paint(usage), position * 74);
        format!(
            "<rect x=\"{x}\" y=\"30\" width=\"68\" height=\"22\" {paint}/>\
             <text x=\"{}\" y=\"45\" fill=\"{ink}\" text-anchor=\"middle\">{text}</text>",
            x + 34
        )
    };
    let swatches: String =
        [(None, "unused".to_owned())].into_iter().chain(shades).enumerate().map(swatch).collect();
    swatches + "<text x=\"448\" y=\"45\">of ticks used the node</text>"
}

impl SavedProfile {
    /// Whether its heat map and its HTML report can be drawn.
    ///
    /// # Errors
    /// If the tree has more than 250,000 nodes.
    pub fn check_drawable(&self) -> Result<(), Error> {
        let Some(refusal) = self.refusal_to_draw() else { return Ok(()) };
        Err(self.tree.error(refusal).with_help("write it as text or CSV, or profile a sub-tree alone").into())
    }

    pub(super) fn refusal_to_draw(&self) -> Option<String> {
        let nodes = self.tree.len();
        (nodes > limits::DRAWN_NODES)
            .then(|| format!("a picture can show 250,000 nodes, and this tree has {nodes}"))
    }

    /// A heat map: the tree with each node's usage and time share, and how often each `When` held, as SVG.
    ///
    /// A sequence is an arrow, a selector a question mark and a decorator a diamond. A small tree is
    /// drawn downwards, and a wide one to the right with one leaf a row. If
    /// [`SavedProfile::check_drawable`] fails, the picture says only that.
    pub fn to_svg(&self) -> String {
        if let Some(refusal) = self.refusal_to_draw() {
            let size = format!(r#"width="{LEGEND_WIDTH}" height="{CARD_HEIGHT}""#);
            return format!(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" {size}><text y=\"24\">{refusal}</text></svg>\n"
            );
        }
        let cards: Vec<_> = self.each_node().map(Card::new).collect();
        let has_third_line = cards.iter().any(|card| !card.shares.is_empty());
        let card_height = if has_third_line { CARD_HEIGHT + THIRD_LINE } else { CARD_HEIGHT };
        let layout = Layout::new(&self.tree, &cards.iter().map(Card::width).collect::<Vec<_>>(), card_height);
        let unused = cards.iter().filter(|card| card.counts.visits == 0).count();
        let name = clip(&self.tree.title(), 2 * LABEL_CHARACTERS);
        let title = format!("{name}: {} ticks, {unused} of {} nodes unused", self.ticks(), cards.len());
        let (tree_width, tree_height) = layout.size();
        let inner = tree_width.max(LEGEND_WIDTH).max(16.0 * title.width() as f64 * ADVANCE).ceil();
        let (width, height) = (inner + 2.0 * MARGIN, tree_height + HEADER_HEIGHT + MARGIN);
        let edges: String = cards.iter().filter_map(|card| edge(&layout, &card.counts)).collect();
        let nodes: String =
            cards.iter().zip(&layout.places).map(|(card, &place)| card.draw(place, card_height)).collect();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="12" fill="{INK}">
<defs><pattern id="hatch" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="8" height="8" fill="#fff"/><rect width="3" height="8" fill="#ffe3d1"/></pattern></defs>
<rect width="100%" height="100%" fill="#fff"/>
<g transform="translate({MARGIN} {MARGIN})"><text y="16" font-size="16" font-weight="bold">{}</text>{}</g>
<g transform="translate({:.0} {HEADER_HEIGHT})">
{edges}{nodes}</g>
</svg>
"##,
            escape(&title),
            legend(),
            MARGIN + (inner - tree_width) / 2.0,
        )
    }
}
