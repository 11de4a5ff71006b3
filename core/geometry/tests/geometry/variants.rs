//! Remeshing after small changes.

use cadreview_geometry::{Kind, Mesher, Node, Span};

use crate::build::*;

/// Nested unions, a difference, an intersection, a hull and a sum. Each number sizes or places one piece.
fn model(n: &[f64; 8]) -> Node {
    let post = |x: f64, height| moved([x, 2.0, 0.0], cylinder(height, [1.0; 2], sides(8)));
    let posts = node(Kind::Union, [post(2.0, n[0]), post(3.0, 4.0), post(n[1], 5.0), post(9.0, 6.0)]);
    let rounded = node(Kind::Minkowski, [cube([2.0, n[2], 1.0]), sphere(0.5, sides(6))]);
    let body = node(Kind::Union, [cube([10.0, 4.0, n[3]]), moved([0.0, n[4] / 4.0, 0.0], posts), rounded]);
    let holes = (1..6)
        .map(|i| moved([f64::from(i) * 1.7, 1.0, -1.0], cylinder(if i == 3 { n[5] } else { 9.0 }, [0.4; 2], sides(6))));
    let cap =
        node(Kind::Intersection, [sphere(n[6], sides(8)), cube([3.0; 3]), moved([1.0; 3], sphere(3.0, sides(7)))]);
    let arm = node(Kind::Hull, [cube([1.0; 3]), moved([-n[7], 0.0, 0.0], cube([1.0; 3]))]);
    node(Kind::Union, [node(Kind::Difference, std::iter::once(body).chain(holes)), cap, arm])
}

const ORIGINAL: [f64; 8] = [3.0, 6.0, 5.0, 2.0, 1.0, 2.5, 3.0, 4.0];

fn variants() -> Vec<Node> {
    let changed = |first: usize, second: usize| {
        let mut numbers = ORIGINAL;
        numbers[first] *= 1.3;
        numbers[second] -= 0.4;
        model(&numbers)
    };
    let original = model(&ORIGINAL);
    let without =
        |gone: usize| node(Kind::Union, [&original.children[..gone], &original.children[gone + 1..]].concat());
    (0..8).flat_map(|i| [changed(i, i), changed(i, (i + 3) % 8)]).chain((0..3).map(without)).collect()
}

fn primed() -> Mesher {
    let mesher = Mesher::default();
    closed(mesher.mesh(&model(&ORIGINAL), ample()));
    mesher
}

#[test]
fn a_variant_is_the_shape_that_a_fresh_mesher_makes() {
    let mesher = primed();
    for tree in variants() {
        let (quick, fresh) = (closed(mesher.mesh_variant(&tree, ample())), solid(&tree));
        assert_near(quick.volume(), fresh.volume());
        assert_near(surface_area(&quick), surface_area(&fresh));
    }
}

#[test]
fn results_do_not_depend_on_other_variants_or_threads() {
    let trees = variants();
    let alone: Vec<_> = trees.iter().map(|tree| primed().mesh_variant(tree, ample())).collect();
    let shared = primed();
    let check = |i: usize| assert_eq!(shared.mesh_variant(&trees[i], ample()), alone[i]);
    std::thread::scope(|scope| {
        scope.spawn(|| (0..trees.len()).for_each(check));
        (0..trees.len()).rev().for_each(check);
    });
    for tree in &trees {
        assert_eq!(shared.mesh(tree, ample()), shape(tree));
    }
}

#[test]
fn the_hash_follows_the_shape_and_not_the_source() {
    let original = model(&ORIGINAL);
    let elsewhere = Node::new(Kind::Union, original.children.clone(), Span { file: 1, start: 2, end: 3 });
    assert_eq!(elsewhere.shape_hash(), original.shape_hash());
    let trees = variants();
    let hashes: std::collections::HashSet<_> = trees.iter().chain([&original]).map(Node::shape_hash).collect();
    assert_eq!(hashes.len(), trees.len() + 1);
}
