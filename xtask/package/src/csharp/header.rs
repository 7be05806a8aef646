//! Reads `walkable.h`, as cbindgen lays it out: one item between each two blank lines.

/// A field, a parameter, or a function with the type that it returns.
pub(super) struct Declaration {
    pub(super) doc: String,
    pub(super) name: String,
    /// Without `const`, `struct` and the prefix `Walkable`.
    pub(super) base: String,
    pub(super) stars: usize,
    /// Of an array.
    pub(super) length: Option<usize>,
}

pub(super) struct Constant {
    pub(super) doc: String,
    pub(super) name: String,
    pub(super) value: String,
}

/// An enum, a struct or a function, with what it lists.
pub(super) struct Item<Member> {
    pub(super) head: Declaration,
    pub(super) members: Vec<Member>,
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) enums: Vec<Item<Constant>>,
    pub(super) handles: Vec<Declaration>,
    pub(super) aliases: Vec<Declaration>,
    pub(super) structs: Vec<Item<Declaration>>,
    pub(super) constants: Vec<Constant>,
    pub(super) functions: Vec<Item<Declaration>>,
}

impl Header {
    pub(super) fn parse(text: &str) -> Self {
        let mut header = Self::default();
        for item in text.split("\n\n").filter(|it| it.starts_with("// ")) {
            let lines = documented(item);
            let (doc, first) = &lines[0];
            let rest = lines[1..].iter();
            if let Some(rest) = first.strip_prefix("#define ") {
                header.constants.extend(constant(doc, rest, " "));
            } else if first.starts_with("enum ") {
                let members = rest.filter_map(|(doc, line)| constant(doc, line, " = ")).collect();
                header.enums.push(Item { head: declaration(doc, first), members });
            } else if let Some(head) = first.strip_suffix(" {") {
                let fields = rest.filter(|(_, line)| !line.starts_with('}'));
                let members = fields.map(|(doc, line)| declaration(doc, line)).collect();
                header.structs.push(Item { head: declaration(doc, head), members });
            } else if first.starts_with("typedef struct") {
                header.handles.push(declaration(doc, first));
            } else if first.starts_with("typedef") {
                header.aliases.push(declaration(doc, first));
            } else {
                let whole = String::from_iter(lines.iter().map(|it| it.1));
                let (head, list) = whole.split_once('(').expect("what is left is a function");
                let parameters = list.split(',').filter(|it| *it != "void);");
                let members = parameters.map(|it| declaration("", it)).collect();
                header.functions.push(Item { head: declaration(doc, head), members });
            }
        }
        header
    }

    pub(super) fn is_handle(&self, name: &str) -> bool {
        self.handles.iter().any(|it| it.name == name)
    }

    /// Whether it is a struct with a field for which this holds.
    pub(super) fn has_field(&self, name: &str, test: impl Fn(&Declaration) -> bool) -> bool {
        self.structs.iter().any(|it| it.head.name == name && it.members.iter().any(&test))
    }
}

/// Each line of code, with the comment above it.
fn documented(item: &str) -> Vec<(String, &str)> {
    let (mut lines, mut doc) = (Vec::new(), Vec::new());
    for line in item.lines().map(str::trim) {
        match line.strip_prefix("// ") {
            Some(comment) => doc.push(comment),
            None => lines.push((std::mem::take(&mut doc).join(" "), line)),
        }
    }
    lines
}

fn constant(doc: &str, line: &str, between: &str) -> Option<Constant> {
    let (name, value) = line.strip_prefix("WALKABLE_")?.split_once(between)?;
    Some(Constant { doc: doc.into(), name: name.into(), value: value.replace(',', "") })
}

fn declaration(doc: &str, text: &str) -> Declaration {
    if let Some((_, callback)) = text.split_once("(*") {
        return declaration(doc, &format!("void *{}", callback.split(')').next().unwrap_or("")));
    }
    let (text, length) = text.split_once('[').unwrap_or((text, ""));
    let words = text.split([' ', '*', ';', ')']).map(|it| it.trim_start_matches("Walkable"));
    let words = Vec::from_iter(words.filter(|it| !["", "const", "struct", "typedef"].contains(it)));
    Declaration {
        doc: doc.into(),
        name: words[words.len() - 1].into(),
        base: words[0].into(),
        stars: text.matches('*').count(),
        length: length.trim_end_matches([']', ';']).parse().ok(),
    }
}
