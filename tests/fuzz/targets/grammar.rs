//! Any text as one of the evolver's grammars: read it, try it on Mario, draw genomes and map them.
#![no_main]

use evolver::grammar::{Grammar, GrammarError};
use evolver::platformer::Mario;
use evolver::search::{Problem, Settings, check_grammar, operators};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::SeedableRng;

fn exercise(bnf: &str) -> Result<(), GrammarError> {
    let grammar: Grammar = bnf.parse()?;
    let settings = Settings { population: 2, min_depth: 2, max_depth: 7, ..Settings::default() };
    let drawn = operators::initialise(&grammar, &settings, &mut SplitMix64::seed_from_u64(1));
    for individual in drawn.iter().flatten() {
        assert!(individual.derivation().depth() <= settings.max_depth);
        assert_eq!(grammar.map(individual.codons()).as_ref(), Some(individual.derivation()));
    }
    for genome in [vec![0; 40], bnf.bytes().rev().take(40).map(u32::from).collect()] {
        let Some(derivation) = grammar.map(&genome) else { continue };
        assert_eq!(grammar.map(&genome[..derivation.used_codons()]), None);
        assert_eq!(grammar.pieces(&derivation).len(), derivation.markers().len() + 1);
        assert!(Mario.load(&grammar.text(&derivation)).err().is_none_or(|fault| !fault.cause.is_empty()));
    }
    check_grammar(&Mario, &grammar)?;
    assert_eq!(drawn?.len(), settings.population);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bnf: &str| {
    let plain = bnf.replace("\r\n", "\n").replace('\r', "\n");
    let read = |bnf: &str| bnf.parse().map(|grammar: Grammar| grammar.checksum());
    assert_eq!(read(&plain.replace('\n', "\r\n")), read(bnf));
    if let Err(error) = exercise(bnf) {
        assert!((1..=plain.split('\n').count()).contains(&error.line), "{error}");
    }
});
