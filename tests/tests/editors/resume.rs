//! A later review goes on from the last one, and says what a first review would.

use cadreview_geometry::{Vec3, read_mesh};
use cadreview_tests::{Folder, repository};
use cadreview_views::{Camera, Style, Surface, draw};
use serde_json::Value;

use crate::plate::{RIGHT, folder, wrong};
use crate::watch::save;
use crate::watcher::Watcher;

/// Holds the right plate as `a.png` and `b.png`.
fn pictured() -> Folder {
    let (folder, size) = (folder(), (640, 500));
    let surface = Surface::new(read_mesh(&folder.path("right plate.stl")).unwrap());
    for (name, azimuth) in [("a.png", 32.0), ("b.png", 140.0)] {
        let camera = Camera::orbiting(&surface.bounds, azimuth, 35.0, Vec3::z()).filling(size, 0.9);
        draw::pen(&surface, &camera, size, Style::SeeThrough).save(folder.path(name)).unwrap();
    }
    folder
}

fn applied(program: &str, result: &Value) -> String {
    let findings = result["findings"].as_array().unwrap().iter();
    let mut edits: Vec<_> = findings.flat_map(|finding| finding["edits"].as_array().unwrap()).collect();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit["start"].as_u64()));
    edits.iter().fold(program.to_owned(), |mut text, edit| {
        let [start, end] = ["start", "end"].map(|name| edit[name].as_u64().unwrap() as usize);
        text.replace_range(start..end, edit["text"].as_str().unwrap());
        text
    })
}

#[test]
fn later_saves_are_mended_with_no_search() {
    let folder = pictured();
    folder.write("model.scad", wrong());
    let watcher = Watcher::start(&folder, &["model.scad", "a.png", "b.png"]);
    let first = watcher.expect("fixed");
    assert!(watcher.has_searched());
    let unsearched = |program: &str, verdict: &str| {
        save(&folder, "model.scad", program);
        let result = watcher.expect(verdict);
        assert!(!watcher.has_searched(), "{program}");
        result
    };

    let commented = format!("// größer\n\n{}", wrong());
    let result = unsearched(&commented, "fixed");
    assert_eq!(applied(&commented, &result), format!("// größer\n\n{RIGHT}"));
    let (was, is) = (&first["findings"][0], &result["findings"][0]);
    assert_eq!(is["feedback"], was["feedback"].as_str().unwrap().replace("line 3", "line 5"));

    let other_value = RIGHT.replace("[10,", "[25,");
    let result = unsearched(&other_value, "fixed");
    assert_eq!(applied(&other_value, &result), RIGHT);
    assert!(result["findings"][0]["feedback"].as_str().unwrap().contains("15 mm too far right"), "{result}");

    let two_errors = other_value.replace("3, 12]", "3, 20]");
    assert_eq!(applied(&two_errors, &unsearched(&two_errors, "fixed")), RIGHT);

    // A longer cutter makes the same hole, and stays.
    let longer = RIGHT.replace("h = 6", "h = 9");
    let harmless = longer.replace("3, 12]", "3, 18]");
    assert_eq!(applied(&harmless, &unsearched(&harmless, "fixed")), longer);

    unsearched(RIGHT, "match");
    let stray = format!("{RIGHT}translate([30, 12, 4]) sphere(5);\n");
    let result = unsearched(&stray, "fixed");
    assert_eq!((&result["findings"][0]["type"], applied(&stray, &result)), (&"redundant_block".into(), RIGHT.into()));
}

#[test]
fn what_the_memory_cannot_explain_is_reviewed_afresh() {
    let folder = pictured();
    folder.write("model.scad", RIGHT);
    let watcher = Watcher::start(&folder, &["model.scad", "a.png", "b.png"]);
    watcher.expect("match");

    // No picture tells where the object stands, or which way it faces.
    save(&folder, "model.scad", format!("rotate([0, 0, 70]) union() {{\n{RIGHT}}}\n"));
    watcher.expect("match");

    save(&folder, "model.scad", RIGHT);
    watcher.expect("match");
    // Turned half round, by changes that could each be put back.
    let turned = RIGHT.replace("[10, 8,", "[30, 16,").replace("cube([6,", "translate([34, 21, 0]) cube([6,");
    save(&folder, "model.scad", turned);
    watcher.expect("match");

    save(&folder, "model.scad", RIGHT);
    watcher.expect("match");
    save(&folder, "model.scad", RIGHT.replace("cube([6, 3, 12]);\n", ""));
    assert_eq!(watcher.expect("fixed")["findings"][0]["type"], "missing_block");
}

#[test]
fn dimensions_still_count_in_a_later_review() {
    let program = std::fs::read_to_string(repository("examples/angle/angle.scad")).unwrap().replace("5.2", "5.5");
    let folder = Folder::with(&[("model.scad", &program)]);
    let watcher = Watcher::start(&folder, &["model.scad", repository("examples/angle/angle.pdf").to_str().unwrap()]);
    watcher.expect("match");
    let slightly_off = program.replace("5.5", "5.42");
    save(&folder, "model.scad", &slightly_off);
    assert_eq!(applied(&slightly_off, &watcher.expect("fixed")), program);
}
