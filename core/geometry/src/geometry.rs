//! What a subtree evaluates to.

use std::sync::Arc;

use cadreview_task::Result;

use crate::flat::{self, Outline, Outlines};
use crate::solid::Solid;
use crate::{Mat4, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Union,
    Difference,
    Intersection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    Two,
    Three,
}

/// Cheap to clone. An empty shape still has a dimension, and as a first child it decides its parent's.
#[derive(Clone)]
pub(crate) enum Geometry {
    Flat(Arc<Outlines>),
    Solid(Solid),
}

impl Geometry {
    pub fn flat(outlines: Outlines) -> Result<Geometry> {
        limits::coordinates(outlines.iter().flatten().flatten())?;
        Ok(Geometry::Flat(Arc::new(outlines)))
    }

    pub fn dimension(&self) -> Dimension {
        match self {
            Geometry::Flat(_) => Dimension::Two,
            Geometry::Solid(_) => Dimension::Three,
        }
    }

    /// None for a solid.
    pub fn outlines(&self) -> &[Outline] {
        match self {
            Geometry::Flat(outlines) => outlines,
            Geometry::Solid(_) => &[],
        }
    }

    /// The solid, unless this is flat or empty.
    pub fn into_solid(self) -> Option<Solid> {
        match self {
            Geometry::Solid(solid) if !solid.is_empty() => Some(solid),
            _ => None,
        }
    }

    pub fn transformed(self, matrix: &Mat4) -> Result<Geometry> {
        match self {
            Geometry::Flat(outlines) => Geometry::flat(flat::transformed(&outlines, matrix)?),
            Geometry::Solid(solid) => Ok(Geometry::Solid(solid.transformed(matrix))),
        }
    }

    pub fn marked_changed(mut self, changed: bool) -> Geometry {
        if let Geometry::Solid(solid) = &mut self {
            solid.changed |= changed;
        }
        self
    }
}
