//! An npm tarball with two WebAssembly modules.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind};
use wasm_bindgen_cli_support::{Bindgen, Output};

use crate::{VERSION, cargo, copy, files_in, notices, root, run, target};

const TARGET: &str = "wasm32-unknown-unknown";
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub(crate) fn package(out: &Path) -> Result<()> {
    let source = root().join("crates/wasm");
    let staging = target().join("npm");
    if staging.exists() {
        fs::remove_dir_all(&staging)?;
    }
    for file in files_in(&source.join("js"))? {
        copy(&file, &staging)?;
    }
    notices::write("walkable-wasm", &staging)?;
    copy(&source.join("README.md"), &staging)?;
    for file in ["package.json", "loading.js"].map(|name| staging.join(name)) {
        fs::write(&file, fs::read_to_string(&file)?.replace("0.0.0", VERSION))?;
    }

    let npm = |arguments: &[&str]| {
        let mut command = Command::new(NPM);
        command.args(arguments).current_dir(&source);
        command
    };
    run(&mut npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
    for (name, profile, features) in [("full", "wasm", "full"), ("small", "wasm-small", "")] {
        let mut build = cargo("build", "walkable-wasm");
        build.args([
            "--target",
            TARGET,
            "--profile",
            profile,
            "--no-default-features",
            "--features",
            features,
        ]);
        build.args([
            "--config",
            &format!("target.{TARGET}.rustflags=['-Ctarget-feature=+simd128']"),
        ]);
        run(&mut build).with_context(|| {
            format!("this needs Rust's target {TARGET}: `rustup target add {TARGET}`")
        })?;
        let mut output = Bindgen::new()
            .input_path(target().join(TARGET).join(profile).join("walkable_wasm.wasm"))
            .out_name(name)
            .web(true)?
            .typescript(true)
            // `wasm-opt` needs the names, and then drops them.
            .remove_name_section(name == "full")
            .remove_producers_section(true)
            .generate_output()?;
        trap_at_panics(&mut output);
        blank_panic_locations(&mut output);
        output.emit(&staging)?;
    }
    let small = staging.join("small_bg.wasm");
    // The lowest kilobyte of memory is the far end of Rust's stack. Functions of one name are alike,
    // so they compress better side by side.
    run(npm(&["exec", "--", "wasm-opt", "--low-memory-unused"])
        .args(["--flatten", "--rereloop", "-Oz", "-Oz", "--reorder-functions-by-name"])
        .arg(&small)
        .arg("--output")
        .arg(&small))?;
    // This checks the JavaScript's types, and writes them out.
    let mut types =
        npm(&["exec", "--", "tsc", "--allowJs", "--checkJs", "--strict", "--declaration"]);
    types.args(["--emitDeclarationOnly", "--module", "nodenext", "--target", "esnext"]);
    types.args(["--skipLibCheck", "--typeRoots"]).arg(source.join("node_modules/@types"));
    run(types.args(["index.js", "query.js", "three.js"].map(|entry| staging.join(entry))))?;
    run(npm(&["pack", "--silent", "--pack-destination"]).arg(out).current_dir(&staging))
}

/// A panic in WebAssembly ends in a trap, and its message is shown nowhere. Trapping at once lets
/// `wasm-opt` drop the code that would word it.
fn trap_at_panics(output: &mut Output) {
    let module = output.wasm_mut();
    let is_panic = |name: &str| {
        name.starts_with("core::panicking::")
            || name.starts_with("core::") && name.contains("_fail")
    };
    let panics = module.funcs.iter().filter(|it| it.name.as_deref().is_some_and(is_panic));
    for id in Vec::from_iter(panics.map(|function| function.id())) {
        let mut body = module.funcs.get_mut(id).kind.unwrap_local_mut().builder_mut().func_body();
        body.instrs_mut().clear();
        body.unreachable();
    }
}

/// Nor is a panic's place in the source shown. Those are in the module's data, where `wasm-opt` cannot
/// tell them from what is used: each is a file's name as an address and a length, a line and a column.
fn blank_panic_locations(output: &mut Output) {
    let module = output.wasm_mut();
    for id in Vec::from_iter(module.data.iter().map(|segment| segment.id())) {
        let segment = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = segment.kind
        else {
            continue;
        };
        let (start, bytes) = (start as usize, segment.value.clone());
        let first = start.next_multiple_of(4) - start;
        for (at, location) in bytes.windows(16).enumerate().skip(first).step_by(4) {
            let word = |number: usize| u32::from_le_bytes(location.as_chunks().0[number]) as usize;
            let name = word(0).checked_sub(start).and_then(|it| bytes.get(it..)?.get(..word(1)));
            if name
                .is_some_and(|name| name.ends_with(b".rs") && name.iter().all(u8::is_ascii_graphic))
            {
                segment.value[at + 8..at + 16].fill(0);
            }
        }
    }
}
