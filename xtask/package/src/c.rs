//! An install prefix with the headers, both libraries, and files for CMake and pkg-config.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{VERSION, cargo, copy, notices, output, plain_cargo, root, target};

fn source() -> PathBuf {
    root().join("crates/capi")
}

pub(crate) fn header_path() -> PathBuf {
    source().join("include/walkable/walkable.h")
}

pub(crate) fn header() -> Result<String> {
    let config =
        cbindgen::Config::from_file(source().join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let builder =
        cbindgen::Builder::new().with_config(config).with_src(source().join("src/lib.rs"));
    let mut text = Vec::new();
    builder.generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

/// The files that rustc makes for a target.
struct Libraries {
    archive: &'static str,
    shared: &'static str,
    /// What a program on Windows links in place of the shared one.
    import: Option<&'static str>,
    /// The static one for Visual Studio's `/MT`.
    mt_archive: Option<&'static str>,
}

impl Libraries {
    fn of(triple: &str) -> Self {
        let unix = Self {
            archive: "libwalkable_c.a",
            shared: "libwalkable_c.so",
            import: None,
            mt_archive: None,
        };
        if triple.ends_with("msvc") {
            Self {
                archive: "walkable_c.lib",
                shared: "walkable_c.dll",
                import: Some("walkable_c.dll.lib"),
                mt_archive: Some("walkable_c_mt.lib"),
            }
        } else if triple.contains("windows") {
            Self { shared: "walkable_c.dll", import: Some("libwalkable_c.dll.a"), ..unix }
        } else if triple.contains("apple") {
            Self { shared: "libwalkable_c.dylib", ..unix }
        } else {
            unix
        }
    }
}

/// Returns the target that it built for, and the shared library.
pub(crate) fn package(prefix: &Path) -> Result<(String, PathBuf)> {
    let cross = std::env::var("CARGO_BUILD_TARGET").ok();
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let host = output(Command::new(rustc).args(["--print", "host-tuple"]))?;
    let triple = cross.as_deref().unwrap_or(host.trim());
    let Libraries { archive, shared, import, mt_archive } = Libraries::of(triple);
    let built = |folder: PathBuf| folder.join(cross.as_deref().unwrap_or_default()).join("release");
    let lib = prefix.join("lib");
    let mut newest = built(target());
    let system_libraries = build(triple, cargo("rustc", "walkable-capi"))?;
    copy(&newest.join(archive), &lib)?;
    if let Some(mt_archive) = mt_archive {
        // The DLL is this build's too, so that it needs no runtime to be installed.
        let mut command = plain_cargo("rustc");
        command.args(["--package", "walkable-capi", "--target-dir"]).arg(target().join("mt"));
        command.args([
            "--config",
            &format!("target.{triple}.rustflags=['-Ctarget-feature=+crt-static']"),
        ]);
        build(triple, command)?;
        newest = built(target().join("mt"));
        fs::copy(newest.join(archive), lib.join(mt_archive))?;
    }
    for library in [shared].into_iter().chain(import) {
        copy(&newest.join(library), &lib)?;
    }
    for header in [header_path(), header_path().with_extension("hpp")] {
        copy(&header, &prefix.join("include/walkable"))?;
    }
    notices::write("walkable-capi", &prefix.join("share/walkable"))?;
    for (name, folder) in [
        ("walkable-config.cmake", "lib/cmake/walkable"),
        ("walkable-config-version.cmake", "lib/cmake/walkable"),
        ("walkable.pc", "lib/pkgconfig"),
    ] {
        let text = fs::read_to_string(source().join("packaging").join(name))?
            .replace("@VERSION@", VERSION)
            .replace("@ARCHIVE@", archive)
            .replace("@MT_ARCHIVE@", mt_archive.unwrap_or(archive))
            .replace("@SHARED@", shared)
            .replace("@IMPORT@", import.unwrap_or(shared))
            .replace("@SYSTEM_LIBRARIES@", &system_libraries);
        fs::create_dir_all(prefix.join(folder))?;
        fs::write(prefix.join(folder).join(name), text)?;
    }
    Ok((triple.into(), lib.join(shared)))
}

/// Returns the system's libraries that the static one needs.
fn build(triple: &str, mut command: Command) -> Result<String> {
    command.args(["--release", "--color", "never", "--crate-type", "staticlib,cdylib"]);
    command.args(["--", "--print", "native-static-libs"]);
    // Without a name of its own, a program would look for it where it was when the program was linked.
    if triple.contains("linux") {
        command.arg("-Clink-arg=-Wl,-soname,libwalkable_c.so");
    } else if triple.contains("apple") {
        command.arg("-Clink-arg=-Wl,-install_name,@rpath/libwalkable_c.dylib");
    }
    eprintln!("Building the C libraries");
    let output = command.stdout(Stdio::inherit()).output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{log}");
    let line = log.lines().find_map(|line| line.strip_prefix("note: native-static-libs: "));
    let names = line.context("rustc did not name the system's libraries")?.split(' ');
    // The program chooses its own runtime, and CMake would take the flag that names one for a path.
    Ok(Vec::from_iter(names.filter(|name| !name.starts_with("/defaultlib:"))).join(" "))
}
