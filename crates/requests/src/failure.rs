//! Why a request failed.

pub(crate) type Result<T> = std::result::Result<T, Failure>;

pub(crate) enum Failure {
    /// The request itself is at fault: a kind, and a message.
    Refused(&'static str, String),
    Library(walkable::Error),
}

impl Failure {
    pub(crate) fn bad_request(message: impl Into<String>) -> Self {
        Self::Refused("bad_request", message.into())
    }

    pub(crate) fn of_kind(kind: walkable::ErrorKind, message: String) -> Self {
        Self::Refused(kind.name(), message)
    }
}

pub(crate) fn check_size(what: &str, size: u64, limit: u64, remedy: &str) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    let message = format!("{what} is {size}, and the limit is {limit}; {remedy}");
    Err(Failure::of_kind(walkable::ErrorKind::TooLarge, message))
}

impl<E: Into<walkable::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Library(error.into())
    }
}
