//! Faces as the network and the checks see them, whether they come from a B-rep or from a program.

use std::f64::consts::TAU;

use cadreview_geometry::{Bounds, FaceSurface, Mat4, SurfaceKind, Vec3};
use nalgebra::Matrix3;

/// Directions whose cosine is above this are parallel.
pub const PARALLEL: f64 = 0.9999;

#[derive(Clone, Debug)]
pub struct Region {
    pub surface: FaceSurface,
    pub area: f64,
    /// Points whose box is the face's box, in any frame in which it will be seen.
    pub hull: Vec<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: Vec3,
    /// Its rows are the axes.
    pub axes: Matrix3<f64>,
}

impl Frame {
    pub fn world() -> Self {
        Self { origin: Vec3::zeros(), axes: Matrix3::identity() }
    }

    pub fn local(&self, point: &Vec3) -> Vec3 {
        self.axes * (point - self.origin)
    }

    pub fn to_world(&self) -> Mat4 {
        Mat4::new_translation(&self.origin) * self.axes.transpose().to_homogeneous()
    }

    pub fn from_world(&self) -> Mat4 {
        self.axes.to_homogeneous() * Mat4::new_translation(&-self.origin)
    }

    /// For each axis, the world's axis along which it runs and whether against it; if they all do.
    pub fn as_reordering(&self) -> Option<[(usize, bool); 3]> {
        let rows = [0, 1, 2].map(|n| self.axes.row(n).transpose());
        rows.iter().all(|row| row.amax() > PARALLEL).then(|| rows.map(|row| (row.iamax(), row[row.iamax()] < 0.0)))
    }
}

/// The neighbouring faces of one surface, in a frame. CAD systems differ in how they split a surface into faces.
#[derive(Clone, Debug)]
pub struct Group {
    pub surface: FaceSurface,
    pub bounds: Bounds,
    pub area: f64,
    /// Indices of its regions.
    pub members: Vec<usize>,
}

pub fn same_surface(a: &FaceSurface, b: &FaceSurface) -> bool {
    let (offset, cosine) = (b.origin - a.origin, a.axis.dot(&b.axis));
    let coaxial = || cosine.abs() > PARALLEL && offset.cross(&a.axis).norm() < 2e-3 && a.hollow == b.hollow;
    a.kind == b.kind
        && match a.kind {
            SurfaceKind::Plane => cosine > PARALLEL && offset.dot(&a.axis).abs() < 2e-3,
            SurfaceKind::Cone => coaxial(),
            SurfaceKind::Freeform => false,
            _ => (a.radius - b.radius).abs() < 2e-3 && coaxial(),
        }
}

impl Group {
    pub fn all(regions: &[Region], chosen: impl IntoIterator<Item = usize>, frame: &Frame) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for n in chosen {
            let Region { surface, area, hull } = &regions[n];
            let surface =
                FaceSurface { origin: frame.local(&surface.origin), axis: frame.axes * surface.axis, ..*surface };
            let bounds: Bounds = hull.iter().map(|point| frame.local(point)).collect();
            let joins =
                |group: &&mut Group| same_surface(&group.surface, &surface) && group.bounds.grown(0.02).meets(&bounds);
            match groups.iter_mut().find(joins) {
                Some(group) => {
                    (group.bounds, group.area) = (group.bounds.union(bounds), group.area + area);
                    group.members.push(n);
                }
                None if bounds.is_empty() => {}
                None => groups.push(Group { surface, bounds, area: *area, members: vec![n] }),
            }
        }
        groups
    }

    /// The frame's axis along which its normal or axis runs, if one does.
    pub fn axis(&self) -> Option<usize> {
        let directed = !matches!(self.surface.kind, SurfaceKind::Freeform | SurfaceKind::Sphere);
        (directed && self.surface.axis.amax() > PARALLEL).then(|| self.surface.axis.iamax())
    }

    pub fn is(&self, kind: SurfaceKind) -> bool {
        self.surface.kind == kind
    }

    pub fn diameter(&self) -> f64 {
        2.0 * self.surface.radius
    }

    /// The share of a whole cylinder, or of its own box, that it covers.
    pub fn fullness(&self) -> f64 {
        let size = self.bounds.size();
        let whole = match self.surface.kind {
            SurfaceKind::Cylinder => TAU * self.surface.radius * size.dot(&self.surface.axis.abs()),
            _ => size.max() * (size.sum() - size.max() - size.min()),
        };
        (self.area / (whole + 1e-12)).min(2.0)
    }

    pub fn is_hole(&self) -> bool {
        self.is(SurfaceKind::Cylinder) && self.surface.hollow && self.fullness() > 0.7
    }

    /// From its axis.
    pub fn reach_of(&self, point: &Vec3) -> f64 {
        (point - self.surface.origin).cross(&self.surface.axis).norm()
    }
}
