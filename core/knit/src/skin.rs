//! The faces of a program's solid, found without a CAD kernel: each face of each piece is divided into cells, and a
//! cell is kept if there is material behind it and none in front.

use std::f64::consts::TAU;

use cadreview_geometry::{Bounds, FaceSurface, Side, SurfaceKind, Vec2, Vec3};
use itertools::{Itertools, iproduct};

use crate::{Piece, Pieces, Region};

const PROBE: f64 = 2e-3;
const MOST_DIVISIONS: usize = 20;

#[derive(Clone, Copy)]
pub struct Cell {
    pub point: Vec3,
    /// Out of the solid.
    pub normal: Vec3,
    pub area: f64,
    pub bounds: Bounds,
}

/// One face of one piece.
#[derive(Clone)]
pub struct Wall {
    pub piece: usize,
    pub surface: FaceSurface,
    pub bounds: Bounds,
    pub cells: Vec<Cell>,
}

impl Wall {
    pub fn area(&self) -> f64 {
        self.cells.iter().map(|cell| cell.area).sum()
    }

    pub fn region(&self) -> Region {
        Region { surface: self.surface, area: self.area(), hull: vec![self.bounds.min, self.bounds.max] }
    }
}

impl Pieces {
    /// Cells also end at the sides of the boxes in `marks`.
    pub fn walls(&self, marks: &[Bounds]) -> Vec<Wall> {
        let mut walls = Vec::new();
        for (n, piece) in self.0.iter().enumerate() {
            let reach = piece.bounds.grown(0.2);
            let near: Vec<Bounds> = self
                .0
                .iter()
                .map(|other| other.bounds)
                .chain(marks.iter().copied())
                .filter(|other| other.meets(&reach))
                .collect();
            let divisions = [0, 1, 2].map(|axis| divisions(&piece.bounds, axis, &near));
            let sign = if piece.cut { -1.0 } else { 1.0 };
            for (mut surface, mut cells) in faces(piece, &divisions) {
                cells.retain_mut(|cell| {
                    let inside_piece = cell.point - cell.normal * PROBE;
                    cell.normal *= sign;
                    self.contains(&(cell.point - cell.normal * PROBE))
                        && !self.contains(&(cell.point + cell.normal * PROBE))
                        && !self.0[..n]
                            .iter()
                            .any(|earlier| earlier.cut == piece.cut && earlier.contains(&inside_piece))
                });
                if surface.kind == SurfaceKind::Plane {
                    surface.axis *= sign;
                } else {
                    surface.hollow ^= piece.cut;
                }
                if let Some(bounds) = cells.iter().map(|cell| cell.bounds).reduce(Bounds::union) {
                    walls.push(Wall { piece: n, surface, bounds, cells });
                }
            }
        }
        walls
    }
}

/// Five equal steps, so that one is centred, and the sides of the boxes nearby.
fn divisions(bounds: &Bounds, axis: usize, near: &[Bounds]) -> Vec<f64> {
    let (from, to) = (bounds.min[axis], bounds.max[axis]);
    let sides = near.iter().flat_map(|other| [other.min[axis], other.max[axis]]).filter(|x| (from..to).contains(x));
    let mut marks = sides.collect_vec();
    marks.sort_by(f64::total_cmp);
    marks.dedup_by(|a, b| *a - *b < 0.01);
    let stride = marks.len().div_ceil(MOST_DIVISIONS).max(1);
    let mut marks =
        marks.into_iter().step_by(stride).chain((0..=5).map(|n| from + (to - from) * f64::from(n) / 5.0)).collect_vec();
    marks.sort_by(f64::total_cmp);
    marks.dedup_by(|a, b| *a - *b < 1e-6);
    marks
}

fn steps(marks: &[f64]) -> impl Iterator<Item = [f64; 2]> + Clone + '_ {
    marks.windows(2).map(|pair| [pair[0], pair[1]])
}

/// With normals that point out of the piece.
fn faces(piece: &Piece, divisions: &[Vec<f64>; 3]) -> Vec<(FaceSurface, Vec<Cell>)> {
    let sides = piece.profile.sides();
    if piece.turned {
        return sides.filter(|side| side.middle().x > 1e-9).map(|side| turned_face(piece, &side, divisions)).collect();
    }
    let mut faces = sides.map(|side| extruded_face(piece, &side, divisions)).collect_vec();
    faces.extend(
        [(piece.bounds.min, -1.0), (piece.bounds.max, 1.0)]
            .map(|(end, way)| cap(piece, end[piece.axis], way, divisions)),
    );
    // The two halves of a circle are one face.
    if piece.profile.0.len() == 2 {
        let second = faces.remove(1).1;
        faces[0].1.extend(second);
    }
    faces
}

fn surface(kind: SurfaceKind, origin: Vec3, axis: Vec3, radius: f64) -> FaceSurface {
    FaceSurface { kind, origin, axis, radius, hollow: false }
}

fn cap(piece: &Piece, height: f64, way: f64, divisions: &[Vec<f64>; 3]) -> (FaceSurface, Vec<Cell>) {
    let normal = Vec3::ith(piece.axis, way);
    let cell = |(u, v): ([f64; 2], [f64; 2])| {
        let [min, max] = [0, 1].map(|end| piece.direction(Vec2::new(u[end], v[end]), height));
        Cell { point: (min + max) / 2.0, normal, area: (u[1] - u[0]) * (v[1] - v[0]), bounds: Bounds { min, max } }
    };
    let grid = iproduct!(steps(&divisions[(piece.axis + 1) % 3]), steps(&divisions[(piece.axis + 2) % 3]));
    let cells = grid.map(cell).filter(|cell| piece.contains(&(cell.point - normal * PROBE))).collect();
    (surface(SurfaceKind::Plane, Vec3::ith(piece.axis, height), normal, 0.0), cells)
}

/// Shares of a side at which to divide it. `axes` are those of the profile's plane, where it has them.
fn shares(piece: &Piece, side: &Side, axes: [Option<usize>; 2], divisions: &[Vec<f64>; 3]) -> Vec<f64> {
    let run = side.end - side.start;
    let along = run.iamax();
    match axes[along] {
        Some(axis) if side.bulge == 0.0 && run[1 - along].abs() < 1e-9 => {
            let inner = divisions[axis].iter().map(|x| (x - piece.centre[axis] - side.start[along]) / run[along]);
            inner
                .filter(|share| (1e-6..1.0 - 1e-6).contains(share))
                .chain([0.0, 1.0])
                .sorted_by(f64::total_cmp)
                .collect()
        }
        _ => {
            let count = if piece.profile.0.len() > 16 { 1 } else { 2 + 4 * u8::from(side.bulge.abs() > 0.9) };
            (0..=count).map(|n| f64::from(n) / f64::from(count)).collect()
        }
    }
}

fn extruded_face(piece: &Piece, side: &Side, divisions: &[Vec<f64>; 3]) -> (FaceSurface, Vec<Cell>) {
    let place = |across: Vec2, height: f64| piece.centre + piece.direction(across, height - piece.centre[piece.axis]);
    let (length, mut cells) = (side.length(), Vec::new());
    for [from, to] in steps(&shares(piece, side, [1, 2].map(|n| Some((piece.axis + n) % 3)), divisions)) {
        let (ends, (middle, normal)) = ([side.at(from).0, side.at(to).0], side.at((from + to) / 2.0));
        cells.extend(steps(&divisions[piece.axis]).map(|[low, high]| Cell {
            point: place(middle, (low + high) / 2.0),
            normal: piece.direction(normal, 0.0),
            area: length * (to - from) * (high - low),
            bounds: [place(ends[0], low), place(ends[1], high)].into_iter().collect(),
        }));
    }
    let surface = match side.circle() {
        Some((centre, radius)) => FaceSurface {
            hollow: side.bulge < 0.0,
            ..surface(
                SurfaceKind::Cylinder,
                piece.centre + piece.direction(centre, 0.0),
                Vec3::ith(piece.axis, 1.0),
                radius,
            )
        },
        None => surface(
            SurfaceKind::Plane,
            place(side.start, piece.centre[piece.axis]),
            piece.direction(side.at(0.5).1, 0.0),
            0.0,
        ),
    };
    (surface, cells)
}

fn turned_face(piece: &Piece, side: &Side, divisions: &[Vec<f64>; 3]) -> (FaceSurface, Vec<Cell>) {
    const SECTORS: u8 = 8;
    let (run, axis) = (side.end - side.start, Vec3::ith(piece.axis, 1.0));
    if side.bulge == 0.0 && run.y.abs() < 1e-9 {
        return cap(piece, piece.centre[piece.axis] + side.start.y, -run.x.signum(), divisions);
    }
    let turn = |profile: Vec2, sector: f64| {
        let (sine, cosine) = (TAU * sector / f64::from(SECTORS)).sin_cos();
        piece.direction(Vec2::new(cosine, sine) * profile.x, profile.y)
    };
    let mut cells = Vec::new();
    for [from, to] in steps(&shares(piece, side, [None, Some(piece.axis)], divisions)) {
        let (ends, (middle, normal)) = ([side.at(from).0, side.at(to).0], side.at((from + to) / 2.0));
        cells.extend((0..SECTORS).map(f64::from).map(|sector| Cell {
            point: piece.centre + turn(middle, sector + 0.5),
            normal: turn(normal, sector + 0.5),
            area: side.length() * (to - from) * TAU * middle.x / f64::from(SECTORS),
            bounds: iproduct!(ends, [sector, sector + 1.0]).map(|(end, at)| piece.centre + turn(end, at)).collect(),
        }));
    }
    let (kind, radius) = match side.circle() {
        Some((centre, radius)) => {
            (if centre.x.abs() < 1e-6 { SurfaceKind::Sphere } else { SurfaceKind::Torus }, radius)
        }
        None => {
            (if run.x.abs() < 1e-9 { SurfaceKind::Cylinder } else { SurfaceKind::Cone }, side.start.x.max(side.end.x))
        }
    };
    (surface(kind, piece.centre, axis, radius), cells)
}
