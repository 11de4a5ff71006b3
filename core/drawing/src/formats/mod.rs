//! From a file to its sheets.

mod canvas;
mod dxf;
mod dxf_text;
mod pdf;
mod svg;

use std::path::Path;

use cadreview_geometry::{extension, parse_file};
use cadreview_task::{Code, Deadline, Error, Result};
use rayon::prelude::*;

use crate::{Reader, Sheet};

pub fn is_drawing_file(path: &Path) -> bool {
    ["pdf", "svg", "dxf"].contains(&extension(path).as_str())
}

/// One sheet for each page.
pub fn read_drawing(path: &Path, reader: Reader, deadline: Deadline) -> Result<Vec<Sheet>> {
    parse_file(path, |bytes| {
        let pages = match extension(path).as_str() {
            _ if bytes.is_empty() => return Err(damaged("the file is empty")),
            "pdf" => pdf::pages(bytes, deadline)?,
            "svg" => vec![svg::page(bytes)?],
            _ => vec![dxf::page(bytes)?],
        };
        pages.into_par_iter().map(|page| Sheet::new(page, reader)).collect()
    })
}

fn damaged(cause: impl Into<String>) -> Error {
    Error::new(Code::BadFile, cause)
}
