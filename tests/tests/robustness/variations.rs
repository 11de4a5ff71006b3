//! Files as other programs save them give the same result, or an error that names the cause.

use cadreview_tests::{Folder, repository};
use serde_json::Value;

use crate::parts::drilled;
use crate::{dxf, svg};

#[test]
fn step_in_any_case_order_and_layout() {
    let step = drilled(8.0).to_step().unwrap();
    let (head, rest) = step.split_once("DATA;\n").unwrap();
    let (data, tail) = rest.split_once("ENDSEC;").unwrap();
    let unbroken: Vec<char> = step.replace('\n', "").chars().collect();
    let folder = Folder::with(&[]);
    let faces = |text: &str| {
        folder.write("part.step", text);
        folder.json(&["faces", "part.step"], 0)["faces"].take()
    };
    let expected = faces(&step);
    for variant in [
        step.to_lowercase(),
        step.replace(".MILLI.,.METRE.", ".milli.,.metre."),
        format!("{head}DATA;\n{}ENDSEC;{tail}", data.split_inclusive(';').rev().collect::<String>()),
        format!("/* It's ISO-10303-21. {} */\n{}", "-".repeat(5000), step.replace(";\n", "; /* it's #1; */\n")),
        unbroken.chunks(72).flat_map(|line| line.iter().chain(&['\n'])).collect(),
        step.replace("'libcadreview'", "'O'Brien /* x'"),
    ] {
        assert!(variant != step && faces(&variant) == expected, "{variant:.400}");
    }
}

#[test]
fn step_geometry_that_does_not_parse_is_refused() {
    let step = drilled(8.0).to_step().unwrap();
    // Decimal commas, and a parameter left out.
    for variant in
        [step.replace(",4.);", ",4,0);"), step.replace("(-20.,", "(-20,0,"), step.replacen("VECTOR('',", "VECTOR(", 1)]
    {
        Folder::with(&[("part.step", &variant)]).error(&["faces", "part.step"], "bad_file", "the file is damaged");
    }
}

#[test]
fn a_dxf_drawing_with_other_line_ends_blanks_and_case() {
    let drawing = std::fs::read_to_string(repository("tests/drawings/angle.dxf")).unwrap().replace('\r', "");
    let model = repository("examples/angle/angle.scad");
    let dimensions = |text: &str| {
        let folder = Folder::with(&[("a.dxf", text)]);
        folder.json(&["review", model.to_str().unwrap(), "a.dxf", "-D", "screw=5.5"], 0)["dimensions"].take()
    };
    assert_eq!(dimensions(&(drawing.replace('\n', " \r") + &" ".repeat(300))), dimensions(&drawing));

    let square = "0 BLOCK 2 Face 0 LWPOLYLINE 70 1 10 0 20 0 10 9 20 0 10 9 20 5 10 0 20 5 0 ENDBLK";
    let folder = Folder::with(&[("a.dxf", &dxf(square, "0 INSERT 2 FACE")), ("model.scad", "cube([9, 5, 2]);")]);
    folder.json(&["review", "model.scad", "a.dxf"], 0);
}

fn imported(name: &str, text: &str) -> Value {
    let folder = Folder::with(&[(name, text), ("model.scad", &format!("import({name:?});"))]);
    folder.run(&["--json", "render", "model.scad", "-o", "out.svg"]).json()
}

#[test]
fn imports_as_other_programs_save_them() {
    let square = dxf("", "0 LWPOLYLINE 70 1 10 0 20 0 10 9 20 0 10 9 20 5 10 0 20 5");
    for end in ["\r", "\r\n", " \n"] {
        assert_eq!(imported("a.dxf", &square.replace('\n', end))["area_mm2"], 45.0);
    }
    for (text, cause) in [("", "empty"), ("AutoCAD Binary DXF\r\n\x1a\0", "binary")] {
        assert!(imported("a.dxf", text)["error"]["message"].as_str().unwrap().contains(cause));
    }
    let styled = svg(r#"<rect style="&st0;" width="9" height="5"/>"#);
    assert_eq!(imported("a.svg", &format!(r#"<!DOCTYPE svg [<!ENTITY st0 "fill:red;">]>{styled}"#))["area_mm2"], 45.0);
}

#[test]
fn a_flat_outline_with_no_level_line_is_still_a_drawing() {
    let model = "linear_extrude(2) polygon([[10, 20], [150, 50], [60, 160]]);";
    let outline =
        svg(r#"<path fill="none" stroke="black" stroke-width=".4" d="M10 180L150 150M150 150L60 40L10 180"/>"#);
    let result =
        Folder::with(&[("model.scad", model), ("a.svg", &outline)]).json(&["review", "model.scad", "a.svg"], 0);
    assert_eq!(result["references"][0]["kind"], "drawing");
}

#[test]
fn a_comment_that_hides_a_program_with_cr_line_ends_is_an_error() {
    let render = ["render", "model.scad", "-o", "out.stl"];
    Folder::with(&[("model.scad", "cube(1);\r// and\rcube(2);\r")]).error(&render, "syntax", "CR alone");
    assert_eq!(Folder::with(&[("model.scad", "x = 2;\rcube(x); // end\r")]).json(&render, 0)["volume_mm3"], 8.0);
}

#[test]
fn an_echo_before_a_failed_assertion_is_shown() {
    let folder = Folder::with(&[("model.scad", "echo(wall = 0.5);\nassert(false);")]);
    let ran = folder.run(&["render", "model.scad", "-o", "out.stl"]).expect(2);
    assert!(ran.stderr.contains("ECHO: wall = 0.5"), "{ran:?}");
}
