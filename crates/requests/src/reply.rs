//! The answer to one request.

use serde::Serialize;
use serde_json::value::RawValue;

/// The answer to one request, whether it succeeded or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    json: String,
    error: Option<(&'static str, String)>,
    pub(crate) warnings: Vec<String>,
}

impl Reply {
    /// One JSON object, on one line. That of a failure has `error` and `message`.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// If the request failed: the kind, such as `off_mesh`, and the message.
    pub fn error(&self) -> Option<(&'static str, &str)> {
        self.error.as_ref().map(|(kind, message)| (*kind, message.as_str()))
    }

    /// Signs that the request did not do what was meant. They are not in the JSON.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    pub(crate) fn of(answer: &impl Serialize) -> Self {
        // Only a map whose keys are not text can fail to be written, and no answer has one.
        Self {
            json: serde_json::to_string(answer).unwrap_or_default(),
            error: None,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn failure(error: &'static str, message: String) -> Self {
        #[derive(Serialize)]
        struct Failed<'a> {
            error: &'a str,
            message: &'a str,
        }
        let reply = Self::of(&Failed { error, message: &message });
        Self { error: Some((error, message)), ..reply }
    }

    /// Adds a tag as it was written, so that even a number too long for `f64` comes back the same.
    pub(crate) fn tag(&mut self, tag: &RawValue) {
        self.json.pop();
        self.json.reserve_exact(tag.get().len() + 8);
        self.json.push_str(if self.json.len() > 1 { r#","tag":"# } else { r#""tag":"# });
        // In JSON a line can break only between values.
        self.json.extend(tag.get().split(['\r', '\n']));
        self.json.push('}');
    }
}
