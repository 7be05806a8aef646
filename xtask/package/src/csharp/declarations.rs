//! The header's enums, structs and functions, as C# declares them.

use std::fmt::{Result, Write};

use super::header::{Declaration, Header, Item};
use super::names::{camel, pascal, to_shown, to_stored};

impl Header {
    pub(super) fn write_types(&self, out: &mut String) -> Result {
        for Item { head, members } in &self.enums {
            writeln!(out, "{}\npublic enum {} : uint\n{{", self.summary(&head.doc), head.name)?;
            for member in members {
                let name = &pascal(&member.name)[head.name.len()..];
                writeln!(out, "{}\n{name} = {},", self.summary(&member.doc), member.value)?;
            }
            writeln!(out, "}}\n")?;
        }
        self.structs.iter().try_for_each(|it| self.write_struct(out, it))?;
        self.write_exceptions(out)
    }

    fn write_struct(&self, out: &mut String, Item { head, members }: &Item<Declaration>) -> Result {
        let is_public = !self.is_raw(&head.name);
        let access = if is_public { "public" } else { "internal" };
        writeln!(out, "{}\n[StructLayout(LayoutKind.Sequential)]", self.summary(&head.doc))?;
        writeln!(out, "{access} unsafe partial struct {}\n{{", self.stored(&head.name))?;
        for field in members {
            let (name, floats) = (camel(&field.name), if field.base == "Vec3" { 3 } else { 1 });
            match field.length {
                Some(length) => writeln!(out, "internal fixed float {name}[{}];", length * floats),
                None => writeln!(out, "internal {} {name};", self.pointed(field)),
            }?;
        }
        for field in members.iter().filter(|it| is_public && it.name != "size") {
            let (shown, name) = (self.shown(&field.base), camel(&field.name));
            let doc = if field.doc.is_empty() { "Along that axis." } else { &field.doc };
            // A member cannot have its struct's name.
            let title = pascal(&field.name);
            let title = if title == head.name { format!("Is{title}") } else { title };
            write!(out, "{}\npublic {shown} {title}", self.summary(doc))?;
            let (get, set) = (to_shown(&field.base, &name), to_stored(&field.base, "value"));
            match field.length {
                Some(length) => writeln!(
                    out,
                    "(int index) {{ fixed (float* first = {name}) return (({shown}*)first)[Native.Index(index, {length})]; }}"
                ),
                None => writeln!(out, " {{ readonly get => {get}; set => {name} = {set}; }}"),
            }?;
        }
        writeln!(out, "}}\n")
    }

    fn write_exceptions(&self, out: &mut String) -> Result {
        let statuses = self.enums.iter().filter(|it| it.head.name == "Status");
        let mut cases = String::new();
        for failure in statuses.flat_map(|it| &it.members[1..]) {
            let kind = &pascal(&failure.name)["Status".len()..];
            let class = format!("Nav{kind}Exception");
            writeln!(
                out,
                "{}\npublic sealed class {class} : NavException",
                self.summary(&failure.doc)
            )?;
            writeln!(
                out,
                "{{\ninternal {class}(string message) : base(Status.{kind}, message) {{ }}\n}}\n"
            )?;
            writeln!(cases, "Status.{kind} => new {class}(message),")?;
        }
        writeln!(out, "public partial class NavException\n{{")?;
        writeln!(
            out,
            "internal static NavException Of(Status kind, string message) => kind switch"
        )?;
        writeln!(out, "{{\n{cases}_ => new NavException(kind, message),\n}};\n}}")
    }

    pub(super) fn write_imports(&self, out: &mut String) -> Result {
        writeln!(out, "internal static unsafe partial class Native\n{{")?;
        for constant in &self.constants {
            writeln!(out, "internal const byte {} = {};", pascal(&constant.name), constant.value)?;
        }
        for Item { head, members } in &self.functions {
            let parameter = |(at, it): (usize, &Declaration)| {
                let kind = if is_array(members, at) {
                    self.pointed(it).strip_suffix('*').unwrap_or_default().to_owned() + "[]?"
                } else if self.is_handle(&it.base) && it.stars == 1 && !head.name.ends_with("_free")
                {
                    it.base.clone()
                } else {
                    self.pointed(it)
                };
                format!("{kind} {}", camel(&it.name))
            };
            let list = Vec::from_iter(members.iter().enumerate().map(parameter)).join(", ");
            writeln!(out, "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]")?;
            writeln!(out, "internal static extern {} {}({list});", self.pointed(head), head.name)?;
        }
        writeln!(out, "}}")
    }
}

/// Whether a parameter is a text or an array to read, which the runtime pins for the call.
pub(super) fn is_array(parameters: &[Declaration], at: usize) -> bool {
    let is_counted = parameters.get(at + 1).is_some_and(|it| it.name == "count");
    parameters[at].stars == 1 && (parameters[at].base == "char" || is_counted)
}
