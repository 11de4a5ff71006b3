//! The solids that a request names.

use std::path::Path;

use cadreview_brep::Solid;
use cadreview_protocol::request::Source;
use cadreview_task::{Code, Error, Result};
use itertools::Itertools;

const LISTED: usize = 12;

pub fn solids(source: &Source) -> Result<Vec<Solid>> {
    match source {
        Source::File(path) => cadreview_brep::read_file(path),
        Source::Memory { name, text } => cadreview_brep::read(name, text.as_bytes()),
    }
}

/// The solid with this number, or the only one.
pub fn one_solid(source: &Source, number: Option<usize>) -> Result<Solid> {
    let mut solids = solids(source)?;
    let count = solids.len();
    let usage = |cause: String| Err(Error::in_file(Code::Usage, source.name(), cause));
    let solid = match number {
        None if count > 1 => {
            let names = solids
                .iter()
                .zip(1..)
                .take(LISTED)
                .map(|(solid, n)| format!("{n} {}", solid.name.rsplit('/').next().unwrap_or_default()));
            let list =
                names.map(|name| name.trim_end().to_owned()).join(", ") + if count > LISTED { ", …" } else { "" };
            return usage(format!("it holds {count} solids; choose one with --solid: {list}"));
        }
        Some(number) if !(1..=count).contains(&number) => {
            return usage(format!("there is no solid {number}: they are numbered from 1 to {count}"));
        }
        _ => solids.swap_remove(number.unwrap_or(1) - 1),
    };
    if !solid.is_closed() {
        return Err(Error::in_file(
            Code::BadFile,
            source.name(),
            "the solid is an open shell: some of its faces are missing",
        ));
    }
    Ok(solid)
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn refuse_to_overwrite(input: &Source, output: &Path) -> Result<()> {
    match (input, output.canonicalize()) {
        (Source::File(input), Ok(real)) if input.canonicalize().is_ok_and(|input| input == real) => {
            Err(Error::in_file(Code::Usage, output, "the output would replace the given part; choose another name"))
        }
        _ => Ok(()),
    }
}
