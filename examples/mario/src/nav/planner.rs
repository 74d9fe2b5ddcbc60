//! Choosing where to go: what each goal means, and which links are worth trusting.

use std::collections::HashSet;

use super::graph::{JUMP_HEIGHT, Link, LinkKind};
use super::map::Map;
use super::search::{Bounds, NearColumn, NearRow, Quest, Search};
use super::stunt::{Distances, StuntSearch};
use crate::game::{Mario, View};
use crate::level::column::{only, rows};
use crate::level::{Cell, HEIGHT, Mode};

/// Columns that a search covers on each side of Mario.
const SPAN: i32 = 40;
/// Columns that it covers behind him, when the usual span has no way on.
const LONG_SPAN: i32 = 80;
/// The cost of the longest path to something nearby, and the columns behind Mario that it may use.
const NEARBY: (u32, i32) = (16, 4);
/// A link is given up when Mario has come to a standstill before it this often.
const PATIENCE: u8 = 6;
/// The stunts that are planned to get past one column.
const STUNT_TRIES: u8 = 4;
/// The states that a search for a stunt goes on from.
pub(super) const STUNT_EFFORT: usize = 8000;

/// What a path can lead to. Among equals, the nearest node wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// The reachable node furthest right.
    Rightmost,
    /// The reachable node furthest left.
    Leftmost,
    /// The highest reachable node.
    Top,
    /// The lowest reachable node.
    Ground,
    /// A node under a brick.
    Brick,
    /// A node under a question block.
    Question,
    /// The node under a mushroom or fire flower in sight.
    Item,
    /// A node where Mario touches a coin, a short way off and not far behind. Not in the paper.
    NearbyCoin,
    /// A node under a question block, a short way off and not far behind. Not in the paper.
    NearbyQuestion,
    /// A node on top of a tube or a cannon.
    PotOrCannon,
}

const GOALS: usize = Goal::PotOrCannon as usize + 1;

/// The last search for one goal. Trees ask the same thing frame after frame.
#[derive(Clone, Debug, Default)]
struct Answer {
    /// The start, and the versions of the map and of the bans.
    question: Option<(Cell, u32, u32)>,
    path: Vec<Cell>,
    found: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    search: Search,
    answers: [Answer; GOALS],
    big: bool,
    /// Links at which Mario came to a standstill, and how often.
    struggles: Vec<((Cell, Cell), u8)>,
    /// Links that the graph offers and the follower could not travel, at this size.
    banned: Vec<(Cell, Cell)>,
    version: u32,
    allows_stunts: bool,
    /// The ends of the stunt that is the only known way on.
    stunt: Option<(Cell, Cell)>,
    /// The column beyond which a way was last looked for, and how often.
    impasse: (i32, u8),
}

impl Planner {
    pub fn set_size(&mut self, big: bool) {
        if self.big != big {
            self.big = big;
            self.struggles.clear();
            self.banned.clear();
            (self.stunt, self.impasse) = (None, (0, 0));
            self.version += 1;
        }
    }

    pub fn allow_stunts(&mut self) {
        self.allows_stunts = true;
        self.version += 1;
    }

    pub fn allows_stunts(&self) -> bool {
        self.allows_stunts
    }

    /// Counts a standstill before a link, and says whether the link deserves another try.
    pub fn note_struggle(&mut self, from: Cell, to: Cell) -> bool {
        let Some((_, count)) = self.struggles.iter_mut().find(|(link, _)| *link == (from, to)) else {
            self.struggles.push(((from, to), 1));
            return true;
        };
        *count = count.saturating_add(1);
        *count <= PATIENCE && !self.banned.contains(&(from, to))
    }

    /// Forgets the standstills before the links from `node`: Mario waited there for an enemy.
    pub fn excuse(&mut self, node: Cell) {
        self.struggles.retain(|((from, _), _)| *from != node);
    }

    pub fn ban(&mut self, from: Cell, to: Cell) {
        self.banned.push((from, to));
        self.stunt.take_if(|stunt| *stunt == (from, to));
        self.version += 1;
    }

    pub fn is_stunt(&self, from: Cell, to: Cell) -> bool {
        self.stunt == Some((from, to))
    }

    /// Notes that Mario has set out on a move that ends at `node`.
    pub fn note_leap_to(&mut self, node: Cell) {
        if self.stunt.take_if(|(_, to)| *to == node).is_some() {
            self.version += 1;
        }
    }

    /// The cheapest path from `start` to a goal, both ends included.
    pub fn find(&mut self, map: &Map, view: View, start: Cell, goal: Goal) -> Option<&[Cell]> {
        let question = Some((start, map.version, self.version));
        // Items move, so an answer about them does not keep.
        if self.answers[goal as usize].question != question || goal == Goal::Item {
            let found = self.seek(map, view, start, goal);
            let answer = &mut self.answers[goal as usize];
            (answer.question, answer.found) = (question, found);
        }
        let answer = &self.answers[goal as usize];
        answer.found.then_some(&answer.path)
    }

    fn seek(&mut self, map: &Map, view: View, start: Cell, goal: Goal) -> bool {
        let head = i32::from(self.big);
        let reach = JUMP_HEIGHT + head;
        let is_under_question = |node| map.is_under(node, reach, |column| column.questions);
        let mut trip = Trip { planner: self, map, start, goal };
        let leftmost = (start.column - SPAN).max(0);
        let rightmost = map.frontier.min(start.column + SPAN);
        match goal {
            Goal::Rightmost => {
                trip.goes_to_stunt()
                    || [SPAN, LONG_SPAN]
                        .into_iter()
                        .any(|behind| trip.goes_towards(&NearColumn(rightmost), behind))
                    || trip.finds_stunt(rightmost, view.mario().mode) && trip.goes_to_stunt()
            }
            Goal::Leftmost => trip.goes_towards(&NearColumn(leftmost), SPAN),
            Goal::Top => trip.goes_towards(&NearRow(0), SPAN),
            Goal::Ground => trip.goes_towards(&NearRow(HEIGHT - 2), SPAN),
            Goal::Brick => trip.reaches(|node| map.is_under(node, reach, |column| column.bricks)),
            Goal::Question => trip.reaches(is_under_question),
            Goal::PotOrCannon => trip.reaches(|node| map.column(node.column).pots & only(node.row + 1) != 0),
            Goal::NearbyQuestion => trip.reaches_nearby(is_under_question),
            Goal::NearbyCoin => {
                let has_coin =
                    |node: Cell| map.column(node.column).coins & rows(node.row - head, node.row) != 0;
                let is_found = trip.reaches_nearby(has_coin);
                if is_found {
                    trip.run_on_while(has_coin);
                }
                is_found
            }
            Goal::Item => {
                let nodes: Vec<Cell> = view.items().filter_map(|item| map.node_below(item)).collect();
                !nodes.is_empty() && trip.reaches(|node| nodes.contains(&node))
            }
        }
    }
}

/// One request for a path.
struct Trip<'a> {
    planner: &'a mut Planner,
    map: &'a Map,
    start: Cell,
    goal: Goal,
}

impl Trip<'_> {
    /// Whether some other node is better than the start.
    fn goes_towards(&mut self, quest: &impl Quest, behind: i32) -> bool {
        self.search(quest, behind, u32::MAX) < quest.shortfall(self.start)
    }

    /// Whether some node passes a test. The start counts.
    fn reaches(&mut self, test: impl Fn(Cell) -> bool) -> bool {
        self.search(&test, SPAN, u32::MAX) == 0
    }

    fn reaches_nearby(&mut self, test: impl Fn(Cell) -> bool) -> bool {
        self.search(&test, NEARBY.1, NEARBY.0) == 0
    }

    /// Extends the path along its last floor, so that Mario does not brake for each of a row of coins.
    fn run_on_while(&mut self, test: impl Fn(Cell) -> bool) {
        let path = &mut self.planner.answers[self.goal as usize].path;
        let step = match path[..] {
            [.., before, last] if before.column > last.column => -1,
            _ => 1,
        };
        let end = path[path.len() - 1];
        let onward = (1..).map(|count| Cell::new(end.column + count * step, end.row));
        path.extend(onward.take_while(|&node| self.map.has_room(node, self.planner.big) && test(node)));
    }

    /// Whether a stunt is planned, and there is a way to its start. The path includes the stunt.
    fn goes_to_stunt(&mut self) -> bool {
        let Some((from, to)) = self.planner.stunt else { return false };
        let is_reached = self.search(&|node| node == from, LONG_SPAN, u32::MAX) == 0;
        if is_reached {
            self.planner.answers[self.goal as usize].path.push(to);
        } else {
            self.planner.stunt = None;
        }
        is_reached
    }

    /// After a search that found no way on: looks for a stunt from any node that it came to, to one
    /// from which the graph leads further right.
    fn finds_stunt(&mut self, rightmost: i32, mode: Mode) -> bool {
        let (map, start) = (self.map, self.start);
        let tries = if self.planner.impasse.0 == start.column { self.planner.impasse.1 } else { 0 };
        if !self.planner.allows_stunts || tries >= STUNT_TRIES {
            return false;
        }
        let mut leads_nowhere: HashSet<Cell> = self.planner.search.visited().collect();
        let targets = (0..HEIGHT).map(|row| Cell::new(rightmost, row));
        let distances = Distances::new(map, (start.column - SPAN).max(0)..=rightmost, targets);
        let banned = &self.planner.banned;
        let starts = self.planner.search.visited().filter(|&node| !banned.iter().any(|link| link.0 == node));
        let search = StuntSearch::new(map, &distances, starts.map(|node| Mario::standing_in(node, mode)));
        let stunt = search.run(STUNT_EFFORT, |node| {
            if leads_nowhere.contains(&node) {
                return false;
            }
            let quest = NearColumn(rightmost);
            let mut onward = Trip { planner: self.planner, start: node, ..*self };
            let leads_on = onward.search(&quest, SPAN, u32::MAX) < quest.shortfall(start);
            leads_nowhere.extend(self.planner.search.visited());
            leads_on
        });
        self.planner.impasse = (start.column, if stunt.is_some() { tries + 1 } else { STUNT_TRIES });
        self.planner.stunt = stunt.map(|stunt| (stunt.from, stunt.to));
        self.planner.stunt.is_some()
    }

    fn search(&mut self, quest: &impl Quest, behind: i32, max_cost: u32) -> u32 {
        let Planner { search, answers, big, banned, .. } = &mut *self.planner;
        let allows = |from, link: &Link| {
            link.suits(*big) && (link.kind == LinkKind::Walk || !banned.contains(&(from, link.to)))
        };
        let columns = self.start.column - behind..=self.start.column + SPAN;
        let path = &mut answers[self.goal as usize].path;
        search.run(self.map, self.start, quest, &Bounds { columns, max_cost, allows }, path)
    }
}
