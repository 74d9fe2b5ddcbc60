//! What a browser does, without one.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Does `attempt` again until it holds.
#[track_caller]
pub fn eventually(mut attempt: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !attempt() {
        assert!(Instant::now() < deadline, "it never came true");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub port: u16,
    pub token: String,
}

#[derive(Debug)]
pub struct Answer {
    pub code: u16,
    pub head: String,
    pub body: String,
}

impl Answer {
    pub fn read(mut stream: TcpStream) -> Answer {
        let mut bytes = Vec::new();
        // A server that has no room answers without reading, and so resets the connection.
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_default();
        let code = head.split(' ').nth(1).map_or(0, |code| code.parse().unwrap());
        Answer { code, head: head.to_owned(), body: body.to_owned() }
    }
}

impl Site {
    pub fn at(address: &str) -> Site {
        let (port, token) =
            address.strip_prefix("http://127.0.0.1:").unwrap().split_once("/?token=").unwrap();
        Site { port: port.parse().unwrap(), token: token.trim_end().to_owned() }
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// A request's first line and its `Host`.
    pub fn opening(&self, method: &str, path: &str) -> String {
        format!("{method} {path}?token={} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n", self.token, self.port)
    }

    pub fn send(&self, request: impl AsRef<[u8]>) -> Answer {
        let mut stream = self.connect();
        // The server may hang up on a request that is too long.
        _ = stream.write_all(request.as_ref());
        Answer::read(stream)
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send(self.opening("GET", path) + "\r\n")
    }

    pub fn post(&self, body: impl ToString) -> Answer {
        let (opening, body) = (self.opening("POST", "/command"), body.to_string());
        self.send(format!(
            "{opening}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }

    /// Returns once the debugger knows of the page.
    pub fn open(&self) -> Page {
        let mut stream = self.connect();
        stream.write_all((self.opening("GET", "/events") + "\r\n").as_bytes()).unwrap();
        let mut page = Page { site: self.clone(), events: BufReader::new(stream), hello: Value::Null };
        page.hello = page.next("hello");
        page
    }
}

pub struct Page {
    pub site: Site,
    pub hello: Value,
    events: BufReader<TcpStream>,
}

impl Page {
    /// Returns the answer's body.
    #[track_caller]
    pub fn order(&self, command: Value) -> String {
        let answer = self.site.post(command);
        assert_eq!(answer.code, 200, "{}", answer.body);
        answer.body
    }

    pub fn pick(&self, agent: &str) {
        self.order(json!({"do": "pick", "agent": agent}));
    }

    pub fn set(&self, key: &str, value: impl Into<Value>) {
        self.order(json!({"do": "set", "key": key, "value": value.into()}));
    }

    pub fn break_on(&self, breakpoint: Value) {
        self.order(json!({"do": "breakpoints", "breakpoints": [breakpoint]}));
    }

    #[track_caller]
    pub fn next(&mut self, name: &str) -> Value {
        self.wait_for(name, |_| true)
    }

    /// The next event of this name whose data is as wanted. Those before it are dropped.
    #[track_caller]
    pub fn wait_for(&mut self, name: &str, mut is_wanted: impl FnMut(&Value) -> bool) -> Value {
        let (deadline, heading, mut latest) =
            (Instant::now() + PATIENCE, format!("event: {name}"), Value::Null);
        let mut lines =
            (&mut self.events).lines().map(Result::unwrap).take_while(|_| Instant::now() < deadline);
        while lines.any(|line| line == heading) {
            latest = serde_json::from_str(lines.next().unwrap().strip_prefix("data: ").unwrap()).unwrap();
            if is_wanted(&latest) {
                return latest;
            }
        }
        panic!("no such `{name}` came; the last was {latest}");
    }

    /// The numbers of the ticks that come, up to this one.
    pub fn ticks_until(&mut self, last: u64) -> Vec<u64> {
        let mut numbers = Vec::new();
        self.wait_for("ticks", |data| {
            numbers.extend(column(&data["ticks"], "tick").iter().filter_map(Value::as_u64));
            numbers.contains(&last)
        });
        numbers
    }
}

/// One field of each object in an array.
pub fn column(rows: &Value, field: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}
