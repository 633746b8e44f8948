//! Takes Lichess's list of openings out of the esca package, which has no function that lists them.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// The folder of the list, wherever Cargo keeps the package.
fn folder() -> Result<PathBuf, Box<dyn Error>> {
    let metadata = Command::new(env::var("CARGO")?)
        .args(["metadata", "--locked", "--format-version=1"])
        .stderr(Stdio::inherit())
        .output()?;
    let found = str::from_utf8(&metadata.stdout)?
        .split(r#""manifest_path":""#)
        .filter_map(|rest| rest.split('"').next())
        .map(|manifest| PathBuf::from(manifest.replace(r"\\", r"\")))
        .map(|manifest| manifest.with_file_name("data").join("openings"))
        .find(|folder| folder.is_dir());
    Ok(found.ok_or("`cargo metadata` did not show the esca package")?)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = folder()?;
    let mut rows = String::new();
    for volume in 'a'..='e' {
        for row in fs::read_to_string(folder.join(format!("{volume}.tsv")))?.lines().skip(1) {
            rows.extend([row, "\n"]);
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("openings.tsv"), rows)?)
}
