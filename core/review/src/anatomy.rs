//! Which part each face of a model comes from, and so how the model moves when its parts do.

use std::sync::{Arc, OnceLock};

use cadreview_geometry::{Bounds, Mat4, Mesh, Vec3};
use cadreview_views::Mat3;
use itertools::iproduct;
use rustc_hash::FxHashMap;

use crate::model::{Model, Probe};
use crate::parts::{Part, placed};
use crate::workshop::Workshop;

/// A part with its mesh.
pub struct Piece {
    model: Arc<Model>,
    matrix: Mat4,
    inverse: Mat4,
    pub bounds: Bounds,
}

pub fn corners(bounds: &Bounds) -> impl Iterator<Item = Vec3> + use<> {
    let ends = [bounds.min, bounds.max];
    iproduct!(ends, ends, ends).map(|(x, y, z)| Vec3::new(x.x, y.y, z.z))
}

impl Piece {
    pub fn new(workshop: &Workshop, part: &Part) -> Option<Piece> {
        let (model, matrix) = (workshop.part(part.node)?, part.matrix);
        let bounds = corners(&model.surface.bounds).map(|corner| placed(&matrix, &corner)).collect();
        Some(Piece { model, matrix, inverse: matrix.try_inverse()?, bounds })
    }

    pub fn mesh(&self) -> Mesh {
        self.model.mesh().transformed(&self.matrix)
    }

    pub fn creases(&self) -> Vec<[Vec3; 2]> {
        self.model
            .creases()
            .map(|(edge, _)| self.model.surface.ends(edge).map(|end| placed(&self.matrix, &end)))
            .collect()
    }

    /// The triangle that holds a point of a face with this normal, to within `slack`.
    pub fn triangle_at(&self, point: &Vec3, normal: &Vec3, slack: f64) -> Option<usize> {
        if self.bounds.distance_squared(point) > slack * slack {
            return None;
        }
        let own = self.matrix.fixed_view::<3, 3>(0, 0).tr_mul(normal);
        let (reach, own) = (slack / own.norm(), own.normalize());
        let hit = self.model.nearest_facing(&placed(&self.inverse, point), reach, |n| n.dot(&own).abs() > 0.9995)?;
        Some(hit.triangle)
    }
}

/// A piece, and the same after a slight change of the program.
struct Shift<'a> {
    from: &'a Piece,
    to: Piece,
    same_triangles: bool,
}

impl Shift<'_> {
    /// Where a point in the plane of a triangle goes, and whether its motion along that plane is known too.
    fn carry(&self, triangle: usize, point: &Vec3) -> Option<(Vec3, bool)> {
        let (old, new) = (&self.from.model, &self.to.model);
        let mut own = placed(&self.from.inverse, point);
        let [a, b, c] = old.mesh().corners(triangle);
        if self.same_triangles {
            let normal = (b - a).cross(&(c - a));
            let share = |p: Vec3, q: Vec3| (p - own).cross(&(q - own)).dot(&normal) / normal.norm_squared();
            let [x, y, z] = new.mesh().corners(triangle);
            own += (x - a) * share(b, c) + (y - b) * share(c, a) + (z - c) * share(a, b);
        } else {
            let normal = old.surface.normals[triangle];
            let hit = new.nearest_facing(&((a + b + c) / 3.0), old.diagonal() / 20.0, |n| n.dot(&normal) > 0.999)?;
            let normal = new.surface.normals[hit.triangle];
            own += normal * normal.dot(&(hit.point - own));
        }
        Some((placed(&self.to.matrix, &own), self.same_triangles))
    }
}

/// A part that a triangle lies on, and the part's own triangle there.
type Owner = (u32, u32);

pub struct Anatomy<'a> {
    pub model: &'a Model,
    keys: Vec<u64>,
    /// One for each part; none for a part that is empty or flat.
    pub pieces: Vec<Option<Piece>>,
    /// For each triangle.
    owners: Vec<OnceLock<Box<[Owner]>>>,
    /// Each vertex with each triangle around it, in order.
    fans: OnceLock<Vec<(u32, u32)>>,
}

impl<'a> Anatomy<'a> {
    pub fn new(workshop: &Workshop, model: &'a Model, parts: &[Part]) -> Self {
        Anatomy {
            model,
            keys: parts.iter().map(|part| part.key).collect(),
            pieces: parts.iter().map(|part| Piece::new(workshop, part)).collect(),
            owners: model.mesh().triangles.iter().map(|_| OnceLock::new()).collect(),
            fans: OnceLock::new(),
        }
    }

    pub fn slack(&self) -> f64 {
        self.model.diagonal() * 1e-5 + 4e-6
    }

    pub fn owners(&self, triangle: u32) -> &[Owner] {
        self.owners[triangle as usize].get_or_init(|| {
            let normal = self.model.surface.normals[triangle as usize];
            let middle = self.model.middle(triangle as usize);
            let slack = self.slack();
            let own = |(i, piece): (u32, &Option<Piece>)| {
                Some((i, piece.as_ref()?.triangle_at(&middle, &normal, slack)? as u32))
            };
            if normal == Vec3::zeros() { Box::default() } else { (0..).zip(&self.pieces).filter_map(own).collect() }
        })
    }

    fn fan(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let fans = self.fans.get_or_init(|| self.model.fans());
        let around = fans[fans.partition_point(|entry| entry.0 < vertex)..].iter();
        around.take_while(move |entry| entry.0 == vertex).map(|entry| entry.1).take(24)
    }

    /// The motion toward `nudged`, which lists the same parts after a slight change.
    pub fn motion(&self, workshop: &Workshop, nudged: &[Part]) -> Motion<'_> {
        let shift = |((part, key), from): ((&Part, &u64), &'_ Option<Piece>)| {
            let (from, to) = (from.as_ref()?, Piece::new(workshop, Some(part).filter(|part| part.key != *key)?)?);
            let (old, new) = (from.model.mesh(), to.model.mesh());
            let near = |(a, b): (&Vec3, &Vec3)| (a - b).norm() < from.model.diagonal() / 100.0;
            let same_triangles = Arc::ptr_eq(&from.model, &to.model)
                || old.triangles == new.triangles && old.vertices.iter().zip(&new.vertices).all(near);
            Some((to, same_triangles))
        };
        let shifts = nudged.iter().zip(&self.keys).zip(&self.pieces).map(|entry| {
            let (to, same_triangles) = shift(entry)?;
            Some(Shift { from: entry.1.as_ref()?, to, same_triangles })
        });
        Motion { anatomy: self, shifts: shifts.collect(), known: FxHashMap::default() }
    }
}

pub struct Motion<'a> {
    anatomy: &'a Anatomy<'a>,
    shifts: Vec<Option<Shift<'a>>>,
    known: FxHashMap<u32, Vec3>,
}

impl Motion<'_> {
    pub fn of(&mut self, probe: &Probe) -> Vec3 {
        probe.mix.iter().filter(|(_, share)| *share > 0.0).map(|&(vertex, share)| self.of_vertex(vertex) * share).sum()
    }

    /// A vertex stays on all the faces around it. Where they leave it free, it goes with the material.
    fn of_vertex(&mut self, vertex: u32) -> Vec3 {
        let Motion { anatomy, shifts, known } = self;
        *known.entry(vertex).or_insert_with(|| {
            let point = anatomy.model.mesh().vertices[vertex as usize];
            let (mut planes, mut pull) = (Mat3::identity() * 1e-5, Vec3::zeros());
            for triangle in anatomy.fan(vertex).filter(|&triangle| !anatomy.owners(triangle).is_empty()) {
                let (owners, normal) = (anatomy.owners(triangle), anatomy.model.surface.normals[triangle as usize]);
                let carry = |&(part, own): &Owner| shifts[part as usize].as_ref()?.carry(own as usize, &point);
                let reaches = |&&(part, _): &&Owner| {
                    let piece = anatomy.pieces[part as usize].as_ref();
                    owners.len() == 1
                        || piece.is_some_and(|piece| piece.triangle_at(&point, &normal, anatomy.slack()).is_some())
                };
                // Where flush parts share a face, it stays as long as one of them does.
                let carried = owners
                    .iter()
                    .any(|owner| shifts[owner.0 as usize].is_some())
                    .then(|| owners.iter().filter(reaches).map(carry).collect::<Option<Vec<_>>>()?.pop());
                let (to, along_too) = carried.flatten().unwrap_or((point, true));
                let firmness = normal * normal.transpose() + Mat3::identity() * if along_too { 1e-3 } else { 1e-5 };
                planes += firmness;
                pull += firmness * (to - point);
            }
            if pull == Vec3::zeros() { pull } else { planes.try_inverse().unwrap_or_default() * pull }
        })
    }
}
