//! What a review may claim.

use cadreview_tests::{Folder, repository};

use crate::case::{Case, Look, STAND, with};

const LOOKS: [Look; 4] = [Look::Pen, Look::Opaque, Look::Shaded, Look::Mesh];

#[test]
fn a_right_program_matches() {
    for look in LOOKS {
        let case = Case::of(STAND, look);
        let result = case.review(STAND, &[]);
        assert!(result["verdict"] == "match" && result["findings"].as_array().unwrap().is_empty(), "{result:#}");
        assert!((0.05..0.5).contains(&result["resolution_mm"].as_f64().unwrap()), "{result:#}");
        assert_eq!(case.fixed(), STAND);
    }
}

#[test]
fn a_tolerance_ignores_smaller_differences_only() {
    for look in [Look::Pen, Look::Shaded, Look::Mesh] {
        let (case, wrong) = (Case::of(STAND, look), with(STAND, "h = 30", "h = 31.5"));
        let result = case.review(&wrong, &["--tolerance", "2"]);
        assert!(result["verdict"] == "match" && result["resolution_mm"] == 2.0, "{look:?}: {result:#}");
        assert_eq!(case.review(&wrong, &["--tolerance", "0.5"])["verdict"], "fixed", "{look:?}");
        assert_eq!(case.fixed(), STAND);
    }
}

#[test]
fn equal_inputs_give_equal_results() {
    let (case, wrong) = (Case::of(STAND, Look::Pen), with(STAND, "translate([50, 10, 5]) cube([6, 10, 9]);\n", ""));
    assert_eq!(case.review(&wrong, &[]), case.review(&wrong, &[]));
}

#[test]
fn the_readme_example_is_repaired() {
    let (folder, example) = (Folder::with(&[]), repository("examples/bracket"));
    let [program, front, side] =
        ["bracket.scad", "front.png", "side.png"].map(|name| example.join(name).display().to_string());
    assert_eq!(folder.json(&["review", &program, &front, &side, "--fix", "fixed.scad"], 1)["verdict"], "fixed");
    let right = with(&std::fs::read_to_string(&program).unwrap(), "width - 16", "width - 12");
    assert_eq!(String::from_utf8(folder.read("fixed.scad")).unwrap(), right);
    assert_eq!(folder.json(&["review", "fixed.scad", &front, &side], 0)["verdict"], "match");
}

#[test]
fn a_small_program_is_not_rewritten_into_another_object() {
    let (case, boxes) =
        (Case::of("cylinder(h = 40, d = 30);", Look::Mesh), "cube([30, 30, 40]); translate([40, 0, 0]) cube(12);");
    assert_eq!(case.review(boxes, &[])["verdict"], "inconclusive");
    assert_eq!(case.fixed(), boxes);
}

#[test]
fn a_value_that_the_pictures_leave_open_is_not_called_fixed() {
    // Any rib lower than the roof is out of sight.
    let hut = |rib: u32| {
        format!(
            "difference() {{ cube([50, 30, 20]); translate([3, 3, -1]) cube([44, 24, 18]); }}
            translate([4, 4, 20]) cube([9, 6, 5]);
            rib = {rib};
            translate([24, 8, 0]) cube([8, 14, rib]);
            translate([38, 8, 0]) cube([4, 14, rib]);"
        )
    };
    let result = Case::of(&hut(8), Look::Shaded).review(hut(27), &[]);
    assert!(result["verdict"] == "differs" && result["findings"][0]["line"] == 3, "{result:#}");
    assert!(result["reason"].as_str().unwrap().contains("another side"), "{result:#}");
}

#[test]
fn a_fix_never_works_by_breaking_a_statement() {
    // With no `translate`, the ring would cross its axis and vanish, which is cheap and fits well.
    let ring = |offset: &str| {
        format!(
            "cube([40, 30, 4]); translate([5, 5, 4]) cube(8);
        module ring() rotate_extrude() translate([{offset}, 0]) circle(2); translate([20, 15, 2]) ring();"
        )
    };
    let case = Case::of(&ring("2.5"), Look::Shaded);
    case.review(ring("30"), &[]);
    assert_eq!(case.folder.run(&["render", "fixed.scad", "-o", "fixed.stl"]).expect(0).stderr, "");
    assert_ne!(case.fixed(), ring("30"));
}
