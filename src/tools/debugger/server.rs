//! Takes connections, each on a thread of its own, and decides who may have what.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::address::Address;
use super::command::Command;
use super::failure;
use super::feed::Feed;
use super::http::{BAD_REQUEST, Connection, FORBIDDEN, Head, NOT_FOUND, Response, UNAVAILABLE};
use super::hub::Hub;
use crate::base::error::Diagnostic;
use crate::tools::viewer;

const MOST_CONNECTIONS: usize = 32;
/// Fewer, so that open pages always leave room for their commands.
const MOST_PAGES: usize = 8;
/// Lets a page be reloaded without losing its pause or its history.
const TIME_TO_COME_BACK: Duration = Duration::from_secs(2);
/// When the process has run out of files, trying again at once would take a core from the game.
const REST_AFTER_ERROR: Duration = Duration::from_millis(50);

pub(super) struct Server {
    site: Arc<Site>,
    doorman: Option<JoinHandle<()>>,
}

/// What all connections share.
struct Site {
    address: Address,
    hub: Arc<Hub>,
    is_closing: AtomicBool,
    connections: Arc<AtomicUsize>,
    pages: Arc<AtomicUsize>,
}

/// One of a limited number, given back when it is dropped.
struct Seat(Arc<AtomicUsize>);

impl Seat {
    fn take(taken: &Arc<AtomicUsize>, most: usize) -> Option<Seat> {
        let seat = Seat(Arc::clone(taken));
        (taken.fetch_add(1, SeqCst) < most).then_some(seat)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name("tickwood debugger".to_owned()).spawn(work)
}

impl Server {
    pub fn start(listener: TcpListener, address: Address, hub: Arc<Hub>) -> Result<Server, Diagnostic> {
        let (is_closing, connections, pages) = Default::default();
        let site = Arc::new(Site { address, hub, is_closing, connections, pages });
        let doormans_site = Arc::clone(&site);
        let doorman = spawn(move || doormans_site.admit_all(&listener))
            .map_err(|error| failure(format!("cannot start a thread: {error}")))?;
        Ok(Server { site, doorman: Some(doorman) })
    }

    pub fn address(&self) -> &Address {
        &self.site.address
    }
}

impl Drop for Server {
    /// Frees the port before it returns. Only a connection wakes a thread that is waiting for one.
    fn drop(&mut self) {
        self.site.is_closing.store(true, SeqCst);
        let own_port = (Ipv4Addr::LOCALHOST, self.address().port).into();
        if TcpStream::connect_timeout(&own_port, Duration::from_secs(1)).is_ok()
            && let Some(doorman) = self.doorman.take()
        {
            _ = doorman.join();
        }
    }
}

impl Site {
    fn admit_all(self: Arc<Site>, listener: &TcpListener) {
        for stream in listener.incoming().take_while(|_| !self.is_closing.load(SeqCst)) {
            if stream.and_then(|stream| self.admit(stream)).is_err() {
                thread::sleep(REST_AFTER_ERROR);
            }
        }
    }

    fn admit(self: &Arc<Site>, mut stream: TcpStream) -> io::Result<()> {
        let Some(seat) = Seat::take(&self.connections, MOST_CONNECTIONS) else {
            // A new connection has room for these few bytes, so this does not wait.
            _ = stream
                .write_all(&Response::refusal(UNAVAILABLE, "There are too many connections.").to_bytes());
            return Ok(());
        };
        let site = Arc::clone(self);
        let serve = move || {
            // An error here means that the other side has gone, so there is nobody to tell.
            _ = site.serve(Connection::new(stream));
            drop(seat);
        };
        spawn(serve).map(drop)
    }

    fn serve(&self, mut connection: Connection) -> io::Result<()> {
        let head = match connection.read_head().and_then(|head| self.check_access(head)) {
            Ok(head) => head,
            Err(refusal) => return connection.respond(&refusal),
        };
        let response = match (&*head.method, &*head.path) {
            ("GET", "/") => Response::ok("text/html", viewer::live_page()),
            ("GET", "/events") => return self.serve_events(connection),
            ("POST", "/command") => self.obey(&head, &mut connection).unwrap_or_else(|refusal| refusal),
            _ => Response::refusal(NOT_FOUND, "The debugger has no such page."),
        };
        connection.respond(&response)
    }

    /// Any web page can send requests to this port, and through a name of its own it could read the answers.
    fn check_access(&self, head: Head) -> Result<Head, Response> {
        let Address { port, token } = &self.address;
        let is_own = |host: &str| {
            let (name, given_port) = host.rsplit_once(':').unwrap_or((host, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && given_port == port.to_string()
        };
        if !matches!(head.values("host")[..], [host] if is_own(host)) {
            return Err(Response::refusal(FORBIDDEN, "The Host is not the debugger's."));
        }
        if !head.values("origin").iter().all(|origin| origin.strip_prefix("http://").is_some_and(is_own)) {
            return Err(Response::refusal(FORBIDDEN, "The Origin is not the debugger's."));
        }
        let given = head.query.split('&').find_map(|pair| pair.strip_prefix("token="));
        if !given.is_some_and(|given| is_same_secret(given, token)) {
            let sentence = "The token is missing or wrong. Open the whole address that the game printed.";
            return Err(Response::refusal(FORBIDDEN, sentence));
        }
        Ok(head)
    }

    fn obey(&self, head: &Head, connection: &mut Connection) -> Result<Response, Response> {
        let command: Command = serde_json::from_slice(connection.read_body(head)?)
            .map_err(|error| Response::refusal(BAD_REQUEST, format!("This is no command: {error}.")))?;
        let file = command.obey(&self.hub).map_err(|sentence| Response::refusal("409 Conflict", sentence))?;
        // A report too is only for downloading, and must not run as a page of this origin.
        Ok(Response::ok("text/plain", file.unwrap_or_default()))
    }

    fn serve_events(&self, mut connection: Connection) -> io::Result<()> {
        let Some(seat) = Seat::take(&self.pages, MOST_PAGES) else {
            return connection.respond(&Response::refusal(UNAVAILABLE, "Too many pages are open."));
        };
        connection.begin_events()?;
        let _visit = self.hub.visit();
        let ended = Feed::new(&self.hub, connection).run();
        drop(seat);
        if ended.is_err() {
            thread::sleep(TIME_TO_COME_BACK);
        }
        ended
    }
}

/// Takes as long for a guess that starts right as for any other.
fn is_same_secret(given: &str, secret: &str) -> bool {
    let difference = given.bytes().zip(secret.bytes()).fold(0, |sum, (one, other)| sum | (one ^ other));
    given.len() == secret.len() && std::hint::black_box(difference) == 0
}
