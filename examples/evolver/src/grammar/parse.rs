//! Turns tokens into rules, and checks that every rule can end.

use std::collections::HashMap;
use std::str::FromStr;

use super::tokens::{Located, Token, scan};
use super::{Grammar, GrammarError, MARKER, MAX_BYTES, Production, Rule, Symbol, repeats};

const MAX_RULES: usize = 1000;
const MAX_PRODUCTIONS: usize = 10_000;
const ENDLESS: usize = usize::MAX;

struct Definition<'a> {
    name: &'a str,
    line: usize,
    body: &'a [Located],
}

impl FromStr for Grammar {
    type Err = GrammarError;

    fn from_str(bnf: &str) -> Result<Grammar, GrammarError> {
        if bnf.len() > MAX_BYTES {
            return Err(GrammarError::new(1, "the grammar is over the limit of 1 MiB"));
        }
        let tokens = repeats::expand(scan(bnf)?)?;
        if let Some(extra) =
            tokens.iter().filter(|at| matches!(at.token, Token::Or | Token::Defines)).nth(MAX_PRODUCTIONS)
        {
            return Err(GrammarError::new(extra.line, format!("more than {MAX_PRODUCTIONS} productions")));
        }
        let definitions = definitions(&tokens)?;
        let numbers = number_rules(&definitions)?;
        let rules = definitions.iter().map(|definition| rule(definition, &numbers));
        let mut rules = rules.collect::<Result<Vec<_>, _>>()?;
        measure(&mut rules);
        match innermost_endless(&rules) {
            Some(Rule { name, line, .. }) => Err(GrammarError::new(
                *line,
                format!("<{name}> can never end: each of its productions recurses"),
            )),
            None => Ok(Grammar { rules }),
        }
    }
}

fn head(tokens: &[Located]) -> Option<&str> {
    match tokens {
        [Located { token: Token::Name(name), .. }, Located { token: Token::Defines, .. }, ..] => Some(name),
        _ => None,
    }
}

fn definitions(mut tokens: &[Located]) -> Result<Vec<Definition<'_>>, GrammarError> {
    let mut definitions = Vec::new();
    while !tokens.is_empty() || definitions.is_empty() {
        let line = tokens.first().map_or(1, |first| first.line);
        let name = head(tokens).ok_or_else(|| {
            GrammarError::new(line, "expected a rule such as `<Tree> ::= ...`; comments start with #")
        })?;
        let end = (2..tokens.len()).find(|&at| head(&tokens[at..]).is_some()).unwrap_or(tokens.len());
        definitions.push(Definition { name, line, body: &tokens[2..end] });
        tokens = &tokens[end..];
    }
    Ok(definitions)
}

fn number_rules<'a>(definitions: &[Definition<'a>]) -> Result<HashMap<&'a str, usize>, GrammarError> {
    let mut numbers = HashMap::new();
    for (number, &Definition { name, line, .. }) in definitions.iter().enumerate() {
        let cause = match numbers.insert(name, number) {
            Some(first) => format!("<{name}> is already defined on line {}", definitions[first].line),
            None if name == MARKER => format!("<{MARKER}> is built in, and cannot be defined"),
            None if number == MAX_RULES => format!("more than {MAX_RULES} rules"),
            None => continue,
        };
        return Err(GrammarError::new(line, cause));
    }
    Ok(numbers)
}

fn rule(definition: &Definition, numbers: &HashMap<&str, usize>) -> Result<Rule, GrammarError> {
    let &Definition { name, line, body } = definition;
    let mut bars = body.iter().filter(|at| at.token == Token::Or).map(|at| at.line);
    let mut seen = HashMap::new();
    let mut productions = Vec::new();
    let mut starts_on = line;
    for tokens in body.split(|at| at.token == Token::Or) {
        // The authors' grammars put an empty production first. Anywhere else it is likely a spare bar.
        if tokens.is_empty() && !productions.is_empty() {
            return Err(GrammarError::new(
                starts_on,
                format!("<{name}> has an empty production; write '' for no text"),
            ));
        }
        let spelling: Vec<&Token> = tokens.iter().map(|at| &at.token).collect();
        productions.push(Production {
            symbols: tokens.iter().map(|at| symbol(at, numbers)).collect::<Result<_, _>>()?,
            first_alike: *seen.entry(spelling).or_insert(productions.len() as u16),
            min_depth: ENDLESS,
            recursive: true,
        });
        starts_on = bars.next().unwrap_or(line);
    }
    Ok(Rule { name: name.into(), line, productions })
}

fn symbol(
    &Located { ref token, line }: &Located,
    numbers: &HashMap<&str, usize>,
) -> Result<Symbol, GrammarError> {
    match token {
        Token::Text(text) => Ok(Symbol::Text { text: text.clone(), line }),
        Token::Name(name) if name == MARKER => Ok(Symbol::Marker),
        Token::Name(name) => match numbers.get(name.as_str()) {
            Some(&number) => Ok(Symbol::Rule(number)),
            None => Err(GrammarError::new(line, undefined(name, numbers.keys().copied()))),
        },
        Token::Repeat(_) => unreachable!("repeats have become rules"),
        Token::Defines | Token::Or => {
            Err(GrammarError::new(line, "`::=` must follow a rule's name, as in `<Block> ::=`"))
        }
    }
}

fn undefined<'a>(name: &str, defined: impl Iterator<Item = &'a str>) -> String {
    let typed: String = name.chars().take(64).collect::<String>().to_lowercase();
    let nearest = defined
        .chain([MARKER])
        .map(|known| (strsim::osa_distance(&typed, &known.to_lowercase()), known))
        .min();
    match nearest {
        Some((0..=2, known)) => format!("<{name}> is not defined; did you mean <{known}>?"),
        _ => format!("<{name}> is not defined"),
    }
}

/// Settles each production's `min_depth` and `recursive`, from the leaves upwards.
fn measure(rules: &mut [Rule]) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let depths: Vec<_> = rules.iter().map(Rule::min_depth).collect();
        let recursive: Vec<_> =
            rules.iter().map(|rule| rule.productions.iter().any(|one| one.recursive)).collect();
        for production in rules.iter_mut().flat_map(|rule| &mut rule.productions) {
            let below = production.rules().map(|rule| depths[rule]).max().unwrap_or(0);
            let measures = (below.saturating_add(1), production.rules().any(|rule| recursive[rule]));
            changed |= measures != (production.min_depth, production.recursive);
            (production.min_depth, production.recursive) = measures;
        }
    }
}

/// Every rule that uses an endless one is endless too, so follow them down into the cycle.
fn innermost_endless(rules: &[Rule]) -> Option<&Rule> {
    let is_endless = |rule: &usize| rules[*rule].min_depth() == ENDLESS;
    let first = (0..rules.len()).find(is_endless);
    let descent = std::iter::successors(first, |&rule| rules[rule].productions[0].rules().find(is_endless));
    let descent = descent.take(rules.len() + 1).map(|rule| &rules[rule]);
    descent.filter(|rule| !rule.name.starts_with(repeats::GENERATED)).last()
}
