//! `render`, `blocks` and `doctor` on good input.

use cadreview_tests::{Folder, Ran, built};
use serde_json::{Value, json};

const BOX: &str = "width = 2;\ncube([width, 3, 4]);\n";

/// Renders `model.scad` and measures the STL file itself.
#[track_caller]
fn volume(folder: &Folder, options: &[&str]) -> f32 {
    folder.json(&[&["render", "model.scad", "-o", "out.stl"], options].concat(), 0);
    let stl = folder.read("out.stl");
    let six_times = stl[84..].chunks(50).map(|triangle| {
        let at = |corner: usize, axis: usize| {
            f32::from_le_bytes(*triangle[12 + 12 * corner + 4 * (axis % 3)..].first_chunk().unwrap())
        };
        (0..3).map(|i| at(0, i) * (at(1, i + 1) * at(2, i + 2) - at(1, i + 2) * at(2, i + 1))).sum::<f32>()
    });
    six_times.sum::<f32>() / 6.0
}

#[test]
fn render_writes_a_mesh_and_describes_it() {
    let folder = Folder::with(&[("model.scad", BOX)]);
    assert_eq!(volume(&folder, &[]), 24.0);
    let arguments = ["render", "model.scad", "-o", "./Größe.STL"];
    let described = json!({
        "file": "./Größe.STL", "shape": "solid", "min": [0.0, 0.0, 0.0], "max": [2.0, 3.0, 4.0],
        "volume_mm3": 24.0, "triangles": 12, "messages": [],
    });
    assert_eq!(folder.json(&arguments, 0), described);
    let ran = folder.run(&arguments).expect(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("wrote ./Größe.STL: 2 × 3 × 4 mm, 12 triangles\n", ""));
}

#[test]
fn render_draws_solid_and_flat_models() {
    for program in [BOX, "circle(5);"] {
        let folder = Folder::with(&[("model.scad", program)]);
        folder.json(&["render", "model.scad", "-o", "out.png"], 0);
        let picture = image::load_from_memory(&folder.read("out.png")).unwrap().into_rgb8();
        assert_ne!(picture[(0, 0)], picture[(picture.width() / 2, picture.height() / 2)], "{program}");
        folder.json(&["render", "model.scad", "-o", "out.svg"], 0);
        assert!(folder.read("out.svg").trim_ascii_end().ends_with(b"</svg>"));
    }
}

#[test]
fn a_flat_model_keeps_its_size_holes_and_handedness_in_svg() {
    let plate = "difference() { square([10, 6]); translate([1, 1]) square(2); }";
    let back = "intersection() { import(\"plate.svg\"); square(5); }";
    let folder = Folder::with(&[("plate.scad", plate), ("back.scad", back)]);
    let result = folder.json(&["render", "plate.scad", "-o", "plate.svg"], 0);
    assert_eq!((&result["shape"], &result["area_mm2"], &result["outlines"]), (&json!("flat"), &json!(56.0), &json!(2)));
    let corner = folder.json(&["render", "back.scad", "-o", "back.svg"], 0);
    assert!((corner["area_mm2"].as_f64().unwrap() - 21.0).abs() < 0.3, "{corner}");
    folder.error(&["render", "plate.scad", "-o", "plate.stl"], "usage", "2D");
}

#[test]
fn definitions_and_parameter_sets_override_the_program() {
    let sets = r#"{"fileFormatVersion": "1", "parameterSets": {"wide": {"width": "10"}}}"#;
    let folder = Folder::with(&[("model.scad", BOX), ("sets.json", sets)]);
    assert_eq!(volume(&folder, &["-D", "width=5"]), 60.0);
    assert_eq!(volume(&folder, &["-Dwidth=5", "-D", "width=1+2"]), 36.0);
    assert_eq!(volume(&folder, &["-p", "sets.json", "-P", "wide"]), 120.0);
    let ran = folder.run(&["render", "model.scad", "-o", "out.stl", "-p", "sets.json", "-P", "tall"]).expect(2);
    assert!(ran.stderr.contains("tall"), "{ran:?}");
}

#[test]
fn includes_are_found_beside_the_program_and_on_the_library_path() {
    let folder = Folder::with(&[
        ("model.scad", "include <parts/sizes.scad>\nuse <shapes.scad>\nbrick(side);\n"),
        ("parts/sizes.scad", "side = 3;\n"),
        ("library/shapes.scad", "module brick(side) cube(side);\n"),
    ]);
    assert_eq!(volume(&folder, &["--library-path", "library"]), 27.0);
    let mut command = folder.command(built("cadreview"));
    Ran::of(command.args(["render", "model.scad", "-o", "out.stl"]).env("OPENSCADPATH", "library")).expect(0);
}

#[test]
fn echoes_and_warnings_reach_standard_error_and_the_result() {
    let folder = Folder::with(&[("model.scad", "echo(answer = 6 * 7);\nnonesuch();\ncube(1);\n")]);
    let ran = folder.run(&["render", "model.scad", "-o", "out.stl", "--json"]).expect(0);
    let messages = &ran.json()["messages"];
    assert_eq!(messages[0], json!({"kind": "echo", "text": "answer = 42"}));
    assert_eq!(messages[1]["kind"], "warning");
    assert!(ran.stderr.starts_with("ECHO: answer = 42\nwarning: ") && ran.stderr.contains("nonesuch"), "{ran:?}");
}

#[test]
fn blocks_are_numbered_from_one_and_join_assignments() {
    let program = "a = 1;\nb = 2;\n\nmodule peg() {\n  cube(a);\n}\n\ntranslate([b, 0, 0])\n  peg();\n";
    let folder = Folder::with(&[("model.scad", program)]);
    let listed = folder.json(&["blocks", "model.scad"], 0);
    let column = |name| listed["blocks"].as_array().unwrap().iter().map(|block| block[name].clone()).collect::<Value>();
    assert_eq!(["block", "line", "end_line"].map(column), [json!([1, 2, 3]), json!([1, 4, 8]), json!([2, 6, 9])]);
    assert_eq!((&listed["file"], &column("name")[1]), (&json!("model.scad"), &json!("peg")));
    let table = folder.run(&["blocks", "model.scad"]).expect(0).stdout;
    assert_eq!(table.lines().nth(2).unwrap().split_whitespace().collect::<Vec<_>>(), ["2", "4-6", "module", "peg"]);
}

#[test]
fn the_command_finds_its_engine_through_a_link() {
    let folder = Folder::with(&[]);
    std::os::unix::fs::symlink(built("cadreview"), folder.path("link")).unwrap();
    let found = Ran::of(folder.command(folder.path("link")).args(["doctor", "--json"])).expect(0).json();
    assert_eq!(found["engine"].as_str(), built("cadreview-engine").to_str());
}

#[test]
fn help_and_version_are_successes() {
    let folder = Folder::with(&[]);
    assert!(folder.run(&["review", "--help"]).expect(0).stdout.contains("--fix-includes"));
    assert_eq!(folder.run(&["--version"]).expect(0).stdout, concat!("cadreview ", env!("CARGO_PKG_VERSION"), "\n"));
}
