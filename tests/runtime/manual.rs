//! What the manual shows is what the library prints. `tests/manual/run` compares what commands print.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{Agent, In, Leaf, Library, Mock, Mocks, Profile, Status, Tick, Trace, Tree, Types};

use crate::project::{ROOT, pages, read};

const FRAME: Duration = Duration::from_millis(16);

/// The languages of blocks that hold no output.
const SOURCES: [&str; 11] =
    ["bash", "bnf", "csv", "diff", "json", "lua", "plain", "rust", "sh", "toml", "xml"];

fn docs() -> impl Iterator<Item = PathBuf> {
    pages().into_iter().filter(|page| page.starts_with(Path::new(ROOT).join("docs")))
}

/// What is wrong with the blocks of a page. A block of output needs a comment above it that names its check.
fn unchecked_blocks(name: &str, page: &str) -> Vec<String> {
    let lines: Vec<&str> = page.lines().map(str::trim).collect();
    let fences = (0..lines.len()).filter(|&number| lines[number].starts_with("```"));
    let flaw = |number: usize| {
        let language = lines[number][3..].split(',').next().unwrap();
        if language != "text" {
            return (!SOURCES.contains(&language)).then(|| format!("give it `text` or one of {SOURCES:?}"));
        }
        let above = lines[..number].last().unwrap_or(&"");
        match above.strip_prefix("<!-- checked by: ").and_then(|rest| rest.strip_suffix(" -->")) {
            Some(test) => (!read(test).contains(name)).then(|| format!("{test} does not read this page")),
            None if *above == "<!-- output -->" || above.starts_with("<!-- output of: ") => None,
            None => Some("nothing checks this output; see the top of tests/manual/run".to_owned()),
        }
    };
    let opening_fences = fences.step_by(2);
    opening_fences.filter_map(|number| Some(format!("{name}:{}: {}", number + 1, flaw(number)?))).collect()
}

#[test]
fn every_block_of_output_names_its_check() {
    for page in pages() {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert_eq!(unchecked_blocks(name, &read(&page)), [""; 0]);
    }
}

#[test]
fn output_with_no_check_is_noticed() {
    for above in ["```text", "```", "```console", "<!-- checked by: tests/allocations.rs -->\n```text"] {
        assert_eq!(unchecked_blocks("new.md", &format!("{above}\n42\n```")).len(), 1, "{above}");
    }
}

#[test]
fn every_rust_block_is_a_doctest_or_a_file_of_the_tutorial() {
    let examples = std::fs::read_dir(Path::new(ROOT).join("examples")).unwrap();
    let libraries =
        examples.map(|example| example.unwrap().path().join("src/lib.rs")).filter(|path| path.exists());
    let doctests: String = libraries.map(read).chain([read("src/lib.rs")]).collect();
    for page in docs() {
        let (name, text) = (page.file_name().unwrap().to_str().unwrap(), read(&page));
        let written_to_files = text.matches(".rs -->\n```rust").count();
        let is_doctest = doctests.contains(&format!("../docs/{name}\")]"));
        assert!(is_doctest || text.matches("```rust").count() == written_to_files, "{name}");
    }
}

/// A heading as GitHub spells it in a link.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
}

#[test]
fn every_link_to_a_section_finds_its_heading() {
    for page in pages() {
        for link in read(&page).split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let Some((file, section)) = link.split_once('#').filter(|_| !link.contains("://")) else {
                continue;
            };
            let target = read(if file.is_empty() { page.clone() } else { page.with_file_name(file) });
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|heading| anchor(heading) == section), "{}: {link}", page.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read("README.md");
    for page in docs() {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(readme.contains(&format!("](docs/{name})")), "{name}");
    }
}

#[track_caller]
fn assert_shown(page: &str, output: impl ToString) {
    let block = format!("```text\n{}\n```", output.to_string().trim_matches('\n'));
    assert!(read(page).contains(&block), "{page} should show\n{block}");
}

#[track_caller]
fn assert_quoted(page: &str, words: &str, output: impl ToString) {
    assert!(read(page).contains(words), "{page} no longer has: {words}");
    assert!(output.to_string().contains(words), "{page} should quote: {}", output.to_string());
}

fn library(file: &str, xml: &str) -> Library {
    let mut library = Library::new();
    library.add_xml(file, xml).unwrap();
    library
}

fn first_tree_of(page: &str) -> String {
    read(page).split("```xml\n").nth(1).unwrap().split("```").next().unwrap().to_owned()
}

/// The guard of docs/testing.md, with scripts for two of her leaves.
fn guard(xml: &str, [one, other]: [(&str, &str); 2]) -> Tree<Mock> {
    let mocks = Mocks::new().leaf(one.0, one.1).unwrap().leaf(other.0, other.1).unwrap();
    mocks.tree(&library("guard.xml", xml), "Guard").unwrap()
}

fn profile_of_guard(xml: &str, chance_of_seeing: &str) -> Profile {
    let tree = guard(xml, [("IsHurt", "F"), ("SeesEnemy", chance_of_seeing)]);
    let (mut agent, mut profile) = (tree.spawn(7), Profile::new(&tree));
    for _ in 0..5000 {
        agent.tick_with(&mut (), FRAME, &mut profile);
    }
    profile
}

#[test]
fn the_testing_page_shows_a_real_table_and_comparison() {
    let xml = read("tests/data/reports/guard.xml");
    let before = profile_of_guard(&xml, "30%");
    assert_shown("docs/testing.md", &before);

    let after = profile_of_guard(&xml.replace("range=\"12\"", "range=\"20\""), "45%");
    assert_shown("docs/testing.md", after.to_saved().unwrap().compare(&before.to_saved().unwrap(), 2.0));
}

#[test]
fn the_testing_page_shows_a_real_explanation() {
    let tree = guard(&read("tests/data/reports/guard.xml"), [("IsHurt", "FS"), ("RunAway", "R")]);
    let (mut agent, mut trace) = (tree.spawn(7), Trace::new(&tree, 500));
    agent.tick_with(&mut (), FRAME, &mut trace);
    assert_shown("docs/testing.md", trace.why("RunAway", 1).unwrap());
}

#[derive(Clone, Serialize, Deserialize)]
enum Alert {
    Calm,
    Combat,
}

#[derive(Clone, Serialize, Deserialize)]
struct Vec2 {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "most fields only give their keys a type")]
enum Npc {
    Face { to: In<Vec2>, mood: In<Alert> },
    FollowPath { speed: In<f32> },
    Flee { speed: f32 },
    SeesFire,
}

impl Leaf<()> for Npc {
    fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
        match self {
            Npc::FollowPath { speed } => tick.get(speed).is_some().into(),
            _ => Status::Success,
        }
    }
}

fn npc(file: &str, node: &str) -> Result<Tree<Npc>, tickwood::Error> {
    let mut library = library(file, &format!("<BehaviorTree>\n{node}\n</BehaviorTree>"));
    library.add_types(&Types::new().with::<Alert>("Alert").with::<Vec2>("Vec2")).main_tree()
}

#[test]
fn the_pages_show_real_errors_and_warnings() {
    let slip = r#"<Sequence>
  <Precondition if="alert == 'Combt' && noise.x > 0">
    <Face to="{noise}" mood="{alert}"/></Precondition></Sequence>"#;
    assert_shown("docs/types.md", format!("error: {}", npc("guard.xml", slip).unwrap_err()));

    let too_far = first_tree_of("docs/tuning.md").replace("default=\"40\"", "default=\"60\"");
    let error = Mocks::new().tree(&library("guard.xml", &too_far), "Sniper").unwrap_err();
    assert_shown("docs/tuning.md", format!("error: {error}"));

    let unsilenced = first_tree_of("docs/warnings.md").replace(" _allow=\"unreachable\"", "");
    let warnings = library("guard.xml", &format!("<BehaviorTree>{unsilenced}</BehaviorTree>")).check();
    assert_shown("docs/warnings.md", warnings[0].to_string().lines().next().unwrap());
}

#[test]
fn the_pages_quote_real_sentences() {
    let no_port = npc("guard.xml", "<Flee speed='{pace}'/>").unwrap_err();
    assert_quoted("docs/tuning.md", "this attribute takes a literal", no_port);

    let tree = npc("guard.xml", "<FollowPath speed='{walk}'/>").unwrap();
    let mut trace = Trace::new(&tree, 1);
    tree.spawn(0).tick_with(&mut (), FRAME, &mut trace);
    assert_quoted("docs/testing.md", "`speed` (`{walk}`) was unset", trace.why("FollowPath", 1).unwrap());

    let mut baker: Agent<Npc> =
        npc("baker.xml", "<When>\n\n<SeesFire/><Sleep duration='1h'/></When>").unwrap().spawn(0);
    baker.tick(&mut (), FRAME);
    let sentence = "`SeesFire` (baker.xml:4) is checked again on every tick";
    assert_quoted("docs/sleep.md", sentence, baker.why_awake().unwrap());
}
