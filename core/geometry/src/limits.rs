//! The sizes past which geometry is refused.

use cadreview_task::{Code, Error, Result};

/// A solid of this size takes about 700 MB in the boolean kernel.
const MOST_TRIANGLES: f64 = 3e6;
const MOST_SEGMENTS: f64 = 1e5;
pub(crate) const MOST_OUTLINE_POINTS: f64 = 1e6;
/// A 2D boolean cannot be interrupted, and takes a few seconds over this many.
const MOST_CROSSINGS: f64 = 5e6;
/// Keeps the integer coordinates of 2D clipping in range.
const LARGEST_COORDINATE: f64 = 1e12;
pub(crate) const LARGEST_FILE: u64 = 512 << 20;
/// Twice those of the largest 3MF file. Parsed, they take about a gigabyte.
const MOST_TAGS: f64 = 1e7;
const MOST_RECORDS: f64 = 1e6;

fn at_most(count: f64, limit: f64, what: &str, advice: &str) -> Result<usize> {
    if count <= limit {
        return Ok(count as usize);
    }
    let count = if count < 1e15 { format!("{count:.0}") } else { format!("{count:.1e}") };
    Err(Error::new(Code::Limit, format!("this needs {count} {what}, and the limit is {limit}; {advice}")))
}

pub(crate) fn triangles(count: f64) -> Result<usize> {
    at_most(count, MOST_TRIANGLES, "triangles", "lower $fn or slices, or use fewer objects")
}

pub(crate) fn segments(count: f64) -> Result<usize> {
    at_most(count, MOST_SEGMENTS, "segments in a circle", "lower $fn, or raise $fa or $fs")
}

pub(crate) fn outline_points(count: f64) -> Result<usize> {
    at_most(count, MOST_OUTLINE_POINTS, "points in a 2D shape", "lower $fn, or use fewer objects")
}

pub(crate) fn crossings(count: f64) -> Result<usize> {
    at_most(count, MOST_CROSSINGS, "crossings of 2D outlines", "lower $fn, or check the order of the points")
}

pub(crate) fn vertices(count: f64) -> Result<usize> {
    at_most(count, 3.0 * MOST_TRIANGLES, "vertices", "save a coarser mesh")
}

pub(crate) fn tags(count: f64) -> Result<usize> {
    at_most(count, MOST_TAGS, "XML tags", "save a simpler file")
}

pub(crate) fn records(count: f64) -> Result<usize> {
    at_most(count, MOST_RECORDS, "DXF records", "save a simpler drawing")
}

pub(crate) fn file_bytes(count: u64) -> Result<()> {
    if count > LARGEST_FILE {
        return Err(Error::new(Code::Limit, format!("it holds more than the limit of {} MB", LARGEST_FILE >> 20)));
    }
    Ok(())
}

pub(crate) fn coordinates<'a>(coordinates: impl IntoIterator<Item = &'a f64>) -> Result<()> {
    match coordinates.into_iter().find(|x| x.is_nan() || x.abs() > LARGEST_COORDINATE) {
        None => Ok(()),
        Some(x) => Err(Error::new(
            Code::Limit,
            format!("a coordinate is {x:e} mm, and the limit is {LARGEST_COORDINATE:e} mm"),
        )),
    }
}
