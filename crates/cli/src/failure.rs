//! Why a command or a request failed.

use std::io;
use std::process::ExitCode;

use serde_json::{Value, json};

use crate::output;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

const USAGE: &str = "usage";
const BROKEN_PIPE: &str = "broken_pipe";

/// How a setting is written in a message. See [`walkable::Error::spelled`].
pub(crate) type Spelling = fn(&str, Option<&str>) -> String;

/// A kind for programs, and a message of the form `problem; remedy` for people.
#[derive(Debug)]
pub(crate) enum Failure {
    Own { kind: &'static str, message: String },
    Library(walkable::Error),
}

impl Failure {
    pub(crate) fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self::Own { kind, message: message.into() }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(USAGE, message)
    }

    pub(crate) fn bad_request(message: impl Into<String>) -> Self {
        Self::new("bad_request", message)
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Own { kind, .. } => kind,
            Self::Library(error) => error.kind().name(),
        }
    }

    pub(crate) fn spelled(&self, spelling: Spelling) -> String {
        match self {
            Self::Own { message, .. } => message.clone(),
            Self::Library(error) => error.spelled(spelling),
        }
    }

    pub(crate) fn to_json(&self, spelling: Spelling) -> Value {
        json!({ "error": self.kind(), "message": self.spelled(spelling) })
    }

    pub(crate) fn report(self) -> ExitCode {
        // Whoever reads the output has seen all that they want.
        if self.kind() == BROKEN_PIPE {
            return ExitCode::SUCCESS;
        }
        output::tell("error", &self.spelled(output::as_flag));
        ExitCode::from(if self.kind() == USAGE { 2 } else { 1 })
    }
}

impl From<walkable::Error> for Failure {
    fn from(error: walkable::Error) -> Self {
        Self::Library(error)
    }
}

impl From<walkable::level::Error> for Failure {
    fn from(error: walkable::level::Error) -> Self {
        walkable::Error::from(error).into()
    }
}

impl From<walkable::detour::Error> for Failure {
    fn from(error: walkable::detour::Error) -> Self {
        walkable::Error::from(error).into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(
            if error.kind() == io::ErrorKind::BrokenPipe { BROKEN_PIPE } else { "io" },
            error.to_string(),
        )
    }
}
