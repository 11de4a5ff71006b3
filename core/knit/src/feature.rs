//! One step of a part's program: a simple solid that is added or cut, perhaps in a pattern.

use cadreview_geometry::{Bounds, Vec3};
use serde::{Deserialize, Serialize};

/// A hexagon's width across corners, for each unit across flats.
pub const CORNERS_PER_FLATS: f64 = 1.154_700_538_379_251_5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// `detail` rounds the edges along the axis.
    #[default]
    Box,
    /// A cylinder whose ends `detail` chamfers, or a slot with round ends.
    Round,
    Hexagon,
    /// Narrows along the axis to a diameter of `detail`.
    Cone,
    /// A cylinder whose far end `detail` rounds.
    Dome,
    Ball,
    Torus,
    /// `count` teeth, `detail` deep.
    Gear,
    /// `count` round lobes, `detail` deep.
    Lobed,
    /// Half a box, with its right angle at the low corner.
    Wedge,
    /// The outline of the selected face.
    Outline,
    /// One cylinder over each of the given part's holes.
    Holes,
}

impl Form {
    pub const ALL: [Form; 12] = {
        use Form::*;
        [Box, Round, Hexagon, Cone, Dome, Ball, Torus, Gear, Lobed, Wedge, Outline, Holes]
    };

    /// Whether it is always as wide as it is long.
    pub fn is_wheel(self) -> bool {
        use Form::*;
        matches!(self, Cone | Dome | Ball | Torus | Gear | Lobed | Holes)
    }

    pub fn is_toothed(self) -> bool {
        matches!(self, Form::Gear | Form::Lobed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub cut: bool,
    pub form: Form,
    /// Along which its profile is extruded, or about which it is turned.
    pub axis: usize,
    /// Of the whole pattern.
    pub centre: Vec3,
    /// Of one copy.
    pub size: Vec3,
    /// Mirrors a cone, dome or wedge. In a circle, it turns the pattern by half a step.
    pub flip: [bool; 3],
    /// Along each axis. The second of two is the mirror image of the first.
    pub copies: [usize; 3],
    /// Whether there are `count` copies in a circle about the axis.
    pub circle: bool,
    /// From the first copy to the last, or the circle's diameter.
    pub span: Vec3,
    pub count: usize,
    pub detail: f64,
}

impl Feature {
    pub fn filling(form: Form, axis: usize, bounds: Bounds) -> Self {
        let (centre, size, span) = (bounds.centre(), bounds.size(), Vec3::zeros());
        Self {
            cut: false,
            form,
            axis,
            centre,
            size,
            flip: [false; 3],
            copies: [1; 3],
            circle: false,
            span,
            count: 0,
            detail: 0.0,
        }
    }

    /// The two axes of its profile.
    pub fn across(&self) -> [usize; 2] {
        [(self.axis + 1) % 3, (self.axis + 2) % 3]
    }

    /// The smaller side of its profile.
    pub fn width(&self) -> f64 {
        let [u, v] = self.across();
        self.size[u].min(self.size[v])
    }

    pub fn set_diameter(&mut self, diameter: f64) {
        self.across().into_iter().for_each(|a| self.size[a] = diameter);
    }

    pub fn is_circular(&self) -> bool {
        let [u, v] = self.across();
        self.form.is_wheel() || self.form == Form::Round && (self.size[u] - self.size[v]).abs() < 1e-6
    }

    pub fn is_single(&self) -> bool {
        !self.circle && self.copies == [1; 3] && self.form != Form::Holes
    }

    /// Of the whole pattern.
    pub fn bounds(&self) -> Bounds {
        let half = (self.size + self.span) / 2.0;
        Bounds { min: self.centre - half, max: self.centre + half }
    }

    /// Moves one end of the pattern along an axis by resizing the copies. A round profile moves whole.
    pub fn move_end(&mut self, axis: usize, high: bool, to: f64) {
        let (bounds, sign) = (self.bounds(), if high { 1.0 } else { -1.0 });
        let shift = to - if high { bounds.max[axis] } else { bounds.min[axis] };
        let rigid = axis != self.axis && (self.is_circular() || self.form == Form::Hexagon);
        if self.span[axis] > 0.0 && !self.circle && self.span[axis] + sign * shift > 0.0 {
            self.span[axis] += sign * shift;
            self.centre[axis] += shift / 2.0;
        } else if rigid || self.size[axis] + sign * shift < 0.05 {
            self.centre[axis] += shift;
        } else {
            self.size[axis] += sign * shift;
            self.centre[axis] += shift / 2.0;
        }
    }

    /// The same feature seen from axes that are these ones, reordered and perhaps reversed.
    pub fn seen_from(&self, origin: &Vec3, axes: [(usize, bool); 3]) -> Self {
        let pick = |v: &Vec3| Vec3::from(axes.map(|(from, _)| v[from]));
        let signs = Vec3::from(axes.map(|(_, reversed)| if reversed { -1.0 } else { 1.0 }));
        let matters = |from: usize| match self.form {
            Form::Cone | Form::Dome => from == self.axis,
            Form::Wedge => from != self.axis,
            _ => false,
        };
        // Reversing a mirrored pair swaps its members and changes nothing.
        let flipped =
            |(from, reversed): (usize, bool)| self.flip[from] ^ (reversed && matters(from) && self.copies[from] != 2);
        Self {
            axis: axes.iter().position(|&(from, _)| from == self.axis).unwrap_or(2),
            centre: pick(&(self.centre - origin)).component_mul(&signs),
            size: pick(&self.size),
            span: pick(&self.span),
            flip: axes.map(flipped),
            copies: axes.map(|(from, _)| self.copies[from]),
            ..*self
        }
    }
}
