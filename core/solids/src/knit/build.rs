//! Turns a program's pieces into a B-rep.

use cadreview_brep::Shape;
use cadreview_geometry::{Bounds, Mat4, Vec2};
use cadreview_knit::{Piece, Pieces};
use cadreview_task::{Code, Error, Result};
use itertools::Itertools;
use nalgebra::Matrix3;

/// How far a cut runs on past the outside, so that it shares no face with it.
const OVERRUN: f64 = 0.5;

/// It may hold several solids, or none.
pub fn build(pieces: &Pieces, to_world: &Mat4) -> Result<Shape> {
    let whole = pieces.bounds();
    let shapes = |cut: bool| -> Result<Vec<Shape>> {
        pieces.0.iter().filter(|piece| piece.cut == cut).map(|piece| shape(piece, &whole)).try_collect()
    };
    let (adds, cuts) = (shapes(false)?, shapes(true)?);
    let (first, rest) = adds.split_first().ok_or_else(|| Error::new(Code::EmptyModel, "it has no material"))?;
    first.fused(rest)?.without(&cuts)?.simplified().moved(to_world)
}

fn shape(piece: &Piece, whole: &Bounds) -> Result<Shape> {
    let axis = piece.axis;
    let end = |ours: f64, outside: f64, way: f64| {
        ours - piece.centre[axis] + if piece.cut && (ours - outside) * way > -1e-6 { OVERRUN * way } else { 0.0 }
    };
    let upright = if piece.turned {
        Shape::revolved(&piece.profile)?
    } else {
        Shape::extruded(
            &piece.profile,
            end(piece.bounds.min[axis], whole.min[axis], -1.0),
            end(piece.bounds.max[axis], whole.max[axis], 1.0),
        )?
    };
    let axes = [piece.direction(Vec2::x(), 0.0), piece.direction(Vec2::y(), 0.0), piece.direction(Vec2::zeros(), 1.0)];
    upright.moved(&(Mat4::new_translation(&piece.centre) * Matrix3::from_columns(&axes).to_homogeneous()))
}
