//! The smallest input of each kind on which a target in `fuzz/` has failed.

use cadreview_tests::Folder;

use crate::limits::{REVIEW, refused};
use crate::{dxf, svg};

#[test]
fn svg_arcs_too_large_to_divide() {
    for shape in
        [r#"<path d="M1 1A9 1e95 30 1 0 1 30"/>"#, r#"<path d="M1 1A9 5 30 1 0 1 1e70"/>"#, r#"<circle r="1e38"/>"#]
    {
        refused(REVIEW, "a.svg", svg(shape), "coordinate");
    }
}

#[test]
fn a_dxf_ellipse_far_wider_than_its_major_axis() {
    let ellipse = dxf("", "0 ELLIPSE 11 5 21 1 40 5e119 42 6.2");
    let folder = Folder::with(&[("model.scad", "cube(1);"), ("a.dxf", &ellipse)]);
    let review = ["review", "--json", "model.scad", "a.dxf", "--memory-limit", "800", "--time-limit", "1"];
    assert_eq!(folder.run(&review).json()["verdict"], "inconclusive");
}
