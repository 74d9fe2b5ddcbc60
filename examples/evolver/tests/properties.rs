//! What must hold for every individual of the built-in grammars, tried on seeded random ones.

use evolver::grammar::Grammar;
use evolver::platformer::Mario;
use evolver::run::BUILT_IN_GRAMMARS;
use evolver::search::operators::{crossover, initialise, mutate, swap};
use evolver::search::{Individual, Problem, Settings};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

fn for_each_grammar(population: usize, check: impl Fn(&Grammar, &[Individual], &mut Random)) {
    for (name, bnf) in BUILT_IN_GRAMMARS {
        println!("grammar {name}");
        let (grammar, mut random) = (bnf.parse().unwrap(), Random::seed_from_u64(1));
        let settings = Settings { population, ..Settings::default() };
        let individuals = initialise(&grammar, &settings, &mut random).unwrap();
        assert_eq!(individuals.len(), population);
        check(&grammar, &individuals, &mut random);
    }
}

#[test]
fn new_individuals_have_the_papers_depth_and_tail() {
    for_each_grammar(44, |_, individuals, _| {
        for individual in individuals {
            let used = individual.derivation().used_codons();
            assert!((20..=30).contains(&individual.derivation().depth()));
            assert_eq!(individual.codons().len(), used + used / 2);
            assert!(individual.codons().iter().all(|&codon| codon < 1 << 31));
        }
        let depth = |place: usize| individuals[place].derivation().depth();
        assert!(depth(0) == 20 && depth(42) >= 28, "full trees are ramped");
    });
}

#[test]
fn every_mapped_individual_loads() {
    for_each_grammar(20, |grammar, individuals, random| {
        let genomes = (0..100).map(|_| (0..400).map(|_| random.random()).collect());
        let arbitrary: Vec<_> = genomes.filter_map(|codons| Individual::new(grammar, codons)).collect();
        assert!(arbitrary.len() > 50);
        for individual in individuals.iter().chain(&arbitrary) {
            Mario.load(&grammar.text(individual.derivation())).unwrap();
        }
    });
}

#[test]
fn crossover_cuts_only_at_markers() {
    let spans = |parent: &Individual| {
        let markers = parent.derivation().markers().to_vec();
        let pairs = markers.iter().flat_map(|&start| markers.iter().map(move |&end| start..end));
        pairs.filter(|span| !span.is_empty()).collect::<Vec<_>>()
    };
    let spliced = |host: &Individual, out: &std::ops::Range<usize>, graft: &[u32]| {
        let mut codons = host.codons().to_vec();
        codons.splice(out.clone(), graft.iter().copied());
        codons
    };
    for_each_grammar(40, |_, individuals, random| {
        for [mother, father] in individuals.as_chunks().0 {
            let [first, second] = crossover([mother, father], random).unwrap();
            let is_exchange = |hers: &_, his: &std::ops::Range<usize>| {
                first == spliced(mother, hers, &father.codons()[his.clone()])
                    && second == spliced(father, his, &mother.codons()[hers.clone()])
            };
            assert!(spans(mother).iter().any(|hers| spans(father).iter().any(|his| is_exchange(hers, his))));
        }
    });
}

#[test]
fn a_swap_only_reorders_blocks() {
    for_each_grammar(60, |grammar, individuals, random| {
        let mut reordered = 0;
        for parent in individuals {
            let Some(codons) = swap(parent, random) else {
                assert!(parent.derivation().blocks() < 3);
                continue;
            };
            let child = Individual::new(grammar, codons).unwrap();
            let mut both = [parent, &child].map(|one| grammar.pieces(one.derivation()));
            reordered += usize::from(both[0] != both[1]);
            for pieces in &mut both {
                pieces[1..=parent.derivation().blocks()].sort();
            }
            assert_eq!(both[0], both[1]);
        }
        assert!(reordered >= 5);
    });
}

#[test]
fn mutation_changes_one_codon_on_average() {
    let mut random = Random::seed_from_u64(1);
    let changes = (0..2000).map(|_| {
        let mut codons = [u32::MAX; 150];
        mutate(&mut codons, 1.0, &mut random);
        codons.iter().filter(|&&codon| codon != u32::MAX).count()
    });
    assert!((1850..2150).contains(&changes.sum::<usize>()));
}

#[test]
fn a_pruned_tree_scores_the_same_on_the_levels_it_was_profiled_on() {
    let mapset = Mario.case(1);
    for_each_grammar(16, |grammar, individuals, _| {
        let load = |individual: &Individual| Mario.load(&grammar.text(individual.derivation())).unwrap();
        let mut removed = 0;
        for (index, whole) in individuals.iter().enumerate() {
            let levels = mapset[index % 8..][..3].to_vec();
            let idle = Mario.idle_blocks(&load(whole), &[&levels]);
            let pruned = whole.without_blocks(grammar, &idle);
            assert_eq!(Mario.score(&load(&pruned), &levels), Mario.score(&load(whole), &levels));
            let (before, after) = (whole.derivation().blocks(), pruned.derivation().blocks());
            assert!(
                after == before - idle.len() || (after, before) == (1, idle.len()),
                "a grammar may insist on one block"
            );
            removed += before - after;
        }
        assert!(removed >= 5);
    });
}
