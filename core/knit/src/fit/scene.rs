//! The given part in the site's frame, ready for questions about contact and collision.

use cadreview_geometry::{Body, Bounds, FaceMesh, Mesh, Outline, Vec3};
use itertools::Itertools;

use crate::{Borrowed, Cell, Pieces, Site, Wall};

const SPOTS: usize = 160;

/// One selected face.
pub struct Seat {
    /// Its index in the given part.
    pub face: usize,
    pub mesh: FaceMesh,
    pub bounds: Bounds,
    /// Points and outward normals.
    pub spots: Vec<(Vec3, Vec3)>,
}

pub struct Scene {
    pub site: Site,
    pub body: Body,
    pub seats: Vec<Seat>,
    pub borrowed: Borrowed,
    /// The gap to leave at each selected face.
    pub clearance: f64,
}

/// Where a solid meets the selected faces.
pub struct Touch {
    /// Indices of the seats that it does not reach.
    pub missed: Vec<usize>,
    pub bounds: Bounds,
}

impl Scene {
    /// `floor_outline` is that of the site's floor, in the world, as `Outline::through` takes it.
    pub fn new(site: Site, faces: &[&FaceMesh], floor_outline: Option<&[[Vec3; 2]]>, clearance: f64) -> Self {
        let (frame, mut whole) = (site.frame, Mesh::default());
        faces.iter().for_each(|face| whole.append(face.mesh.transformed(&frame.from_world())));
        let seat = |&face: &usize| {
            let normals = faces[face].normals.iter().map(|normal| frame.axes * normal).collect();
            let mesh = FaceMesh::new(faces[face].mesh.transformed(&frame.from_world()), normals);
            let spots = mesh.mesh.scatter(SPOTS).iter().map(|(point, t)| mesh.lift(*t, point)).collect();
            Seat { face, bounds: mesh.mesh.bounds(), mesh, spots }
        };
        let seats = site.selected.iter().flat_map(|group| &group.members).map(seat).collect();
        let flat = |sides: &[[Vec3; 2]]| {
            Outline::through(&sides.iter().map(|side| side.map(|point| frame.local(&point).xy())).collect_vec())
        };
        let borrowed = Borrowed {
            outline: floor_outline.map(flat).filter(|outline| outline.area() > 0.0),
            holes: site.holes.clone(),
        };
        Self { site, body: Body::new(whole), seats, borrowed, clearance }
    }

    pub fn walls(&self, pieces: &Pieces) -> Vec<Wall> {
        pieces.walls(&self.site.selected.iter().map(|group| group.bounds).collect_vec())
    }

    /// How far from a selected face a face may be and still count as on it.
    pub fn reach(&self) -> f64 {
        self.clearance + 0.09
    }

    /// A solid that passes through a face also touches it, since the given part will be cut out of it.
    pub fn touch(&self, pieces: &Pieces, walls: &[Wall]) -> Touch {
        let (mut touch, reach) = (Touch { missed: Vec::new(), bounds: Bounds::EMPTY }, self.reach());
        for (n, seat) in self.seats.iter().enumerate() {
            let region = seat.bounds.grown(reach + 0.02);
            let rests = |cell: &&Cell| {
                region.distance_squared(&cell.point) == 0.0
                    && seat
                        .mesh
                        .tree()
                        .find(&cell.point, reach + 0.02, |normal| normal.dot(&cell.normal) < -0.85)
                        .is_some_and(|hit| {
                            (hit.point - cell.point).cross(&cell.normal).norm() < 0.02 + 0.3 * hit.distance
                        })
            };
            let cells =
                walls.iter().filter(|wall| wall.bounds.meets(&region)).flat_map(|wall| &wall.cells).filter(rests);
            let covered = seat.spots.iter().filter(|(point, normal)| pieces.contains(&(point + normal * reach)));
            let rested = cells
                .map(|cell| cell.bounds.common(&seat.bounds.grown(self.clearance + 0.1)))
                .fold(Bounds::EMPTY, Bounds::union);
            let bounds = rested.union(covered.map(|spot| spot.0).collect());
            if bounds.is_empty() {
                touch.missed.push(n);
            }
            touch.bounds = touch.bounds.union(bounds);
        }
        touch
    }

    /// Whether a solid with these surface points can slide off the given part in a straight line.
    pub fn can_leave(&self, made: &Body) -> bool {
        const SINK: f64 = 0.04;
        let inner = |body: &Body| {
            let spots = body.mesh.scatter(1500).into_iter();
            spots
                .map(|(point, t)| point - body.mesh.area_vector(t).normalize() * SINK)
                .filter(|point| body.contains(point))
                .collect_vec()
        };
        let (ours, theirs) = (inner(made), inner(&self.body));
        let clear = |points: &[Vec3], other: &Body, way: &Vec3| {
            points.iter().all(|point| other.crossings(point, way, 0.0, f64::MAX).is_empty())
        };
        let axes = [Vec3::z(), Vec3::x(), Vec3::y()]
            .into_iter()
            .chain(self.site.selected.iter().map(|group| group.surface.axis));
        axes.flat_map(|way| [way, -way]).any(|way| clear(&ours, &self.body, &way) && clear(&theirs, made, &-way))
    }
}
