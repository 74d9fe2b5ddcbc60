//! A `SubTree` with `among`: its candidates, and what they must agree on.

use std::rc::Rc;

use super::defaults::are_alike;
use super::scope::ScopeId;
use super::site::Site;
use crate::base::error::{Diagnostic, Warning, closest, list, quote, short_type_name};
use crate::base::value::{Access, ValueError};
use crate::read::library::{Candidate, TreeId};
use crate::read::outline::{Attribute, among_entries, key_reference};
use crate::run::nodes::NodeId;
use crate::run::program::{self, Choice};

/// One candidate, once it has been expanded.
pub(super) struct Entered {
    pub tree: TreeId,
    pub node: NodeId,
    pub scope: ScopeId,
}

impl<'a> Site<'_, 'a> {
    /// All the trees that `among` stands for, wherever the node is used.
    pub fn candidates(&mut self, among: &'a Attribute) -> Rc<[Candidate]> {
        let item = self.unit.items[self.node];
        if let Some(known) = self.unit.candidates.get(&item) {
            return Rc::clone(known);
        }
        let candidates: Rc<[Candidate]> = self.unit.library.candidates(among, item.document).into();
        self.report_idle_entries(among);
        for candidate in candidates.iter() {
            self.warn_of_namesakes(candidate.tree);
        }
        self.unit.candidates.insert(item, Rc::clone(&candidates));
        candidates
    }

    /// An ID that no tree has is an error. A pattern may be waiting for a file.
    fn report_idle_entries(&mut self, among: &'a Attribute) {
        let (library, from, text) =
            (self.unit.library, self.unit.items[self.node].document, self.text(among));
        if among_entries(text).next().is_none() {
            let error = self.document.error(among.value_at, "`among` names no tree");
            return self
                .refuse(error.with_help("write IDs with `;` between them, or a pattern such as `Use*`"));
        }
        for entry in among_entries(text).filter(|entry| library.matching(entry, from).is_empty()) {
            if self.unit.report.is_full() {
                break;
            }
            if !entry.contains('*') || entry.contains(',') {
                self.refuse(self.idle_entry(among, entry));
            } else {
                self.warn(Warning::UnmatchedId, |site| site.idle_entry(among, entry));
            }
        }
    }

    /// `entry` is a slice of the attribute's text.
    fn idle_entry(&self, among: &Attribute, entry: &str) -> Diagnostic {
        let library = self.unit.library;
        let start = entry.as_ptr() as usize - self.text(among).as_ptr() as usize;
        let at = self.document.place_within(among, start..start + entry.len());
        if entry.contains(',') {
            let error = self.document.error(at, format!("there is no tree {}", quote(entry)));
            return error
                .with_help("put `;` between IDs")
                .with_edit(self.document.replace(at, self.document.written(at).replace(',', ";")));
        }
        if entry.contains('*') {
            let error = self.document.error(at, format!("no tree matches {}", quote(entry)));
            return error.with_help(format!(
                "load or include a file that has one; these are loaded: {}",
                list(library.named_ids())
            ));
        }
        let error = library.unresolved(entry, |message| self.document.error(at, message));
        error.with_edit(closest(entry, library.named_ids()).map(|meant| self.document.replace(at, meant)))
    }

    /// The rule, but for its candidates.
    pub fn open_choice(&mut self) -> Choice {
        self.unit.pending.is_new = true;
        let key = key_reference("ID", self.tag()).expect("only such a `SubTree` has an `among`");
        let slot = self.slot(key, Access::Read, self.item.at);
        self.unit.lodgings.note_choice(&self.unit.keys);
        Choice { slot, ids: Box::default(), candidates: Box::default() }
    }

    pub fn close_choice(&mut self, choice: &mut Choice, entered: &[Entered]) {
        let id = |entered: &Entered| self.unit.library.id_of(entered.tree).into();
        choice.ids = entered.iter().map(id).zip(0..).collect();
        choice.ids.sort_unstable();
        let candidate = |entered: &Entered| program::Candidate {
            node: entered.node,
            lodgers: 0..0,
            watchers: Vec::new(),
        };
        choice.candidates = entered.iter().map(candidate).collect();
        self.warn_of_misspelt_id(choice);
        for (port, attribute) in self.remaps().filter(|_| !entered.is_empty()) {
            if key_reference(port, self.text(attribute)).is_none() {
                self.refuse_two_types(port, attribute, entered);
            }
        }
        self.warn_of_unused_ports(
            &entered.iter().map(|entered| (entered.tree, entered.scope)).collect::<Vec<_>>(),
        );
    }

    /// A first value that is far from every ID may stand for "nothing", and be ruled out by a condition.
    fn warn_of_misspelt_id(&mut self, choice: &Choice) {
        let first =
            self.unit.keys.initial_text(choice.slot).filter(|first| choice.position_of(first).is_none());
        let Some(first) = first.map(str::to_owned) else { return };
        if let Some(meant) = closest(&first, choice.ids.iter().map(|(id, _)| &**id)) {
            self.warn(Warning::UnmatchedId, |site| {
                let error =
                    ValueError::new(format!("{} is not among the trees that it chooses from", quote(&first)));
                site.unit.bad_initial(choice.slot, error.with_help(format!("did you mean {}?", quote(meant))))
            });
        }
    }

    /// Each candidate has its own copy of a literal. A key is one slot for all, whose ports are compared anyway.
    fn refuse_two_types(&mut self, port: &'a str, attribute: &Attribute, entered: &[Entered]) {
        let (keys, library) = (&self.unit.keys, self.unit.library);
        let mut types = entered.iter().filter_map(|entered| {
            Some((keys.type_name(keys.passed_in(entered.scope, port)?)?, library.id_of(entered.tree)))
        });
        let Some(first) = types.next() else { return };
        let Some(other) = types.find(|other| !are_alike(first.0, other.0)) else { return };
        let [first, other] =
            [first, other].map(|(name, id)| format!("`{}` in {}", short_type_name(name), quote(id)));
        let error =
            self.document.error(attribute.name_at, format!("{} is {first}, but {other}", quote(port)));
        self.refuse(
            error.with_help("the candidates must agree on its type; give one of the two another key"),
        );
    }
}
