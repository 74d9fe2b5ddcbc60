//! M as the paper has it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Choice, Classifier, Feature, PerChoice};

/// Naive Bayes over categorical features, with add-one smoothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NaiveBayes {
    classes: BTreeMap<u32, Class>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Class {
    examples: u64,
    /// For each feature, how many of the examples had each value.
    features: Vec<BTreeMap<u32, u64>>,
}

impl Class {
    /// The prior times the likelihood, without the prior's denominator, which all classes share.
    fn weight(&self, features: &[Feature]) -> f64 {
        let examples = self.examples as f64;
        let likelihood = |(index, feature): (usize, &Feature)| {
            let count = self.features.get(index).and_then(|counts| counts.get(&feature.value));
            (count.copied().unwrap_or(0) as f64 + 1.0) / (examples + f64::from(feature.values))
        };
        (examples + 1.0) * features.iter().enumerate().map(likelihood).product::<f64>()
    }
}

impl Classifier for NaiveBayes {
    fn learn(&mut self, choices: &[Choice], taken: usize) {
        let Choice { label, features, .. } = &choices[taken];
        let class = self.classes.entry(*label).or_default();
        class.examples += 1;
        class.features.resize_with(features.len(), BTreeMap::new);
        for (counts, feature) in class.features.iter_mut().zip(features) {
            *counts.entry(feature.value).or_default() += 1;
        }
    }

    /// Choices of one class share its weight equally.
    fn weigh(&self, choices: &[Choice]) -> PerChoice<f64> {
        let unseen = Class::default();
        let weigh = |choice: &Choice| {
            let sharing = choices.iter().filter(|other| other.label == choice.label).count();
            self.classes.get(&choice.label).unwrap_or(&unseen).weight(&choice.features) / sharing as f64
        };
        choices.iter().map(weigh).collect()
    }
}
