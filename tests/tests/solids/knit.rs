use cadreview_brep::{Shape, Solid};
use cadreview_geometry::{Outline, SurfaceKind, Vec2, Vec3, read_mesh};
use cadreview_tests::{Folder, repository};
use serde_json::{Value, json};

use crate::parts::*;

const HOLE: &str = "4,0,-5";
const TOP: &str = "12,9,0";

fn knit(folder: &Folder, at: &str, prompt: &str, options: &[&str], status: i32) -> Value {
    folder.json(&[&["knit", "part.step", "--at", at, "--prompt", prompt, "-o", "made.step"], options].concat(), status)
}

fn plate() -> Folder {
    folder_of(&[("part.step", &drilled(8.0))])
}

/// The new part, which OpenCASCADE's own boolean finds clear of the given one.
fn made(folder: &Folder) -> Solid {
    let made = read(folder, "made.step");
    assert!(made.shape.within(&read(folder, "part.step").shape).unwrap().volume().unwrap() < 1e-3);
    made
}

/// The diameter of each hole, and a point on its axis.
fn holes(solid: &Solid) -> Vec<(f64, Vec3)> {
    let holes = solid
        .faces
        .iter()
        .map(|face| face.surface)
        .filter(|surface| surface.kind == SurfaceKind::Cylinder && surface.hollow);
    holes.map(|surface| (2.0 * surface.radius, surface.origin)).collect()
}

#[test]
fn a_mounting_plate_has_the_holes_of_the_part() {
    let places = [[-14.0, -9.0], [14.0, -9.0], [-14.0, 9.0], [9.0, 7.0]];
    let drills = places.map(|place| rod(3.0, place, [-6.0, 1.0]));
    let folder =
        folder_of(&[("part.step", &block([-20.0, -15.0, -10.0], [20.0, 15.0, 0.0]).without(&drills).unwrap())]);
    let part = &knit(&folder, "0,0,0", "4 mm mounting plate with holes for the screws", &[], 0)["parts"][0];
    assert_eq!((&part["unmet"], &part["captive"], &part["size"][2]), (&json!([]), &json!(false), &json!(4.0)));
    let holes = holes(&made(&folder));
    for [x, y] in places {
        assert!(holes.iter().any(|(diameter, at)| *diameter >= 3.0 && (at.x - x).hypot(at.y - y) < 1e-6), "{holes:?}");
    }
}

#[test]
fn stated_sizes_are_obeyed_in_any_pose_and_unit() {
    let folder = folder_of(&[("part.step", &drilled(8.0).moved(&askew()).unwrap())]);
    let top = askew().transform_point(&[12.0, 9.0, 0.0].into());
    for (prompt, expected) in [
        ("block, 23 x 17 x 6.5 mm", [6.5, 17.0, 23.0]),
        ("Make a plate 1-1/2 x 3/4 x 1/8 in.", [3.18, 19.05, 38.1]),
        ("spacer, 14 OD x 8.4 ID x 5 long", [5.0, 14.0, 14.0]),
    ] {
        let part = &knit(&folder, &format!("{},{},{}", top.x, top.y, top.z), prompt, &[], 0)["parts"][0];
        let mut size: Vec<f64> = serde_json::from_value(part["size"].clone()).unwrap();
        size.sort_by(f64::total_cmp);
        assert!(
            size.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.03) && part["unmet"] == json!([]),
            "{prompt}: {part}"
        );
        made(&folder);
    }
}

#[test]
fn an_iso_screw_sits_in_its_hole() {
    let folder = plate();
    let part = &knit(&folder, HOLE, "M8x20 socket head cap screw", &["--at", TOP], 0)["parts"][0];
    assert_eq!(part["unmet"], json!([]));
    let bounds = made(&folder).bounds;
    assert!(
        (bounds.min - Vec3::new(-6.5, -6.5, -20.0)).norm() < 0.01 && (bounds.max.z - 8.0).abs() < 0.01,
        "{bounds:?}"
    );
}

#[test]
fn the_clearance_comes_from_the_option_or_the_prompt() {
    let folder = plate();
    for (prompt, options) in
        [("dowel pin, 20 long", &["--clearance", "0.2"][..]), ("Ø8 x 20 pin, 0.2 mm clearance", &[])]
    {
        let part = &knit(&folder, HOLE, prompt, options, 0)["parts"][0];
        close(&part["contacts"][0]["gap_mm"], 0.2, 0.002);
        assert_eq!(part["unmet"], json!([]));
        close(&json!(made(&folder).shape.distance(&read(&folder, "part.step").shape).unwrap()), 0.2, 1e-4);
    }
}

#[test]
fn a_size_that_the_selection_rules_out_is_unmet_or_refused() {
    let folder = plate();
    let answer = knit(&folder, HOLE, "Ø20 pin", &[], 1);
    assert!(answer["reason"].as_str().unwrap().contains("Ø20 cannot go into face"), "{answer}");
    assert_eq!(folder.names(), ["part.step"]);
    let unmet = &knit(&folder, HOLE, "Ø6 x 20 dowel pin", &[], 0)["parts"][0]["unmet"];
    assert!(unmet[0].as_str().unwrap().starts_with("Ø6"), "{unmet}");
}

#[test]
fn a_ring_in_a_groove_is_captive() {
    let spool = rod(10.0, [0.0; 2], [0.0, 14.0])
        .fused(&[[0.0, 2.0], [12.0, 14.0]].map(|ends| rod(30.0, [0.0; 2], ends)))
        .unwrap();
    let folder = folder_of(&[("part.step", &spool.simplified())]);
    assert_eq!(knit(&folder, "5,0,7", "bushing, 16 OD x 10 ID x 6 long", &[], 0)["parts"][0]["captive"], true);
}

#[test]
fn a_bracket_that_slides_on_is_not_captive() {
    let folder = folder_of(&[("part.step", &block([-6.0, 0.0, 0.0], [6.0, 23.0, 16.0]))]);
    let sides = ["--at", "-6,9,9", "--at", "6,9,9"];
    let part = &knit(&folder, "1,9,0", "U-bracket, 16 x 20 x 14 overall, 2 thick", &sides, 0)["parts"][0];
    assert_eq!((&part["captive"], &part["unmet"]), (&json!(false), &json!([])));
}

#[test]
fn a_ball_rests_in_its_race() {
    let groove = Shape::revolved(&Outline::circle(2.6).mapped(|corner| corner + Vec2::new(14.0, 0.0))).unwrap();
    let folder = folder_of(&[("part.step", &rod(25.0, [0.0; 2], [-4.0, 4.0]).without([&groove]).unwrap())]);
    let part = &knit(&folder, "0,11.4,0", "Ø5 bearing ball", &[], 0)["parts"][0];
    close(&part["volume_mm3"], 65.45, 0.1);
    close(&part["contacts"][0]["gap_mm"], 0.0, 0.005);
}

#[test]
fn a_seed_gives_the_same_file_and_a_count_different_parts() {
    let folder = plate();
    let parts = knit(&folder, TOP, "a bracket", &["--count", "3", "--seed", "7"], 0)["parts"].take();
    assert_eq!(folder.names(), ["made-2.step", "made-3.step", "made.step", "part.step"]);
    let first = folder.read("made.step");
    assert!(first != folder.read("made-2.step") && first != folder.read("made-3.step"));
    assert_eq!(knit(&folder, TOP, "a bracket", &["--count", "3", "--seed", "7"], 0)["parts"], parts);
    assert!(first == folder.read("made.step"));
}

#[test]
fn meshes_for_printing_have_the_volume_of_the_solid() {
    let folder = plate();
    for name in ["made.stl", "made.3mf"] {
        let answer = folder.json(&["knit", "part.step", "--at", HOLE, "--prompt", "Ø8 x 20 pin", "-o", name], 0);
        close(&answer["parts"][0]["volume_mm3"], read_mesh(&folder.path(name)).unwrap().volume(), 10.0);
    }
}

#[test]
fn a_bad_request_gets_its_cause_and_writes_nothing() {
    let folder = plate();
    let before = folder.read("part.step");
    let refused =
        |options: &[&str], code, cause| drop(folder.error(&[&["knit", "part.step"], options].concat(), code, cause));
    refused(&["--faces", "8", "--prompt", "pin", "-o", "a.step"], "usage", "no face 8");
    refused(&["--faces", "0", "--prompt", "pin", "-o", "a.step"], "usage", "no face 0");
    refused(&["--at", "0,0,50", "--prompt", "pin", "-o", "a.step"], "usage", "on no face");
    refused(&["--at", "20,0,0", "--prompt", "pin", "-o", "a.step"], "usage", "on the edge");
    refused(&["--faces", "1", "--prompt", " ", "-o", "a.step"], "usage", "prompt is empty");
    refused(&["--faces", "1", "--prompt", "pin", "-o", "a.obj"], "usage", "must end in");
    refused(&["--faces", "1", "--prompt", "pin", "-o", "./part.step"], "usage", "would replace");
    refused(&["--faces", "1", "--prompt", "pin", "-o", "a.step", "--clearance", "-1"], "usage", "clearance");
    assert!(folder.names() == ["part.step"] && folder.read("part.step") == before);
}

#[test]
fn a_missing_or_damaged_model_is_named() {
    let folder = plate();
    let refused = |code, cause| {
        drop(folder.error(
            &["knit", "part.step", "--faces", "1", "--prompt", "pin", "-o", "a.step", "--model", "m"],
            code,
            cause,
        ))
    };
    refused("io", "m/manifest.json: the model file is missing");
    folder.write("m/manifest.json", std::fs::read(repository("models/knit/manifest.json")).unwrap());
    refused("io", "m/encoder.onnx: the model file is missing");
    folder.write("m/encoder.onnx", "not a network");
    refused("bad_file", "m/encoder.onnx: the model file is damaged");
}

#[test]
fn doctor_says_where_the_networks_run() {
    let folder = Folder::with(&[]);
    let found = folder.json(&["doctor"], 0);
    assert!(found["device"] == "cpu" && found["device_reason"].as_str().unwrap().contains("without CUDA"), "{found}");
    assert_eq!(found["problems"], json!([]));
    folder.error(&["doctor", "--device", "cuda"], "engine", "CUDA was asked for");
}
