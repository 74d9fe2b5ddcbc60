//! Real files from public projects, which are kept outside the repository.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use tickwood::{Library, Mocks, Node, Profile};

use super::words;

fn rows(table: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(table).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

fn size(node: &Node) -> usize {
    1 + node.children().iter().map(size).sum::<usize>()
}

/// The library, or else its errors.
fn load<'a>(folder: &Path, mut paths: impl Iterator<Item = &'a str>) -> Result<Library, String> {
    let mut library = Library::new();
    paths
        .try_for_each(|path| library.load(folder.join(path)).map(drop))
        .map_err(|error| error.to_string())?;
    let errors: String = library.check().iter().filter(|found| !found.is_warning()).map(words).collect();
    if errors.is_empty() { Ok(library) } else { Err(errors) }
}

/// Runs each tree with leaves that succeed, fail and run in turn, before and after it is written.
fn exercise(library: &Library, ids: &[&str]) {
    // Two files that share an ID cannot become one.
    let copy = library.to_xml().ok().map(|xml| super::library(&xml));
    let theirs = library.to_btcpp_xml().ok().map(|(xml, _)| super::library(&xml));
    for id in ids {
        let plain = Mocks::new().tree(library, id).unwrap();
        let leaves = plain.leaves().filter(|(node, _)| node.children().next().is_none());
        let script = |index: usize| ["S", "RS", "SSF", "70%"][index % 4];
        let mocks = leaves
            .fold(Mocks::new(), |mocks, (node, _)| mocks.leaf(node.tag(), script(node.index())).unwrap());
        let visits = |library: &Library| {
            let tree = mocks.tree(library, id).unwrap();
            let (mut agent, mut profile) = (tree.spawn(1), Profile::new(&tree));
            for _ in 0..1000 {
                agent.tick_with(&mut (), Duration::from_millis(100), &mut profile);
            }
            profile.nodes().iter().map(|node| (node.visits, node.successes, node.halts)).collect::<Vec<_>>()
        };
        let (node, original) = (library.node(id).unwrap(), visits(library));
        assert_eq!(super::library(&node.to_xml(id)).node(id).unwrap(), node);
        assert!(copy.as_ref().is_none_or(|copy| visits(copy) == original), "{id}");
        assert!(theirs.as_ref().is_none_or(|theirs| id.is_empty() || visits(theirs) == original), "{id}");
    }
}

/// What the message must hold, by a strict reader's verdict.
fn cause(verdict: &str) -> &str {
    let causes = [
        ("missing sub-tree", "there is no tree"),
        ("ROS package", "ROS package"),
        ("missing include", "cannot read"),
    ];
    causes.into_iter().find(|(said, _)| verdict.contains(said)).map_or("does not match", |(_, cause)| cause)
}

#[test]
fn public_files_load_run_and_read_back_or_name_their_fault() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/trees");
    if !folder.exists() {
        return eprintln!("skipped: there is no ../shared/trees");
    }
    let needs: HashMap<_, _> =
        rows(&folder.join("NEEDS.tsv")).into_iter().map(|row| (row[0].clone(), row)).collect();
    let (mut loaded, mut refused, mut trees) = (0, 0, 0);
    for row in rows(&folder.join("EXPECTED.tsv")) {
        let (path, counts, verdict) = (row[0].as_str(), &row[4], &row[5]);
        let siblings =
            needs.get(path).into_iter().flat_map(|need| need[1].split(';')).filter(|path| *path != "-");
        let is_sound = !verdict.starts_with("broken")
            || verdict.contains("invalid token")
            || verdict.contains("junk after")
            || needs.get(path).is_some_and(|need| need[2] == "-");
        let library = match load(&folder, [path].into_iter().chain(siblings)) {
            Ok(library) => library,
            Err(message) => {
                assert!(!is_sound && message.contains(cause(verdict)), "{path}: {message}");
                refused += 1;
                continue;
            }
        };
        assert!(is_sound, "{path} should be refused");
        let counts: Vec<_> = counts.split(';').filter_map(|count| count.rsplit_once('=')).collect();
        let mut ids = Vec::new();
        for (id, count) in counts {
            let id = library.ids().find(|known| *known == id).unwrap_or_default();
            assert_eq!(size(&library.node(id).unwrap()).to_string(), count, "{path}: {id}");
            ids.push(id);
        }
        if ids.is_empty() {
            ids.extend(library.ids());
        }
        exercise(&library, &ids);
        (loaded, trees) = (loaded + 1, trees + ids.len());
    }
    eprintln!("{loaded} files loaded, with {trees} trees; {refused} refused");
    assert!(loaded > 0);
}
