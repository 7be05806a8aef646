//! Serves one browser on this machine, and nobody else.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;

const MAX_HEAD: usize = 32 * 1024;
const MAX_BODY: u64 = 256 * 1024;
const MAX_CONNECTIONS: usize = 256;
/// The time that a client has for its request's head, for its body, and for taking each part of
/// the response.
const PATIENCE: Duration = Duration::from_secs(10);
/// The page may load nothing from elsewhere, and no other site may frame it or load from it.
const POLICY: [(&str, &str); 5] = [
    ("referrer-policy", "no-referrer"),
    ("content-security-policy", "default-src 'self'; frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

pub(super) struct Request {
    pub(super) method: Method,
    pub(super) path: String,
    pub(super) body: Bytes,
}

pub(super) struct Response(hyper::Response<Full<Bytes>>);

impl Response {
    pub(super) fn new(
        status: StatusCode,
        content_type: &'static str,
        body: impl Into<Bytes>,
    ) -> Self {
        let mut response = hyper::Response::new(Full::new(body.into()));
        *response.status_mut() = status;
        for (name, value) in POLICY.into_iter().chain([("content-type", content_type)]) {
            response
                .headers_mut()
                .insert(HeaderName::from_static(name), HeaderValue::from_static(value));
        }
        Self(response)
    }

    pub(super) fn bytes(body: Vec<u8>) -> Self {
        Self::new(StatusCode::OK, "application/octet-stream", body)
    }

    pub(super) fn json(status: StatusCode, json: impl ToString) -> Self {
        Self::new(status, "application/json", json.to_string())
    }

    /// Tells the page how long its answer took to find.
    pub(super) fn with_timing(mut self, took: Duration) -> Self {
        let value = HeaderValue::from(took.as_nanos() as u64);
        self.0.headers_mut().insert(HeaderName::from_static("nanoseconds"), value);
        self
    }

    pub(super) fn refusal(status: StatusCode, message: &str) -> Self {
        Self::json(status, json!({ "error": "bad_request", "message": message }))
    }
}

type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

/// Answers each request on a thread of its own, so that a slow one holds up no other.
pub(super) fn serve(listener: std::net::TcpListener, handle: Handler) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        while let Ok(permit) = room.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file handles, which only time can free.
                sleep(Duration::from_millis(10)).await;
                continue;
            };
            let handle = handle.clone();
            tokio::spawn(async move {
                converse(stream, handle).await;
                drop(permit);
            });
        }
        Ok(())
    })
}

/// If the client has gone or stalls, closing is all that is left, so errors end here.
async fn converse(stream: TcpStream, handle: Handler) {
    _ = stream.set_nodelay(true);
    let mut stream = Box::pin(TimeoutStream::new(stream));
    stream.as_mut().set_write_timeout_pinned(Some(PATIENCE));
    let respond = |request| {
        let handle = handle.clone();
        async move { Ok::<_, Infallible>(answer(request, handle).await.unwrap_or_else(|it| it).0) }
    };
    _ = http1::Builder::new()
        .keep_alive(false)
        .half_close(true)
        .max_buf_size(MAX_HEAD)
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(TokioIo::new(&mut stream), service_fn(respond))
        .await;
    // Closing with bytes unread would reset the connection, and lose a refusal on its way.
    _ = timeout(Duration::from_secs(1), tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

async fn answer(request: hyper::Request<Incoming>, handle: Handler) -> Result<Response, Response> {
    let (head, body) = request.into_parts();
    let refuse = |status, message: &str| Err(Response::refusal(status, message));
    // hyper's own limit is on its buffer, which can overshoot.
    if head.headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum::<usize>()
        > MAX_HEAD
    {
        let message = format!("the headers are longer than {MAX_HEAD} bytes");
        return refuse(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, &message);
    }
    if !is_from_our_page(&head.headers) {
        let message = "the viewer answers only its own page; open it at 127.0.0.1 or localhost";
        return refuse(StatusCode::FORBIDDEN, message);
    }
    match body.size_hint().exact() {
        Some(..=MAX_BODY) => {}
        Some(length) => {
            let message = format!("the request has {length} bytes; send at most {MAX_BODY}");
            return refuse(StatusCode::PAYLOAD_TOO_LARGE, &message);
        }
        None => {
            let message = "the request's length is unclear; give one Content-Length";
            return refuse(StatusCode::LENGTH_REQUIRED, message);
        }
    }
    let Ok(Ok(body)) = timeout(PATIENCE, body.collect()).await else {
        return refuse(StatusCode::REQUEST_TIMEOUT, "the request's body did not arrive");
    };
    let request =
        Request { method: head.method, path: head.uri.path().into(), body: body.to_bytes() };
    let handled = tokio::task::spawn_blocking(move || handle(&request)).await;
    handled.or_else(|_| refuse(StatusCode::INTERNAL_SERVER_ERROR, "the viewer failed to answer"))
}

/// Another site can point its own name at 127.0.0.1, and can post from its own origin.
fn is_from_our_page(headers: &HeaderMap) -> bool {
    let values = |name| -> Vec<_> {
        let text =
            |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase();
        headers.get_all(name).iter().map(text).collect()
    };
    let [host] = &values(header::HOST)[..] else { return false };
    is_local(host)
        && values(header::ORIGIN).iter().all(|it| it.strip_prefix("http://") == Some(host))
}

/// The port may be any, as a tunnel changes it.
fn is_local(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost" | "[::1]")
}
