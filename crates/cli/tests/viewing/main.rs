//! Tests of `walkable draw` and of the server of `walkable view`. The page's are in `browser/`.

mod draw;
mod server;

use std::path::Path;
use std::process::Command;

const KEEP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels/keep.gset");

/// A command line to run in `folder`, with `KEEP` standing for that level.
fn walkable(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_walkable"));
    command
        .current_dir(folder)
        .args(line.split(' ').map(|word| if word == "KEEP" { KEEP } else { word }));
    command
}

#[track_caller]
fn succeed(folder: &Path, line: &str) {
    let output = walkable(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}
