//! Every way of saving a file gives the same level.

use walkable_level::Level;

use crate::{fixture, open, read};

fn load(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// Ways to save any text file.
fn resaved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}# 성 🏰\n{text}");
    vec![
        ("CR LF", text.replace('\n', "\r\n").into()),
        ("CR after a comment", format!("# level\n{text}").replace('\n', "\r").into()),
        ("blank lines", text.replace('\n', " \r\r\n\n").into()),
        ("byte order mark", format!("\u{feff}{text}").into()),
        ("marks from joined files", text.replace('\n', "\n\u{feff}").into()),
        ("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("a comment in a code page", [b"# \xc1\xf6\xc7\xfc\n", text.as_bytes()].concat()),
        ("tabs and indents", text.replace(' ', "\t").replace('\n', "\n  ").trim_end().into()),
        ("typeset", text.replace(' ', "\u{a0}").replace('-', "\u{2212}").into()),
        ("trailing comments", text.replace('\n', " # see C:\\notes\\\n").into()),
        ("decimal commas", text.replace('.', ",").replace(",obj", ".obj").into()),
        ("continued lines", text.replace(' ', " \\ \r\n").into()),
        ("capitals", text.to_uppercase().into()),
        ("padding", format!("{text}\x1a\0\0\0").into()),
    ]
}

fn with_values(text: &str, keyword: &str, change: impl Fn(&str) -> String) -> String {
    let rewrite = |line: &str| match line.strip_prefix(keyword) {
        Some(values) => format!(
            "{keyword} {}\n",
            Vec::from_iter(values.split_whitespace().map(&change)).join(" ")
        ),
        None => format!("{line}\n"),
    };
    text.lines().map(rewrite).collect()
}

/// Ways to write an OBJ.
fn rewritten(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let (vertices, faces) = text.split_at(text.find('f').unwrap());
    let count = vertices.lines().count() as i64;
    let no_faces = "mtllib a b.mtl\no\ng\ns on\nlod 1\ncstype bezier\nvn nan\nvt\nvp 1\nusemtl\nl 1 2 3\np 1\nf 1 2\nf\n";
    vec![
        (
            "exponents",
            with_values(text, "v", |value| format!("{:+.6E}", value.parse::<f64>().unwrap()))
                .into(),
        ),
        ("colors", (vertices.replace('\n', " 0.5 0.5 0.5\n") + faces).into()),
        ("weights", (vertices.replace('\n', " 1.0\n") + faces).into()),
        ("comments with no space", text.replace('\n', "#1\n").into()),
        (
            "commas between values",
            with_values(vertices, "v", |value| format!("{value},"))
                .chars()
                .chain(faces.chars())
                .collect::<String>()
                .into(),
        ),
        ("v/t", with_values(text, "f", |index| format!("{index}/{index}")).into()),
        ("v//n", with_values(text, "f", |index| format!("{index}//0")).into()),
        ("v/t/n", with_values(text, "f", |index| format!("+{index}/-{index}/{index}")).into()),
        (
            "negative",
            with_values(text, "f", |index| (index.parse::<i64>().unwrap() - count - 1).to_string())
                .into(),
        ),
        ("faces first", format!("{faces}{vertices}").into()),
        ("statements with no faces", format!("{no_faces}{text}{no_faces}").into()),
        ("a path that ends in a backslash", format!("mtllib C:\\maps\\\n{text}").into()),
        ("a Shift JIS name that ends in a backslash", [b"g \x95\x5c\n", text.as_bytes()].concat()),
        ("a backslash at the end", format!("{} \\", text.trim_end()).into()),
    ]
}

#[test]
fn an_obj_is_the_same_in_every_spelling() {
    // Larger than a read buffer and than a chunk of vertices.
    let text = load("hills.obj");
    let plain = read(&text).unwrap();
    for (spelling, bytes) in resaved(&text).into_iter().chain(rewritten(&text)) {
        let level = read(bytes).unwrap_or_else(|error| panic!("{spelling}: {error}"));
        assert!(
            level.vertices() == plain.vertices() && level.triangles() == plain.triangles(),
            "{spelling}"
        );
    }
}

#[test]
fn a_gset_is_the_same_in_every_spelling() {
    let text =
        load("keep.gset") + "s 0.3 0.2 2 0.6 0.9 45 8 20 12 1.3 6 6 1 0 -32 -3.5 -26 32 15 26 32\n";
    let mesh = load("keep.obj");
    let contents = |bytes: &[u8]| {
        let level: Level = open(&[("set.gset", bytes), ("keep.obj", mesh.as_bytes())])?;
        let marks =
            (Vec::from_iter(level.volumes().cloned()), Vec::from_iter(level.links().cloned()));
        Ok::<_, walkable_level::Error>((
            level.triangles().len(),
            marks,
            level.recorded_settings().cloned(),
        ))
    };
    let plain = contents(text.as_bytes()).unwrap();
    for (spelling, bytes) in resaved(&text) {
        assert_eq!(
            contents(&bytes).unwrap_or_else(|error| panic!("{spelling}: {error}")),
            plain,
            "{spelling}"
        );
    }
}

#[test]
fn lines_are_counted_alike_in_every_ending() {
    // With 3-byte lines, some CR LF falls across two reads.
    let text = "#\n".repeat(70_000) + "v 0 0 zero\n";
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(
            read(text.replace('\n', ending)).unwrap_err().line(),
            Some(70_001),
            "{ending:?}"
        );
    }
}

#[test]
fn wide_text_that_is_not_read_is_named() {
    let text = format!("{}f 1 2 3\n", crate::SQUARE);
    let unmarked = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let marked = format!("\u{feff}{text}");
    let utf_32 = Vec::from_iter(marked.chars().flat_map(|letter| u32::from(letter).to_le_bytes()));
    for bytes in [unmarked, utf_32] {
        assert!(read(bytes).unwrap_err().to_string().contains("in UTF-8"));
    }
}
