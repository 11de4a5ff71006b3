//! Input past a limit is refused by that limit, before it has used much memory or time.

use std::io::{Cursor, Write};

use cadreview_tests::{Folder, Ran, built};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{dxf, svg};

pub const REVIEW: &str = "review cube.scad";

/// The system's cap is on address space, much of which is only reserved. The engine's is on memory in use.
#[track_caller]
fn refused_in(folder: &Folder, job: &str, code: &str, cause: &str) {
    folder.write("cube.scad", "cube(1);");
    let script = format!(r#"ulimit -v 4000000; exec "$0" {job} --json --memory-limit 800 --time-limit 100"#);
    let mut command = folder.command("/bin/sh");
    let ran = Ran::of(command.env("RAYON_NUM_THREADS", "2").args(["-c", &script]).arg(built("cadreview")));
    let error = &ran.json()["error"];
    let message = error["message"].as_str().unwrap_or_default();
    assert!(error["code"] == code && message.contains(cause) && !message.contains("was stopped"), "{job}: {ran:?}");
}

#[track_caller]
pub fn refused(job: &str, name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let folder = Folder::with(&[]);
    folder.write(name, contents);
    refused_in(&folder, &format!("{job} {name}"), "limit", cause);
}

#[track_caller]
fn refused_as_import(module: &str, name: &str, contents: &str, cause: &str) {
    let folder = Folder::with(&[("model.scad", &format!("{module}({name:?});")), (name, contents)]);
    refused_in(&folder, "render model.scad -o out.png", "limit", cause);
}

#[test]
fn programs() {
    for (program, cause) in [
        ("sphere(1, $fn = 1e9);", "segments"),
        ("sphere(1, $fn = 90000);", "triangles"),
        ("linear_extrude(1, twist = 9, slices = 1e9) square(1);", "triangles"),
        ("cube(len([for (i = [0:1e12]) i]));", "range"),
        ("cube(len(rands(0, 1, 1e11)));", "elements"),
        ("function f(n) = 1 + f(n + 1); cube(f(0));", "recur"),
        ("module m() m(); m();", "nested too deeply"),
        ("function f(s) = f(str(s, s)); echo(f(\"a\"));", "string"),
        ("function f(v) = f(concat(v, v)); echo(f([1]));", "elements"),
        ("cube(1e300);", "coordinate"),
        (&"(".repeat(100_000).replacen('(', "x = ", 1), "10000"),
    ] {
        refused("render -o out.stl", "model.scad", program, cause);
    }
}

#[test]
fn oversize_files() {
    let folder = Folder::with(&[]);
    for (job, name, cause) in [
        ("render -o out.stl", "huge.scad", "64 MB"),
        (REVIEW, "huge.stl", "512 MB"),
        (REVIEW, "huge.pdf", "512 MB"),
        ("faces", "huge.step", "500 MB"),
    ] {
        // All of it is a hole, which takes no room.
        std::fs::File::create(folder.path(name)).unwrap().set_len(3 << 30).unwrap();
        refused_in(&folder, &format!("{job} {name}"), "limit", cause);
    }
}

#[test]
fn counts_and_sizes_in_headers() {
    refused(REVIEW, "a.off", "OFF 4000000000 1 0\n", "vertices");
    refused(REVIEW, "a.off", "OFF 3 4000000000 0\n", "triangles");
    refused(REVIEW, "a.obj", "v 0 0 0\nv 1e30 0 0\nv 0 1 0\nf 1 2 3\n", "coordinate");

    let mut jpeg = Cursor::new(Vec::new());
    image::GrayImage::new(8, 8).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let mut jpeg = jpeg.into_inner();
    let frame = jpeg.array_windows().position(|marker| *marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xf0);
    refused(REVIEW, "a.jpg", jpeg, "megapixels");

    let folder = Folder::with(&[]);
    folder.write("a.stl", [&[0; 80][..], &[0xff; 54]].concat());
    refused_in(&folder, &format!("{REVIEW} a.stl"), "bad_file", "promises 4294967295 triangles");
    refused_as_import("surface", "a.dat", &format!("{}\n{}", "0 ".repeat(50_000), "0\n".repeat(50_000)), "triangles");
}

fn three_mf(model: &str) -> Vec<u8> {
    let relationships = r#"<Relationships><Relationship Type="/3dmodel" Target="/a.model"/></Relationships>"#;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("_rels/.rels", relationships), ("a.model", model)] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn archives_that_inflate() {
    refused(REVIEW, "a.3mf", three_mf(&format!("<model>{}</model>", "<a/>".repeat(10_000_000))), "XML tags");

    let folder = Folder::with(&[]);
    for (stated, code, cause) in [(u32::MAX - 1, "limit", "512 MB"), (9, "bad_file", "a.3mf")] {
        let mut bytes = three_mf(&" ".repeat(1 << 20));
        let entry = bytes.array_windows().rposition(|mark| mark == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&stated.to_le_bytes());
        folder.write("a.3mf", bytes);
        refused_in(&folder, &format!("{REVIEW} a.3mf"), code, cause);
    }
}

#[test]
fn nested_and_expanding_xml() {
    let with_entity = |value: &str, body: &str| format!(r#"<!DOCTYPE svg [<!ENTITY e "{value}">]>{}"#, svg(body));
    for (text, cause) in [
        (svg(&"<g>".repeat(1_000_000)), "256 levels"),
        (with_entity(&"a".repeat(100_000), &format!("<desc>{}</desc>", "&e;".repeat(100_000))), "512 MB"),
        (with_entity(&"<g>".repeat(1_000_000), "&e;"), "entity"),
    ] {
        refused(REVIEW, "a.svg", &text, cause);
        refused(REVIEW, "a.amf", &text, cause);
        refused_as_import("import", "a.svg", &text, cause);
    }
    let level = |n: usize| format!(r#"<g id="{n}">{}</g>"#, format!(r##"<use href="#{}"/>"##, n + 1).repeat(10));
    refused(REVIEW, "a.svg", svg(&(0..12).map(level).collect::<String>()), "a million elements");
}

#[test]
fn dxf_blocks() {
    let level = |n: usize| format!("0 BLOCK 2 b{n} {} 0 ENDBLK ", format!("0 INSERT 2 b{} ", n - 1).repeat(10));
    let blocks = "0 BLOCK 2 b0 0 LINE 11 1 21 1 0 ENDBLK ".to_owned() + &(1..12).map(level).collect::<String>();
    let nested = dxf(&blocks, "0 INSERT 2 b11");
    refused(REVIEW, "a.dxf", &nested, "entities");
    refused_as_import("import", "a.dxf", &nested, "points");

    let grid = "0 INSERT 2 b 70 600 71 600";
    for large in [format!("0 LWPOLYLINE {}", "10 0 20 0 ".repeat(9000)), format!("0 TEXT 40 1 1 {}", "a".repeat(9000))]
    {
        refused(REVIEW, "a.dxf", dxf(&format!("0 BLOCK 2 b {large} 0 ENDBLK"), grid), "million points");
    }
    let crowded = dxf("", &"0 LINE ".repeat(1_000_001));
    refused(REVIEW, "a.dxf", &crowded, "records");
    refused_as_import("import", "a.dxf", &crowded, "records");
}
