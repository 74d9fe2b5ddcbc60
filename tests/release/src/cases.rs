//! Seeded random trees of every released kind, as XML, and what a game does with them.

use std::fmt::Write;
use std::time::Duration;

/// Keys that hold small whole numbers, or nothing. Only a `LoopInt` and its like write `item`.
pub const NUMBER_KEYS: [&str; 3] = ["a", "b", "c"];

/// One thing that the game does.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    Tick(Duration),
    Halt,
    Write(&'static str, Option<i64>),
    Learning(bool),
}

pub struct Case {
    pub seed: u64,
    pub xml: String,
    /// The same file after a designer's edits.
    pub edited_xml: String,
    /// The moves before the game is saved or its tree is reloaded.
    pub first_moves: Vec<Move>,
    pub later_moves: Vec<Move>,
}

// In the patterns below, `<x|y>` is a choice, and these capitals after a `%` stand for random text:
// K a key, N a number or a key in braces, C a condition, S a script, O an outcome, B a flag.
// A pattern is a tag and its attributes, with a `,` between them.

const GAME_LEAVES: &[&str] = &[
    "Act,script=<S|F|R|RS|RF|SF|FS|RRS|SSF|FRS|SRF>",
    "Act,script=<S|RS|RRF|FS>,get=<{%K}|{item}|2>",
    "Act,script=<S|RS|RRF|FS>,put={%K}",
    "Roll,sides=<2|3|6>",
    "Pack,bag={<bag|$bag>},ware=<apple|{word}|é>",
];

const BUILTIN_LEAVES: &[&str] = &[
    "AlwaysSuccess",
    "AlwaysFailure",
    "Sleep,<msec=%N|duration=2ms|duration=1s|duration={a}>",
    "Script,code=%S",
    "ScriptCondition,code=%C",
    "SetBlackboard,output_key=%K,value=%N",
    "UnsetBlackboard,key=c",
    "WasEntryUpdated,entry=%K",
];

const DECORATORS: &[&str] = &[
    "<Inverter|Non>",
    "ForceSuccess",
    "ForceFailure",
    "Loop<|,times=%N|,times=%N>,per_tick=%B",
    "UntilFails",
    "UntilFailsLimited,times=%N,per_tick=%B,on_limit=<|success|failure>",
    "Repeat,num_cycles=<%N|-1>",
    "RetryUntilSuccessful,num_attempts=<%N|-1>",
    "KeepRunningUntilFailure",
    "<LoopInt|LoopInt|LoopDouble|LoopString>,queue=<1|2;0|0;1;3>,value={item},if_empty=%O",
    "<LearnOnSuccess|LearnOnFailure>,target=pupil",
    "Delay,<msec|delay_msec>=%N",
    "Timeout,msec=%N",
    "Cooldown,<msec=%N|duration=1s>",
    "RunOnce,then_skip=%B",
    "Precondition,if=%C,else=%O",
    "BlackboardCheckInt,value_A={%K},value_B=%N,return_on_mismatch=%O",
    "SkipUnlessUpdated,entry=%K",
    "WaitValueUpdate,entry=%K",
    "SubTree,_autoremap=true",
    "SubTree,_autoremap=true,a=%N",
    "SubTree,a={b},b={=},c=%N<|,word={=}>",
    "Conduct,script=<0R|0S|0Ra0R|00F|0!>",
];

/// Its children have weights, which the order is drawn from in another way.
const WEIGHTED: &str = "<RandomSequence|RandomSelector>";

/// Each with the fewest and the most children that it is given.
const COMPOSITES: &[(&str, usize, usize)] = &[
    ("Sequence", 1, 4),
    ("<Fallback|Selector>", 1, 4),
    ("RandomSequence", 2, 4),
    ("RandomSelector", 2, 4),
    (WEIGHTED, 2, 4),
    ("Utility", 1, 4),
    ("ReactiveSequence", 1, 3),
    ("ReactiveSelector", 2, 4),
    ("ReactiveFallback", 1, 3),
    ("When", 2, 3),
    ("<AsyncSequence|AsyncFallback>", 1, 3),
    ("SequenceWithMemory,rewind_on_halt=%B", 2, 4),
    ("Parallel,success_count=<|1|2|-1|{a}>,failure_count=<|1|2|-1|{b}>", 2, 4),
    ("Parallel,policy=<race|majority>", 2, 4),
    ("ParallelAll,max_failures=<|1|2|{a}>", 2, 4),
    ("IfThenElse", 2, 3),
    ("WhileDoElse", 2, 3),
    ("Switch2,variable={%K},case_1=%N,case_2=%N", 3, 3),
    ("TryCatch,catch_on_halt=%B", 2, 3),
    ("LoopUntil", 2, 3),
    ("Conduct,script=<01R|0R1aR0F|00S1R|1R0!|01RbRS>", 2, 2),
];

const GUARDS: &[&str] =
    &["<_skipIf|_while|_failureIf|_successIf>=%C", "<_post|_onSuccess|_onFailure|_onHalted>=%S"];

fn pattern_of(capital: char) -> &'static str {
    match capital {
        'K' => "<a|b|c|a|b|@a|$team>",
        'N' => "<1|2|3|2|0|{a}|{b}|{c}>",
        'C' => "<%K == 0|%K != 1|%K >= 2|2 > %K|6 / %K > 2|a > 0 && b != 2|word == 'go'|ratio > 0.5>",
        'S' => "<%K := 0|%K := 2|%K := b|%K := 3 - c|a := 1; b += 1|word := 'go' .. a|ratio := a / 4>",
        'O' => "<|SUCCESS|FAILURE|RUNNING|SKIPPED>",
        'B' => "<false|true>",
        other => panic!("`%{other}` stands for nothing"),
    }
}

#[derive(Clone)]
struct Element {
    tag: String,
    attributes: Vec<(String, String)>,
    /// A `SubTree` holds its tree as its child.
    children: Vec<Element>,
}

impl Element {
    /// Adds `name=value`, unless the element has such an attribute.
    fn add(&mut self, attribute: &str) {
        let (name, value) = attribute.split_once('=').expect("an attribute has a value");
        if !value.is_empty() && self.attributes.iter().all(|(known, _)| known != name) {
            self.attributes.push((name.to_owned(), value.to_owned()));
        }
    }

    fn write(&self, depth: usize, xml: &mut String, subtrees: &mut String) {
        let indent = "  ".repeat(depth);
        write!(xml, "{indent}<{}", self.tag).unwrap();
        for (name, value) in &self.attributes {
            write!(xml, " {name}=\"{}\"", value.replace('&', "&amp;")).unwrap();
        }
        if self.children.is_empty() || self.tag == "SubTree" {
            xml.push_str("/>\n");
            if let Some(body) = self.children.first() {
                let (_, id) =
                    self.attributes.iter().find(|(name, _)| name == "ID").expect("a call has an ID");
                body.write_tree(id, subtrees);
            }
            return;
        }
        xml.push_str(">\n");
        for child in &self.children {
            child.write(depth + 1, xml, subtrees);
        }
        writeln!(xml, "{indent}</{}>", self.tag).unwrap();
    }

    fn write_tree(&self, id: &str, trees: &mut String) {
        let mut body = String::new();
        self.write(1, &mut body, trees);
        write!(trees, "<BehaviorTree ID=\"{id}\">\n{body}</BehaviorTree>\n").unwrap();
    }

    fn to_file(&self) -> String {
        let mut trees = String::new();
        self.write_tree("Main", &mut trees);
        format!("<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\">\n{trees}</root>\n")
    }
}

struct Generator {
    state: u64,
    subtrees: usize,
}

impl Generator {
    /// A linear congruential generator, so that no dependency's upgrade changes the cases.
    fn below(&mut self, bound: usize) -> usize {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn expand(&mut self, pattern: &str) -> String {
        if let Some((before, rest)) = pattern.split_once('<') {
            // A `>` after a space is a comparison.
            let end = rest.match_indices('>').map(|(at, _)| at).find(|&at| !rest[..at].ends_with(' '));
            let end = end.expect("a choice is closed");
            let choices: Vec<&str> = rest[..end].split('|').collect();
            let chosen = self.pick(&choices);
            return self.expand(&format!("{before}{chosen}{}", &rest[end + 1..]));
        }
        let Some((before, rest)) = pattern.split_once('%') else { return pattern.to_owned() };
        let capital = rest.chars().next().expect("a capital follows `%`");
        self.expand(&format!("{before}{}{}", pattern_of(capital), &rest[1..]))
    }

    fn element(&mut self, pattern: &str, children: Vec<Element>) -> Element {
        let text = self.expand(pattern);
        let mut parts = text.split(',');
        let tag = parts.next().expect("a pattern starts with a tag").to_owned();
        let mut element = Element { tag, attributes: Vec::new(), children };
        if element.tag == "SubTree" {
            self.subtrees += 1;
            element.add(&format!("ID=Tree{}", self.subtrees));
        }
        parts.for_each(|attribute| element.add(attribute));
        element
    }

    fn leaf(&mut self) -> Element {
        let patterns = self.pick(&[GAME_LEAVES, GAME_LEAVES, BUILTIN_LEAVES]);
        let pattern = self.pick(patterns);
        self.element(pattern, Vec::new())
    }

    fn tree(&mut self, depth: usize) -> Element {
        let mut element = match self.below(8) {
            _ if depth == 0 => self.leaf(),
            0 => self.leaf(),
            1..4 => {
                let pattern = self.pick(DECORATORS);
                let child = self.tree(depth - 1);
                self.element(pattern, vec![child])
            }
            _ => self.composite(depth),
        };
        while self.below(7) == 0 {
            let pattern = self.pick(GUARDS);
            element.add(&self.expand(pattern));
        }
        element
    }

    fn composite(&mut self, depth: usize) -> Element {
        let (pattern, fewest, most) = self.pick(COMPOSITES);
        let count = fewest + self.below(most - fewest + 1);
        let children = (0..count).map(|_| self.child_of(pattern, depth - 1)).collect();
        self.element(pattern, children)
    }

    fn child_of(&mut self, parent: &str, depth: usize) -> Element {
        let mut child = self.tree(depth);
        match parent {
            WEIGHTED => child.add(&self.expand("_weight=<||5|0.5|0|{a}|3 - c>")),
            "Utility" => child.add(&self.expand("_score=<1|-1|1.5|2|{a}|b|6 / a>")),
            "ReactiveSelector" if self.below(3) > 0 => {
                let condition =
                    self.element("<Act,script=FSS|Act,script=FFS|ScriptCondition,code=%C>", Vec::new());
                return self.element("When", vec![condition, child]);
            }
            _ => {}
        }
        child
    }

    /// Adds, removes, reorders and replaces a few nodes, and changes a few times.
    fn edit(&mut self, element: &mut Element) {
        for child in &mut element.children {
            self.edit(child);
        }
        let is_list = element.tag.contains("Sequence") || ["Fallback", "Selector"].contains(&&*element.tag);
        match self.below(8) {
            0 | 1 if is_list => element.children.insert(0, self.leaf()),
            2 if is_list && element.children.len() > 1 => drop(element.children.remove(0)),
            3 if is_list => element.children.reverse(),
            4 if element.children.len() == 1 => element.children[0] = self.leaf(),
            5 | 6 => {
                for (_, time) in element.attributes.iter_mut().filter(|(name, _)| name == "msec") {
                    *time = self.expand("%N");
                }
            }
            _ => {}
        }
    }

    fn moves(&mut self) -> Vec<Move> {
        let count = 1 + self.below(14);
        let one_move = |_| match self.below(24) {
            0..18 => Move::Tick(Duration::from_millis(self.pick(&[1, 0, 2, 1, 1, 3, 1000]))),
            18..22 => {
                let key = self.pick(&NUMBER_KEYS);
                Move::Write(key, self.pick(&[Some(0), Some(1), Some(2), Some(3), Some(-1), None]))
            }
            22 => Move::Halt,
            _ => Move::Learning(self.below(2) == 0),
        };
        (0..count).map(one_move).collect()
    }

    /// The file of a tree. If the tree has a learn decorator, it gains the leaf that this teaches.
    fn file(&mut self, root: &Element) -> String {
        let xml = root.to_file();
        if !xml.contains("pupil") {
            return xml;
        }
        let pupil = self.element("Act,name=pupil,script=S", Vec::new());
        self.element("Sequence", vec![root.clone(), pupil]).to_file()
    }
}

impl Case {
    pub fn new(seed: u64) -> Case {
        let mut generator = Generator { state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), subtrees: 0 };
        let depth = generator.pick(&[1, 2, 2, 3, 3, 4]);
        let mut root = generator.tree(depth);
        let xml = generator.file(&root);
        generator.edit(&mut root);
        let edited_xml = generator.file(&root);
        let first_value = |key| Move::Write(key, Some(generator.pick(&[0, 1, 2, 3])));
        let mut first_moves = NUMBER_KEYS.map(first_value).to_vec();
        first_moves.extend(generator.moves());
        Case { seed, xml, edited_xml, first_moves, later_moves: generator.moves() }
    }
}
