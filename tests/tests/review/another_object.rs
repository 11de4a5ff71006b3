//! The longest search there is. Tests start in order of their names, so it runs beside the others.

use crate::case::{Case, Look, STAND};

#[test]
fn is_never_matched_and_changes_nothing() {
    let mug = "difference() { cylinder(d = 40, h = 50); translate([0, 0, 3]) cylinder(d = 34, h = 50); }
        translate([22, 0, 25]) rotate([90, 0, 0]) rotate_extrude() translate([12, 0]) square(4, true);";
    for look in [Look::Pen, Look::Shaded, Look::Mesh] {
        let case = Case::of(mug, look);
        let result = case.review(STAND, &[]);
        assert!(result["verdict"] == "inconclusive" || result["verdict"] == "differs", "{look:?}: {result:#}");
        assert!(result["reason"].is_string());
        assert_eq!(case.fixed(), STAND);
    }
}
