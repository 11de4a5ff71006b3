//! STL, OBJ, OFF, AMF, 3MF and height maps.

#![no_main]

use std::io::{Cursor, Write};

use cadreview_fuzz::{build, saved, use_one_thread};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const RELATIONSHIPS: &[u8] = br#"<Relationships><Relationship Type="/3dmodel" Target="/a.model"/></Relationships>"#;

/// Mutations of a whole archive would seldom get past its checksums.
fn packaged(model: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("_rels/.rels", RELATIONSHIPS), ("a.model", model)] {
        archive.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    let plain = ["a.stl", "a.obj", "a.off", "a.amf"].map(|name| saved(name, bytes));
    for path in plain.into_iter().chain([saved("a.3mf", &packaged(bytes))]) {
        if cadreview_geometry::read_mesh(&path).is_ok() {
            build(&format!("import({path:?});"));
        }
    }
    saved("a.dat", bytes);
    build(r#"surface("a.dat");"#);
});
