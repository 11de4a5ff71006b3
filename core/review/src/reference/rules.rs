//! What a drawing settles about one of its views.

use cadreview_geometry::{Bounds, Vec2, Vec3};
use cadreview_views::{Camera, Style};

use super::PoseStep;

/// In pixels: lines this near the edge of a detail, or the step of a section, may be the draughtsman's own.
const BORDER: f64 = 4.0;

/// What of a camera is left to be fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    Shift,
    /// And the scale.
    Zoom,
    /// And the direction.
    Parallel,
    #[default]
    Perspective,
}

impl Freedom {
    /// One for each part of a step that may be taken.
    #[inline]
    pub fn mask(self) -> PoseStep {
        let [zoom, turn, all] = [Self::Zoom, Self::Parallel, Self::Perspective].map(|least| f64::from(self >= least));
        PoseStep::from([turn, turn, zoom, 1.0, 1.0, all, all, all])
    }
}

/// Where a section is cut, as distances toward the eye. Infinity leaves the part whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// Before the step, and after it.
    pub depths: [f64; 2],
    /// The axis of the picture along which a half or offset section steps, and the pixel where.
    pub step: Option<(usize, f64)>,
}

impl Cut {
    pub fn at(depth: f64) -> Cut {
        Cut { depths: [depth; 2], step: None }
    }

    pub fn side(&self, pixel: &Vec2) -> usize {
        usize::from(self.step.is_some_and(|(axis, at)| pixel[axis] > at))
    }
}

/// The part of the picture that a detail shows.
#[derive(Clone, Copy, Debug)]
pub enum Window {
    Round { centre: Vec2, radius: f64 },
    Square(Bounds),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    pub freedom: Freedom,
    pub cut: Option<Cut>,
    pub window: Option<Window>,
    /// Whether it looks at the part from a corner, so that no length in it is true.
    pub pictorial: bool,
}

impl Rules {
    /// Whether the lines at this pixel are compared.
    #[inline]
    pub fn cover(&self, pixel: &Vec2) -> bool {
        let on_step = self.cut.and_then(|cut| cut.step).is_some_and(|(axis, at)| (pixel[axis] - at).abs() < BORDER);
        !on_step
            && self.window.is_none_or(|window| match window {
                Window::Round { centre, radius } => (pixel - centre).norm() < 0.97 * radius - BORDER,
                Window::Square(area) => area.grown(BORDER / 2.0).distance_squared(&pixel.push(0.0)) == 0.0,
            })
    }
}

/// All of a view but its picture.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub camera: Camera,
    pub style: Style,
    pub rules: Rules,
}

/// A place in the model where a written dimension, and not the drawn line, has the last word.
#[derive(Clone, Copy, Debug)]
pub struct Leeway {
    pub point: Vec3,
    /// The axis of a tube, or the normal of a slab.
    pub axis: Vec3,
    pub is_tube: bool,
    /// From where to where it lies, measured from the axis or from the middle of the slab.
    pub reach: [f64; 2],
    /// How far lines there may be off.
    pub slack: f64,
}

impl Leeway {
    pub fn slack_at(&self, point: &Vec3) -> f64 {
        let offset = point - self.point;
        let distance = if self.is_tube { offset.cross(&self.axis).norm() } else { offset.dot(&self.axis).abs() };
        if (self.reach[0] - 1.5 * self.slack..self.reach[1] + 1.5 * self.slack).contains(&distance) {
            self.slack
        } else {
            0.0
        }
    }
}
