//! What a screenshot holds besides the object: axes with their rulers, a grid, text and a window's frame.

use cadreview_geometry::{Vec2, Vec3};
use cadreview_samples::chance::Chance;
use cadreview_views::{Camera, Raster, Surface, lettering};
use fastrand::Rng;
use image::{Pixel, Rgb, RgbImage};

/// The bars of a seven-segment figure, in a box of 1 by 2.
const BARS: [[f64; 4]; 7] = [
    [0.0, 2.0, 1.0, 2.0],
    [1.0, 2.0, 1.0, 1.0],
    [1.0, 1.0, 1.0, 0.0],
    [0.0, 0.0, 1.0, 0.0],
    [0.0, 0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0, 2.0],
    [0.0, 1.0, 1.0, 1.0],
];
const FIGURES: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
const WORDS: [&str; 8] =
    ["Viewport", "translate = [ 0.00 4.50 ]", "Top", "Front view", "bracket v2", "Fig. 3", "25 mm", "Z"];

struct Canvas<'a> {
    picture: RgbImage,
    camera: &'a Camera,
    /// Unless the object hides nothing.
    raster: Option<Raster>,
    ink: Rgb<u8>,
    width: f64,
}

pub fn cluttered(picture: RgbImage, surface: &Surface, camera: &Camera, is_dark: bool, rng: &mut Rng) -> RgbImage {
    let projected: Vec<Vec3> = surface.mesh.vertices.iter().map(|vertex| camera.project(vertex)).collect();
    let raster = rng.chance(0.9).then(|| Raster::new(&surface.mesh, &projected, 1.0));
    let level = rng.pick(&[0, 0, 0, 30, 110]);
    let (ink, width) = (Rgb([if is_dark { 235 - level } else { level }; 3]), rng.pick(&[1.0, 1.0, 1.0, 2.0]));
    let mut canvas = Canvas { picture, camera, raster, ink, width };
    let (bounds, reach) = (&surface.bounds, 2.0 * camera.radius);
    let origin = rng.pick(&[bounds.min, bounds.centre(), bounds.centre().xy().push(bounds.min.z), Vec3::zeros()]);
    let step = reach / rng.scale(12.0, 70.0);
    match rng.usize(..10) {
        0 => canvas.grid(origin.xy().push(bounds.min.z), 4.0 * step),
        1 => {}
        kind => canvas.axes(origin, (kind > 3).then_some(step), reach / rng.between(25.0, 55.0), rng),
    }
    let size = Vec2::new(canvas.picture.width().into(), canvas.picture.height().into());
    if rng.chance(0.7) {
        canvas.compass(Vec2::new(size.x / 10.0, size.y * 0.9), rng.between(20.0, 40.0));
    }
    for _ in 0..rng.pick(&[0, 0, 1, 3]) {
        let place = size.component_mul(&Vec2::new(rng.f64(), rng.pick(&[0.03, 0.08, 0.5, 0.95])));
        lettering::write(&mut canvas.picture, rng.pick(&WORDS), place, rng.between(11.0, 30.0) as f32, ink);
    }
    if rng.chance(0.15) {
        canvas.frame(rng);
    }
    canvas.picture
}

impl Canvas<'_> {
    /// Between two projected points. With `dashes`, so many pixels are drawn and as many left out.
    fn stroke(&mut self, from: Vec3, to: Vec3, dashes: Option<usize>) {
        let way = (to - from).xy();
        let (count, beside) = (way.amax().min(4000.0) as usize + 1, Vec2::ith(way.iamin(), 1.0));
        for n in (0..=count).filter(|n| dashes.is_none_or(|dash| n / dash % 2 == 0)) {
            let at = from.lerp(&to, n as f64 / count as f64);
            let hides = |raster: &Raster| raster.face_at(&at.xy()).is_some_and(|face| raster.hides(face, &at));
            for pixel in (0..self.width as u32).map(|k| at.xy() + beside * f64::from(k)) {
                if pixel.min() >= 0.0
                    && !self.raster.as_ref().is_some_and(hides)
                    && let Some(pixel) = self.picture.get_pixel_mut_checked(pixel.x as u32, pixel.y as u32)
                {
                    *pixel = self.ink;
                }
            }
        }
    }

    fn line(&mut self, from: Vec3, to: Vec3, dashes: Option<usize>) {
        if [from, to].iter().all(|end| self.camera.zoom(self.camera.to_frame(end).z) < 5.0) {
            self.stroke(self.camera.project(&from), self.camera.project(&to), dashes);
        }
    }

    /// With `step`, each has a ruler of ticks that are `tick` long.
    fn axes(&mut self, origin: Vec3, step: Option<f64>, tick: f64, rng: &mut Rng) {
        let (dash, far, ink) = (rng.usize(1..4), 6.0 * self.camera.radius, self.ink);
        let (is_coloured, has_negatives) = (rng.chance(0.15), rng.chance(0.85));
        for (axis, sign) in itertools::iproduct!(0..3, [1.0, -1.0]).filter(|it| it.1 > 0.0 || has_negatives) {
            let (along, across) = (Vec3::ith(axis, sign), Vec3::ith(usize::from(axis == 0), tick));
            let dashes = (sign < 0.0).then_some(dash);
            self.ink = if is_coloured { Rgb(std::array::from_fn(|c| if c == axis { 220 } else { 20 })) } else { ink };
            for n in 0..12 {
                let [from, to] = [n, n + 1].map(|n| origin + along * far * f64::from(n) / 12.0);
                self.line(from, to, dashes);
            }
            for (n, step) in step.into_iter().flat_map(|step| (1..(far / step) as usize).map(move |n| (n, step))) {
                let at = origin + along * step * n as f64;
                self.line(at, at - across * if n % 10 == 0 { 2.0 } else { 1.0 }, dashes);
                for (place, figure) in [n / 10 % 10, 0].into_iter().enumerate().filter(|_| n % 10 == 0) {
                    let corner = |x: f64, y: f64| {
                        at + (along * tick * (x + 1.6 * place as f64 - 1.3) + across * (y + 0.7)) * 0.8
                    };
                    for (_, bar) in BARS.iter().enumerate().filter(|(bar, _)| FIGURES[figure] >> bar & 1 == 1) {
                        self.line(corner(bar[0], bar[1]), corner(bar[2], bar[3]), dashes);
                    }
                }
            }
        }
    }

    fn grid(&mut self, origin: Vec3, step: f64) {
        for (axis, n, k) in itertools::iproduct!(0..2, -20..=20, -20..20) {
            let corner =
                |k: i32| origin + Vec3::ith(axis, step * f64::from(n)) + Vec3::ith(1 - axis, step * f64::from(k));
            self.line(corner(k), corner(k + 1), None);
        }
    }

    /// The three small axes in a corner.
    fn compass(&mut self, at: Vec2, length: f64) {
        let ink = self.ink;
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let way = self.camera.heading(&Vec3::zeros(), &Vec3::ith(axis, length));
            self.ink = Rgb(std::array::from_fn(|channel| if channel == axis { 255 } else { 0 }));
            self.stroke(at.push(1e9), (at + way).push(1e9), None);
            lettering::write(&mut self.picture, name, at + way * 1.25, 12.0, ink);
        }
    }

    fn frame(&mut self, rng: &mut Rng) {
        let (width, height) = self.picture.dimensions();
        let (side, bar, grey) = (rng.u32(1..8), rng.pick(&[0, 24, 40]), rng.pick(&[60, 200, 235]));
        for (x, y, pixel) in self.picture.enumerate_pixels_mut() {
            if x.min(width - 1 - x).min(height - 1 - y) < side || y < side + bar {
                pixel.apply(|_| grey);
            }
        }
        let title = Vec2::new(f64::from(width) / 2.0, f64::from(bar) / 2.0);
        lettering::write(
            &mut self.picture,
            if bar > 0 { "File  Edit  Design  View" } else { "" },
            title,
            15.0,
            Rgb([128; 3]),
        );
    }
}
