//! Results on standard output, and warnings and errors on standard error.

use std::io::{self, Write};

use serde_json::Value;

use crate::Result;

/// A command's result, for a person and for a program.
pub(crate) struct Report {
    pub(crate) text: String,
    pub(crate) json: Value,
}

impl Report {
    pub(crate) fn print(&self, as_json: bool) -> Result<()> {
        Ok(if as_json { print(&self.json.to_string()) } else { print(&self.text) }?)
    }
}

/// Prints a line at once. Unlike `println!`, it does not panic when the reader has gone.
pub(crate) fn print(line: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    writeln!(output, "{line}")?;
    output.flush()
}

/// Prints a message of the form `problem; remedy` as two lines.
pub(crate) fn tell(label: &str, message: &str) {
    let lines = match message.split_once("; ") {
        Some((problem, remedy)) => format!("{label}: {problem}\nhelp: {remedy}"),
        None => format!("{label}: {message}"),
    };
    // With standard error gone there is nobody left to tell.
    _ = writeln!(io::stderr(), "{lines}");
}

/// How a message writes a setting here.
pub(crate) fn as_flag(name: &str, value: Option<&str>) -> String {
    value.map_or_else(|| format!("--{name}"), |value| format!("--{name} {}", shell_word(value)))
}

/// Text as one word for a shell.
pub(crate) fn shell_word(text: &str) -> String {
    // No argument can hold a NUL, which is all that cannot be quoted.
    shlex::try_quote(&text.replace('\0', "")).unwrap_or_default().into_owned()
}

/// Prints warnings, and returns their texts.
pub(crate) fn warn<'a>(warnings: impl IntoIterator<Item = &'a walkable::Warning>) -> Vec<String> {
    warnings
        .into_iter()
        .map(|warning| warning.spelled(as_flag))
        .inspect(|warning| tell("warning", warning))
        .collect()
}

/// The shortest decimal that reads back as the same `f32`; JSON's own form would add noise digits.
pub(crate) fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub(crate) fn point(point: [f32; 3]) -> Value {
    point.into_iter().map(number).collect()
}

pub(crate) fn points(points: impl IntoIterator<Item = [f32; 3]>) -> Value {
    points.into_iter().map(point).collect()
}

/// A number for a person: to three decimals, without trailing zeros.
pub(crate) fn show_number(value: f64) -> String {
    ((value * 1e3).round() / 1e3 + 0.0).to_string()
}

/// A point as the command line takes it.
pub(crate) fn show_point(point: [f32; 3]) -> String {
    point.map(|value| show_number(value.into())).join(",")
}

/// Such as `1 tile` or `2 tiles`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
