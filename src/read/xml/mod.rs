//! Reading and writing the two dialects.

mod behavior;
mod elements;
mod models;
mod palette_format;
mod tags;
mod trees;
mod write;
mod write_behavior;
mod write_palette;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use elements::{CUSTOM_MARK, is_editors};
pub(crate) use write::{escape, stands_as_element_name, write_trees};
pub(crate) use write_behavior::{behavior_attributes, no_behavior_equal};

use crate::base::error::{Diagnostic, Error, Report, Source, Span, Warning, did_you_mean, quote};
use crate::base::limits;
use crate::read::encoding::Encoding;
use crate::read::outline::Attribute;
use crate::read::outline::{Body, Definition, Dialect, Document, Include, Item, Palette};
use tags::{Open, Tags};

/// A fault after which the rest of a file cannot be trusted. Lesser ones go to the [`Report`].
type Parsed<T = ()> = Result<T, Diagnostic>;

/// Turns a file's bytes into text.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    check_size(name, bytes.len())?;
    let (text, encoding) = Encoding::decode(bytes);
    match encoding.first_damage() {
        None => Ok(text),
        Some(_) => Err(Diagnostic::about(name, "the file is not text in UTF-8 or UTF-16")
            .with_help("save the file as UTF-8")),
    }
}

pub(crate) fn check_size(name: &str, bytes: usize) -> Parsed {
    match bytes > limits::FILE_BYTES {
        true => {
            Err(Diagnostic::about(name, format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20)))
        }
        false => Ok(()),
    }
}

pub(crate) fn read(name: String, path: Option<PathBuf>, text: String) -> Result<Document, Error> {
    let text = text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text);
    let source = Arc::new(Source::new(name, text));
    let mut reader = Reader {
        source: &source,
        tags: Tags::new(&source),
        report: Report::default(),
        dialect: Dialect::Version4,
        items: Vec::with_capacity(source.text.len() / 32),
        definitions: Vec::new(),
        includes: Vec::new(),
        main: None,
        palette: Palette::default(),
    };
    if let Err(fatal) = reader.file() {
        reader.report.push(fatal);
    }
    reader.settle_ids();
    let Reader { tags, mut report, dialect, items, definitions, includes, main, palette, .. } = reader;
    let Tags { rewritten, attributes, stray_text, .. } = tags;
    if let Some(at) = stray_text {
        report.warn(Warning::StrayText, || {
            source.error(at, "this text is outside any tag, and is ignored").with_help("is a `<` missing?")
        });
    }
    let warnings = report.finish()?;
    Ok(Document {
        source,
        path,
        dialect,
        rewritten,
        items,
        attributes,
        definitions,
        includes,
        main,
        palette,
        warnings,
    })
}

/// A [`Document`] in the making.
struct Reader<'a> {
    source: &'a Arc<Source>,
    tags: Tags<'a>,
    report: Report,
    dialect: Dialect,
    items: Vec<Item>,
    definitions: Vec<Definition>,
    includes: Vec<Include>,
    main: Option<Attribute>,
    palette: Palette,
}

impl Reader<'_> {
    fn file(&mut self) -> Parsed {
        let Some(root) = self.tags.next_child(None)? else {
            let error = self.tags.error(Span::default(), "the file holds no XML element");
            return Err(error.with_help("a tree is written `<BehaviorTree> … </BehaviorTree>`"));
        };
        match root.name {
            "root" => self.root(&root)?,
            "BehaviorTree" => self.behavior_tree(&root)?,
            "TreeNodesModel" => self.models(&root)?,
            "Behavior" | "behavior" | "Node" => self.behavior(&root)?,
            other => {
                let help = did_you_mean(other, ["root", "BehaviorTree", "Behavior"]);
                return Err(self
                    .tags
                    .error(
                        root.at,
                        format!("{} cannot be the outermost element of a tree file", quote(other)),
                    )
                    .with_help(
                        help.unwrap_or("put the tree inside `<BehaviorTree> … </BehaviorTree>`".into()),
                    ));
            }
        }
        while let Some(extra) = self.tags.next_child(None)? {
            if root.name == "BehaviorTree" && extra.name == "BehaviorTree" {
                self.behavior_tree(&extra)?;
                continue;
            }
            let message =
                format!("{} comes after the end of {}, and is ignored", quote(extra.name), quote(root.name));
            self.report.warn(Warning::IgnoredElement, || {
                self.tags.error(extra.at, message).with_help("move it before that end tag, or delete it")
            });
            self.tags.skip(&extra)?;
        }
        Ok(())
    }

    /// Of several trees with one ID the last counts, as in BehaviorTree.CPP.
    fn settle_ids(&mut self) {
        if self.definitions.len() < 2 {
            return;
        }
        let Reader { tags, report, definitions, .. } = self;
        let last: HashMap<&str, Span> =
            definitions.iter().map(|tree| (tags.text(tree.id), tree.at)).collect();
        definitions.retain(|tree| {
            let id = tags.text(tree.id);
            if id.is_empty() && !report.is_full() {
                report.push(tags.error(tree.at, "a file with several trees must give each an `ID`"));
            } else if !id.is_empty() && last[id] != tree.at {
                report.warn(Warning::AmbiguousTree, || {
                    let (id, line) = (quote(id), tags.source.line(last[id].start));
                    tags.error(tree.at, format!("this tree never runs: the {id} on line {line} replaces it"))
                        .with_help("rename or remove one of them")
                });
            }
            last[id] == tree.at
        });
    }

    fn complain(&mut self, error: Diagnostic) -> Parsed {
        self.report.push(error.clone());
        if self.report.is_full() { Err(error) } else { Ok(()) }
    }

    /// Adds a node, then its children through `read_children`, which counts them.
    fn add_item(
        &mut self,
        item: Item,
        depth: usize,
        read_children: impl FnOnce(&mut Self) -> Parsed<u32>,
    ) -> Parsed {
        if depth > limits::DEPTH {
            return Err(self
                .tags
                .error(item.at, format!("the tree is more than {} levels deep", limits::DEPTH)));
        }
        let index = self.items.len();
        if index as u64 >= limits::NODES {
            return Err(self.tags.error(item.at, "the file has more than 1,000,000 nodes"));
        }
        self.items.push(item);
        self.items[index].children = read_children(self)?;
        self.items[index].end = self.items.len() as u32;
        Ok(())
    }

    /// Records a tree whose `roots` top-level nodes were added from index `first` on.
    fn define(&mut self, open: &Open<'_>, id: Span, at: Span, first: usize, roots: u32) -> Parsed {
        if let Some(body) = self.top_node(open, first, roots)? {
            self.definitions.push(Definition { id, at, body, keys: Vec::new() });
        }
        Ok(())
    }

    /// `None` after an error: a tree has exactly one top node.
    fn top_node(&mut self, open: &Open<'_>, first: usize, roots: u32) -> Parsed<Option<Body>> {
        let error = match roots {
            0 => self.tags.error(open.at, "this tree is empty").with_help("give it one node"),
            1 => return Ok(Some(Body::Nodes { root: first as u32 })),
            _ => {
                let second = self.items[self.items[first].end as usize].at;
                (self.tags.error(second, format!("a tree has one top node, and this one has {roots}")))
                    .with_help("put them inside a `Sequence` or a `Selector`")
            }
        };
        self.complain(error).map(|()| None)
    }
}
