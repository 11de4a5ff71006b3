//! What written dimensions decide for a program.

use cadreview_tests::Folder;
use serde_json::{Value, json};

use crate::plate::{FIGURES, PROGRAM, drawing, linear, with_status};

/// The result, and the fixed program.
#[track_caller]
fn review(program: &str, figures: [&str; 5], verdict: &str) -> (Value, String) {
    let folder = Folder::with(&[("plate.scad", program), ("plate.svg", &drawing(figures))]);
    let review = folder.run(&["--json", "review", "plate.scad", "plate.svg", "--fix", "fixed.scad"]).json();
    assert_eq!(review["verdict"], verdict, "{review:#}");
    (review, String::from_utf8(folder.read("fixed.scad")).unwrap())
}

fn with(number: usize, figure: &str) -> [&str; 5] {
    let mut figures = FIGURES;
    figures[number] = figure;
    figures
}

#[test]
fn a_faceted_hole_matches_a_drawn_circle_and_every_dimension_is_listed() {
    let (review, _) = review(PROGRAM, FIGURES, "match");
    assert_eq!(with_status(&review, "agrees"), ["2× Ø5", "30", "40", "60", "8"]);
    let view = &review["references"][0]["views"][0];
    assert_eq!((&view["scale"], &view["from"]), (&json!(2.0), &json!([0.0, 0.0, 1.0])));
}

#[test]
fn a_pitch_that_is_half_a_millimetre_off_is_fixed_exactly() {
    let (review, fixed) = review(&PROGRAM.replace("pitch = 30", "pitch = 30.5"), FIGURES, "fixed");
    assert_eq!(fixed, PROGRAM);
    let pitch = review["dimensions"].as_array().unwrap().iter().find(|it| it["text"] == "30").unwrap();
    assert_eq!(
        [&pitch["status"], &pitch["measured"], &pitch["fixed"]],
        [&json!("disagrees"), &json!(30.5), &json!(30.0)]
    );
}

#[test]
fn a_written_figure_outranks_its_line() {
    let right = PROGRAM.replace("hole = 5", "hole = 5.35");
    review(&right, with(4, "2× Ø5,35"), "match");
    let (found, fixed) = review(PROGRAM, with(4, "2× Ø5,35"), "fixed");
    assert_eq!(fixed, right);
    assert!(found["findings"][0]["feedback"].as_str().unwrap().contains("Ø5,35, and the model measures 5 mm"));
}

#[test]
fn a_size_may_use_its_tolerance_and_no_more() {
    review(&PROGRAM.replace("pitch = 30", "pitch = 30.15"), with(3, "30 ±0.2"), "match");
    assert_eq!(review(&PROGRAM.replace("pitch = 30", "pitch = 30.25"), with(3, "30 ±0.2"), "fixed").1, PROGRAM);
}

#[test]
fn a_model_that_is_too_large_all_over_is_caught() {
    let scaled = |times: &str| PROGRAM.replace("difference", &format!("scale({times}) difference"));
    let (found, fixed) = review(&scaled("1.1"), FIGURES, "fixed");
    assert_eq!((with_status(&found, "disagrees").len(), fixed), (5, scaled("1")));
}

#[test]
fn inches_are_read_whether_or_not_they_are_named() {
    let program = PROGRAM.replace("difference", "scale(1.27) difference");
    for width in ["3.000\"", "3.000"] {
        let (found, _) = review(&program, [width, "2.000", ".400", "1.500", "2X Ø.250"], "match");
        assert_eq!(with_status(&found, "agrees").len(), 5);
    }
}

#[test]
fn too_few_holes_for_a_count_disagree() {
    let (found, _) = review(PROGRAM, with(4, "3× Ø5"), "differs");
    assert_eq!(with_status(&found, "disagrees"), ["3× Ø5"]);
}

#[test]
fn what_no_view_shows_is_named() {
    let pocket = PROGRAM.replace("}\n", "    translate([25, 25, -1]) cube([10, 5, 3]);\n}\n");
    assert_eq!(review(&pocket, FIGURES, "match").0["unseen_lines"], json!([8]));
}

#[test]
fn a_plate_whose_many_holes_are_all_too_small_is_still_seen_from_above() {
    let holes = (0..24).map(|n| format!(r#"<circle cx="{}" cy="{}" r="4"/>"#, 60 + 14 * (n % 8), 50 + 12 * (n / 8)));
    let sheet = drawing(FIGURES).replace("<circle cx=\"80\"", &(holes.collect::<String>() + "<circle cx=\"80\""));
    let more = "    for (i = [0:7], j = [0:2]) translate([5 + 7 * i, 35 - 6 * j, -1]) cylinder(d = 4, h = 10);\n}";
    let right = PROGRAM.replace('}', more);
    let folder = Folder::with(&[("plate.scad", &right.replace("d = 4", "d = 3.2")), ("plate.svg", &sheet)]);
    assert_eq!(folder.json(&["review", "plate.scad", "plate.svg", "--fix", "fixed.scad"], 1)["verdict"], "fixed");
    assert_eq!(folder.read("fixed.scad"), right.as_bytes());
}

#[test]
fn a_dimensioned_view_that_is_left_out_rules_out_a_match() {
    let other = r#"<path d="M200 100h60v50l-25 20l-35-45z" stroke-width=".5"/>"#.to_owned()
        + &linear([200.0, 260.0], [99.0, 88.0], 0.0, "30");
    let sheet = drawing(FIGURES).replace("</g></svg>", &(other + "</g></svg>"));
    let folder = Folder::with(&[("plate.scad", PROGRAM), ("plate.svg", &sheet)]);
    let review = folder.json(&["review", "plate.scad", "plate.svg"], 1);
    assert!(
        review["verdict"] == "inconclusive" && review["reason"].as_str().unwrap().contains("left out"),
        "{review:#}"
    );
}
