//! Builds the packages for other languages.

mod c;
mod javascript;
mod notices;
mod python;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (out, languages) = match &arguments[..] {
        [only] if only == "--header" => return Ok(fs::write(c::header_path(), c::header()?)?),
        [out] => (out, &["c", "python", "js"].map(String::from)[..]),
        [out, languages @ ..] => (out, languages),
        [] => bail!("name the folder to write to"),
    };
    fs::create_dir_all(out).with_context(|| format!("cannot make {out}"))?;
    let out = std::path::absolute(out)?;
    languages.iter().try_for_each(|language| match language.as_str() {
        "c" => c::package(&out.join("c")),
        "python" => python::package(&out),
        "js" => javascript::package(&out),
        _ => bail!("there is no package for `{language}`; choose from c, python and js"),
    })
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two levels down")
}

fn target() -> PathBuf {
    let given = std::env::var_os("CARGO_TARGET_DIR").and_then(|it| std::path::absolute(it).ok());
    given.unwrap_or_else(|| root().join("target"))
}

fn plain_cargo(verb: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([verb, "--locked"]).current_dir(root());
    command
}

fn cargo(verb: &str, package: &str) -> Command {
    let mut command = plain_cargo(verb);
    command.args(["--package", package, "--target-dir"]).arg(target());
    command
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn run(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot run {:?}; install it", command.get_program()))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// Copies a file into a folder, which it makes.
fn copy(file: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let name = file.file_name().context("a file has a name")?;
    fs::copy(file, folder.join(name)).with_context(|| format!("cannot copy {}", file.display()))?;
    Ok(())
}
