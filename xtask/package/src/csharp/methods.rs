//! A class for each handle, and a method for each function that is not wrapped by hand.
//!
//! The first handle is `this`, `out` is returned, `options` comes last and may be left out, and a status is thrown.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail};

use super::declarations::is_array;
use super::header::{Declaration, Header, Item};
use super::names::{camel, pascal, to_shown, to_stored};

const DEFAULTS: &[(&str, &str)] =
    &[("stop_distance", "0"), ("max_tiles", "int.MaxValue"), ("reference_bits", "32")];

#[derive(Default)]
struct Method {
    parameters: Vec<String>,
    /// Statements that come before the call.
    before: String,
    arguments: Vec<String>,
    /// A type and a value.
    returned: Option<(String, String)>,
}

impl Header {
    pub(super) fn write_classes(&self, out: &mut String, by_hand: &str) -> Result<()> {
        let mut members = BTreeMap::<String, String>::new();
        for function in &self.functions {
            let name = &function.head.name;
            if !by_hand.contains(&format!("{name}(")) {
                let (owner, text) =
                    self.member(function).with_context(|| format!("wrap {name} by hand in C#"))?;
                members.entry(owner).or_default().push_str(&text);
            }
        }
        for Declaration { name, doc, .. } in &self.handles {
            let access = if name == "Buffer" { "internal" } else { "public" };
            writeln!(out, "{}", self.summary(doc))?;
            writeln!(out, "{access} sealed unsafe partial class {name} : Handle\n{{")?;
            writeln!(out, "internal {name}(IntPtr raw) => SetHandle(raw);")?;
            writeln!(out, "{}}}\n", members.remove(name).unwrap_or_default())?;
        }
        Ok(())
    }

    /// With the class that it belongs to.
    fn member(&self, function: &Item<Declaration>) -> Result<(String, String)> {
        let Item { head, members } = function;
        let name = head.name.trim_start_matches("walkable_");
        let first = members.first().map(|it| &it.base).filter(|it| self.is_handle(it));
        let makes = |class: &String| members.iter().any(|it| it.base == *class && it.stars == 2);
        let (owner, name) = match self.split_owner(name) {
            Some((owner, rest)) if first == Some(&owner) || makes(&owner) => (owner, rest),
            _ => (first.context("it has no handle")?.clone(), name),
        };
        if name == "free" {
            let text = format!(
                "private protected override void Free() => Native.{}(handle);\n",
                head.name
            );
            return Ok((owner, text));
        }
        let has_this = first == Some(&owner);
        let Method { parameters, before, arguments, returned } = self.method(function, has_this)?;
        let call = format!("Native.{}({})", head.name, arguments.join(", "));
        let (title, list) = (pascal(name), parameters.join(", "));
        let body = format!("({list})\n{{\n{before}Native.Check({call});\n");
        let text = match returned {
            _ if head.base != "Status" => {
                let list = if list.is_empty() { list } else { format!("({list})") };
                format!(
                    "{} {title}{list} => {};",
                    self.shown(&head.base),
                    to_shown(&head.base, &call)
                )
            }
            _ if name == "new" => format!("{owner}{body}SetHandle(result);\n}}"),
            Some((kind, value)) if has_this => format!("{kind} {title}{body}return {value};\n}}"),
            Some((kind, value)) => format!("static {kind} {title}{body}return {value};\n}}"),
            None => format!("void {title}{body}}}"),
        };
        Ok((owner, format!("\n{}\npublic {text}\n", self.summary(&head.doc))))
    }

    fn method(&self, Item { head, members }: &Item<Declaration>, has_this: bool) -> Result<Method> {
        let mut method = Method::default();
        for (at, it) in members.iter().enumerate() {
            let (name, shown) = (camel(&it.name), self.shown(&it.base));
            let (parameter, argument) = match (&*it.name, it.stars) {
                _ if at == 0 && has_this => (None, "this".into()),
                ("options", _) => (None, "options ?? Options.None".into()),
                ("count", _) => (None, format!("Native.Size({}.Length)", members[at - 1].name)),
                ("out", _) if it.base == "Route" => (Some("Route route".into()), "route".into()),
                ("out", _) => (None, self.receive(head, it, &mut method)),
                _ if it.base == "char" => {
                    (Some(format!("string {name}")), format!("Native.Utf8({name})"))
                }
                _ if is_array(members, at) => (Some(format!("{shown}[] {name}")), name),
                (_, 1) if self.is_handle(&it.base) => (Some(format!("{shown} {name}")), name),
                (_, 1)
                    if !self.is_raw(&it.base)
                        && self.has_field(&it.base, |it| it.name == "size") =>
                {
                    writeln!(method.before, "{name}.size = (uint)sizeof({shown});")?;
                    (Some(format!("{shown} {name}")), format!("&{name}"))
                }
                (_, 0) => {
                    let default = DEFAULTS.iter().find(|default| default.0 == it.name);
                    let default = default.map(|it| format!(" = {}", it.1)).unwrap_or_default();
                    (Some(format!("{shown} {name}{default}")), to_stored(&it.base, &name))
                }
                _ => bail!("no rule takes its `{}`", it.name),
            };
            method.parameters.extend(parameter);
            method.arguments.push(argument);
        }
        if members.iter().any(|it| it.name == "options") {
            method.parameters.push("Options? options = null".into());
        }
        Ok(method)
    }

    /// Has a method return what its function writes, and gives the argument for that.
    fn receive(&self, function: &Declaration, out: &Declaration, method: &mut Method) -> String {
        let (stored, shown) = (self.stored(&out.base), self.shown(&out.base));
        if out.base == "Buffer" {
            let (kind, read) = match &function.doc {
                doc if doc.contains("one on each line") => ("string[]", "ToLines"),
                doc if doc.contains("to store") || doc.contains("bytes") => ("byte[]", "ToBytes"),
                _ => ("string", "ToText"),
            };
            method.before += "using var result = new Buffer();\n";
            method.returned = Some((kind.into(), format!("result.{read}()")));
            return "result".into();
        }
        let (variable, value) = if out.stars == 2 {
            ("IntPtr result".into(), format!("new {shown}(result)"))
        } else if self.has_field(&out.base, |it| it.name == "size") {
            (
                format!("var result = new {stored} {{ size = (uint)sizeof({stored}) }}"),
                "result".into(),
            )
        } else {
            (format!("{stored} result"), to_shown(&out.base, "result"))
        };
        method.before += &format!("{variable};\n");
        method.returned = Some((shown, value));
        "&result".into()
    }
}
