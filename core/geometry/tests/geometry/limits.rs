//! What is refused, and what must not be.

use std::time::Duration;

use cadreview_geometry::{Kind, Mesher, Node, Span};
use cadreview_task::{Code, Deadline};

use crate::build::*;

#[test]
fn absurd_sizes_are_refused_at_their_statement() {
    let scribble: Vec<_> = (0..20_000).map(|i| f64::from(i) * 3.0).map(|t| [t.cos() * 50.0, t.sin() * 50.0]).collect();
    for (culprit, cause) in [
        (cylinder(1.0, [1.0; 2], sides(1e9)), "segments"),
        (sphere(1.0, sides(5000)), "triangles"),
        (extruded(1.0, 1e12, 1.0, frame()), "triangles"),
        (node(Kind::RotateExtrude { angle: 360.0, facets: sides(1e300) }, [frame()]), "segments"),
        (node(Kind::Offset { delta: 1e200, radius: None, chamfer: false }, [frame()]), "coordinate"),
        (cube([1e300; 3]), "coordinate"),
        (polygon(&scribble), "crossings"),
    ] {
        let origin = Span { file: 0, start: 5, end: 9 };
        let tree = node(Kind::Union, [cube([1.0; 3]), Node::new(culprit.kind, culprit.children, origin)]);
        let failure = shape(&tree).unwrap_err();
        assert_eq!((failure.error.code, failure.origin), (Code::Limit, origin));
        assert!(failure.error.message.contains(cause), "{}", failure.error);
    }
}

#[test]
fn a_missed_deadline_is_an_error_that_the_cache_forgets() {
    let (mesher, tree) = (Mesher::default(), node(Kind::Difference, [cube([2.0; 3]), cube([1.0; 3])]));
    assert_eq!(mesher.mesh(&tree, Deadline::after(Duration::ZERO)).unwrap_err().error.code, Code::Limit);
    assert_near(closed(mesher.mesh(&tree, ample())).volume(), 7.0);
}

#[test]
fn deep_trees_do_not_overflow_the_stack() {
    let wrap = |tree, level| if level % 2 == 0 { moved([0.5, 0.0, 0.0], tree) } else { node(Kind::Difference, [tree]) };
    let mut tree = (0..20_000).fold(cube([1.0; 3]), wrap);
    assert_spans(solid(&tree).bounds(), [5000.0, 0.0, 0.0], [5001.0, 1.0, 1.0]);
    // Dropping it whole would recurse.
    while let Some(child) = tree.children.pop() {
        tree = child;
    }
}
