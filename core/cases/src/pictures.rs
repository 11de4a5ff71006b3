//! Pictures of an object in the styles that people bring.

use cadreview_geometry::{Vec2, Vec3};
use cadreview_samples::chance::Chance;
use cadreview_views::draw::{self, Finish};
use cadreview_views::{Camera, Style, Surface};
use fastrand::Rng;
use image::{DynamicImage, RgbImage};

const BACKGROUNDS: [[f64; 3]; 7] = [
    [255.0, 255.0, 229.0],
    [248.0, 248.0, 248.0],
    [255.0, 255.0, 255.0],
    [170.0, 170.0, 255.0],
    [51.0, 51.0, 51.0],
    [29.0, 31.0, 33.0],
    [150.0, 160.0, 175.0],
];

/// What all pictures of one object have in common.
pub struct Look {
    pub style: Style,
    background: [[f64; 3]; 2],
    colours: Vec<[f64; 3]>,
    is_smooth: bool,
}

impl Look {
    pub fn new(style: Style, rng: &mut Rng) -> Look {
        let top = if rng.chance(0.3) { BACKGROUNDS[0] } else { rng.pick(&BACKGROUNDS) };
        let bottom = if rng.chance(0.15) { top.map(|level| level * 0.7 + 20.0) } else { top };
        let count = rng.pick(&[1, 1, 2, 3]);
        let mut colour = |_| {
            let level = rng.pick(&[25.0, 110.0, 180.0, 250.0, 250.0]);
            let tint = rng.pick(&[0.0, 0.5, 1.0]);
            [0; 3].map(|_| level * (1.0 - tint * rng.f64().powi(2)))
        };
        let colours = (0..count).map(&mut colour).collect();
        Look { style, background: [top, bottom], colours, is_smooth: rng.chance(0.3) }
    }

    pub fn is_dark(&self) -> bool {
        self.style == Style::Shaded && self.background[0][1] < 128.0
    }

    pub fn picture(&self, surface: &Surface, camera: &Camera, size: (u32, u32)) -> RgbImage {
        if self.style != Style::Shaded {
            return DynamicImage::from(draw::pen(surface, camera, size, self.style)).into_rgb8();
        }
        // Flat faces that lie in one plane get one colour, as the faces of one part do.
        let colour = |triangle: usize| {
            let normal = surface.normals[triangle];
            let plane = surface.mesh.corners(triangle)[0].dot(&normal).abs() / camera.radius * 7.3;
            self.colours[if normal.amax() > 0.9999 { plane as usize % self.colours.len() } else { 0 }]
        };
        draw::finished(surface, camera, size, Finish { background: self.background, is_smooth: self.is_smooth }, colour)
    }
}

/// The `n`th of three views from all round, mostly from above.
pub fn camera(surface: &Surface, size: (u32, u32), (n, first): (u32, f64), rng: &mut Rng) -> Camera {
    let azimuth = first + 120.0 * f64::from(n) + rng.between(-35.0, 35.0);
    let elevation = if rng.chance(0.05) { rng.between(-40.0, 0.0) } else { rng.between(8.0, 60.0) };
    let mut camera =
        Camera::orbiting(&surface.bounds, azimuth, elevation, Vec3::z()).filling(size, rng.between(0.65, 0.9));
    camera.perspective *= rng.pick(&[0.0, 0.8, 1.0, 1.0, 1.3]);
    camera.offset = (Vec2::new(rng.between(-0.06, 0.06), rng.between(-0.04, 0.04)) * camera.radius).push(0.0);
    camera
}
