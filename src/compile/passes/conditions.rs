//! The attributes that any node may have: its pre- and post-conditions, and its rank among its siblings.

use super::site::Site;
use crate::base::error::{Warning, closest, quote};
use crate::base::kind::{CHILD_ATTRIBUTES, GUARD_ATTRIBUTES, Kind, Sorting};
use crate::base::value::ValueError;
use crate::run::program::Conditions;
use crate::run::script::Script;

impl Site<'_, '_> {
    #[inline]
    pub fn engine_attributes(&mut self, parent: Option<Kind>) -> (Option<Box<Conditions>>, Option<Script>) {
        let sorting =
            parent.and_then(|parent| parent.flow().list()).map_or(Sorting::Written, |list| list.sorting);
        if sorting != Sorting::Scored && !self.attributes().any(|(name, _)| name.starts_with('_')) {
            return (None, None);
        }
        self.refuse_misspellings();
        (self.conditions(), self.rank(sorting))
    }

    /// Other attributes that start with `_` are editors' own, so a slip would go unnoticed.
    fn refuse_misspellings(&mut self) {
        let known = || GUARD_ATTRIBUTES.into_iter().chain(CHILD_ATTRIBUTES).chain(["_autoremap"]);
        for (name, attribute) in
            self.attributes().filter(|(name, _)| name.starts_with('_') && known().all(|known| known != *name))
        {
            // Short names such as `_pos` and `_cost` are near `_post` by chance.
            let is_slip = |meant: &&str| {
                strsim::osa_distance(&name.to_lowercase(), &meant.to_lowercase()) <= meant.len() / 6
                    || meant.strip_suffix("ed") == Some(name)
            };
            if let Some(meant) = closest(name, known()).filter(is_slip) {
                let error =
                    self.document.error(attribute.name_at, format!("there is no attribute {}", quote(name)));
                let is_free = self.document.find_attribute(self.item, meant).is_none();
                self.refuse(
                    error.suggest(meant, is_free.then(|| self.document.replace(attribute.name_at, meant))),
                );
            }
        }
    }

    fn conditions(&mut self) -> Option<Box<Conditions>> {
        let given = GUARD_ATTRIBUTES.map(|name| self.get(name));
        given.iter().any(Option::is_some).then(|| {
            let [failure_if, success_if, skip_if, only_while] =
                std::array::from_fn(|i| self.condition(given[i]?));
            let [on_success, on_failure, post, on_halted] =
                std::array::from_fn(|i| self.script(given[4 + i]?));
            Box::new(Conditions {
                failure_if,
                success_if,
                skip_if,
                only_while,
                on_success,
                on_failure,
                post,
                on_halted,
            })
        })
    }

    fn rank(&mut self, siblings: Sorting) -> Option<Script> {
        let wanted = match siblings {
            Sorting::Random => "_weight",
            Sorting::Scored => "_score",
            Sorting::Written => "",
        };
        for (name, reader) in
            CHILD_ATTRIBUTES.into_iter().zip(["`RandomSelector` or `RandomSequence`", "`Utility`"])
        {
            if let Some(unread) = self.get(name).filter(|_| name != wanted) {
                self.warn(Warning::IgnoredAttribute, |site| {
                    site.document
                        .error(unread.name_at, format!("`{name}` has no effect outside a {reader}"))
                        .with_help("delete it, or change the node above")
                        .with_edit(site.document.remove_attribute(unread))
                });
            }
        }
        let Some(attribute) = self.get(wanted) else {
            if wanted == "_score" {
                self.refuse(
                    self.error("every child of a `Utility` needs a `_score`").with_help("add `_score=\"…\"`"),
                );
            }
            return None;
        };
        if wanted == "_weight" && self.text(attribute).parse().is_ok_and(|weight: f64| weight < 0.0) {
            return self.accept(attribute, Err(ValueError::new("a weight cannot be negative")));
        }
        self.script(attribute)
    }
}
