//! Builds the packages for other languages.

mod c;
mod csharp;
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
        [only] if only == "--generate" => {
            return generated()?.iter().try_for_each(|(path, text)| Ok(fs::write(path, text)?));
        }
        [out] => (out, &["c", "python", "js", "csharp"].map(String::from)[..]),
        [out, languages @ ..] => (out, languages),
        [] => bail!("name the folder to write to"),
    };
    check_generated()?;
    fs::create_dir_all(out).with_context(|| format!("cannot make {out}"))?;
    let out = std::path::absolute(out)?;
    languages.iter().try_for_each(|language| match language.as_str() {
        "c" => c::package(&out.join("c")).map(drop),
        "csharp" => csharp::package(&out),
        "python" => python::package(&out),
        "js" => javascript::package(&out),
        _ => bail!("there is no package for `{language}`; choose from c, csharp, python and js"),
    })
}

/// The C header, and the C# that comes from it.
fn generated() -> Result<Vec<(PathBuf, String)>> {
    let header = c::header()?;
    let mut files = csharp::generate(&header)?;
    files.push((c::header_path(), header));
    Ok(files)
}

fn check_generated() -> Result<()> {
    for (path, text) in generated()? {
        ensure!(
            fs::read_to_string(&path)?.lines().eq(text.lines()),
            "{} is out of date; run `cargo xtask package --generate`",
            path.display()
        );
    }
    Ok(())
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

/// Copies a file into a folder, which it makes, and returns the copy's path.
fn copy(file: &Path, folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let copied = folder.join(file.file_name().context("a file has a name")?);
    fs::copy(file, &copied).with_context(|| format!("cannot copy {}", file.display()))?;
    Ok(copied)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|it| it.is_file()).collect())
}

#[test]
fn the_generated_files_are_up_to_date() -> Result<()> {
    check_generated()
}
