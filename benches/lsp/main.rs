//! How soon `tickwood lsp` answers a key press in a large project, and whether its memory grows.
//!
//! `cargo bench --features cli --bench lsp [-- EDITS [FILES]]`

mod client;

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use client::{Client, end_of, uri};

/// With 11 nodes each, and one above them all, a file has 100 nodes.
const BRANCHES: usize = 9;
const TYPED: &str = "Shoot target=\"{enemy}\"/>";

/// Every tenth file uses the nine after it as sub-trees.
fn tree(number: usize) -> String {
    let branch = |branch| {
        let last = match number % 10 {
            0 => format!("<SubTree ID='Tree{}'/>", number + branch + 1),
            _ => "<Shout/>".to_owned(),
        };
        format!(
            "<When name='branch{branch}'>\n<SeesEnemy range='{branch}' found='{{enemy}}'/>\n\
             <Script code='shots := {branch}'/>\n<Timeout duration='2s'><MoveTo goal='1;2'/></Timeout>\n\
             <Sequence><Shoot target='{{enemy}}'/><Shout _skipIf='shots > LOW'/></Sequence>\n\
             <Sleep duration='1s'/><Shout mood='Combat'/>\n{last}\n</When>\n"
        )
    };
    let branches: String = (0..BRANCHES).map(branch).collect();
    format!(
        "<BehaviorTree ID='Tree{number}'><ReactiveSelector>\n{branches}</ReactiveSelector></BehaviorTree>\n"
    )
}

fn write_project(folder: &Path, files: usize) {
    fs::create_dir(folder.join("ai")).unwrap();
    for name in ["tickwood.toml", "nodes.xml"] {
        fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/lsp").join(name), folder.join(name))
            .unwrap();
    }
    (0..files).for_each(|number| fs::write(folder.join(format!("ai/{number}.xml")), tree(number)).unwrap());
}

/// Only Linux tells.
fn memory(client: &Client) -> String {
    let status = fs::read_to_string(format!("/proc/{}/status", client.server.id())).unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().to_owned()
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, high, worst] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{what}: median {median:.1?}, 99th percentile {high:.1?}, worst {worst:.1?}");
}

fn main() {
    let mut numbers = env::args().skip(1).filter_map(|argument| argument.parse::<usize>().ok());
    let edits = numbers.next().unwrap_or(10_000);
    let files = numbers.next().unwrap_or(200).next_multiple_of(10);
    let folder = tempfile::tempdir().unwrap();
    write_project(folder.path(), files);
    let (file, text) = (uri(&folder.path().join("ai/0.xml")), tree(0));
    let mut client = Client::start();
    client.open(&file, &text);
    client.ask("codeAction", &file, &end_of(""), "").unwrap();
    // Errors would cut a check short.
    let mut found = client.published.values().flat_map(|file| file["diagnostics"].as_array().unwrap());
    assert_eq!(found.find(|message| message["severity"] == 1), None);
    let before = &text[..text.find("<Sleep").unwrap()];
    let (mut completions, mut messages) = (Vec::new(), Vec::new());
    // A node is typed letter by letter. Then a key is retyped in it, which leaves the XML sound, so all is checked.
    let typed = (0..=TYPED.len()).map(|length| format!("<{}", &TYPED[..length]));
    let retyped = (0..25).map(|length| format!("<{}", TYPED.replace("enemy", &"enemy"[..=length % 5])));
    let mut last = String::new();
    for (edit, node) in typed.chain(retyped).cycle().take(edits).enumerate() {
        let pressed = Instant::now();
        let version = client.replace(&file, &end_of(before), &end_of(&format!("{before}{last}")), &node);
        let cursor = end_of(&format!("{before}{}", node.trim_end_matches(['}', '"', '/', '>'])));
        client.ask("completion", &file, &cursor, "").unwrap();
        completions.push(pressed.elapsed());
        while client.published[&file]["version"] != version {
            client.receive();
        }
        messages.push(pressed.elapsed());
        last = node;
        if (edit + 1) % edits.div_ceil(5) == 0 {
            println!("memory after {} edits: {}", edit + 1, memory(&client));
        }
    }
    assert!(client.shown.is_empty(), "{:?}", client.shown);
    println!("{files} files, {} nodes", files * (1 + 11 * BRANCHES));
    report("completions", completions);
    report("messages", messages);
}
