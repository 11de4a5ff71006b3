//! The place where the new part goes: a frame that follows from the selection, and the faces around it.

use cadreview_geometry::{Bounds, SurfaceKind, Vec2, Vec3};
use itertools::Itertools;
use nalgebra::Matrix3;

use crate::region::{PARALLEL, same_surface};
use crate::{Frame, Group, Region};

/// Of a large part, only this many faces near the selection are looked at.
const NEIGHBOURS: usize = 300;
/// How far below the selected plane a hole may begin, under its chamfer or counterbore.
const HOLE_MOUTH: f64 = 6.5;

pub struct Site {
    /// Z is the selected axis or normal, and the origin is where the contact is wanted.
    pub frame: Frame,
    /// Largest first.
    pub selected: Vec<Group>,
    /// Nearest first.
    pub others: Vec<Group>,
    pub whole: Bounds,
    pub near: Option<Vec3>,
    /// The centres of the commonest size of hole that opens in the selected plane.
    pub holes: Vec<Vec2>,
    pub hole_diameter: Option<f64>,
}

impl Site {
    /// `selected` holds at least one index of a region with a hull.
    pub fn new(regions: &[Region], selected: &[usize], near: Option<Vec3>) -> Self {
        let by_area = |frame: &Frame| {
            let groups = Group::all(regions, selected.iter().copied(), frame);
            groups.into_iter().sorted_by(|a, b| b.area.total_cmp(&a.area)).collect_vec()
        };
        let in_world = by_area(&Frame::world());
        let focus = near.unwrap_or_else(|| around(&in_world).centre());
        let boxes = regions.iter().map(|region| region.hull.iter().copied().collect::<Bounds>()).collect_vec();
        let away = |n: &usize| boxes[*n].distance_squared(&focus);
        let unselected = (0..regions.len()).filter(|n| !selected.contains(n) && !boxes[*n].is_empty());
        let neighbours = unselected.sorted_by(|a, b| away(a).total_cmp(&away(b))).take(NEIGHBOURS).collect_vec();
        let z = main_axis(&in_world, &focus);
        let x = cross_axis(regions, &boxes, selected, &neighbours, &z);
        let mut frame = Frame { origin: focus, axes: Matrix3::from_columns(&[x, z.cross(&x), z]).transpose() };
        let whole_in = |frame: &Frame| {
            regions.iter().flat_map(|region| &region.hull).map(|point| frame.local(point)).collect::<Bounds>()
        };
        frame = upright(frame, &by_area(&frame), &whole_in(&frame), near.is_some());

        let selected = by_area(&frame);
        let mut others = Group::all(regions, neighbours, &frame);
        let away = |group: &Group| group.bounds.distance_squared(&Vec3::zeros()).sqrt() - 0.1 * group.area.sqrt();
        others.sort_by(|a, b| away(a).total_cmp(&away(b)));
        let (holes, hole_diameter) = hole_pattern(&selected, &others);
        Self {
            frame,
            whole: whole_in(&frame),
            near: near.map(|near| frame.local(&near)),
            selected,
            others,
            holes,
            hole_diameter,
        }
    }

    pub fn selection(&self) -> Bounds {
        around(&self.selected)
    }

    /// The selected plane through the origin whose normal is Z.
    pub fn floor(&self) -> Option<&Group> {
        floor(&self.selected)
    }
}

fn around<'a>(groups: impl IntoIterator<Item = &'a Group>) -> Bounds {
    groups.into_iter().fold(Bounds::EMPTY, |all, group| all.union(group.bounds))
}

fn floor(selected: &[Group]) -> Option<&Group> {
    selected.iter().find(|group| group.is(SurfaceKind::Plane) && group.surface.axis.z > PARALLEL)
}

fn is_turned(group: &Group) -> bool {
    matches!(group.surface.kind, SurfaceKind::Cylinder | SurfaceKind::Cone | SurfaceKind::Torus)
}

fn main_axis(selected: &[Group], focus: &Vec3) -> Vec3 {
    // A round face decides more than a flat one, unless it is only a rounded corner.
    let turned = selected.iter().find(|group| is_turned(group) && group.area > 0.1 * selected[0].area);
    let plane = || selected.iter().find(|group| group.is(SurfaceKind::Plane));
    turned.or_else(plane).map(|group| group.surface.axis).unwrap_or_else(|| {
        let outward =
            (focus - selected[0].surface.origin).try_normalize(1e-3).filter(|_| selected[0].is(SurfaceKind::Sphere));
        Vec3::ith(outward.map_or(selected[0].bounds.size().imin(), |outward| outward.iamax()), 1.0)
    })
}

/// The direction across `z` along which most of the faces nearby are square.
fn cross_axis(regions: &[Region], boxes: &[Bounds], selected: &[usize], neighbours: &[usize], z: &Vec3) -> Vec3 {
    let (mut votes, mut selected_voted) = (Vec::<(Vec3, f64)>::new(), false);
    for &n in selected.iter().chain(neighbours) {
        let surface = &regions[n].surface;
        if !matches!(surface.kind, SurfaceKind::Plane | SurfaceKind::Cylinder) || surface.axis.dot(z).abs() > 0.95 {
            continue;
        }
        selected_voted |= selected.contains(&n);
        let direction = (surface.axis - z * surface.axis.dot(z)).normalize();
        let touching = selected.iter().any(|&chosen| boxes[chosen].grown(0.5).meets(&boxes[n]));
        let weight = regions[n].area
            * if selected.contains(&n) {
                1e6
            } else if touching {
                5.0
            } else {
                1.0
            };
        match votes.iter_mut().find(|(other, _)| !(1e-3..1.0 - 1e-6).contains(&other.dot(&direction).abs())) {
            Some(vote) => vote.1 += weight,
            None => votes.push((direction, weight)),
        }
    }
    let world = Vec3::ith(z.abs().map(|x| (x * 1e6).round()).imin(), 1.0);
    let world = (world - z * world.dot(z)).normalize();
    // A hexagon or a ring of teeth has no direction of its own, and then the file's axes are the best guess.
    let total: f64 = votes.iter().map(|vote| vote.1).sum();
    let most = votes.iter().map(|vote| vote.1).fold(0.0, f64::max);
    let decided = most > 0.5 * total || selected_voted || z.amax() < PARALLEL;
    votes.iter().find(|vote| decided && vote.1 > 0.999 * most).map_or(world, |vote| vote.0)
}

/// Turns Z away from the part and X along the selection, and puts the origin on the selected axis and plane.
fn upright(mut frame: Frame, selected: &[Group], whole: &Bounds, near_given: bool) -> Frame {
    let level = |group: &&Group| group.is(SurfaceKind::Plane) && group.axis() == Some(2);
    let mut origin = if near_given { Vec3::zeros() } else { around(selected).centre() };
    let mut up = whole.centre().z <= origin.z + 1e-6;
    if let Some(plane) = selected.iter().find(level) {
        (origin.z, up) = (plane.surface.origin.z, plane.surface.axis.z > 0.0);
    }
    let turned = selected.iter().filter(|group| is_turned(group) && group.axis() == Some(2)).collect_vec();
    if let Some(first) =
        turned.first().filter(|first| turned.iter().all(|other| first.reach_of(&other.surface.origin) < 0.01))
    {
        (origin.x, origin.y) = (first.surface.origin.x, first.surface.origin.y);
    }
    frame.origin += frame.axes.transpose() * origin;
    let size = around(selected).size();
    let x = frame.axes.row(usize::from(size.y > size.x + 0.05)).transpose();
    let z = frame.axes.row(2).transpose() * if up { 1.0 } else { -1.0 };
    Frame { axes: Matrix3::from_columns(&[x, z.cross(&x), z]).transpose(), ..frame }
}

fn hole_pattern(selected: &[Group], others: &[Group]) -> (Vec<Vec2>, Option<f64>) {
    let Some(floor) = floor(selected) else { return (Vec::new(), None) };
    let floor = around(selected.iter().filter(|group| same_surface(&group.surface, &floor.surface)));
    let open = |group: &&Group| {
        let mouth = group.surface.origin.xy().push(floor.min.z);
        group.is_hole()
            && group.axis() == Some(2)
            && (-HOLE_MOUTH..0.05).contains(&group.bounds.max.z)
            && floor.distance_squared(&mouth) < 0.01
    };
    let mut holes: Vec<&Group> = Vec::new();
    for hole in selected.iter().chain(others).filter(open).sorted_by(|a, b| a.diameter().total_cmp(&b.diameter())) {
        if holes.iter().all(|smaller| smaller.reach_of(&hole.surface.origin) > 0.05) {
            holes.push(hole);
        }
    }
    let commonest =
        holes.chunk_by(|a, b| b.diameter() - a.diameter() < 0.05).min_by_key(|size| std::cmp::Reverse(size.len()));
    commonest.map_or((Vec::new(), None), |size| {
        (size.iter().map(|hole| hole.surface.origin.xy()).collect(), Some(size[0].diameter()))
    })
}
