//! 2D shapes.

use cadreview_geometry::{Kind, Node, Text};

use crate::build::*;

#[test]
fn polygons_fill_by_parity_in_either_direction() {
    assert_near(area(&polygon(&[[0.0, 0.0], [0.0, 2.0], [2.0, 0.0]])), 2.0);
    assert_near(area(&polygon(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]])), 2.0);
    assert_near(area(&scaled([-1.0, 1.0, 1.0], frame())), 96.0);
}

#[test]
fn flat_shapes_combine() {
    let pair = || [square([2.0; 2]), moved([1.0, 1.0, 0.0], square([2.0; 2]))];
    for (kind, expected) in [
        (Kind::Union, 7.0),
        (Kind::Difference, 3.0),
        (Kind::Intersection, 1.0),
        (Kind::Hull, 8.0),
        (Kind::Minkowski, 16.0),
    ] {
        assert_near(area(&node(kind, pair())), expected);
    }
}

#[test]
fn offsets_have_three_kinds_of_corner() {
    let offset = |delta, radius, chamfer| node(Kind::Offset { delta, radius, chamfer }, [frame()]);
    assert_near(area(&offset(0.5, None, false)), 120.0);
    assert_near(area(&offset(-1.0, None, false)), 48.0);
    assert_near(area(&offset(2.0, None, true)), 180.0 + 32.0 * (2.0_f64.sqrt() - 1.0));
    assert_near(area(&offset(2.0, Some(sides(12)), false)), 192.0);
    // Eleven sides are 2.75 to a corner: two whole steps and a remainder.
    assert_eq!(outlines(&offset(2.0, Some(sides(11)), false))[0].len(), 16);
}

#[test]
fn a_sum_closes_a_hole_that_the_tool_covers() {
    assert_near(area(&node(Kind::Minkowski, [frame(), square([1.0; 2])])), 120.0);
    assert_near(area(&node(Kind::Minkowski, [frame(), square([3.0; 2])])), 169.0);
    assert_near(area(&node(Kind::Minkowski, [frame(), frame()])), 400.0);
}

#[test]
fn projections_cut_at_zero_or_cast_a_shadow() {
    let projected =
        |cut, z| area(&node(Kind::Projection { cut }, [moved([0.0, 0.0, z], cylinder(2.0, [1.0, 3.0], sides(4)))]));
    assert_near(projected(false, 5.0), 18.0);
    assert_near(projected(true, -1.0), 8.0);
    assert_near(projected(true, 0.0), 2.0);
    assert_near(projected(true, -2.0), 18.0);
}

fn text(text: &str, halign: &str, valign: &str) -> Node {
    let [text, font, halign, valign, direction, language, script] =
        [text, "Liberation Sans:style=Regular", halign, valign, "", "en", ""].map(str::to_owned);
    cadreview_geometry::register_font(
        concat!(env!("CARGO_MANIFEST_DIR"), "/fonts/LiberationSans-Regular.ttf").as_ref(),
    );
    let text =
        Text { text, size: 10.0, font, halign, valign, spacing: 1.0, direction, language, script, facets: DEFAULT };
    node(Kind::Text(text.into()), [])
}

/// The bounds are those of OpenSCAD 2021.01 with the same font.
#[test]
fn text_is_sized_kerned_and_aligned_as_in_openscad() {
    let word = |halign, valign| extent(&text("AVé g", halign, valign));
    assert_spans(word("left", "baseline"), [0.027, -2.882, 0.0], [35.227, 10.226, 0.0]);
    assert_spans(word("center", "center"), [-17.944, -6.466, 0.0], [17.256, 6.642, 0.0]);
    assert_spans(word("right", "top"), [-35.914, -12.87, 0.0], [-0.715, 0.239, 0.0]);
    assert_eq!(outlines(&text("B", "left", "baseline")).len(), 3);
}
