//! A tree as a list of placed parts, which can be compared without any boolean.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use cadreview_geometry::{Kind, Mat4, Node, Span, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A primitive, or a subtree such as a hull whose faces are its own.
#[derive(Clone, Copy)]
pub struct Part<'t> {
    pub node: &'t Node,
    pub matrix: Mat4,
    pub cuts: bool,
    /// Equal for parts that play the same role in the same place.
    pub key: u64,
}

/// One run of one statement.
#[derive(Clone)]
pub struct Instance<'t> {
    pub node: &'t Node,
    /// From the statement's coordinates to the model's.
    pub frame: Mat4,
    /// The parts that it makes, or the one that it is inside.
    pub parts: Range<usize>,
    pub cuts: bool,
    pub inside_part: bool,
}

fn is_part(node: &Node) -> bool {
    !matches!(node.kind, Kind::Union | Kind::Difference | Kind::Intersection | Kind::Transform(_))
}

/// Each child with its frame, and whether it cuts.
fn children<'t>(node: &'t Node, frame: &Mat4, cuts: bool) -> impl Iterator<Item = (&'t Node, Mat4, bool)> + use<'t> {
    let frame = if let Kind::Transform(matrix) = &node.kind { frame * **matrix } else { *frame };
    let subtracts = matches!(node.kind, Kind::Difference);
    node.children.iter().enumerate().map(move |(i, child)| (child, frame, cuts != (subtracts && i > 0)))
}

pub fn parts(root: &Node) -> Vec<Part<'_>> {
    fn gather<'t>(node: &'t Node, matrix: Mat4, cuts: bool, role: u64, found: &mut Vec<Part<'t>>) {
        if is_part(node) {
            let mut key = FxBuildHasher.build_hasher();
            [node.shape_hash(), role, u64::from(cuts)].into_iter().for_each(|word| key.write_u64(word));
            matrix.iter().for_each(|entry| key.write_i64((entry * 1e9).round() as i64));
            found.push(Part { node, matrix, cuts, key: key.finish() });
        } else {
            let role = role + u64::from(matches!(node.kind, Kind::Intersection));
            children(node, &matrix, cuts).for_each(|(child, frame, cuts)| gather(child, frame, cuts, role, found));
        }
    }
    let mut found = Vec::new();
    gather(root, Mat4::identity(), false, 0, &mut found);
    found
}

/// The runs of each statement, by its head.
pub type Instances<'t> = FxHashMap<Span, Vec<Instance<'t>>>;

pub fn instances(root: &Node) -> Instances<'_> {
    fn gather<'t>(
        node: &'t Node,
        frame: Mat4,
        cuts: bool,
        inside_part: bool,
        count: &mut usize,
        found: &mut Instances<'t>,
    ) {
        let first = *count - usize::from(inside_part);
        *count += usize::from(!inside_part && is_part(node));
        for (child, frame, cuts) in children(node, &frame, cuts) {
            gather(child, frame, cuts, inside_part || is_part(node), count, found);
        }
        found.entry(node.origin).or_default().push(Instance { node, frame, parts: first..*count, cuts, inside_part });
    }
    let mut found = Instances::default();
    gather(root, Mat4::identity(), false, false, &mut 0, &mut found);
    found
}

/// The heads of the statements that lead to part number `wanted`, outermost first.
pub fn path_to(root: &Node, wanted: usize) -> Vec<Span> {
    fn descend(node: &Node, left: &mut usize, path: &mut Vec<Span>) -> bool {
        path.push(node.origin);
        let found = if is_part(node) {
            std::mem::replace(left, left.wrapping_sub(1)) == 0
        } else {
            node.children.iter().any(|child| descend(child, left, path))
        };
        if !found {
            path.pop();
        }
        found
    }
    let mut path = Vec::new();
    descend(root, &mut { wanted }, &mut path);
    path
}

/// The numbers of those `parts` that are not among `others`.
pub fn only_in(parts: &[Part], others: &[Part]) -> Vec<usize> {
    let mut stock = FxHashMap::<u64, i32>::default();
    others.iter().for_each(|part| *stock.entry(part.key).or_default() += 1);
    let is_new = |&i: &usize| {
        let left = stock.entry(parts[i].key).or_default();
        *left -= 1;
        *left < 0
    };
    (0..parts.len()).filter(is_new).collect()
}

#[inline]
pub fn placed(matrix: &Mat4, point: &Vec3) -> Vec3 {
    matrix.fixed_view::<3, 3>(0, 0) * point + matrix.fixed_view::<3, 1>(0, 3)
}
