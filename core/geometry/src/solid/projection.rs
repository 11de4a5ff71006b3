//! 2D shapes from solids.

use cadreview_task::Result;
use manifold_rust::types::Polygons;

use super::Solid;
use super::part::bodies;
use crate::Vec2;
use crate::flat::{self, Outline, Outlines};
use crate::job::Job;

fn filled(polygons: Polygons) -> Result<Outlines> {
    flat::positive(&polygons.iter().map(|p| p.iter().map(|v| Vec2::new(v.x, v.y)).collect()).collect::<Outlines>())
}

impl Job<'_> {
    /// The cut at z = 0, with the faces that lie in that plane. The outlines may overlap.
    pub fn section(&self, solid: &Solid) -> Result<Outlines> {
        let parts = self.placed(&solid.clone().snapped())?;
        let slices = bodies(&parts).into_iter().flat_map(|body| [0.0, -f64::MIN_POSITIVE].map(|z| body.slice(z)));
        filled(slices.flatten().collect())
    }

    /// The shape seen from above.
    pub fn shadow(&self, solid: &Solid) -> Result<Outlines> {
        if solid.linear().determinant() != 0.0 && solid.parts.iter().all(|part| part.body().is_some()) {
            return filled(bodies(&self.placed(solid)?).into_iter().flat_map(|body| body.project()).collect());
        }
        // An open surface has no silhouette to follow, so every triangle casts its own shadow.
        let mesh = solid.mesh()?;
        let anticlockwise = |t: usize| {
            let mut outline: Outline = mesh.corners(t).iter().map(|v| v.xy()).collect();
            if flat::area(&outline) < 0.0 {
                outline.reverse();
            }
            outline
        };
        flat::non_zero(&(0..mesh.triangles.len()).map(anticlockwise).collect::<Outlines>())
    }
}
