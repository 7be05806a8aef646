//! Our licenses, and the notices of the crates that a package links.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{copy, files_in, output, plain_cargo, root};

const HEAD: &str = "# Notices\n\nThis package holds code of the crates below, and of Rust's standard library, which is under \
                    the MIT or Apache 2.0 license. Each text follows the crates that it came with.\n";

/// Writes them into a folder, for a crate of ours on any platform.
pub(crate) fn write(package: &str, folder: &Path) -> Result<()> {
    for license in ["LICENSE-MIT", "LICENSE-APACHE"] {
        copy(&root().join(license), folder)?;
    }
    let mut tree = plain_cargo("tree");
    tree.args([
        "--package",
        package,
        "--target",
        "all",
        "--edges",
        "normal,no-proc-macro",
        "--prefix",
        "none",
    ]);
    let tree = output(&mut tree)?;
    let linked = BTreeSet::from_iter(
        tree.lines().map(|line| Vec::from_iter(line.split(' ').take(2)).join(" ")),
    );
    let metadata: Value =
        serde_json::from_str(&output(plain_cargo("metadata").args(["--format-version", "1"]))?)?;
    let mut crates_by_text = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"].as_array().context("Cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if package["source"].is_null() || !linked.contains(&name) {
            continue;
        }
        let mut texts = texts_in(
            Path::new(field("manifest_path")).parent().context("a manifest has a folder")?,
        )?;
        if texts.is_empty() {
            texts.push(format!(
                "It comes with no text. Its authors are {}; see {}",
                package["authors"],
                field("repository")
            ));
        }
        for text in texts {
            crates_by_text.entry(text).or_default().push(format!("{name} ({})", field("license")));
        }
    }
    let mut notices = String::from(HEAD);
    for (text, crates) in crates_by_text {
        write!(notices, "\n## {}\n\n````text\n{text}\n````\n", crates.join(", "))?;
    }
    Ok(fs::write(folder.join("NOTICES.md"), notices)?)
}

fn texts_in(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for file in files_in(folder)? {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if ["LICEN", "UNLICEN", "COPYING", "COPYRIGHT", "NOTICE"]
            .iter()
            .any(|it| name.starts_with(it))
        {
            texts.push(String::from_utf8_lossy(&fs::read(file)?).trim_end().replace('\r', ""));
        }
    }
    Ok(texts)
}
