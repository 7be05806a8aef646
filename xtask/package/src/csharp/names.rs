//! What C's names, types and comments are in C#.

use super::header::{Declaration, Header};

pub(super) fn pascal(name: &str) -> String {
    let word = |it: &str| it[..1].to_uppercase() + &it[1..].to_lowercase();
    name.split('_').filter(|it| !it.is_empty()).map(word).collect()
}

pub(super) fn camel(name: &str) -> String {
    let name = pascal(name);
    let name = name[..1].to_lowercase() + &name[1..];
    if name == "out" { "result".into() } else { name }
}

impl Header {
    /// Users never see a struct with pointers, nor `Cost`, which only such a one has.
    pub(super) fn is_raw(&self, name: &str) -> bool {
        name == "Cost" || self.has_field(name, |it| it.stars > 0)
    }

    /// A type as it lies in memory.
    pub(super) fn stored(&self, name: &str) -> String {
        if let Some(alias) = self.aliases.iter().find(|it| it.name == name) {
            return self.stored(&alias.base);
        }
        match name {
            "bool" | "char" | "uint8_t" => "byte",
            "uint16_t" => "ushort",
            "uint32_t" => "uint",
            "uint64_t" => "ulong",
            "int32_t" => "int",
            "size_t" => "nuint",
            // Unity has an `Event` of its own.
            "Event" => "AgentEvent",
            _ if self.is_raw(name) => return format!("Raw{name}"),
            _ => name,
        }
        .into()
    }

    pub(super) fn pointed(&self, it: &Declaration) -> String {
        if self.is_handle(&it.base) || it.base == "void" && it.stars > 0 {
            return format!("IntPtr{}", "*".repeat(it.stars - 1));
        }
        self.stored(&it.base) + &"*".repeat(it.stars)
    }

    /// A type as users see it.
    pub(super) fn shown(&self, name: &str) -> String {
        match name {
            "bool" => "bool".into(),
            "size_t" => "int".into(),
            _ => self.stored(name),
        }
    }

    /// A comment, less what it says of null pointers.
    pub(super) fn summary(&self, doc: &str) -> String {
        let sentences = doc.split_inclusive(". ");
        let doc = String::from_iter(sentences.filter(|it| !it.contains("NULL")));
        let word = |it: &str| match it.strip_prefix("walkable_") {
            Some(name) => pascal(self.without_owner(name)),
            None if it == "SIZE_MAX" => "int.MaxValue".into(),
            None if it == "Walkable" => it.into(),
            None => it.trim_start_matches("Walkable").into(),
        };
        let doc = Vec::from_iter(doc.split_whitespace().map(word));
        let doc = doc.join(" ").replace('&', "&amp;").replace('<', "&lt;");
        let code = |(at, it): (usize, &str)| match at % 2 {
            0 => it.to_owned(),
            _ => format!("<c>{}</c>", camel(it)),
        };
        format!(
            "/// <summary>{}</summary>",
            String::from_iter(doc.split('`').enumerate().map(code))
        )
    }

    /// The class that a function's name begins with, and the rest.
    pub(super) fn split_owner<'a>(&self, name: &'a str) -> Option<(String, &'a str)> {
        let (owner, rest) = name.split_once('_')?;
        Some((pascal(owner), rest)).filter(|it| self.is_handle(&it.0))
    }

    fn without_owner<'a>(&self, name: &'a str) -> &'a str {
        self.split_owner(name).map_or(name, |it| it.1)
    }
}

/// Turns a stored value into the one that users see.
pub(super) fn to_shown(base: &str, value: &str) -> String {
    match base {
        "bool" => format!("{value} != 0"),
        "size_t" => format!("Native.Count({value})"),
        _ => value.into(),
    }
}

pub(super) fn to_stored(base: &str, value: &str) -> String {
    match base {
        "bool" => format!("Native.Bit({value})"),
        "size_t" => format!("Native.Size({value})"),
        _ => value.into(),
    }
}
