//! Primitives and extrusions.

use cadreview_geometry::{Facets, Kind, Node, Shape, Vec3};

use crate::build::*;

#[test]
fn circles_get_openscads_number_of_sides() {
    assert_eq!([1e-7, 0.5, 4.0, 100.0].map(|radius| DEFAULT.segments(radius)), [3, 5, 13, 30]);
    assert_eq!([1.0, 7.9, f64::NAN].map(|count| sides(count).segments(5.0)), [3, 7, 3]);
    assert_eq!(Facets { count: 0.0, angle: 1.0, size: 0.5 }.segments(10.0), 126);
}

#[test]
fn prisms_and_cones_are_closed_for_any_number_of_sides() {
    for count in 3..40 {
        let base = f64::from(count) * (std::f64::consts::TAU / f64::from(count)).sin() / 2.0;
        for (radii, volume) in [([1.0, 1.0], 3.0), ([1.0, 0.0], 1.0), ([0.0, 1.0], 1.0), ([2.0, 1.0], 7.0)] {
            assert_near(solid(&cylinder(3.0, radii, sides(count))).volume(), base * volume);
        }
    }
}

#[test]
fn spheres_have_flat_poles() {
    let mesh = solid(&sphere(2.0, sides(6)));
    assert_eq!(mesh.vertices.len(), 18);
    let root = 3.0_f64.sqrt();
    assert_spans(mesh.bounds(), [-2.0, -root, -root], [2.0, root, root]);
}

#[test]
fn sizes_that_are_not_positive_and_finite_make_nothing() {
    for size in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        for tree in [
            cube([1.0, size, 1.0]),
            sphere(size, DEFAULT),
            cylinder(size, [1.0; 2], DEFAULT),
            cylinder(1.0, [size; 2], DEFAULT),
            square([size, 1.0]),
            extruded(size, 0.0, 1.0, frame()),
        ] {
            assert_eq!(shape(&tree), Ok(Shape::Empty), "{:?}", tree.kind);
        }
    }
    assert_eq!(shape(&moved([f64::NAN, 0.0, 0.0], cube([1.0; 3]))), Ok(Shape::Empty));
}

#[test]
fn mirrored_solids_face_outwards_and_cut() {
    let mirrored = scaled([-1.0, 1.0, 1.0], cube([2.0; 3]));
    assert_near(solid(&mirrored).volume(), 8.0);
    assert_near(solid(&node(Kind::Difference, [moved([-1.0; 3], cube([2.0; 3])), mirrored])).volume(), 7.0);
}

#[test]
fn resize_scales_automatic_axes_with_the_largest() {
    let resize = Kind::Resize { size: Vec3::new(4.0, 0.0, 0.0), auto: [false, true, false] };
    assert_spans(solid(&node(resize, [cube([2.0, 3.0, 5.0])])).bounds(), [0.0; 3], [4.0, 6.0, 5.0]);
}

#[test]
fn extrusions_keep_holes_and_taper() {
    assert_near(solid(&extruded(3.0, 0.0, 1.0, frame())).volume(), 288.0);
    assert_near(solid(&extruded(3.0, 0.0, 2.0, frame())).volume(), 672.0);
    assert_near(solid(&extruded(3.0, 0.0, 0.0, frame())).volume(), 96.0);
}

#[test]
fn a_twist_runs_clockwise_in_slices_of_fa() {
    let mesh = solid(&extruded(20.0, 90.0, 1.0, square([10.0; 2])));
    assert_eq!(mesh.vertices.len(), 4 * 9);
    assert_spans(
        mesh.vertices.iter().copied().filter(|v| v.z == 20.0).collect(),
        [0.0, -10.0, 20.0],
        [10.0, 0.0, 20.0],
    );
}

#[test]
fn revolutions_face_outwards_for_either_sign_and_side() {
    let revolved =
        |angle, x| node(Kind::RotateExtrude { angle, facets: sides(4) }, [moved([x, 0.0, 0.0], square([1.0; 2]))]);
    for (angle, x, volume) in [
        (360.0, 1.0, 6.0),
        (360.0, -2.0, 6.0),
        (360.0, 0.0, 2.0),
        (90.0, 1.0, 1.5),
        (-180.0, 1.0, 3.0),
        (-90.0, -1.0, 0.5),
    ] {
        assert_near(solid(&revolved(angle, x)).volume(), volume);
    }
    assert_eq!(shape(&revolved(360.0, -0.5)), Ok(Shape::Empty));
}

fn pyramid(faces: &[&[u32]]) -> Node {
    let points = [[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0], [0, 0, 3], [0, 0, 3]];
    let points = points.map(|point| point.map(f64::from).into()).to_vec();
    node(Kind::Polyhedron { points, faces: faces.iter().map(|face| face.to_vec()).collect() }, [])
}

#[test]
fn sloppy_polyhedra_take_part_in_booleans() {
    let tidy = pyramid(&[&[0, 1, 2, 3], &[1, 0, 4], &[2, 1, 4], &[3, 2, 4], &[0, 3, 4]]);
    let inside_out = pyramid(&[&[3, 2, 1, 0], &[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4]]);
    let repeats = pyramid(&[&[0, 1, 1, 2, 3, 0], &[1, 0, 4, 5], &[2, 1, 5, 99], &[3, 2, 4], &[0, 3, 5], &[1, 2]]);
    for tree in [tidy, inside_out, repeats] {
        assert_near(solid(&node(Kind::Difference, [cube([3.0; 3]), tree])).volume(), 23.0);
    }
}

#[test]
fn an_open_polyhedron_shows_alone_and_drops_out_of_booleans() {
    let open = pyramid(&[&[0, 1, 2, 3], &[1, 0, 4], &[2, 1, 4]]);
    assert!(matches!(shape(&open), Ok(Shape::Solid(mesh)) if mesh.triangles.len() == 4));
    assert_near(solid(&node(Kind::Union, [open, cube([1.0; 3])])).volume(), 1.0);
}
