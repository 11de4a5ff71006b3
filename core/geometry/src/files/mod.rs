//! Reading and writing the files that hold geometry.

mod amf;
mod dxf;
mod dxf_paths;
mod obj;
mod off;
mod stl;
mod surface;
mod svg;
mod svg_path;
mod three_mf;
mod three_mf_writer;
mod xml;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use cadreview_task::{Code, Error, Result};

pub(crate) use dxf::dxf_outlines;
pub use dxf::{dxf_cross, dxf_dimension};
pub use stl::stl_bytes;
pub(crate) use surface::surface;
pub use svg::check_svg_limits;
pub(crate) use svg::svg_outlines;
pub use three_mf_writer::three_mf_bytes;

use crate::{Mesh, Vec3, limits, polyhedron};

const MESH_EXTENSIONS: [&str; 5] = ["stl", "obj", "3mf", "off", "amf"];

/// Whether a file's units and the placements of its objects count. OpenSCAD's `import` ignores both.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Applied,
    Ignored,
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the extension, in any case, is one that [`read_mesh`] reads.
pub fn is_mesh_file(path: &Path) -> bool {
    MESH_EXTENSIONS.contains(&extension(path).as_str())
}

/// Reads an STL, OBJ, 3MF, OFF or AMF file in millimetres, with equal vertices merged.
pub fn read_mesh(path: &Path) -> Result<Mesh> {
    let mut all = Mesh::default();
    objects(path, Layout::Applied)?.into_iter().for_each(|object| all.append(object));
    let all = all.welded();
    limits::coordinates(all.vertices.iter().flatten()).map_err(in_file(path))?;
    if all.is_empty() { Err(Error::in_file(Code::BadFile, path, "there are no triangles in it")) } else { Ok(all) }
}

/// The objects that OpenSCAD's `import` unites.
pub(crate) fn import_meshes(path: &Path) -> Result<Vec<Mesh>> {
    objects(path, Layout::Ignored)
}

fn objects(path: &Path, layout: Layout) -> Result<Vec<Mesh>> {
    parse_file(path, |bytes| match extension(path).as_str() {
        "stl" => Ok(vec![stl::read(bytes)?]),
        "obj" => Ok(vec![obj::read(&decode_text(bytes))?]),
        "off" => Ok(vec![off::read(&decode_text(bytes))?]),
        "amf" => amf::read(bytes, layout),
        "3mf" => three_mf::read(bytes, layout),
        _ => Err(damaged(format!("a mesh file must end in one of .{}", MESH_EXTENSIONS.join(", .")))),
    })
}

/// Puts the file's name before any error.
pub fn parse_file<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let file = File::open(path).map_err(|cause| Error::in_file(Code::Io, path, cause))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    let bytes = limits::file_bytes(size).and_then(|()| read_all(file, Code::Io));
    bytes.and_then(|bytes| parse(&bytes)).map_err(in_file(path))
}

fn in_file(path: &Path) -> impl Fn(Error) -> Error {
    move |error| Error::in_file(error.code, path, error.message)
}

fn read_all(source: impl Read, on_failure: Code) -> Result<Vec<u8>> {
    let (mut source, mut bytes) = (source.take(limits::LARGEST_FILE + 1), Vec::new());
    source.read_to_end(&mut bytes).map_err(|cause| Error::new(on_failure, cause.to_string()))?;
    limits::file_bytes(bytes.len() as u64).map(|()| bytes)
}

/// UTF-8, or what a byte order mark says.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn damaged(cause: impl ToString) -> Error {
    Error::new(Code::BadFile, cause.to_string())
}

fn on_line(index: usize) -> impl Fn(Error) -> Error {
    move |error| Error::new(error.code, format!("line {}: {}", index + 1, error.message))
}

/// They may end in LF, CR LF or CR.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// The lines that hold more than a `#` comment, with their indices.
fn data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let data = lines(text).map(|line| line.split('#').next().unwrap_or_default().trim());
    data.enumerate().filter(|(_, line)| !line.is_empty())
}

fn parsed<T: FromStr>(word: Option<&str>) -> Result<T> {
    let word = word.ok_or_else(|| damaged("a number is missing; the file may be cut short"))?.trim();
    word.parse().map_err(|_| damaged(format!("expected a number, found `{word:.40}`")))
}

fn finite(number: f64) -> Result<f64> {
    if number.is_finite() { Ok(number) } else { Err(damaged(format!("expected a finite number, found {number}"))) }
}

fn number(word: Option<&str>) -> Result<f64> {
    finite(parsed(word)?)
}

fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Vec3> {
    Ok(Vec3::new(number(words.next())?, number(words.next())?, number(words.next())?))
}

fn indexed_mesh(vertices: Vec<Vec3>, faces: Vec<Vec<u32>>) -> Result<Mesh> {
    if faces.iter().flatten().any(|&index| index as usize >= vertices.len()) {
        return Err(beyond(&vertices));
    }
    polyhedron::from_faces(vertices, faces)
}

fn beyond(vertices: &[Vec3]) -> Error {
    damaged(format!("a face names a vertex beyond the {} that there are", vertices.len()))
}
