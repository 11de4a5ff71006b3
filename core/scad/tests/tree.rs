//! The nodes that statements give.

mod common;

use cadreview_geometry::{Facets, Kind, Node, Vec2, Vec3};
use common::{first_path, run};

const FACETS: Facets = Facets { count: 0.0, angle: 12.0, size: 2.0 };

/// The tree as the source text of each node's origin.
fn outline(text: &str) -> String {
    fn write(nodes: &[Node], text: &str) -> String {
        let one = |node: &Node| match &node.children[..] {
            [] => text[node.origin.range()].to_owned(),
            children => format!("{} {{{}}}", &text[node.origin.range()], write(children, text)),
        };
        nodes.iter().map(one).collect::<Vec<_>>().join(" ")
    }
    write(&run(text).unwrap().root.children, text)
}

fn kind(text: &str) -> Kind {
    first_path(text).remove(0)
}

#[test]
fn the_path_to_a_shape_is_its_call_stack() {
    let text = "module m() color(\"red\") children(0);\nfor (i = [1, 2]) #if (i > 1) m() cube(i);";
    assert_eq!(outline(text), "for (i = [1, 2]) {if (i > 1) {m() {color(\"red\") {children(0) {cube(i)}}}}}");
}

#[test]
fn statements_that_give_nothing_are_not_subtracted_from() {
    let text = "difference() { %cube(1); *cube(2); echo(); if (false) cube(3); unknown(); cube(4); group(); }";
    assert_eq!(outline(text), "difference() {cube(4) group()}");
}

#[test]
fn background_before_a_single_child_is_ignored() {
    assert_eq!(outline("module m() { %children(0); %children(); } m() cube();"), "m() {children(0) {cube()}}");
}

#[test]
fn the_first_root_modifier_picks_the_model() {
    assert_eq!(outline("cube(1); %scale(2) !hull() { !cube(2); cube(3); } !cube(4);"), "hull() {cube(2) cube(3)}");
}

#[test]
fn arguments_are_read_as_leniently_as_in_openscad() {
    let cylinder = |height, bottom, top| Kind::Cylinder { height, bottom, top, center: false, facets: FACETS };
    assert_eq!(kind("cylinder(5, 2);"), cylinder(5.0, 2.0, 1.0));
    assert_eq!(kind("cylinder(r = 9, d = 4, r2 = 3, h = \"tall\", center = 1);"), cylinder(1.0, 2.0, 3.0));
    assert_eq!(kind("cube([2, undef, 4], true);"), Kind::Cube { size: Vec3::new(2.0, 1.0, 1.0), center: true });
    assert_eq!(kind("square([2, 3, 4]);"), Kind::Square { size: Vec2::repeat(1.0), center: false });
    assert_eq!(kind("circle(3, $fs = 0);"), Kind::Circle { radius: 3.0, facets: Facets { size: 0.01, ..FACETS } });
    assert_eq!(kind("offset(delta = 2, chamfer = true);"), Kind::Offset { delta: 2.0, radius: None, chamfer: true });
    assert_eq!(kind("resize([4], [0, 1]);"), Kind::Resize { size: Vec3::x() * 4.0, auto: [false, true, false] });
    assert_eq!(kind("rotate_extrude(angle = -400);"), Kind::RotateExtrude { angle: 360.0, facets: FACETS });
    assert!(matches!(kind("linear_extrude(5, true);"), Kind::LinearExtrude { height: 5.0, center: false, .. }));
    assert!(
        matches!(kind("polygon([[0,0],[1,0],[0,1]], [[0,1,7,2]]);"), Kind::Polygon { paths, .. } if paths == [[0, 1, 2]])
    );
    assert!(matches!(first_path("linear_extrude(file = \"a.dxf\") cube();")[1], Kind::Import { .. }));
}

#[test]
fn transforms_move_points_exactly() {
    for (call, expected) in [
        ("translate([1, 1])", [2.0, 3.0, 3.0]),
        ("translate(5)", [1.0, 2.0, 3.0]),
        ("scale([2, 3])", [2.0, 6.0, 3.0]),
        ("rotate(90)", [-2.0, 1.0, 3.0]),
        ("rotate([90, 0, 90])", [3.0, 1.0, 2.0]),
        ("rotate(180, [1, 1, 0])", [2.0, 1.0, -3.0]),
        ("mirror([0, 5, 0])", [1.0, -2.0, 3.0]),
        ("mirror([0, 0, 0])", [1.0, 2.0, 3.0]),
        ("multmatrix([[1, 1, 0, 10]])", [13.0, 2.0, 3.0]),
    ] {
        let Kind::Transform(matrix) = kind(&format!("{call} cube();")) else { panic!("{call} is no transform") };
        assert_eq!((*matrix * Vec3::new(1.0, 2.0, 3.0).push(1.0)).xyz(), Vec3::from(expected), "{call}");
    }
    assert_eq!(first_path("scale(1/0) cube();"), [Kind::Union]);
}
