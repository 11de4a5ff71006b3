//! Where a solid is seen from.

use cadreview_geometry::{Bounds, Vec2, Vec3};
use nalgebra::Rotation3;

pub type Mat3 = nalgebra::Matrix3<f64>;

/// A pinhole camera. Its frame has x to the right, y up and z toward the eye; pixels have y down.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub rotation: Mat3,
    /// The model's direction that stays upright in the picture.
    pub up: Vec3,
    /// The middle of the model, which the camera turns about.
    pub pivot: Vec3,
    /// How far the model reaches from the pivot.
    pub radius: f64,
    /// The pivot's place in the camera's frame.
    pub offset: Vec3,
    /// Pixels per millimetre at the pivot's depth.
    pub scale: f64,
    /// One over the distance from the eye to the pivot: zero for a parallel projection.
    pub perspective: f64,
    /// The pixel that the camera points at.
    pub centre: Vec2,
    /// Whether `centre` is unknown, as in a cropped picture.
    pub cropped: bool,
}

impl Camera {
    /// Looks at the middle of `bounds` from 2.5 diagonals away, at one pixel per millimetre.
    /// Angles are in degrees; azimuth 0 is the front (from -y) and 90 the right.
    pub fn orbiting(bounds: &Bounds, azimuth: f64, elevation: f64, up: Vec3) -> Camera {
        let upright = Rotation3::rotation_between(&up, &Vec3::z())
            .unwrap_or_else(|| Rotation3::from_axis_angle(&Vec3::x_axis(), std::f64::consts::PI));
        let turn = Rotation3::from_axis_angle(&Vec3::z_axis(), -azimuth.to_radians());
        let tilt = Rotation3::from_axis_angle(&Vec3::x_axis(), (elevation - 90.0).to_radians());
        Camera {
            rotation: (tilt * turn * upright).into_inner(),
            up,
            pivot: bounds.centre(),
            radius: bounds.diagonal() / 2.0,
            offset: Vec3::zeros(),
            scale: 1.0,
            perspective: 0.4 / bounds.diagonal(),
            centre: Vec2::zeros(),
            cropped: false,
        }
    }

    /// The same view, scaled so that the model's diagonal is `share` of the shorter side of a picture.
    pub fn filling(self, (width, height): (u32, u32), share: f64) -> Camera {
        let centre = Vec2::new(f64::from(width), f64::from(height)) / 2.0;
        Camera { centre, scale: share * centre.min() / self.radius, ..self }
    }

    #[inline]
    pub fn to_frame(&self, point: &Vec3) -> Vec3 {
        self.rotation * (point - self.pivot) + self.offset
    }

    pub fn to_model(&self, in_frame: &Vec3) -> Vec3 {
        self.rotation.tr_mul(&(in_frame - self.offset)) + self.pivot
    }

    /// How much larger than at the pivot things look at this depth. Bounded, so points behind the eye stay finite.
    #[inline]
    pub fn zoom(&self, depth: f64) -> f64 {
        1.0 / (1.0 - self.perspective * depth).max(0.1)
    }

    /// A point's pixel, and a nearness in pixels that varies linearly across a flat face.
    #[inline]
    pub fn project(&self, point: &Vec3) -> Vec3 {
        let q = self.to_frame(point);
        let scale = self.scale * self.zoom(q.z);
        Vec3::new(self.centre.x + q.x * scale, self.centre.y - q.y * scale, q.z * scale)
    }

    /// The way that `direction` runs in the picture at a point of the camera's frame. Not normalised.
    #[inline]
    pub fn heading(&self, in_frame: &Vec3, direction: &Vec3) -> Vec2 {
        let d = self.rotation * direction;
        let closing = self.perspective * self.zoom(in_frame.z) * d.z;
        Vec2::new(d.x + in_frame.x * closing, -d.y - in_frame.y * closing)
    }

    /// From a point of the model toward the eye; about one long.
    #[inline]
    pub fn toward_eye(&self, point: &Vec3) -> Vec3 {
        self.rotation.tr_mul(&(Vec3::z() - self.to_frame(point) * self.perspective))
    }

    /// A point of the model's space that lands on `pixel`, and the unit direction of sight through it.
    pub fn ray(&self, pixel: &Vec2) -> (Vec3, Vec3) {
        let flat = (pixel - self.centre) / self.scale;
        let point = self.to_model(&Vec3::new(flat.x, -flat.y, 0.0));
        (point, -self.toward_eye(&point).normalize())
    }
}
