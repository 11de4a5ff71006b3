//! A fix changes its own bytes, in the files that the user named, and nothing else.

use crate::case::{Case, Look, STAND, with};

#[test]
fn every_other_byte_survives() {
    let case = Case::of(STAND, Look::Mesh);
    let saved = |program: &str| {
        let text = program.replace("    ", "\t").replace('\n', "\r\n").replace("post", "säule").replace("width", "幅");
        // The first comment is in Latin-1.
        [&b"\xef\xbb\xbf// Gr\xf6\xdfe\r\n"[..], "/* größe 🔩 */ ".as_bytes(), text.as_bytes()].concat()
    };
    for wrong in
        [with(STAND, "d = 6", "d = 8.5"), with(STAND, "difference", "translate([0, 0, 20]) cube(7);\ndifference")]
    {
        assert_eq!(case.review(saved(&wrong), &[])["verdict"], "fixed");
        assert_eq!(case.folder.read("fixed.scad"), saved(STAND));
    }
}

#[test]
fn a_new_statement_is_written_as_its_neighbours_are() {
    let tight = |program: &str| program.replace(", ", ",").replace('\n', "\r\n");
    let case = Case::of(STAND, Look::Mesh);
    let wrong = tight(&with(STAND, "translate([50, 10, 5]) cube([6, 10, 9]);\n", ""));
    case.review(&wrong, &[]);
    let fixed = case.fixed();
    let added = fixed.strip_prefix(&wrong).unwrap();
    assert!(added.starts_with("translate([50,10,") && added.ends_with("]);\r\n") && !added.contains(", "), "{added:?}");
}

#[test]
fn an_included_file_is_written_only_on_request() {
    let (case, program) = (Case::of(STAND, Look::Mesh), with(STAND, "width = 60;", "include <größen.scad>"));
    case.folder.write("größen.scad", "width = 66;\n");
    let result = case.review(&program, &[]);
    assert!(result["verdict"] == "differs" && result["findings"][0]["file"] == "größen.scad", "{result:#}");
    assert!(result["reason"].as_str().unwrap().contains("größen.scad"));
    assert_eq!((case.folder.read("größen.scad"), case.fixed()), (b"width = 66;\n".to_vec(), program.clone()));

    assert_eq!(case.review(&program, &["--fix-includes"])["verdict"], "fixed");
    assert_eq!(case.folder.read("größen.scad"), b"width = 60;\n");
}
