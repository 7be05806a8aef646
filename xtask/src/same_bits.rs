//! Runs `walkable-digest` on three platforms, and compares what it gives.

use std::error::Error;
use std::process::{Command, ExitCode, Stdio};

use crate::{Outcome, cargo, root};

const WORK: [&str; 5] = ["bake", "paths", "slides", "changes", "crowd"];
const ARM: &str = "aarch64-unknown-linux-gnu";
const WASM: &str = "wasm32-unknown-unknown";

/// Prints the digests of the module that it is given, of which there are so many.
const RUN_MODULE: &str = "
    const [path, count] = process.argv.slice(1);
    const compiled = new WebAssembly.Module(require('node:fs').readFileSync(path));
    const { digest } = new WebAssembly.Instance(compiled).exports;
    for (let work = 0; work < count; work++) console.log(`${BigInt.asUintN(64, digest(work))}`);";

pub(crate) fn same_bits() -> Outcome {
    let folder = root().join("target/same-bits");
    let digest = |verb: &str| {
        let mut command = cargo(&[verb, "--locked", "--release", "--package", "walkable-digest"]);
        command.arg("--target-dir").arg(&folder).current_dir(root());
        command
    };
    let mut on_arm = digest("run");
    on_arm.args(["--target", ARM]);
    for setting in
        ["linker='aarch64-linux-gnu-gcc'", "runner='qemu-aarch64 -L /usr/aarch64-linux-gnu'"]
    {
        on_arm.args(["--config", &format!("target.{ARM}.{setting}")]);
    }
    let mut in_node = Command::new("node");
    in_node
        .args(["--eval", RUN_MODULE])
        .arg(folder.join(WASM).join("release/walkable_digest.wasm"));
    in_node.arg(WORK.len().to_string());

    lines(digest("build").args(["--lib", "--target", WASM]))?;
    let digests = [lines(&mut digest("run"))?, lines(&mut on_arm)?, lines(&mut in_node)?];
    if digests.iter().any(|own| own.len() != WORK.len()) {
        return Err(format!("there should be {} digests from each: {digests:?}", WORK.len()).into());
    }
    let mut code = ExitCode::SUCCESS;
    for (number, work) in WORK.into_iter().enumerate() {
        let [here, arm, wasm] = digests.each_ref().map(|own| &own[number]);
        if here == arm && here == wasm {
            println!("{work}: {here} on all three");
        } else {
            println!("{work} differs: {here} here, {arm} on {ARM}, {wasm} on {WASM}");
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}

fn lines(command: &mut Command) -> Result<Vec<String>, Box<dyn Error>> {
    let output = command.stderr(Stdio::inherit()).output().ok().filter(|it| it.status.success());
    let output = output.ok_or_else(|| {
        format!(
            "{:?} failed; this needs Rust's targets {ARM} and {WASM}, aarch64-linux-gnu-gcc, qemu-aarch64 and node",
            command.get_program()
        )
    })?;
    Ok(String::from_utf8(output.stdout)?.lines().map(String::from).collect())
}
