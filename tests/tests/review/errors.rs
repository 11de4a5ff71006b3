//! Each type of error is named, placed and undone, from each kind of reference.

use serde_json::Value;

use crate::case::{Case, Look, STAND, solid, with};

/// Returns the fixed program and the finding for each kind of reference.
#[track_caller]
fn found(wrong: &str, kind: &str) -> [(String, Value); 3] {
    [Look::Pen, Look::Shaded, Look::Mesh].map(|look| {
        let case = Case::of(STAND, look);
        let result = case.review(wrong, &[]);
        assert_eq!(result["verdict"], "fixed", "{look:?}: {result:#}");
        let [finding] = &result["findings"].as_array().unwrap()[..] else { panic!("{look:?}: {result:#}") };
        assert_eq!(finding["type"], kind, "{look:?}: {result:#}");
        assert!(finding["feedback"].as_str().unwrap().split_whitespace().count() <= 75);
        (case.fixed(), finding.clone())
    })
}

#[track_caller]
fn undone(wrong: &str, kind: &str, (block, line): (usize, usize), feedback: &str) {
    for (fixed, finding) in found(wrong, kind) {
        assert_eq!(fixed, STAND);
        assert!(finding["block"] == block && finding["line"] == line, "{finding:#}");
        assert!(finding["feedback"].as_str().unwrap().contains(feedback), "{finding:#}");
    }
}

#[test]
fn position() {
    let feedback = "The rod of `post` at the left sits 6 mm too far forward. \
        In block 4, line 10, the y of `translate` is `24`; it should be `30`.";
    undone(&with(STAND, "[10, 30, 5]", "[10, 24, 5]"), "position", (4, 10), feedback);
}

#[test]
fn size() {
    undone(&with(STAND, "d = 6, h = 7", "d = 9, h = 7"), "size", (3, 8), "is 3 mm too large in diameter");
}

#[test]
fn rotation() {
    undone(&with(STAND, "[0, 0, 30]", "[0, 0, 75]"), "rotation", (5, 11), "is turned 45° out of line");
}

#[test]
fn constant() {
    undone(&with(STAND, "width = 60", "width = 75"), "constant", (1, 1), "is 15 mm too wide");
}

#[test]
fn logic() {
    undone(&with(STAND, "[0:2]", "[0:1]"), "logic", (3, 8), "A hole of about 6 × 6 × 7 mm is missing");
}

#[test]
fn redundant_block() {
    undone(&format!("{STAND}translate([40, 20, 9]) sphere(6);\n"), "redundant_block", (7, 13), "The ball");
}

#[test]
fn primitive() {
    undone(&with(STAND, "cylinder(h = 30, d = 8)", "cube([8, 8, 30])"), "primitive", (2, 4), "should be cylindrical");
}

#[test]
fn missing_block() {
    let right = solid(STAND).volume();
    for (fixed, _) in found(&with(STAND, "translate([50, 10, 5]) cube([6, 10, 9]);\n", ""), "missing_block") {
        assert!((solid(&fixed).volume() - right).abs() < 25.0, "{fixed}");
    }
}

#[test]
fn a_missing_call_uses_the_authors_module() {
    for (fixed, _) in found(&with(STAND, "translate([10, 30, 5]) post();\n", ""), "missing_block") {
        assert!(fixed.contains("translate([10, 30, 5]) post();"), "{fixed}");
    }
}

#[test]
fn two_errors_are_two_findings() {
    let case = Case::of(STAND, Look::Pen);
    let result = case.review(with(&with(STAND, "h = 30", "h = 22"), "[50, 10, 5]", "[50, 18, 5]"), &[]);
    assert_eq!(result["findings"].as_array().unwrap().len(), 2, "{result:#}");
    assert_eq!(case.fixed(), STAND);
}

#[test]
fn three_errors_are_all_undone() {
    let wrong = with(&with(&with(STAND, "width = 60", "width = 85"), "h = 30", "h = 18"), "[0:2]", "[0:1]");
    let case = Case::of(STAND, Look::Pen);
    let result = case.review(wrong, &[]);
    assert_eq!((result["verdict"].as_str(), &*case.fixed()), (Some("fixed"), STAND), "{result:#}");
}

#[test]
fn the_cameras_are_found_without_the_main_body() {
    let rest = "cube([12, 9, 5]);\ntranslate([0, 0, 5]) cube([4, 6, 14]);\n";
    let right = format!("{rest}translate([12, -20, 0]) cube([70, 45, 10]);\n");
    let case = Case::of(&right, Look::Pen);
    let result = case.review(rest, &[]);
    assert!(result["verdict"] == "fixed" && result["findings"][0]["type"] == "missing_block", "{result:#}");
    assert!((solid(&case.fixed()).volume() / solid(&right).volume() - 1.0).abs() < 0.02, "{}", case.fixed());
}

#[test]
fn a_missing_circle_goes_back_into_its_profile() {
    let right = "$fn = 48;\nlinear_extrude(8) difference() {\n    union() {\n        square([40, 50]);\n        \
        translate([40, 25]) circle(r = 20);\n    }\n    translate([40, 25]) circle(r = 12);\n}\ncube([8, 50, 30]);\n";
    let case = Case::of(right, Look::Mesh);
    case.review(with(right, "        translate([40, 25]) circle(r = 20);\n", ""), &[]);
    assert_eq!(case.fixed(), right);
}
