//! `walkable view`: a page in the browser, and the server that answers it from the library.

mod baking;
mod crowd;
mod describe;
mod geometry;
mod history;
mod http;
mod page;
mod secret;
mod state;
mod times;
mod workbench;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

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
        (&Method::POST, Some(name)) => call(workbench, name, &request.body).unwrap_or_else(refused),
        _ => Response::refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "the page is got with GET, and /api/ is called with POST",
        ),
    }
}

/// Marks a setting in a message, for the page to make a button of. `advice.js` is the other side.
fn as_field(name: &str, value: Option<&str>) -> String {
    format!("\u{fdd0}{name} {}\u{fdd1}", value.unwrap_or_default())
}

fn refused(failure: Failure) -> Response {
    Response::json(StatusCode::BAD_REQUEST, failure.to_json(as_field))
}

fn replied(reply: &Reply) -> Response {
    let status = if reply.error().is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    Response::json(status, reply.json())
}

fn call(workbench: &Workbench, name: &str, body: &[u8]) -> Result<Response> {
    let request: Value = serde_json::from_slice(body)
        .map_err(|error| Failure::bad_request(format!("the request is not JSON: {error}")))?;
    let chosen = request["name"].as_str().unwrap_or_default();
    match name {
        "bake" => workbench.bake(&request)?,
        "cancel" => workbench.cancel(),
        "agent" => workbench.choose_agent(chosen)?,
        "frame" => workbench.choose_frame(chosen)?,
        "radius" => {
            workbench.choose_radius(request["radius"].as_f64().unwrap_or(f64::NAN) as f32)?
        }
        "status" => {}
        _ => return ask(workbench, name, &request),
    }
    Ok(Response::json(StatusCode::OK, workbench.status()))
}

/// The calls that have an answer of their own.
fn ask(workbench: &Workbench, name: &str, request: &Value) -> Result<Response> {
    let answer = match name {
        "state" => workbench.describe()?,
        "undo" => json!({ "label": workbench.undo() }),
        "crowd" => workbench.crowd(request)?,
        "check" => workbench.unless_busy(|| {
            let trip = serde_json::from_value(request["trip"].clone()).ok();
            let findings = workbench.state().as_baked_for_body()?.findings(trip)?;
            Ok(findings.iter().map(|finding| check::to_json(finding, as_field)).collect())
        })?,
        "times" => times::measure(&workbench.subject())?,
        "edit" => return Ok(replied(&workbench.edit(request)?)),
        "query" => {
            let (reply, took) = workbench.query(request)?;
            return Ok(replied(&reply).with_timing(took));
        }
        "geometry" => return Ok(Response::bytes(geometry::encode(workbench, request)?)),
        "navmesh" => return Ok(Response::bytes(workbench.subject().nav()?.to_bytes())),
        _ => return Ok(Response::refusal(StatusCode::NOT_FOUND, "there is no such call")),
    };
    Ok(Response::json(StatusCode::OK, answer))
}
