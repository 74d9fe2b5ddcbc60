//! Scripted trees and their logs.

use std::time::Duration;

use tickwood::{Agent, Event, Kind, Library, Mock, Mocks, Tree};

/// The main tree of `xml`, with leaves that follow `scripts`.
pub fn mocked<'a>(xml: &str, scripts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Tree<Mock> {
    let mut library = Library::new();
    library.add_xml("test.xml", xml).unwrap();
    let mocks =
        scripts.into_iter().fold(Mocks::new(), |mocks, (leaf, script)| mocks.leaf(leaf, script).unwrap());
    mocks.tree(&library, library.main_id().unwrap()).unwrap()
}

/// One tick as `Running Look=S Patrol=halt Shoot=R`.
pub fn logged_tick(agent: &mut Agent<Mock>, dt: Duration) -> String {
    let mut log = String::new();
    let status = agent.tick_with(&mut (), dt, &mut |event: Event| log.push_str(&leaf_call(event)));
    format!("{status}{log}")
}

pub fn leaf_call(event: Event) -> String {
    match event {
        _ if event.node().kind() != Kind::Leaf => String::new(),
        Event::Ticked { node, status, .. } => {
            format!(" {}={}", node.tag(), &status.to_string()[..1])
        }
        Event::Halted { node, .. } => format!(" {}=halt", node.tag()),
        Event::Learned { node, .. } => format!(" {}=learn", node.tag()),
        _ => String::new(),
    }
}
