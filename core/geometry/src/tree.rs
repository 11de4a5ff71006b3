//! The CSG tree that a program evaluates to.

use std::path::PathBuf;

use crate::key::Key;
use crate::{Mat4, Vec2, Vec3};

/// A byte range in one of a program's files. File 0 is the program itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// OpenSCAD's `$fn`, `$fa` and `$fs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facets {
    pub count: f64,
    pub angle: f64,
    pub size: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    pub size: f64,
    pub font: String,
    pub halign: String,
    pub valign: String,
    pub spacing: f64,
    pub direction: String,
    pub language: String,
    pub script: String,
    pub facets: Facets,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Also what a user's module, `for`, `if`, `let`, `children`, `color` and `render` give.
    Union,
    Difference,
    Intersection,
    Hull,
    Minkowski,
    Transform(Box<Mat4>),
    Resize {
        size: Vec3,
        auto: [bool; 3],
    },
    /// A `radius` rounds the corners with that many facets; otherwise they are sharp or chamfered.
    Offset {
        delta: f64,
        radius: Option<Facets>,
        chamfer: bool,
    },
    Projection {
        cut: bool,
    },
    LinearExtrude {
        height: f64,
        center: bool,
        twist: f64,
        slices: Option<u32>,
        scale: Vec2,
        facets: Facets,
    },
    RotateExtrude {
        angle: f64,
        facets: Facets,
    },
    Cube {
        size: Vec3,
        center: bool,
    },
    Sphere {
        radius: f64,
        facets: Facets,
    },
    Cylinder {
        height: f64,
        bottom: f64,
        top: f64,
        center: bool,
        facets: Facets,
    },
    /// Faces run clockwise seen from outside, as in OpenSCAD.
    Polyhedron {
        points: Vec<Vec3>,
        faces: Vec<Vec<u32>>,
    },
    Square {
        size: Vec2,
        center: bool,
    },
    Circle {
        radius: f64,
        facets: Facets,
    },
    /// With no paths, the points in order are the one outline.
    Polygon {
        points: Vec<Vec2>,
        paths: Vec<Vec<u32>>,
    },
    Text(Box<Text>),
    Import {
        file: PathBuf,
        layer: Option<String>,
        origin: Vec2,
        scale: f64,
        center: bool,
        dpi: f64,
        facets: Facets,
    },
    Surface {
        file: PathBuf,
        center: bool,
        invert: bool,
    },
}

/// One instantiation of one statement.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub children: Vec<Node>,
    /// The call that made this node, from its name to its closing parenthesis.
    pub origin: Span,
    hash: u64,
}

impl Node {
    pub fn new(kind: Kind, children: Vec<Node>, origin: Span) -> Node {
        let hash = Key::kind(&kind).word(children.len() as u64).nodes(&children).0;
        Node { kind, children, origin, hash }
    }

    /// Equal for subtrees that make the same geometry in the same way, wherever they were written.
    pub fn shape_hash(&self) -> u64 {
        self.hash
    }

    pub(crate) fn key(&self) -> Key {
        Key(self.hash)
    }
}
