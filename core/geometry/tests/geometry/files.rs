//! Mesh files. Each holds the tetrahedron on the axes' points at 6, whose volume is 36.

use std::io::{Cursor, Write};
use std::path::Path;

use cadreview_geometry::{Mesh, is_mesh_file, read_mesh, stl_bytes};
use cadreview_task::{Code, Result};

use crate::build::*;

const POINTS: [[u8; 3]; 4] = [[0, 0, 0], [6, 0, 0], [0, 6, 0], [0, 0, 6]];
const FACES: [[u8; 3]; 4] = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]];

fn each(rows: [[u8; 3]; 4], line: impl Fn([u8; 3]) -> String) -> String {
    rows.map(line).concat()
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read_mesh(&folder.path().join(name))
}

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn ascii_stl() -> String {
    let vertex = |v: u8| POINTS[usize::from(v)].map(|x| format!(" {x}e+00")).concat();
    let facet = |face: [u8; 3]| face.map(|v| format!("vertex{}\n", vertex(v))).concat();
    let facets = each(FACES, |face| format!("facet normal nan 0 0\nouter loop\n{}endloop\nendfacet\n", facet(face)));
    format!("solid vertex é\n{facets}endsolid\n")
}

fn text_files() -> [(&'static str, String); 4] {
    let points = |prefix: &str| each(POINTS, |[x, y, z]| format!("{prefix}{x} {y}\t{z}\n"));
    let obj_faces = each(FACES, |[a, b, c]| format!("f {}/1/1 {}//1 {}\n", a + 1, b + 1, i32::from(c) - 4));
    let off_faces = each(FACES, |[a, b, c]| format!("3 {a} {b} {c} 255 0 0\n"));
    let vertices =
        each(POINTS, |[x, y, z]| format!("<vertex><coordinates><x>{x}</x><y>{y}</y><z>{z}</z></coordinates></vertex>"));
    let triangles = each(FACES, |[a, b, c]| format!("<triangle><v1>{a}</v1><v2>{b}</v2><v3>{c}</v3></triangle>"));
    let mesh = format!("<mesh><vertices>{vertices}</vertices><volume>{triangles}</volume></mesh>");
    [
        ("a.STL", ascii_stl()),
        ("a.obj", format!("# comment\no thing\n{}{obj_faces}", points("v "))),
        ("a.off", format!("OFF\n# comment\n4 4 6\n{}{off_faces}", points(""))),
        ("a.amf", format!("<?xml version='1.0'?>\n<amf><object id='1'>{mesh}</object></amf>\n")),
    ]
}

fn three_mf(component: u32) -> Vec<u8> {
    let vertices = each(POINTS, |[x, y, z]| format!("<vertex x='{x}' y='{y}' z='{z}'/>"));
    let triangles = each(FACES, |[a, b, c]| format!("<triangle v1='{a}' v2='{b}' v3='{c}'/>"));
    let mesh = format!("<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>");
    let file = if component == 1 { "part" } else { "main" };
    let main = format!(
        "<model xmlns='m' xmlns:p='p' unit='centimeter'><resources><object id='2'><components>\
         <component p:path='/3D/{file}.model' objectid='{component}' transform='-1 0 0 0 1 0 0 0 1 0 0 0'/>\
         </components></object></resources>\
         <build><item objectid='2' transform='1 0 0 0 1 0 0 0 1 0 0 1'/></build></model>"
    );
    zipped(&[
        ("_rels/.rels", "<Relationships><Relationship Target='/3D/main.model' Type='x/3dmodel'/></Relationships>"),
        ("3D/main.model", &main),
        ("3D/part.model", &format!("<model><resources><object id='1'>{mesh}</object></resources></model>")),
    ])
}

#[test]
fn text_formats_read_alike_however_they_were_saved() {
    for (name, text) in text_files() {
        assert!(is_mesh_file(Path::new(name)));
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16, text.into_bytes()] {
            let mesh = read(name, bytes).unwrap();
            assert_eq!((mesh.vertices.len(), mesh.volume()), (4, 36.0), "{name}");
        }
    }
    assert!(!is_mesh_file(Path::new("stl.png")));
}

#[test]
fn binary_stl_round_trips_even_if_its_header_says_solid() {
    let mesh = read("a.stl", ascii_stl()).unwrap();
    let mut bytes = stl_bytes(&mesh);
    assert_eq!(bytes.len(), 84 + 4 * 50);
    bytes[..5].copy_from_slice(b"solid");
    assert_eq!(read("a.stl", bytes), Ok(mesh));
}

#[test]
fn units_and_placements_apply() {
    let mesh = read("a.3mf", three_mf(1)).unwrap();
    assert_near(mesh.volume(), 36_000.0);
    assert_spans(mesh.bounds(), [-60.0, 0.0, 10.0], [0.0, 60.0, 70.0]);

    let [.., (name, amf)] = text_files();
    let placed = "<constellation><instance objectid='1'><deltax>1</deltax></instance></constellation>";
    let amf = amf.replace("<amf>", &format!("<amf unit='inch'>{placed}"));
    assert_spans(read(name, zipped(&[(name, &amf)])).unwrap().bounds(), [25.4, 0.0, 0.0], [177.8, 152.4, 152.4]);
}

#[test]
fn files_cut_short_are_bad_files() {
    let [stl, _, off, amf] = text_files().map(|(name, text)| (name, text.into_bytes()));
    let binary = stl_bytes(&read("a.stl", ascii_stl()).unwrap());
    for (name, bytes) in [stl, off, amf, ("b.stl", binary), ("a.3mf", three_mf(1))] {
        for length in (0..bytes.len() - 12).step_by(7) {
            let error = read(name, &bytes[..length]).expect_err(name);
            assert_eq!(error.code, Code::BadFile, "{error}");
            assert!(error.message.contains(name));
        }
    }
}

#[test]
fn damage_is_named() {
    for (name, bytes, code, cause) in [
        ("a.obj", b"v 0 0 0\nv 1 x 0\n".to_vec(), Code::BadFile, "line 2: expected a number, found `x`"),
        ("a.obj", b"v 0 0 0\nf 1 2 3\n".to_vec(), Code::BadFile, "beyond the 1"),
        ("a.off", b"OFF 2000000 1 0\n0 0 nan".to_vec(), Code::BadFile, "finite"),
        ("a.3mf", three_mf(2), Code::Limit, "nests deeper"),
        ("a.amf", "<a>".repeat(100_000).into_bytes(), Code::Limit, "nests deeper"),
    ] {
        let error = read(name, bytes).unwrap_err();
        assert!(error.code == code && error.message.contains(cause), "{error:?}");
    }
    assert_eq!(read_mesh(Path::new("no such file.stl")).unwrap_err().code, Code::Io);
}
