//! Where the cards of a heat map go.

use crate::run::nodes::{NodeRef, NodeTable};

/// A tree that would be wider when drawn downwards is drawn to the right, one leaf a row.
const WIDEST_DOWNWARDS: f64 = 1500.0;
const SIBLING_GAP: f64 = 10.0;
const LEVEL_GAP: f64 = 34.0;
const ROW_GAP: f64 = 6.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub x: f64,
    pub y: f64,
    pub width: f64,
}

pub(super) struct Layout {
    pub places: Vec<Place>,
    card_height: f64,
    is_downwards: bool,
}

impl Layout {
    /// `widths` has the width of each node's card.
    pub fn new(tree: &NodeTable, widths: &[f64], card_height: f64) -> Layout {
        let mut spans = widths.to_vec();
        for node in tree.iter().rev() {
            spans[node.index()] = widths[node.index()].max(span_of_children(node, &spans));
        }
        let mut places: Vec<_> = widths.iter().map(|&width| Place { width, ..Place::default() }).collect();
        let is_downwards = spans[0] <= WIDEST_DOWNWARDS;
        match is_downwards {
            true => place_downwards(tree, &spans, card_height, &mut places),
            false => place_rightwards(tree, card_height, &mut places),
        }
        Layout { places, card_height, is_downwards }
    }

    pub fn size(&self) -> (f64, f64) {
        let furthest = |edge: fn(&Place) -> f64| self.places.iter().map(edge).fold(0.0, f64::max);
        (furthest(|place| place.x + place.width), furthest(|place| place.y) + self.card_height)
    }

    /// The SVG path from a node's parent to it.
    pub fn edge(&self, node: NodeRef<'_>) -> Option<String> {
        let (from, to) = (self.places[node.parent()?.index()], self.places[node.index()]);
        Some(if self.is_downwards {
            let (start, end) = (from.x + from.width / 2.0, to.x + to.width / 2.0);
            format!("M{start:.0} {:.0}v{}H{end:.0}V{:.0}", from.y + self.card_height, LEVEL_GAP / 2.0, to.y)
        } else {
            let (start, end) = (from.y + self.card_height / 2.0, to.y + self.card_height / 2.0);
            format!("M{:.0} {start:.0}h{}V{end:.0}H{:.0}", from.x + from.width, LEVEL_GAP / 2.0, to.x)
        })
    }
}

fn span_of_children(node: NodeRef<'_>, spans: &[f64]) -> f64 {
    node.children().map(|child| spans[child.index()] + SIBLING_GAP).sum::<f64>() - SIBLING_GAP
}

fn place_downwards(tree: &NodeTable, spans: &[f64], card_height: f64, places: &mut [Place]) {
    places[0].x = (spans[0] - places[0].width) / 2.0;
    for node in tree.iter() {
        let above = places[node.index()];
        let mut left = above.x + (above.width - span_of_children(node, spans)) / 2.0;
        for child in node.children() {
            let (place, span) = (&mut places[child.index()], spans[child.index()]);
            (place.x, place.y) = (left + (span - place.width) / 2.0, above.y + card_height + LEVEL_GAP);
            left += span + SIBLING_GAP;
        }
    }
}

/// A parent shares the row of its first child, so the picture reads like the file.
fn place_rightwards(tree: &NodeTable, card_height: f64, places: &mut [Place]) {
    let mut y = 0.0;
    for node in tree.iter() {
        let parent = node.parent().map(|parent| places[parent.index()]);
        let place = &mut places[node.index()];
        (place.x, place.y) = (parent.map_or(0.0, |parent| parent.x + parent.width + LEVEL_GAP), y);
        if node.children().next().is_none() {
            y += card_height + ROW_GAP;
        }
    }
}
