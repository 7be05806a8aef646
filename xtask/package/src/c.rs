//! An install prefix with the headers, both libraries, and files for CMake and pkg-config.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::{LICENSES, VERSION, cargo, copy, root, target};

fn source() -> PathBuf {
    root().join("crates/capi")
}

pub(crate) fn header_path() -> PathBuf {
    source().join("include/walkable/walkable.h")
}

pub(crate) fn header() -> Result<Vec<u8>> {
    let config =
        cbindgen::Config::from_file(source().join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let builder =
        cbindgen::Builder::new().with_config(config).with_src(source().join("src/lib.rs"));
    let mut text = Vec::new();
    builder.generate()?.write(&mut text);
    Ok(text)
}

pub(crate) fn package(prefix: &Path) -> Result<()> {
    ensure!(
        fs::read(header_path())? == header()?,
        "walkable.h is out of date; run `cargo xtask package --header`"
    );
    let system_libraries = build()?;
    let shared = format!("{DLL_PREFIX}walkable_c{DLL_SUFFIX}");
    let archive = if cfg!(target_env = "msvc") { "walkable_c.lib" } else { "libwalkable_c.a" };
    let import = cfg!(target_env = "msvc").then_some("walkable_c.dll.lib");
    for library in [&*shared, archive].into_iter().chain(import) {
        copy(&target().join("release").join(library), &prefix.join("lib"))?;
    }
    for header in [header_path(), header_path().with_extension("hpp")] {
        copy(&header, &prefix.join("include/walkable"))?;
    }
    LICENSES.iter().try_for_each(|it| copy(&root().join(it), &prefix.join("share/walkable")))?;
    for (name, folder) in [
        ("walkable-config.cmake", "lib/cmake/walkable"),
        ("walkable-config-version.cmake", "lib/cmake/walkable"),
        ("walkable.pc", "lib/pkgconfig"),
    ] {
        let text = fs::read_to_string(source().join("packaging").join(name))?
            .replace("@VERSION@", VERSION)
            .replace("@ARCHIVE@", archive)
            .replace("@SHARED@", &shared)
            .replace("@SYSTEM_LIBRARIES@", &system_libraries);
        fs::create_dir_all(prefix.join(folder))?;
        fs::write(prefix.join(folder).join(name), text)?;
    }
    Ok(())
}

/// Returns the system's libraries that the static one needs.
fn build() -> Result<String> {
    let mut command = cargo("rustc", "walkable-capi");
    command.args(["--release", "--color", "never", "--crate-type", "staticlib,cdylib"]);
    command.args(["--", "--print", "native-static-libs"]);
    // Without a name of its own, a program would look for it where it was when the program was linked.
    if cfg!(target_os = "linux") {
        command.arg("-Clink-arg=-Wl,-soname,libwalkable_c.so");
    } else if cfg!(target_os = "macos") {
        command.arg("-Clink-arg=-Wl,-install_name,@rpath/libwalkable_c.dylib");
    }
    eprintln!("Building the C libraries");
    let output = command.stdout(Stdio::inherit()).output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{log}");
    let line = log.lines().find_map(|line| line.strip_prefix("note: native-static-libs: "));
    Ok(line.context("rustc did not name the system's libraries")?.into())
}
