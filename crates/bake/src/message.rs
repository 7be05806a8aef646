//! Text for people, in which settings are marked so that each front end can spell them its own way.

use std::fmt;

/// Code points that Unicode sets aside for this: no text that is exchanged holds them.
const MARKS: [char; 2] = ['\u{fdd0}', '\u{fdd1}'];

/// Names a setting in a message: `setting("dynamic")`, or with a value, `setting("scale 0.01")`.
pub fn setting(name_and_value: impl fmt::Display) -> String {
    format!("{}{name_and_value}{}", MARKS[0], MARKS[1])
}

/// Replaces each marked setting by what `spell` makes of its name and its value.
pub fn spelled(message: &str, spell: impl Fn(&str, Option<&str>) -> String) -> String {
    let mut pieces = message.split(MARKS[0]);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (marked, rest) = piece.split_once(MARKS[1]).unwrap_or((piece, ""));
        text += &match marked.split_once(' ') {
            Some((name, value)) => spell(name, Some(value)),
            None => spell(marked, None),
        };
        text += rest;
    }
    text
}

/// The library's own spelling.
pub fn as_setting(name: &str, value: Option<&str>) -> String {
    value.map_or_else(|| format!("`{name}`"), |value| format!("`{name} = {value}`"))
}
