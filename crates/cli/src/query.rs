//! `walkable query`: requests in JSON, answered one by one.

use serde_json::Value;
use walkable::Nav;
use walkable_requests::Service;

use crate::input::NavFile;
use crate::{Failure, Result, output};

#[derive(clap::Args)]
#[command(after_help = r#"For example:
  echo '{"op": "path", "from": [0, 0, 0], "to": [9, 0, 4]}' | walkable query level.nav"#)]
pub(crate) struct Query {
    #[command(flatten)]
    nav: NavFile,
    /// Start with no tile loaded; the request `load` reads them as they are needed
    #[arg(long)]
    empty: bool,
}

impl Query {
    pub(crate) fn run(self) -> Result<()> {
        let nav = if self.empty { self.nav.stream() } else { self.nav.open() }?;
        Ok(service(nav).serve(std::io::stdin().lock(), |reply| {
            reply.warnings().for_each(|warning| output::tell("warning", warning));
            output::print(reply.json())
        })?)
    }
}

/// A service whose messages name flags.
pub(crate) fn service(nav: Nav) -> Service {
    Service::new(nav).with_spelling(output::as_flag)
}

/// The answer to a request that a command makes for itself.
pub(crate) fn ask(nav: Nav, request: &Value) -> Result<Value> {
    let reply = service(nav).answer(request.to_string());
    match reply.error() {
        Some((kind, message)) => Err(Failure::new(kind, message)),
        None => Ok(serde_json::from_str(reply.json()).map_err(std::io::Error::from)?),
    }
}
