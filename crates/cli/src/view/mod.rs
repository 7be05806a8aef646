//! `walkable view`: a page in the browser, and the server that answers it from the library.

mod baking;
mod describe;
mod geometry;
mod http;
mod page;
mod secret;
mod times;
mod workbench;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Instant;

use hyper::{Method, StatusCode};
use serde_json::{Value, json};
use walkable_requests::Reply;

use crate::draw::Source;
use crate::{Failure, Report, Result, check};
use http::{Request, Response};
use secret::Secret;
use workbench::Workbench;

#[derive(clap::Args)]
#[command(
    after_help = "On a remote machine, give --port 8000 and connect with `ssh -L 8000:127.0.0.1:8000`."
)]
pub(crate) struct View {
    /// The port to serve on, at 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    #[command(flatten)]
    source: Source,
}

impl View {
    /// Serves until the process is stopped.
    pub(crate) fn run(self, as_json: bool) -> Result<()> {
        let port = self.port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Failure::new(
                "io",
                format!("cannot serve on port {port}: {error}; choose another with --port"),
            )
        })?;
        let workbench = Workbench::open(self.source)?;
        let secret = Secret::new()?;
        let url = format!("http://{}/{secret}/", listener.local_addr()?);
        Report {
            text: format!("Open {url} in a browser. Ctrl-C stops the viewer."),
            json: json!({ "url": url }),
        }
        .print(as_json)?;
        Ok(http::serve(listener, Arc::new(move |request| route(&workbench, &secret, request)))?)
    }
}

fn route(workbench: &Workbench, secret: &Secret, request: &Request) -> Response {
    let Some(path) = secret.strip_from(&request.path) else {
        let message =
            "this is not the viewer's whole address; open the one that `walkable view` printed";
        return Response::refusal(StatusCode::FORBIDDEN, message);
    };
    match (&request.method, path.strip_prefix("/api/")) {
        (&Method::GET | &Method::HEAD, None) => page::file(path)
            .unwrap_or_else(|| Response::refusal(StatusCode::NOT_FOUND, "there is no such file")),
        (&Method::POST, Some("query")) => timed(|| workbench.answer(&request.body)),
        (&Method::POST, Some("edit")) => timed(|| workbench.edit(&request.body)),
        (&Method::POST, Some(name)) => call(workbench, name, &request.body).unwrap_or_else(refused),
        _ => Response::refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "the page is got with GET, and /api/ is called with POST",
        ),
    }
}

fn refused(failure: Failure) -> Response {
    Response::json(StatusCode::BAD_REQUEST, failure.to_json())
}

fn timed(answer: impl FnOnce() -> Result<Reply>) -> Response {
    let started = Instant::now();
    answer().map_or_else(refused, |reply| {
        let took = started.elapsed();
        let status = if reply.error().is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
        Response::json(status, reply.json()).with_timing(took)
    })
}

fn call(workbench: &Workbench, name: &str, body: &[u8]) -> Result<Response> {
    let request: Value = serde_json::from_slice(body)
        .map_err(|error| Failure::bad_request(format!("the request is not JSON: {error}")))?;
    let chosen = request["name"].as_str().unwrap_or_default();
    match name {
        "bake" => workbench.bake(&request)?,
        "cancel" => workbench.cancel(),
        "undo" => workbench.undo(),
        "agent" => workbench.choose_agent(chosen)?,
        "frame" => workbench.choose_frame(chosen)?,
        _ => return look(workbench, name, &request),
    }
    Ok(Response::json(StatusCode::OK, workbench.status()))
}

/// The calls that change nothing.
fn look(workbench: &Workbench, name: &str, request: &Value) -> Result<Response> {
    let answer = match name {
        "status" => workbench.status(),
        "state" => workbench.describe()?,
        "check" => workbench.subject().findings()?.iter().map(check::to_json).collect(),
        "times" => times::measure(&workbench.subject())?,
        "geometry" => {
            return Ok(Response::bytes(geometry::encode(&workbench.subject(), request)?));
        }
        "navmesh" => return Ok(Response::bytes(workbench.subject().nav()?.to_bytes())),
        _ => return Ok(Response::refusal(StatusCode::NOT_FOUND, "there is no such call")),
    };
    Ok(Response::json(StatusCode::OK, answer))
}
