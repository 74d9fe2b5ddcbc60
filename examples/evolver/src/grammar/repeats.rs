//! Rewrites each `[2:4]<Step>` as a rule of its own, with one production for each number of copies.

use std::collections::HashMap;

use super::GrammarError;
use super::tokens::{Located, Repeat, Token};

const MAX_DIFFERENT_REPEATS: usize = 100;
/// How the name of a rule made here begins.
pub const GENERATED: &str = "/repeat ";

/// The same grammar without a [`Token::Repeat`]. The new rules come last, under names that no
/// grammar can spell.
pub fn expand(mut tokens: Vec<Located>) -> Result<Vec<Located>, GrammarError> {
    let mut names = HashMap::new();
    let mut rules = Vec::new();
    for Located { token, line } in &mut tokens {
        let Token::Repeat(repeat) = token else { continue };
        if !names.contains_key(repeat) {
            if names.len() == MAX_DIFFERENT_REPEATS {
                return Err(GrammarError::new(
                    *line,
                    format!("more than {MAX_DIFFERENT_REPEATS} different repeats"),
                ));
            }
            let name = format!("{GENERATED}{}", names.len());
            rules.extend(rules_for(repeat, &name).into_iter().map(|token| Located { token, line: *line }));
            names.insert(repeat.clone(), name);
        }
        *token = Token::Name(names[repeat].clone());
    }
    tokens.append(&mut rules);
    Ok(tokens)
}

fn rules_for(repeat: &Repeat, name: &str) -> Vec<Token> {
    let head = |name: &str| [Token::Name(name.into()), Token::Defines];
    let mut tokens = Vec::new();
    let copy = match &repeat.symbol[..] {
        [rule @ Token::Name(_)] => rule.clone(),
        text => {
            // A long text is stored once, however often it is repeated.
            let name = format!("{name} text");
            tokens.extend(head(&name).iter().chain(text).cloned());
            Token::Name(name)
        }
    };
    let mut counts: Vec<usize> = repeat.counts.clone().collect();
    if let (true, &[only]) = (repeat.is_range, &counts[..]) {
        // `[2:2]` takes a codon, and only a rule with a choice does that.
        counts.push(only);
    }
    let productions = counts.into_iter().map(|count| match count {
        0 => vec![Token::Text(String::new())],
        _ => vec![copy.clone(); count],
    });
    tokens.extend(head(name));
    tokens.extend(productions.collect::<Vec<_>>().join(&Token::Or));
    tokens
}
