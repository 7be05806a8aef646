//! A wheel and an sdist.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{notices, root, run, target};

/// maturin gets an environment of its own, so that nothing need be installed first.
pub(crate) fn package(out: &Path) -> Result<()> {
    let source = root().join("crates/python");
    notices::write("walkable-python", &source.join("licenses"))?;
    let tools = target().join("maturin");
    let (python, folder) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let tool = |name: &str| Command::new(tools.join(folder).join(name));
    // Zig links against an old glibc, so that the wheel also serves systems that are older than this one.
    let is_glibc = cfg!(all(target_os = "linux", target_env = "gnu"));
    run(Command::new(python).args(["-m", "venv"]).arg(&tools))?;
    let mut pip = tool("pip");
    pip.args(["install", "--quiet", "--disable-pip-version-check", "maturin>=1.10,<2"]);
    run(pip.args(is_glibc.then_some("ziglang==0.14.1")))?;
    let maturin = |arguments: &[&str]| {
        let mut command = tool("maturin");
        command.args(arguments).arg("--out").arg(out).current_dir(&source);
        command
            .env("CARGO_TARGET_DIR", target())
            .env("CARGO_ZIGBUILD_PYTHON_PATH", tools.join(folder).join(python));
        command
    };
    let mut build = maturin(&["build", "--release", "--locked"]);
    if is_glibc {
        build.args(["--zig", "--compatibility", "manylinux2014"]);
    }
    run(&mut build)?;
    run(&mut maturin(&["sdist"]))
}
