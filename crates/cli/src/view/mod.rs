//! `walkable view`: a page in the browser, and the server that answers it from the library.

mod describe;
mod geometry;
mod http;
mod page;
mod times;
mod workbench;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use hyper::{Method, StatusCode};
use serde_json::{Value, json};

use crate::draw::Source;
use crate::{Failure, Report, Result, output};
use http::{Request, Response};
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
        let url = format!("http://{}/", listener.local_addr()?);
        Report {
            text: format!("Open {url} in a browser. Ctrl-C stops the viewer."),
            json: json!({ "url": url }),
        }
        .print(as_json)?;
        Ok(http::serve(listener, Arc::new(move |request| route(&workbench, request)))?)
    }
}

fn route(workbench: &Workbench, request: &Request) -> Response {
    match (&request.method, request.path.strip_prefix("/api/")) {
        (&Method::GET | &Method::HEAD, None) => page::file(&request.path)
            .unwrap_or_else(|| Response::refusal(StatusCode::NOT_FOUND, "there is no such file")),
        (&Method::POST, Some("query")) => query(workbench, &request.body).unwrap_or_else(refused),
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

fn query(workbench: &Workbench, request: &[u8]) -> Result<Response> {
    let reply = workbench.answer(request)?;
    reply.warnings().for_each(|warning| output::tell("warning", warning));
    let status = if reply.error().is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    Ok(Response::json(status, reply.json()))
}

fn call(workbench: &Workbench, name: &str, body: &[u8]) -> Result<Response> {
    let request: Value = serde_json::from_slice(body)
        .map_err(|error| Failure::bad_request(format!("the request is not JSON: {error}")))?;
    let answer = match name {
        "state" => workbench.describe()?,
        "bake" => workbench.bake(&request).and_then(|()| workbench.describe())?,
        "agent" => workbench.choose_agent(&request).and_then(|()| workbench.describe())?,
        "times" => times::measure(&workbench.subject())?,
        "geometry" => {
            return Ok(Response::bytes(geometry::encode(&workbench.subject(), &request)?));
        }
        "navmesh" => return Ok(Response::bytes(workbench.subject().nav()?.to_bytes())),
        _ => return Ok(Response::refusal(StatusCode::NOT_FOUND, "there is no such call")),
    };
    Ok(Response::json(StatusCode::OK, answer))
}
