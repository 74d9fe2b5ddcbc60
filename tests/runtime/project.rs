//! Rules that the repository itself must keep.

use std::fs;
use std::path::{Path, PathBuf};

use tickwood::{Library, Mocks};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap().replace("\r\n", "\n")
}

fn files_below(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_below(&entry.unwrap().path())).collect(),
        Err(_) => path.exists().then(|| path.to_owned()).into_iter().collect(),
    }
}

/// The modules that a `lib.rs` or `mod.rs` declares, in order.
fn declared_modules(file: &str) -> Vec<String> {
    let name = |line: &str| {
        let declaration = line.trim_start_matches("pub(crate) ");
        Some(declaration.strip_prefix("mod ")?.strip_suffix(';')?.to_owned())
    };
    read(file).lines().filter_map(name).collect()
}

/// Every module of every folder, as `run::engine`, in the order in which they may import.
fn modules_in_order() -> Vec<String> {
    let mut modules = Vec::new();
    for folder in declared_modules("src/lib.rs") {
        let inside = declared_modules(&format!("src/{folder}/mod.rs"));
        modules.extend(inside.iter().map(|module| format!("{folder}::{module}")));
    }
    modules
}

fn files_of(module: &str) -> Vec<PathBuf> {
    let folder = Path::new(ROOT).join("src").join(module.replace("::", "/"));
    let mut files = [files_below(&folder), files_below(&folder.with_extension("rs"))].concat();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
    files
}

/// What follows each `prefix` in a file's code, cut to so many segments of a path.
fn paths_after(prefix: &str, segments: usize, file: &Path) -> Vec<String> {
    let code: String = read(file).lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    // A macro's paths are its caller's.
    let code = code.replace("$crate::", "");
    let cut = |rest: &str| {
        let path = rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':').next().unwrap();
        path.split("::").take(segments).collect::<Vec<_>>().join("::")
    };
    code.split(prefix).skip(1).map(cut).collect()
}

#[test]
fn a_module_imports_only_from_those_before_it() {
    let modules = modules_in_order();
    assert!(modules.len() > 20);
    for (position, module) in modules.iter().enumerate() {
        for file in files_of(module) {
            for imported in paths_after("crate::", 2, &file) {
                assert!(modules[..=position].contains(&imported), "`{imported}` in {file:?}");
            }
        }
    }
}

#[test]
fn running_needs_nothing_that_reads_text() {
    for file in files_of("run") {
        assert!(!paths_after("crate::", 1, &file).contains(&"read".to_owned()), "{file:?}");
    }
}

#[test]
fn no_two_files_of_a_module_import_each_other() {
    let name = |file: &Path| file.file_stem().unwrap().to_str().unwrap().to_owned();
    for module in modules_in_order() {
        let files = files_of(&module);
        let imports: Vec<_> = files.iter().map(|file| paths_after("super::", 1, file)).collect();
        for (one, its_imports) in files.iter().zip(&imports) {
            for (other, others_imports) in files.iter().zip(&imports) {
                let is_mutual = its_imports.contains(&name(other)) && others_imports.contains(&name(one));
                assert!(!is_mutual || one.parent() != other.parent(), "{one:?} and {other:?}");
            }
        }
    }
}

/// The lines of the arms that catch everything in a `match` over kinds, flows or rules.
fn wildcards_over_kinds(code: &str) -> Vec<usize> {
    let lines: Vec<&str> = code.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let names_a_kind = |arm: &&&str| {
        let pattern = arm.split("=>").next().unwrap().split(" if ").next().unwrap();
        let mut words = pattern.split(|c: char| !c.is_alphanumeric() && c != ':');
        words.any(|word| ["Kind::", "Flow::", "Rule::"].iter().any(|name| word.starts_with(name)))
    };
    let is_wildcard = |&number: &usize| {
        let line = lines[number];
        let pattern = line.trim_start().split_once(" =>").map_or("?", |(pattern, _)| pattern);
        let body = lines[..number].iter().rev().take_while(|above| indent(above) >= indent(line));
        pattern.chars().all(|c| c.is_ascii_lowercase() || c == '_')
            && body.filter(|arm| indent(arm) == indent(line)).any(|arm| names_a_kind(&arm))
    };
    (0..lines.len()).filter(is_wildcard).map(|number| number + 1).collect()
}

#[test]
fn no_match_over_kinds_or_rules_has_a_wildcard() {
    assert_eq!(wildcards_over_kinds("match kind {\n    Kind::Leaf => 1,\n    _ => 2,\n}"), [3]);
    for file in files_below(&Path::new(ROOT).join("src")) {
        // A rule that the shortcuts do not know is followed in full, which is right for a new one too.
        let may_have_wildcards = file.ends_with("engine/shortcuts.rs");
        if file.extension().is_some_and(|extension| extension == "rs") && !may_have_wildcards {
            assert_eq!(wildcards_over_kinds(&read(&file)), [0; 0], "lines of {file:?}");
        }
    }
}

#[test]
fn the_readme_shows_the_tree_that_its_code_loads() {
    assert!(read("README.md").contains(&format!("```xml\n{}```", read("docs/guard.xml"))));
}

#[test]
fn the_architecture_page_shows_the_real_listing_and_only_files_that_exist() {
    let page = read("docs/architecture.md");
    let xml = page.split("```xml\n").nth(1).unwrap().split("```").next().unwrap();
    let listing = crate::support::mocked(xml, []).listing();
    assert!(page.contains(&format!("```text\n{listing}\n```")), "{listing}");
    let files = files_below(&Path::new(ROOT).join("src"));
    for name in page.split('`').filter(|name| name.ends_with(".rs") && !name.starts_with("tests")) {
        assert!(files.iter().any(|file| file.ends_with(name)), "{name}");
    }
}

pub fn pages() -> Vec<PathBuf> {
    let mut pages = files_below(&Path::new(ROOT).join("docs"));
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(Path::new(ROOT).join("README.md"));
    let examples = fs::read_dir(Path::new(ROOT).join("examples")).unwrap();
    pages.extend(examples.map(|entry| entry.unwrap().path().join("README.md")).filter(|page| page.exists()));
    pages
}

#[test]
fn every_tree_in_the_manual_loads_without_a_warning() {
    const INCLUDED: &str = "<BehaviorTree ID='Patrol'><Walk speed='{speed}'/></BehaviorTree>";
    const STOCK: &str = "<root><BehaviorTree ID='VerticalJumpLong'><Jump/></BehaviorTree>
        <BehaviorTree ID='DefaultGoRight'><Run/></BehaviorTree></root>";
    let text: String = pages().into_iter().map(read).collect();
    let blocks: Vec<&str> =
        text.split("```xml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(blocks.len() >= 5);
    for block in blocks {
        let xml = if block.contains("<Behavior") {
            block.to_owned()
        } else {
            format!("<BehaviorTree>{block}</BehaviorTree>")
        };
        let serve = |path: &Path| Ok(if path == Path::new("page.xml") { &xml } else { INCLUDED }.into());
        let mut library = Library::new();
        library.add_subtrees("stock.xml", STOCK).unwrap().load_with("page.xml", serve).unwrap();
        let tree = Mocks::new().tree(&library, library.main_id().unwrap()).unwrap();
        assert_eq!(tree.warnings(), []);
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    for page in pages() {
        for link in read(&page).split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                link.contains("://") || page.with_file_name("").join(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn only_the_debugger_has_threads_locks_or_sockets_and_it_is_off_by_default() {
    for module in modules_in_order() {
        let code: String = files_of(&module).iter().map(read).collect();
        let mut lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        let words =
            ["TcpListener", "TcpStream", "UdpSocket", "std::thread", ".lock()", "httparse", "getrandom"];
        let has_any = lines.any(|line| words.iter().any(|word| line.contains(word)));
        assert_eq!(has_any, module == "tools::debugger", "{module}");
    }
    assert!(read("src/tools/mod.rs").contains("#[cfg(feature = \"debugger\")]\npub(crate) mod debugger;"));
    let manifest = read("Cargo.toml");
    assert!(manifest.contains(r#"debugger = ["dep:getrandom", "dep:httparse", "dep:tempfile"]"#));
    assert!(!manifest.contains("\ndefault = "));
}
