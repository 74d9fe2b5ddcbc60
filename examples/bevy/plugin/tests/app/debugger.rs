//! The live debugger, as its page meets it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use bevy_ecs::prelude::*;
use bevy_tickwood::{DebuggerPlugin, LiveDebugger};
use bevy_time::Time;
use serde_json::{Value, json};

use crate::stage::{Stage, logged};

struct Page {
    host: String,
    query: String,
    /// The data of the server's events.
    events: Receiver<Value>,
}

impl Page {
    fn open(stage: &mut Stage) -> Page {
        stage.app.add_plugins(DebuggerPlugin::new("Test").with_port(0));
        let address = stage.world().resource::<LiveDebugger>().address();
        assert_eq!(logged(&address), ["INFO"]);
        let (host, query) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        let (sender, events) = channel();
        let page = Page { host: host.to_owned(), query: query.to_owned(), events };
        let lines = BufReader::new(page.request("GET /events", "")).lines().map_while(Result::ok);
        let mut data = lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok());
        thread::spawn(move || data.try_for_each(|data| sender.send(data)));
        page
    }

    fn request(&self, start: &str, body: &str) -> TcpStream {
        let Page { host, query, .. } = self;
        let mut stream = TcpStream::connect(host).unwrap();
        let headers =
            format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{start}{query} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    #[track_caller]
    fn order(&self, command: Value) {
        let mut answer = String::new();
        self.request("POST /command", &command.to_string()).read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    }

    #[track_caller]
    fn wait_for(&self, stage: &mut Stage, is_wanted: impl Fn(&Value) -> bool) {
        stage.play_until(|_| self.events.try_iter().any(|data| is_wanted(&data)));
    }

    #[track_caller]
    fn wait_for_names(&self, stage: &mut Stage, names: &[&str]) {
        let listed = |rows: &Vec<Value>| {
            rows.len() == names.len() && names.iter().all(|name| rows.iter().any(|row| row["name"] == *name))
        };
        self.wait_for(stage, |data| data["rows"].as_array().is_some_and(listed));
    }
}

#[test]
fn brains_are_listed_by_name_for_as_long_as_they_live() {
    let mut stage = Stage::new();
    let page = Page::open(&mut stage);
    let [named, unnamed] = [(); 2].map(|()| stage.npc("<Sleep duration='1000h'/>"));
    stage.world().entity_mut(named).insert(Name::new("Ada"));
    page.wait_for_names(&mut stage, &["Ada", &unnamed.to_string()]);
    stage.world().entity_mut(unnamed).insert(Name::new("Bo"));
    stage.world().despawn(named);
    page.wait_for_names(&mut stage, &["Bo"]);

    stage.npc("<Yodel/>");
    page.wait_for(&mut stage, |data| data["errors"].as_str().is_some_and(|errors| errors.contains("Yodel")));
}

#[test]
fn the_page_sets_a_sleepers_key_and_a_breakpoint_holds_the_game() {
    let mut stage = Stage::new();
    let page = Page::open(&mut stage);
    let npc = stage.npc("<ReactiveSelector><OnEvent key='{noise}'><Say n='{noise}'/><Hold/></OnEvent><Sleep duration='1000h'/></ReactiveSelector>");
    stage.world().entity_mut(npc).insert(Name::new("Ada"));
    page.wait_for_names(&mut stage, &["Ada"]);
    page.order(json!({"do": "pick", "agent": "Ada"}));
    page.order(json!({"do": "breakpoints", "breakpoints": [{"on": "halt", "node": "Sleep"}]}));
    page.order(json!({"do": "set", "key": "noise", "value": "7"}));
    assert_eq!(stage.play(1), "7");

    let state = |stage: &mut Stage| (stage.calls(npc), stage.world().resource::<Time>().elapsed());
    let (calls, time) = state(&mut stage);
    stage.play(5);
    assert_eq!(state(&mut stage), (calls, time));
    page.order(json!({"do": "step"}));
    stage.play(5);
    assert_eq!(state(&mut stage), (calls + 1, time + crate::stage::DT));
    page.order(json!({"do": "resume"}));
    stage.play(5);
    assert_eq!(stage.calls(npc), calls + 6);
}
