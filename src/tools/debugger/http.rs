//! As much HTTP as the page needs: one request a connection, with caps on its size and time.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

/// Browsers send every cookie of `localhost`, whatever its port.
const HEAD_BYTES: usize = 32 << 10;
const BODY_BYTES: usize = 256 << 10;
const HEADERS: usize = 64;
/// For a whole request to arrive, or for one response or event to be taken.
const PATIENCE: Duration = Duration::from_secs(5);
const TIME_TO_HANG_UP: Duration = Duration::from_millis(500);

const COMMON_HEADERS: &str = "Connection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
    X-Frame-Options: DENY\r\nReferrer-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n";

pub(super) const BAD_REQUEST: &str = "400 Bad Request";
pub(super) const FORBIDDEN: &str = "403 Forbidden";
pub(super) const NOT_FOUND: &str = "404 Not Found";
pub(super) const UNAVAILABLE: &str = "503 Service Unavailable";

pub(super) struct Response {
    status: &'static str,
    content_type: &'static str,
    body: String,
}

impl Response {
    pub fn ok(content_type: &'static str, body: String) -> Response {
        Response { status: "200 OK", content_type, body }
    }

    pub fn refusal(status: &'static str, sentence: impl Into<String>) -> Response {
        Response { status, content_type: "text/plain", body: sentence.into() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Response { status, content_type, body } = self;
        let head =
            format!("HTTP/1.1 {status}\r\n{COMMON_HEADERS}Content-Type: {content_type}; charset=utf-8");
        format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
    }
}

/// A request without its body.
pub(super) struct Head {
    pub method: String,
    pub path: String,
    pub query: String,
    headers: Vec<(String, String)>,
}

impl Head {
    fn new(request: &httparse::Request<'_, '_>) -> Head {
        let target = request.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let owned = |header: &httparse::Header<'_>| {
            (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into_owned())
        };
        Head {
            method: request.method.unwrap_or_default().to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            headers: request.headers.iter().map(owned).collect(),
        }
    }

    /// The values of all headers with this name, which is in lower case.
    pub fn values(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|(given, _)| given == name).map(|(_, value)| value.as_str()).collect()
    }
}

pub(super) struct Connection {
    stream: TcpStream,
    /// What has been read and not yet used.
    received: Vec<u8>,
    deadline: Instant,
}

fn time_until(deadline: Instant) -> io::Result<Duration> {
    let left = deadline.saturating_duration_since(Instant::now());
    if left.is_zero() { Err(io::ErrorKind::TimedOut.into()) } else { Ok(left) }
}

impl Connection {
    pub fn new(stream: TcpStream) -> Connection {
        // Without it, small events only arrive later.
        _ = stream.set_nodelay(true);
        Connection { stream, received: Vec::new(), deadline: Instant::now() + PATIENCE }
    }

    fn receive(&mut self) -> io::Result<()> {
        let mut buffer = [0; 4096];
        self.stream.set_read_timeout(Some(time_until(self.deadline)?))?;
        match self.stream.read(&mut buffer) {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(length) => self.received.extend(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn receive_more(&mut self) -> Result<(), Response> {
        self.receive().map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Response::refusal(BAD_REQUEST, "The request is cut short."),
            _ => Response::refusal("408 Request Timeout", "The request took too long to arrive."),
        })
    }

    pub fn read_head(&mut self) -> Result<Head, Response> {
        loop {
            self.receive_more()?;
            let mut headers = [httparse::EMPTY_HEADER; HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&self.received[..self.received.len().min(HEAD_BYTES)]) {
                Ok(httparse::Status::Complete(length)) => {
                    let head = Head::new(&request);
                    self.received.drain(..length);
                    return Ok(head);
                }
                Ok(httparse::Status::Partial) if self.received.len() < HEAD_BYTES => {}
                Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
                    let sentence =
                        format!("A request may have {HEADERS} headers, of {HEAD_BYTES} bytes in all.");
                    return Err(Response::refusal("431 Request Header Fields Too Large", sentence));
                }
                Err(error) => {
                    return Err(Response::refusal(BAD_REQUEST, format!("This is not HTTP: {error}.")));
                }
            }
        }
    }

    pub fn read_body(&mut self, head: &Head) -> Result<&[u8], Response> {
        let length = match (&head.values("content-length")[..], &head.values("transfer-encoding")[..]) {
            ([length], []) => length.parse::<u64>().ok(),
            _ => None,
        };
        let length =
            length.ok_or_else(|| Response::refusal(BAD_REQUEST, "A command needs one Content-Length."))?;
        if length > BODY_BYTES as u64 {
            let sentence = format!("A command may have {BODY_BYTES} bytes at most.");
            return Err(Response::refusal("413 Content Too Large", sentence));
        }
        while self.received.len() < length as usize {
            self.receive_more()?;
        }
        Ok(&self.received[..length as usize])
    }

    /// Unlike `write_all`, it also gives up on a reader that takes a byte now and then.
    fn send(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while !bytes.is_empty() {
            self.stream.set_write_timeout(Some(time_until(deadline)?))?;
            match self.stream.write(bytes) {
                Ok(length) => bytes = &bytes[length..],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub fn respond(mut self, response: &Response) -> io::Result<()> {
        self.send(&response.to_bytes())?;
        self.stream.shutdown(Shutdown::Write)?;
        // Closing with input unread would reset the connection, and the response might be lost.
        self.deadline = Instant::now() + TIME_TO_HANG_UP;
        while self.receive().is_ok() {
            self.received.clear();
        }
        Ok(())
    }

    pub fn begin_events(&mut self) -> io::Result<()> {
        self.send(
            format!("HTTP/1.1 200 OK\r\n{COMMON_HEADERS}Content-Type: text/event-stream\r\n\r\n").as_bytes(),
        )
    }

    /// Compact JSON has no line breaks, so no name or value can end the event early.
    pub fn send_event(&mut self, name: &str, data: &impl serde::Serialize) -> io::Result<()> {
        self.send(format!("event: {name}\ndata: {}\n\n", serde_json::to_string(data)?).as_bytes())
    }
}
