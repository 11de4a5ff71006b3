//! A shape of any kind, and the operations that make new ones.

use std::sync::LazyLock;

use cadreview_geometry::{Bounds, Mat4, Outline, Vec2, Vec3};
use cadreview_task::{Code, Error, Result};
use cxx::UniquePtr;
use regex_lite::Regex;

use crate::bridge::{self, Handle, Named, Operation, Stretch};

pub struct Shape(pub(crate) UniquePtr<Handle>);

// SAFETY: a shape is a counted handle whose counts are atomic. Only `triangulate` changes the data behind it, and that
// is never run beside another call on the same shape.
unsafe impl Send for Shape {}
unsafe impl Sync for Shape {}

pub(crate) fn checked<T>(result: std::result::Result<T, cxx::Exception>) -> Result<T> {
    result.map_err(|cause| Error::new(Code::Engine, format!("OpenCASCADE failed: {}", cause.what().trim())))
}

pub(crate) fn shapes(found: Vec<Named>) -> impl Iterator<Item = Shape> {
    found.into_iter().map(|named| Shape(named.shape))
}

fn stretches(outline: &Outline, place: impl Fn(Vec2) -> Vec3) -> Vec<Stretch> {
    outline
        .sides()
        .map(|side| Stretch { start: place(side.start).into(), middle: place(side.middle()).into() })
        .collect()
}

impl Shape {
    /// The outline in the XY plane, swept from one height to another.
    pub fn extruded(outline: &Outline, from: f64, to: f64) -> Result<Self> {
        checked(bridge::extrude(&stretches(outline, |p| p.push(from)), [0.0, 0.0, to - from])).map(Self)
    }

    /// An outline of radii and heights, turned about the Z axis.
    pub fn revolved(outline: &Outline) -> Result<Self> {
        checked(bridge::revolve(&stretches(outline, |p| Vec3::new(p.x, 0.0, p.y)))).map(Self)
    }

    /// The layer that covers a face, on its outer side.
    pub fn thickened(&self, thickness: f64) -> Result<Self> {
        checked(bridge::thickened(&self.0, thickness)).map(Self)
    }

    pub fn compound<'a>(members: impl IntoIterator<Item = &'a Shape>) -> Result<Self> {
        let mut compound = bridge::compound();
        for member in members {
            checked(bridge::add_to(compound.pin_mut(), &member.0))?;
        }
        Ok(Self(compound))
    }

    /// A copy that shares nothing with this one. The motion may mirror, and may scale evenly.
    pub fn moved(&self, motion: &Mat4) -> Result<Self> {
        checked(bridge::moved(&self.0, std::array::from_fn(|n| motion[(n / 4, n % 4)]))).map(Self)
    }

    pub fn fused<'a>(&self, others: impl IntoIterator<Item = &'a Shape>) -> Result<Self> {
        self.combined(Operation::Fuse, others)
    }

    pub fn without<'a>(&self, others: impl IntoIterator<Item = &'a Shape>) -> Result<Self> {
        self.combined(Operation::Cut, others)
    }

    pub fn within(&self, other: &Shape) -> Result<Self> {
        self.combined(Operation::Common, [other])
    }

    fn combined<'a>(&self, operation: Operation, others: impl IntoIterator<Item = &'a Shape>) -> Result<Self> {
        checked(bridge::combine(operation, &self.0, &Self::compound(others)?.0)).map(Self)
    }

    /// With neighbouring faces of one surface merged, unless that fails or spoils it.
    pub fn simplified(self) -> Self {
        bridge::simplified(&self.0).ok().map(Self).filter(Self::is_valid).unwrap_or(self)
    }

    pub fn solids(&self) -> Result<Vec<Shape>> {
        Ok(shapes(checked(bridge::solids(&self.0))?).collect())
    }

    /// Never too small, and loose around splines.
    pub fn bounds(&self) -> Result<Bounds> {
        let ends = checked(bridge::bounds(&self.0))?;
        Ok(Bounds { min: Vec3::from_row_slice(&ends[..3]), max: Vec3::from_row_slice(&ends[3..]) })
    }

    pub fn area(&self) -> Result<f64> {
        checked(bridge::area(&self.0))
    }

    pub fn volume(&self) -> Result<f64> {
        checked(bridge::volume(&self.0))
    }

    pub fn is_valid(&self) -> bool {
        bridge::is_valid(&self.0).unwrap_or(false)
    }

    /// OpenCASCADE's own exact distance.
    pub fn distance(&self, other: &Shape) -> Result<f64> {
        checked(bridge::distance(&self.0, &other.0))
    }

    /// Equal shapes give equal text: it has no date, and no count of the files written before it.
    pub fn to_step(&self) -> Result<String> {
        static DATE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"FILE_NAME\([^;]*;").expect("the pattern is sound"));
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"'Open CASCADE STEP translator[^']*'").expect("the pattern is sound"));
        let text = String::from_utf8_lossy(&checked(bridge::write_step(&self.0))?).into_owned();
        let header = "FILE_NAME('part','1970-01-01T00:00:00',(''),(''),'Open CASCADE','libcadreview','');";
        Ok(NAME.replace_all(&DATE.replace(&text, header), "'part'").into_owned())
    }

    pub fn to_brep(&self) -> Result<Vec<u8>> {
        checked(bridge::write_brep(&self.0))
    }
}
