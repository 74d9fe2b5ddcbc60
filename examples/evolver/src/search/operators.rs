//! Initialisation, selection, variation and replacement.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::{Individual, Settings, individual};
use crate::grammar::{Codon, Grammar, GrammarError, Growth};

/// A grammar may seldom or never reach the least depth. After this many draws the deepest is taken.
const MAX_DRAWS: usize = 2000;

/// Sensible initialisation: full trees of ramped depth alternate with grown ones.
pub fn initialise(
    grammar: &Grammar,
    settings: &Settings,
    random: &mut impl Rng,
) -> Result<Vec<Individual>, GrammarError> {
    let depths = settings.max_depth - settings.min_depth + 1;
    let mut population = Vec::with_capacity(settings.population);
    let mut reachable = settings.min_depth;
    for place in 0..settings.population {
        let (growth, limit) = match place % 2 {
            0 => (Growth::Full, settings.min_depth + place * depths / settings.population),
            _ => (Growth::Grow, settings.max_depth),
        };
        let limit = limit.max(grammar.min_depth()).min(settings.max_depth);
        let mut deepest = grammar.sample(growth, limit, random)?;
        for _ in 1..MAX_DRAWS {
            if deepest.1.depth() >= reachable {
                break;
            }
            deepest = std::cmp::max_by_key(deepest, grammar.sample(growth, limit, random)?, |(_, tree)| {
                tree.depth()
            });
        }
        let (mut codons, derivation) = deepest;
        if growth == Growth::Full {
            reachable = reachable.min(derivation.depth());
        }
        add_tail(&mut codons, settings, random);
        population.extend(Individual::new(grammar, codons));
    }
    Ok(population)
}

/// Gives the first place to an existing tree, and the rest of the first half to mutants of it.
pub(super) fn plant(
    grammar: &Grammar,
    settings: &Settings,
    tree: &Individual,
    population: &mut [Individual],
    random: &mut impl Rng,
) {
    let used = tree.derivation().used_codons();
    for (place, individual) in population.iter_mut().take(settings.population / 2).enumerate() {
        let mut codons = tree.codons()[..used].to_vec();
        add_tail(&mut codons, settings, random);
        if place > 0 {
            mutate(&mut codons[..used], settings.mutations, random);
        }
        if let Some(relative) = Individual::new(grammar, codons) {
            *individual = relative;
        }
    }
}

fn add_tail(codons: &mut Vec<Codon>, settings: &Settings, random: &mut impl Rng) {
    let tail = (codons.len() as f64 * settings.tail / 100.0) as usize;
    codons.extend((0..tail.max(1)).map(|_| random_codon(random)));
}

/// As many offspring as there are parents, less those that turn out invalid.
pub(super) fn breed(
    grammar: &Grammar,
    settings: &Settings,
    ranked: &[Individual],
    random: &mut impl Rng,
) -> Vec<Individual> {
    let mut tournaments =
        Tournaments { size: settings.tournament_size(), population: ranked.len(), pool: Vec::new() };
    let mut genomes = Vec::with_capacity(ranked.len() + 1);
    while genomes.len() < ranked.len() {
        let first = tournaments.winner(None, random);
        let parents = [&ranked[first], &ranked[tournaments.winner(Some(first), random)]];
        let crossed =
            random.random_bool(settings.crossover / 100.0).then(|| crossover(parents, random)).flatten();
        genomes.extend(crossed.unwrap_or_else(|| {
            parents.map(|parent| {
                let swapped =
                    random.random_bool(settings.swap / 100.0).then(|| swap(parent, random)).flatten();
                swapped.unwrap_or_else(|| parent.codons().to_vec())
            })
        }));
    }
    genomes.truncate(ranked.len());
    let mutated = genomes.into_iter().map(|mut codons| {
        let used = grammar.map(&codons).map_or(codons.len(), |derivation| derivation.used_codons());
        mutate(&mut codons[..used], settings.mutations, random);
        codons
    });
    mutated.filter_map(|codons| Individual::new(grammar, codons)).collect()
}

/// The best offspring take all but the elite's places. Both lists are best first, as is the result.
pub(super) fn replace(population: &mut Vec<Individual>, mut offspring: Vec<Individual>, elites: usize) {
    offspring.truncate(population.len() - elites);
    population.truncate(population.len() - offspring.len());
    population.append(&mut offspring);
    individual::sort(population);
}

/// Exchanges the codons between two markers of each parent. Each needs two markers.
pub fn crossover(parents: [&Individual; 2], random: &mut impl Rng) -> Option<[Vec<Codon>; 2]> {
    let [a, b] = cuts(parents[0], random)?;
    let [c, d] = cuts(parents[1], random)?;
    let [first, second] = parents.map(Individual::codons);
    Some([
        [&first[..a], &second[c..d], &first[b..]].concat(),
        [&second[..c], &first[a..b], &second[d..]].concat(),
    ])
}

/// Exchanges the first and third of the spans between four markers, so it needs three blocks.
pub fn swap(parent: &Individual, random: &mut impl Rng) -> Option<Vec<Codon>> {
    let [a, b, c, d] = cuts(parent, random)?;
    let codons = parent.codons();
    Some([&codons[..a], &codons[c..d], &codons[b..c], &codons[a..b], &codons[d..]].concat())
}

/// Redraws each codon with the chance that gives `events` redraws on average.
pub fn mutate(codons: &mut [Codon], events: f64, random: &mut impl Rng) {
    let chance = (events / codons.len() as f64).min(1.0);
    for codon in codons {
        if random.random_bool(chance) {
            *codon = random_codon(random);
        }
    }
}

fn random_codon(random: &mut impl Rng) -> Codon {
    random.next_u32() >> 1
}

/// `N` rising marker positions, each drawn evenly from those that leave room for the rest.
fn cuts<const N: usize>(individual: &Individual, random: &mut impl Rng) -> Option<[usize; N]> {
    let mut markers = individual.derivation().markers().to_vec();
    markers.dedup();
    let spare = markers.len().checked_sub(N)?;
    let mut next = 0;
    Some(std::array::from_fn(|cut| {
        next = random.random_range(next..=spare + cut) + 1;
        markers[next - 1]
    }))
}

/// Entrants are drawn without replacement, from a pool that is refilled when spent.
struct Tournaments {
    size: usize,
    population: usize,
    pool: Vec<usize>,
}

impl Tournaments {
    /// The population is ranked, so the lowest number wins.
    fn winner(&mut self, barred: Option<usize>, random: &mut impl Rng) -> usize {
        let size = self.size;
        let entrants =
            std::iter::repeat_with(|| self.draw(random)).filter(|&entrant| Some(entrant) != barred);
        entrants.take(size).min().unwrap_or_default()
    }

    fn draw(&mut self, random: &mut impl Rng) -> usize {
        if self.pool.is_empty() {
            self.pool.extend(0..self.population);
            self.pool.shuffle(random);
        }
        self.pool.pop().unwrap_or_default()
    }
}
