//! `walkable query`: requests in JSON, answered one by one.

mod ask;
mod change;
mod crowd;
mod fields;

use std::io::BufRead;

use serde_json::Value;
use walkable::{Editor, Nav, StandardFilter};

use crate::input::NavFile;
use crate::{Failure, Result, output};
use fields::Fields;

/// What any request may carry.
const COMMON_FIELDS: &[&str] = &["op", "extents", "include", "exclude", "costs"];

enum Handler {
    Ask(fn(walkable::Query<'_>, Fields<'_>) -> Result<Value>),
    Change(fn(&mut Editor, Fields<'_>) -> Result<Value>),
}

/// Each request's name, its own fields and what answers it.
const OPERATIONS: &[(&str, &[&str], Handler)] = &[
    ("nearest", &["at"], Handler::Ask(ask::nearest)),
    ("ground", &["at"], Handler::Ask(ask::ground)),
    ("path", &["from", "to", "shortest", "follow_ground"], Handler::Ask(ask::path)),
    ("reachable", &["from", "to"], Handler::Ask(ask::reachable)),
    ("raycast", &["from", "to"], Handler::Ask(ask::raycast)),
    ("raycast_level", &["from", "to"], Handler::Ask(ask::raycast_level)),
    ("move", &["from", "to"], Handler::Ask(ask::move_along_surface)),
    ("slide", &["from", "by", "steps"], Handler::Ask(ask::slide)),
    ("wall", &["at", "radius"], Handler::Ask(ask::wall)),
    ("random", &["seed", "at", "radius"], Handler::Ask(ask::random)),
    ("crowd", crowd::FIELDS, Handler::Ask(crowd::crowd)),
    ("add_obstacle", change::OBSTACLE_FIELDS, Handler::Change(change::add_obstacle)),
    ("move_obstacle", change::OBSTACLE_FIELDS, Handler::Change(change::move_obstacle)),
    ("remove_obstacle", &["id"], Handler::Change(change::remove_obstacle)),
    (
        "add_link",
        &["id", "from", "to", "radius", "both_ways", "area", "flags"],
        Handler::Change(change::add_link),
    ),
    ("remove_link", &["id"], Handler::Change(change::remove_link)),
    ("set_flags", &["from", "to", "area", "flags"], Handler::Change(change::set_flags)),
];

#[derive(clap::Args)]
#[command(after_help = r#"For example:
  echo '{"op": "path", "from": [0, 0, 0], "to": [9, 0, 4]}' | walkable query level.nav"#)]
pub(crate) struct Query {
    #[command(flatten)]
    nav: NavFile,
}

impl Query {
    pub(crate) fn run(self) -> Result<()> {
        let mut session = Session::new(self.nav.open()?);
        for line in std::io::stdin().lock().split(b'\n') {
            let line = line?;
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !line.is_empty() {
                let request = serde_json::from_slice(line).map_err(|error| {
                    Failure::bad_request(format!("the line is not JSON: {error}"))
                });
                output::print(
                    &request
                        .and_then(|request| session.answer(&request))
                        .unwrap_or_else(|failure| failure.to_json())
                        .to_string(),
                )?;
            }
        }
        Ok(())
    }
}

/// A navmesh that answers requests, and keeps the changes that they make.
pub(crate) struct Session {
    editor: Editor,
}

impl Session {
    pub(crate) fn new(nav: Nav) -> Self {
        Self { editor: nav.edit() }
    }

    /// The navmesh, with every change so far.
    pub(crate) fn nav(&self) -> &Nav {
        self.editor.nav()
    }

    pub(crate) fn answer(&mut self, request: &Value) -> Result<Value> {
        let request = Fields::of(request)?;
        let name: &str = request.required("op")?;
        let Some((_, own_fields, handler)) = OPERATIONS.iter().find(|(known, ..)| *known == name)
        else {
            let names: Vec<_> = OPERATIONS.iter().map(|(name, ..)| *name).collect();
            return Err(Failure::bad_request(format!(
                "there is no op `{name}`; the ops are: {}",
                names.join(", ")
            )));
        };
        request.only(&[own_fields, COMMON_FIELDS])?;
        match handler {
            Handler::Change(change) => change(&mut self.editor, request),
            Handler::Ask(ask) => {
                let filter = filter(request)?;
                let query = self.editor.nav().query().with_filter(&filter);
                ask(
                    request
                        .optional::<[f32; 3]>("extents")?
                        .map_or(query, |extents| query.with_extents(extents)),
                    request,
                )
            }
        }
    }
}

fn filter(request: Fields<'_>) -> Result<StandardFilter> {
    let mut filter = StandardFilter::new()
        .with_include(request.optional("include")?.unwrap_or(u16::MAX))
        .with_exclude(request.optional("exclude")?.unwrap_or(0));
    if let Some(costs) = request.optional::<Fields<'_>>("costs")? {
        for name in costs.names() {
            let area = name.parse().map_err(|_| {
                Failure::bad_request(format!(
                    "`costs` has the key `{name}`; its keys are areas from 0 to 63"
                ))
            })?;
            filter = filter.with_area_cost(area, costs.required(name)?)?;
        }
    }
    Ok(filter)
}
