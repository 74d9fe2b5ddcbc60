//! Any requests to a debugger on this process's own port, while its game runs beside a twin that has none.
//!
//! An input has one step a line: a command in JSON, `tick`, `halt`, `move` to the next tree, or `look` at the page.
//! From the first other line on, it is sent as it stands, with the debugger's host for `$H` and its token for `$T`.
#![no_main]

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Condvar, LazyLock, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tickwood::{Agent, Debugger, Event, SavedProfile, Status, Trace, Watch};
use tickwood_fuzz::{Actor, FRAME, Ledger, TREES, keys_of};

const PATIENCE: Duration = Duration::from_secs(10);
const MOST_STEPS: usize = 24;
const NAMES: [&str; 2] = ["ann", "bob"];

/// One for all inputs, since each new one would use up a port for a minute.
struct Site {
    debugger: Debugger,
    host: String,
    token: String,
    /// The latest event of each name that its one page has had.
    page: Arc<(Mutex<HashMap<String, Value>>, Condvar)>,
}

static SITE: LazyLock<Site> = LazyLock::new(|| {
    let debugger = Debugger::start_with("Fuzz", Some(0), None).unwrap();
    let address = debugger.address();
    let (host, token) = address.trim_start_matches("http://").split_once("/?token=").unwrap();
    let site = Site { debugger, host: host.to_owned(), token: token.to_owned(), page: Arc::default() };
    let events = site.send(format!("GET /events?token={token} HTTP/1.1\r\nHost: {host}\r\n\r\n").as_bytes());
    events.set_read_timeout(None).unwrap();
    let page = Arc::clone(&site.page);
    thread::spawn(move || {
        let lines = BufReader::new(events).lines().map(Result::unwrap);
        let mut lines = lines.skip_while(|line| !line.is_empty()).filter(|line| !line.is_empty());
        while let (Some(name), Some(data)) = (lines.next(), lines.next()) {
            let data = serde_json::from_str(data.strip_prefix("data: ").unwrap()).unwrap();
            page.0.lock().unwrap().insert(name.strip_prefix("event: ").unwrap().to_owned(), data);
            page.1.notify_all();
        }
        panic!("the page was cut off");
    });
    site.comes_to_show("status", |_| true);
    site
});

/// A response's status and body. It must be whole, unless it is a stream of events.
fn response(stream: TcpStream) -> (u16, String) {
    let (mut reader, mut head, mut body) = (BufReader::new(stream), String::new(), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut head).unwrap(), 0, "the response is cut short: {head}");
    }
    if head.contains("text/event-stream") {
        // The debugger keeps this page's seat for a while, and has only so many.
        thread::sleep(Duration::from_millis(300));
    } else {
        reader.read_to_string(&mut body).unwrap();
        assert!(head.contains(&format!("Content-Length: {}\r\n", body.len())), "{head}{body}");
    }
    let status = head.strip_prefix("HTTP/1.1 ").unwrap()[..3].parse().unwrap();
    assert!(status == 200 || !body.is_empty(), "a refusal gives no reason: {head}");
    (status, body)
}

impl Site {
    fn send(&self, request: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request).unwrap();
        stream
    }

    /// The answer, unless the command was refused.
    fn post(&self, command: &[u8]) -> Option<String> {
        let (host, token, length) = (&self.host, &self.token, command.len());
        let head = format!(
            "POST /command?token={token} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n"
        );
        let (status, body) = response(self.send(&[head.as_bytes(), command].concat()));
        assert!([200, 400, 409].contains(&status), "{status} {body}");
        (status == 200).then_some(body)
    }

    /// Any bytes get an answer, and nothing but a refusal unless they have the token and the port.
    fn answers(&self, bytes: &[u8]) {
        let pieces = bytes.split(|&byte| byte == b'$').enumerate().map(|(place, piece)| match piece {
            _ if place == 0 => piece.to_vec(),
            [b'H', rest @ ..] => [self.host.as_bytes(), rest].concat(),
            [b'T', rest @ ..] => [self.token.as_bytes(), rest].concat(),
            _ => piece.to_vec(),
        });
        let request = pieces.collect::<Vec<_>>().concat();
        let stream = self.send(&request);
        stream.shutdown(Shutdown::Write).unwrap();
        let (text, port) = (String::from_utf8_lossy(&request), self.host.split_once(':').unwrap().1);
        let may_enter = text.contains(&format!("token={}", self.token)) && text.contains(&format!(":{port}"));
        let (status, _) = response(stream);
        assert!(may_enter || [400, 403, 431].contains(&status), "{status} for a stranger");
    }

    fn comes_to_show(&self, event: &str, is_right: impl Fn(&Value) -> bool) {
        let (events, news) = &*self.page;
        let is_wrong = |events: &mut HashMap<String, Value>| !events.get(event).is_some_and(&is_right);
        let (events, wait) = news.wait_timeout_while(events.lock().unwrap(), PATIENCE, is_wrong).unwrap();
        assert!(!wait.timed_out(), "the page still shows {:?}", events.get(event));
    }
}

/// A watched agent and its twin, each with its books.
struct Pair {
    watch: Watch,
    watched: (Agent<Actor>, Ledger),
    twin: (Agent<Actor>, Ledger),
    /// The accepted `set` commands that wait for the next tick.
    writes: Vec<Value>,
}

/// The game, and what the accepted commands should have made of the debugger.
struct Game {
    pairs: [Pair; 2],
    tree: usize,
    picked: String,
    breakpoints: Vec<Value>,
    is_stepping: bool,
    /// Whether the picked agent's latest record is of its present state.
    is_recorded: bool,
}

impl Game {
    fn new(tree: usize) -> Game {
        let pairs = NAMES.map(|name| {
            let start = || (TREES[tree].1.spawn(name.as_bytes()[0].into()), Ledger::default());
            Pair { watch: SITE.debugger.watch(name), watched: start(), twin: start(), writes: Vec::new() }
        });
        let (picked, breakpoints) = Default::default();
        let mut game = Game { pairs, tree, picked, breakpoints, is_stepping: false, is_recorded: false };
        game.command(br#"{"do":"pick","agent":"ann"}"#);
        game.command(br#"{"do":"breakpoints","breakpoints":[]}"#);
        game.command(br#"{"do":"resume"}"#);
        game
    }

    fn picked(&mut self) -> &mut Pair {
        &mut self.pairs[NAMES.iter().position(|name| *name == self.picked).expect("this needed a pick")]
    }

    fn command(&mut self, text: &[u8]) {
        let mut is_paused = SITE.debugger.is_paused();
        if let Some(answer) = SITE.post(text) {
            let command: Value = serde_json::from_slice(text).unwrap();
            match command["do"].as_str().unwrap() {
                "pick" => {
                    self.is_recorded &= command["agent"] == self.picked;
                    self.picked = command["agent"].as_str().unwrap().to_owned();
                }
                "set" => self.picked().writes.push(command),
                "breakpoints" => self.breakpoints.clone_from(command["breakpoints"].as_array().unwrap()),
                pace @ ("pause" | "step" | "resume") => {
                    (is_paused, self.is_stepping) = (pace == "pause", pace == "step");
                }
                "save" => self.check_file(&command["as"], &answer),
                _ => {}
            }
        }
        assert_eq!(SITE.debugger.is_paused(), is_paused);
    }

    fn check_file(&mut self, sort: &Value, file: &str) {
        if sort == "profile" {
            assert_eq!(serde_json::from_str::<SavedProfile>(file).unwrap().to_json(), file);
        } else if sort == "trace" && self.is_recorded {
            let trace: Trace = serde_json::from_str(file).unwrap();
            let keys = trace.keys(trace.tick_numbers().next_back().unwrap()).unwrap();
            let keys: Vec<_> = keys.iter().map(ToString::to_string).collect();
            assert_eq!(keys, keys_of(&self.picked().twin.0));
        }
    }

    /// The twins do the same, and the game pauses for a step, a fault or a failure exactly if it was asked to.
    fn tick(&mut self) {
        let tree = &TREES[self.tree].1;
        let is_trapped = |on: &str| self.breakpoints.iter().any(|breakpoint| breakpoint["on"] == on);
        let failures = self.breakpoints.iter().filter(|breakpoint| breakpoint["on"] == "failure");
        let failures = failures.filter_map(|breakpoint| tree.find(breakpoint["node"].as_str()?).ok());
        let failures: Vec<_> = failures.map(|node| node.index()).collect();
        let mut must_pause = SITE.debugger.is_paused();
        for (Pair { watch, watched, twin, writes }, name) in self.pairs.iter_mut().zip(NAMES) {
            for write in writes.drain(..) {
                _ = match (write["key"].as_str().unwrap(), write["value"].as_str()) {
                    (key, Some(text)) => twin.0.set_from_text(key, text),
                    (key, None) => twin.0.unset(key),
                };
            }
            let mut is_hit = self.is_stepping;
            let status = twin.0.tick_with(&mut twin.1, FRAME, &mut |event: Event| match event {
                Event::Faulted { .. } => is_hit |= is_trapped("fault"),
                Event::Ticked { status: Status::Failure, .. } => {
                    is_hit |= failures.contains(&event.node().index())
                }
                _ => {}
            });
            assert_eq!(watch.tick(&mut watched.0, &mut watched.1, FRAME), status);
            assert_eq!((keys_of(&watched.0), &watched.1), (keys_of(&twin.0), &twin.1));
            must_pause |= is_hit && name == self.picked;
        }
        let is_paused = SITE.debugger.is_paused();
        assert!(is_paused == must_pause || (is_paused && !self.breakpoints.is_empty()));
        (self.is_stepping, self.is_recorded) = (self.is_stepping && !is_paused, true);
    }

    fn halt(&mut self) {
        for Pair { watch, watched, twin, .. } in &mut self.pairs {
            watch.halt(&mut watched.0, &mut watched.1);
            twin.0.halt(&mut twin.1);
            assert_eq!(watched.1, twin.1);
        }
        self.is_stepping &= !SITE.debugger.is_paused();
        self.is_recorded = false;
    }

    fn move_on(&mut self) {
        self.tree = (self.tree + 1) % TREES.len();
        let tree = &TREES[self.tree].1;
        for (agent, ledger) in self.pairs.iter_mut().flat_map(|pair| [&mut pair.watched, &mut pair.twin]) {
            agent.reload(tree, ledger);
            *ledger = Ledger::of(agent, tree);
        }
        self.is_recorded = false;
    }

    fn look(&self) {
        let wanted = json!([self.picked, SITE.debugger.is_paused(), self.breakpoints.len()]);
        SITE.comes_to_show("status", |status| {
            json!([status["picked"], status["paused"], status["breakpoints"].as_array().map(Vec::len)])
                == wanted
        });
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&tree, mut rest)) = bytes.split_first() else { return };
    let mut game = Game::new(usize::from(tree) % TREES.len());
    for line in rest.split_inclusive(|&byte| byte == b'\n').take(MOST_STEPS) {
        match line {
            [b'{', ..] => game.command(line),
            b"tick\n" => game.tick(),
            b"halt\n" => game.halt(),
            b"move\n" => game.move_on(),
            // The page hears only thirty times a second, so this ends the input.
            b"look\n" => return game.look(),
            _ => return SITE.answers(rest),
        }
        rest = &rest[line.len()..];
    }
});
