//! The layers of docs/architecture.md.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// A module may use itself, and those in earlier lists.
const LAYERS: [&[&str]; 13] = [
    &["area", "flag", "frame", "threads"],
    &["disk", "wire"],
    &["block", "settings"],
    &["ground"],
    &["scene"],
    &["records"],
    &["world"],
    &["nav"],
    &["radius"],
    &["bake", "edit", "file", "query"],
    &["check"],
    &["crowds", "debug"],
    &["lib"],
];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|it| !it.is_empty())
}

/// The first name of each path that starts with `crate::`, outside comments and tests.
fn names_used(source: &str) -> Vec<String> {
    let lines = source.lines().take_while(|line| *line != "#[cfg(test)]");
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let names = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(list) => words(list.split('}').next().unwrap()).collect(),
        None => Vec::from_iter(words(path).next()),
    });
    names.map(String::from).collect()
}

#[test]
fn no_module_uses_one_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    let library = fs::read_to_string(root.join("lib.rs")).unwrap();
    let mut homes = BTreeMap::new();
    for export in library.split("pub use ").skip(1).map(|rest| rest.split(';').next().unwrap()) {
        homes.extend(words(export).skip(1).map(|name| (name, words(export).next().unwrap())));
    }
    for file in sources(root.clone()) {
        let path = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let own = words(path).next().unwrap();
        assert!(layer(own).is_some(), "{own} is in no layer");
        for name in names_used(&fs::read_to_string(&file).unwrap()) {
            let used =
                if layer(&name).is_some() { &name } else { *homes.get(&*name).unwrap_or(&"") };
            assert!(used == own || layer(used) < layer(own), "{path} uses {name}");
        }
    }
}
