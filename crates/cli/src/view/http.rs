//! As much HTTP as one browser on this machine needs: a request for each connection.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Failure;

const MAX_HEAD: usize = 32 * 1024;
const MAX_BODY: usize = 256 * 1024;
const MAX_CONNECTIONS: usize = 256;
/// The time that a client has for its whole request, and for taking each part of the response.
const PATIENCE: Duration = Duration::from_secs(10);
/// The page may load nothing from elsewhere, and no other site may frame it or load from it.
const POLICY: &str = "Content-Security-Policy: default-src 'self'; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cache-Control: no-store\r\n";

pub(super) struct Request {
    pub(super) method: String,
    pub(super) path: String,
    pub(super) body: Vec<u8>,
}

pub(super) struct Response {
    status: u16,
    content_type: &'static str,
    body: Vec<u8>,
}

impl Response {
    pub(super) fn text(content_type: &'static str, text: &str) -> Self {
        Self { status: 200, content_type, body: text.into() }
    }

    pub(super) fn bytes(body: Vec<u8>) -> Self {
        Self { status: 200, content_type: "application/octet-stream", body }
    }

    pub(super) fn json(status: u16, value: &Value) -> Self {
        Self { status, ..Self::text("application/json", &value.to_string()) }
    }

    pub(super) fn refusal(status: u16, message: &str) -> Self {
        Self::json(status, &Failure::bad_request(message).to_json())
    }
}

/// Answers each connection on a thread of its own, so that a slow one holds up no other.
pub(super) fn serve(listener: &TcpListener, handle: impl Fn(&Request) -> Response + Sync) {
    let (open, handle) = (&AtomicUsize::new(0), &handle);
    thread::scope(|scope| {
        for stream in listener.incoming() {
            let Some(stream) =
                stream.ok().filter(|_| open.load(Ordering::Relaxed) < MAX_CONNECTIONS)
            else {
                // Out of connections or of file handles, which only time can free.
                thread::sleep(Duration::from_millis(10));
                continue;
            };
            let slot = Slot::take(open);
            // If there is no thread to be had, or the client has gone, closing is all that is left.
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                _ = converse(stream, handle);
                drop(slot);
            });
        }
    });
}

/// Counts a connection for as long as it lives.
struct Slot<'a>(&'a AtomicUsize);

impl<'a> Slot<'a> {
    fn take(open: &'a AtomicUsize) -> Self {
        open.fetch_add(1, Ordering::Relaxed);
        Self(open)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Reads from a stream until a moment, however slowly the bytes trickle in.
struct Until<'a>(&'a TcpStream, Instant);

impl Read for Until<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.0.set_read_timeout(Some(left))?;
        self.0.read(buffer)
    }
}

fn converse(mut stream: TcpStream, handle: impl Fn(&Request) -> Response) -> io::Result<()> {
    let received = receive(&mut Until(&stream, Instant::now() + PATIENCE))?;
    let Response { status, content_type, body } =
        received.map_or_else(|refusal| refusal, |request| handle(&request));
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let (reason, length) = (if status == 200 { "OK" } else { "Refused" }, body.len());
    let head = format!(
        "HTTP/1.1 {status} {reason}\r\nContent-Type: {content_type}\r\nContent-Length: {length}\r\nConnection: close\r\n{POLICY}\r\n"
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(&body)?;
    stream.shutdown(Shutdown::Write)?;
    // Closing with bytes unread would reset the connection, and lose a refusal on its way.
    io::copy(&mut Until(&stream, Instant::now() + Duration::from_secs(1)), &mut io::sink())
        .map(drop)
}

/// A request, or the response that refuses it.
fn receive(reader: &mut impl Read) -> io::Result<Result<Request, Response>> {
    let (mut received, mut chunk) = (Vec::new(), [0; 4096]);
    while received.len() < MAX_HEAD {
        match reader.read(&mut chunk)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            length => received.extend(&chunk[..length]),
        }
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut head = httparse::Request::new(&mut headers);
        let head_length = match head.parse(&received) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) => continue,
            Err(error) => {
                return Ok(Err(Response::refusal(
                    400,
                    &format!("the request is not HTTP: {error}"),
                )));
            }
        };
        let mut body = match admit(&head) {
            Ok(length) => vec![0; length],
            Err(refusal) => return Ok(Err(refusal)),
        };
        received[head_length..].chain(reader).read_exact(&mut body)?;
        let path = head.path.and_then(|target| target.split('?').next());
        return Ok(Ok(Request {
            method: head.method.unwrap_or_default().into(),
            path: path.unwrap_or_default().into(),
            body,
        }));
    }
    Ok(Err(Response::refusal(431, &format!("the headers are longer than {MAX_HEAD} bytes"))))
}

/// Checks who is asking, and returns the length of the body.
fn admit(head: &httparse::Request<'_, '_>) -> Result<usize, Response> {
    let values = |name: &str| -> Vec<_> {
        let named = head.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase()).collect()
    };
    // Another site can point its own name at 127.0.0.1, and can post from its own origin.
    let is_ours = |host: &str| {
        is_local(host)
            && values("origin").iter().all(|origin| origin.strip_prefix("http://") == Some(host))
    };
    if !matches!(values("host").as_slice(), [host] if is_ours(host)) {
        return Err(Response::refusal(
            403,
            "the viewer answers only its own page; open it at 127.0.0.1 or localhost",
        ));
    }
    let length = match values("content-length").as_slice() {
        [] => Some(0),
        [length] => length.parse::<u64>().ok(),
        _ => None,
    };
    match length.filter(|_| values("transfer-encoding").is_empty()) {
        Some(length) if length <= MAX_BODY as u64 => Ok(length as usize),
        Some(length) => Err(Response::refusal(
            413,
            &format!("the request has {length} bytes; send at most {MAX_BODY}"),
        )),
        None => {
            Err(Response::refusal(411, "the request's length is unclear; give one Content-Length"))
        }
    }
}

/// The port may be any, as a tunnel changes it.
fn is_local(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost" | "[::1]")
}
