//! The part of the viewer's address that keeps out the machine's other users.

use std::fmt;

use subtle::ConstantTimeEq;

use crate::{Failure, Result};

pub(super) struct Secret(String);

impl Secret {
    pub(super) fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| {
            Failure::new("io", format!("the system gives no random numbers: {error}"))
        })?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// The rest of a path that starts with the secret.
    pub(super) fn strip_from<'a>(&self, path: &'a str) -> Option<&'a str> {
        let (given, rest) = path.strip_prefix('/')?.split_at_checked(self.0.len())?;
        let is_right: bool = given.as_bytes().ct_eq(self.0.as_bytes()).into();
        (is_right && rest.starts_with('/')).then_some(rest)
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
