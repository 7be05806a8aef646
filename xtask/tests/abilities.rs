//! Every public method of `walkable`'s main types has its counterpart in each language.
//!
//! A name is compared together with its owner, in lower case and without punctuation. So `Crowd::set_target`,
//! `walkable_crowd_set_target` and `Crowd.setTarget` are one name.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Each Rust type, with the owners that may hold its methods in another language. "" is none.
const OWNERS: &[(&str, &[&str])] = &[
    ("Nav", &["Nav", "", "NavInfo"]),
    ("Query", &["Nav", "", "Options", "OptionsDef"]),
    ("Route", &["Route", "RouteInfo"]),
    ("RouteSearch", &["Search"]),
    ("Mover", &["Mover"]),
    ("Slide", &["Slide", "Mover"]),
    ("Editor", &["Editor"]),
    ("Crowd", &["Crowd"]),
    ("Agent", &["Agent", "CrowdAgent"]),
    ("Bake", &["Bake", "BakeOptions"]),
    ("Check", &["Check"]),
    ("Findings", &["Findings"]),
    ("", &["", "Nav"]),
];

/// Methods that go by other names, of which each language has one. A request serves them all.
const ALSO_CALLED: &[(&str, &[&str])] = &[
    ("Agent::followed", &["Order.agent", "Order.other"]),
    ("Agent::id", &["Crowd.ids"]),
    ("Agent::settings", &["Crowd.agent_settings", "Crowd.agent_def"]),
    ("Agent::target", &["Order.target"]),
    ("Bake::new", &["bake", "Nav.bake"]),
    ("Bake::run", &["bake", "Nav.bake"]),
    ("Bake::run_with_progress", &["Bake.progress", "BakeOptions.onProgress"]),
    ("Bake::warnings", &["Nav.warnings"]),
    ("Bake::with_link", &["Bake.links", "BakeOptions.links"]),
    ("Bake::with_obstacle", &["Bake.obstacles", "BakeOptions.obstacles"]),
    ("Bake::with_reuse", &["Bake.reuse", "Level.reuse"]),
    ("Bake::with_volume", &["Bake.volumes", "BakeOptions.volumes"]),
    ("Check::new", &["check", "Nav.check"]),
    ("Check::run", &["check", "Nav.check"]),
    ("Check::with_trip", &["check", "Nav.check"]),
    ("Crowd::agents", &["Crowd.ids"]),
    ("Crowd::events", &["Event.other"]),
    ("Crowd::is_empty", &["Crowd.ids"]),
    ("Crowd::len", &["Crowd.ids"]),
    ("Crowd::nav", &["Crowd.agent_nav"]),
    ("Crowd::resettle", &["Crowd.set_agent"]),
    ("Crowd::set_search_budget", &["Crowd.search_budget"]),
    ("Crowd::set_settings", &["Crowd.set_agent"]),
    ("Editor::add_obstacle", &["Editor.set_obstacle", "Editor.set_box"]),
    ("Editor::commit", &["Editor.update"]),
    ("Editor::move_obstacle", &["Editor.set_obstacle", "Editor.set_box"]),
    ("Editor::pending", &["Editor.update"]),
    ("Editor::reader", &["Editor.nav"]),
    ("Editor::replace_geometry", &["request.replace_geometry"]),
    ("Findings::iter", &["Findings.findings", "Findings.messages"]),
    ("Nav::agent_settings", &["Crowd.add"]),
    ("Nav::agent_size", &["NavInfo.agent_radius"]),
    ("Nav::change", &["Editor.update"]),
    ("Nav::changes", &["Editor.changes"]),
    ("Nav::crowd", &["crowd_new", "Crowd.make"]),
    ("Nav::edit", &["editor_new", "Editor.make"]),
    ("Nav::export", &["Nav.export_to", "Nav.exportBytes"]),
    ("Nav::export_bytes", &["Nav.export", "Nav.export_to"]),
    ("Nav::flag_changes", &["Editor.changes"]),
    ("Nav::frame", &["Nav.settings"]),
    ("Nav::geometry", &["request.contents"]),
    ("Nav::is_link_attached", &["request.contents"]),
    ("Nav::links", &["request.contents"]),
    ("Nav::mover", &["mover_new"]),
    ("Nav::obstacle", &["request.contents"]),
    ("Nav::obstacles", &["request.contents"]),
    ("Nav::query", &["Options.extents", "OptionsDef.extents"]),
    ("Nav::save", &["Nav.toBytes"]),
    ("Nav::stream_file", &["Nav.stream"]),
    ("Nav::write_to", &["Nav.to_bytes"]),
    ("Query::contacts", &["Slide.contacts", "mover_contact", "Nav.contact"]),
    ("Query::cost", &["Route.cost"]),
    ("Query::is_open", &["route_is_open"]),
    ("Query::mover", &["mover_new"]),
    ("Query::path_into", &["path", "Nav.path"]),
    ("Query::search", &["search_new"]),
    // JavaScript has one thread.
    ("Query::slide_all", &["Nav.slide_many", "javascript"]),
    ("Query::with_filter", &["Options.costs", "OptionsDef.costs"]),
    ("Query::with_path_options", &["Options.budget", "OptionsDef.budget"]),
    ("Query::with_slide_mode", &["Options.stop_at_wall", "OptionsDef.stop_at_wall"]),
    ("Route::crossings", &["Route.links", "Route.link"]),
    ("Route::is_complete", &["Route.status", "RouteInfo.status"]),
    ("Slide::outcome", &["slide", "Nav.slide"]),
    ("::set_thread_count", &["javascript"]),
    ("::thread_count", &["javascript"]),
];

/// These give or take Rust's own types: those of the crates below, or a part of a builder.
const ONLY_IN_RUST: &[&str] = &[
    "Bake::bakers",
    "Bake::level",
    "Crowd::on_mesh",
    "Editor::mesh_mut",
    "Findings::nav",
    "Mover::on_mesh",
    "Nav::from_mesh",
    "Nav::mesh",
    "Nav::recognizes",
    "Query::filter",
    "Query::locate",
    "Query::mover_at",
    "Query::nav",
    "Query::point_of",
    "Query::route_of",
    "Route::on_mesh",
    "::check_writable",
    "::write_whole",
];

fn in_crates(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates").join(path)
}

/// A file's text, or that of all files below a folder.
fn read(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| read(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty())
}

fn key(name: &str) -> String {
    name.to_lowercase().replace("walkable", "").replace(['_', '.'], "")
}

/// Each `pub fn` that is in the documentation, with its type.
fn rust_methods(source: &str) -> Vec<(&str, &str)> {
    let (mut owner, mut is_hidden, mut found) = ("", false, Vec::new());
    for line in source.lines() {
        if let Some(rest) = line.strip_prefix("impl") {
            let after_generics =
                if rest.starts_with('<') { rest.split_once("> ").unwrap().1 } else { rest };
            owner = words(after_generics).next().unwrap();
        } else if line == "}" {
            owner = "";
        }
        is_hidden |= line.contains("#[doc(hidden)]");
        if let Some(rest) = line.trim_start().strip_prefix("pub fn ") {
            let is_in_macro = owner.is_empty() && line.starts_with(' ');
            if !std::mem::take(&mut is_hidden) && !is_in_macro {
                found.push((owner, words(rest).next().unwrap()));
            }
        }
        is_hidden &= !line.is_empty();
    }
    found
}

/// What a file in C, C++, Python or TypeScript declares: the word before a line's first bracket, colon or semicolon.
fn declared(source: &str) -> BTreeSet<String> {
    let (mut owner, mut names) = ("", BTreeSet::new());
    for line in source.lines().filter(|line| {
        !line.trim_start().starts_with(['/', '*', '"', '#', '@']) && !line.is_empty()
    }) {
        let head = line.replace("::", "__").replace("(*", " ").replace(")(", "(");
        let name = words(head.split(['(', ':', ';', '[']).next().unwrap())
            .next_back()
            .unwrap_or_default()
            .to_owned();
        if line.starts_with(' ') {
            names.insert(key(&format!("{owner}{name}")));
        } else if let Some(own) = words(line)
            .skip_while(|it| !["class", "struct", "interface", "def"].contains(it))
            .nth(1)
            && (!line.contains('(') || line.starts_with("class") || line.starts_with("def"))
        {
            owner = own;
            if line.starts_with("def") {
                names.insert(key(own));
            }
        } else if !line.ends_with(':') {
            names.insert(key(&name));
        }
    }
    names
}

fn languages() -> [(&'static str, BTreeSet<String>); 4] {
    let file = |path: &str| read(&in_crates(path));
    let header = file("capi/include/walkable/walkable.h");
    // The wrapper uses C's structs, and must wrap its functions.
    let structs = header
        .split("\n\n")
        .filter(|it| it.contains("typedef struct"))
        .collect::<Vec<_>>()
        .join("\n");
    let python = ["_native.pyi", "_options.py", "_records.py"]
        .map(|it| file(&format!("python/python/walkable/{it}")));
    let mut javascript = declared(&file("wasm/js/types.d.ts"));
    let exports = file("wasm/js/index.js");
    javascript.extend(
        exports
            .lines()
            .filter_map(|it| it.strip_prefix("export async function "))
            .map(|it| key(words(it).next().unwrap())),
    );
    let module = file("wasm/src").replace("pub fn copy(", "pub fn clone(");
    javascript.extend(
        rust_methods(&module).into_iter().map(|(owner, name)| key(&format!("{owner}{name}"))),
    );
    javascript.insert("javascript".into());
    [
        ("C", declared(&header)),
        ("C++", declared(&(structs + "\n" + &file("capi/include/walkable/walkable.hpp")))),
        ("Python", declared(&python.concat())),
        ("JavaScript", javascript),
    ]
}

fn lacking(methods: &[(&str, &str)]) -> Vec<String> {
    let service = read(&in_crates("requests/src/service.rs"));
    let is_request = |name: &str| {
        name.strip_prefix("request.")
            .is_some_and(|op| service.contains(&format!("(\"{op}\", handle")))
    };
    let mut lacking = Vec::new();
    for (language, names) in languages() {
        for (owner, name) in methods {
            let method = format!("{owner}::{name}");
            let Some((_, owners)) = OWNERS.iter().find(|it| it.0 == *owner) else { continue };
            let same = owners.iter().flat_map(|own| {
                [name, name.trim_start_matches("with_")].map(|it| format!("{own}{it}"))
            });
            let other = ALSO_CALLED
                .iter()
                .filter(|it| it.0 == method)
                .flat_map(|it| it.1)
                .map(ToString::to_string);
            if !ONLY_IN_RUST.contains(&&*method)
                && !same.chain(other).any(|it| names.contains(&key(&it)) || is_request(&it))
            {
                lacking.push(format!("{language} lacks {method}"));
            }
        }
    }
    lacking
}

#[test]
fn each_language_has_all_that_rust_has() {
    let source = read(&in_crates("walkable/src"));
    let mut methods = rust_methods(&source);
    let listed = ALSO_CALLED.iter().map(|it| it.0).chain(ONLY_IN_RUST.iter().copied());
    let gone = Vec::from_iter(listed.filter(|it| !methods.contains(&it.split_once("::").unwrap())));
    assert!(gone.is_empty(), "Rust no longer has {gone:?}");
    methods.push(("Crowd", "clone"));
    assert_eq!(lacking(&methods).join("\n"), "");
}

#[test]
fn a_method_that_only_rust_has_is_noticed() {
    assert_eq!(lacking(&[("Crowd", "fly"), ("Route", "to_bytes")]).len(), 8);
}
