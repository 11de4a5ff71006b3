//! Booleans, hulls and Minkowski sums of solids.

use cadreview_geometry::{Kind, Mat4, Node, Shape, Vec3};

use crate::build::*;

fn overlapping_cubes() -> [Node; 2] {
    [cube([2.0; 3]), moved([1.0; 3], cube([2.0; 3]))]
}

#[test]
fn overlapping_cubes_combine() {
    for (kind, volume) in [(Kind::Union, 15.0), (Kind::Difference, 7.0), (Kind::Intersection, 1.0), (Kind::Hull, 20.0)]
    {
        assert_near(solid(&node(kind, overlapping_cubes())).volume(), volume);
    }
}

#[test]
fn faces_that_touch_fuse_despite_rounding() {
    let stack = [cube([1.0, 1.0, 0.3]), moved([0.0, 0.0, 0.1], moved([0.0, 0.0, 0.2], cube([1.0, 1.0, 0.7])))];
    assert_near(surface_area(&solid(&node(Kind::Union, stack))), 6.0);
}

#[test]
fn a_flush_cut_leaves_no_film() {
    let cut = [cube([3.0, 3.0, 0.1 + 0.2]), moved([1.0, 1.0, 0.0], cube([1.0, 1.0, 0.3]))];
    assert_near(surface_area(&solid(&node(Kind::Difference, cut))), 16.0 + 16.0 * 0.3);
}

/// OpenSCAD moves the union exactly and cuts the cutter to its grid, so the hole stays covered.
#[test]
fn a_film_that_openscad_leaves_is_left() {
    let body = moved([0.0, 0.0, 0.1], node(Kind::Union, [cube([3.0; 3]), cube([1.0; 3])]));
    let cut = node(Kind::Difference, [body, moved([1.0, 1.0, 0.1], cube([1.0, 1.0, 3.0]))]);
    assert_near(surface_area(&solid(&cut)), 54.0 + 12.0);
}

#[test]
fn separate_parts_are_cut_and_joined_by_one_solid() {
    let row = || node(Kind::Union, (0..20).map(|i| moved([f64::from(2 * i), 0.0, 0.0], cube([1.0; 3]))));
    let bar = || moved([0.0, 0.5, 0.5], cube([20.0, 1.0, 1.0]));
    for (kind, volume) in [(Kind::Union, 37.5), (Kind::Difference, 17.5), (Kind::Intersection, 2.5)] {
        assert_near(solid(&node(kind, [row(), bar()])).volume(), volume);
    }
}

#[test]
fn the_first_child_decides_the_dimension() {
    assert_near(area(&node(Kind::Union, [square([2.0; 2]), cube([5.0; 3])])), 4.0);
    assert_near(solid(&node(Kind::Difference, [cube([5.0; 3]), square([2.0; 2])])).volume(), 125.0);
    assert_near(solid(&extruded(1.0, 0.0, 1.0, node(Kind::Union, [square([2.0; 2]), cube([5.0; 3])]))).volume(), 4.0);
    assert_eq!(shape(&node(Kind::Union, [square([0.0; 2]), cube([1.0; 3])])), Ok(Shape::Empty));
}

#[test]
fn empty_children_count_only_where_they_should() {
    let (empty, unit) = (|| cube([0.0; 3]), || cube([1.0; 3]));
    for kind in [Kind::Union, Kind::Difference, Kind::Hull, Kind::Minkowski] {
        assert_near(solid(&node(kind, [unit(), empty()])).volume(), 1.0);
    }
    assert_eq!(shape(&node(Kind::Difference, [empty(), unit()])), Ok(Shape::Empty));
    assert_eq!(shape(&node(Kind::Intersection, [unit(), empty()])), Ok(Shape::Empty));
}

#[test]
fn a_flattened_solid_still_gives_its_points_to_a_hull() {
    let plate = || scaled([1.0, 1.0, 0.0], cube([2.0; 3]));
    assert_near(solid(&node(Kind::Hull, [plate(), moved([0.0, 0.0, 3.0], plate())])).volume(), 12.0);
}

#[test]
fn a_convex_sum_is_the_hull_of_copies_at_the_corners() {
    let tool = || transformed(Mat4::new_rotation(Vec3::new(0.3, 0.5, 0.7)), sphere(2.0, sides(11)));
    let body = cylinder(3.0, [4.0, 1.0], sides(9));
    let copies = node(Kind::Hull, solid(&body).vertices.iter().map(|&corner| moved(corner.into(), tool())));
    assert_near(solid(&node(Kind::Minkowski, [body, tool()])).volume(), solid(&copies).volume());
}

#[test]
fn a_sum_shrinks_holes_and_cavities() {
    let grown = |body| solid(&node(Kind::Minkowski, [body, cube([1.0; 3])])).volume();
    assert_near(grown(extruded(1.0, 0.0, 1.0, frame())), 240.0);
    assert_near(grown(node(Kind::Difference, [cube([9.0; 3]), moved([2.0; 3], cube([4.0; 3]))])), 973.0);
}

#[test]
fn both_sides_of_a_sum_may_be_concave() {
    let corner = || extruded(1.0, 0.0, 1.0, node(Kind::Union, [square([3.0, 1.0]), square([1.0, 3.0])]));
    assert_near(solid(&node(Kind::Minkowski, [corner(), corner()])).volume(), 48.0);
}
