//! Pictures of a solid.

use std::fmt::Write;
use std::io::Cursor;

use cadreview_geometry::{Mesh, Vec2, Vec3};
use image::{GrayImage, ImageFormat, Luma, Rgb, RgbImage, imageops};

use crate::outline::shade;
use crate::raster::Raster;
use crate::{Camera, Role, Stroke, Style, Surface, strokes};

const SIZE: (u32, u32) = (900, 700);
pub(crate) const PAPER: Rgb<u8> = Rgb([250, 250, 250]);
pub const BLUE: [f64; 3] = [96.0, 156.0, 220.0];
pub const GREY: [f64; 3] = [232.0, 235.0, 240.0];

/// OpenSCAD's starting view.
fn usual_view(mesh: &Mesh) -> Camera {
    Camera::orbiting(&mesh.bounds(), 25.0, 35.0, Vec3::z()).filling(SIZE, 0.92)
}

pub fn shaded_png(mesh: &Mesh) -> Vec<u8> {
    png(&shaded(&Surface::new(mesh.clone()), &usual_view(mesh), SIZE))
}

pub fn png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).expect("writing to memory cannot fail");
    bytes.into_inner()
}

/// The ends of each unbroken stretch of an edge, of role `least` or better.
pub fn joined(strokes: &[Stroke], least: Role) -> impl Iterator<Item = [Vec2; 2]> {
    let follows =
        |a: &Stroke, b: &Stroke| (a.ends, a.faces) == (b.ends, b.faces) && (a.pixel - b.pixel).norm() < 1.5 * a.length;
    strokes.chunk_by(follows).filter(move |run| run[0].role >= least).map(|run| {
        let half = run[0].heading * run[0].length / 2.0;
        [run[0].pixel - half, run[run.len() - 1].pixel + half]
    })
}

pub fn line_svg(mesh: &Mesh) -> String {
    let lines = strokes(&Surface::new(mesh.clone()), &usual_view(mesh), Style::Opaque, 1.0, Role::Possible);
    let mut path = String::new();
    for [from, to] in joined(&lines, Role::Likely) {
        let _ = write!(path, "M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y);
    }
    let (width, height) = SIZE;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <path fill=\"none\" stroke=\"black\" stroke-width=\"1.5\" stroke-linecap=\"round\" d=\"{path}\"/>\n</svg>\n"
    )
}

/// Flat-shaded faces, lit as in OpenSCAD.
pub fn shaded(surface: &Surface, camera: &Camera, size: (u32, u32)) -> RgbImage {
    tinted(surface, camera, size, |_| BLUE)
}

/// The same, with a colour for each triangle.
pub fn tinted(surface: &Surface, camera: &Camera, size: (u32, u32), colour: impl Fn(usize) -> [f64; 3]) -> RgbImage {
    finished(surface, camera, size, Finish { background: [PAPER.0.map(f64::from); 2], is_smooth: true }, colour)
}

pub struct Finish {
    /// At the top and at the bottom.
    pub background: [[f64; 3]; 2],
    /// Whether edges are antialiased.
    pub is_smooth: bool,
}

pub fn finished(
    surface: &Surface,
    camera: &Camera,
    (width, height): (u32, u32),
    Finish { background: [top, bottom], is_smooth }: Finish,
    colour: impl Fn(usize) -> [f64; 3],
) -> RgbImage {
    let projected: Vec<Vec3> = surface.mesh.vertices.iter().map(|v| camera.project(v)).collect();
    let times = 1 + u32::from(is_smooth);
    let raster = Raster::new(&surface.mesh, &projected, 1.0 / f64::from(times));
    let lit = |face: usize| {
        Rgb(colour(face).map(|channel| (channel * shade(&(camera.rotation * surface.normals[face]))) as u8))
    };
    let lit: Vec<_> = (0..surface.normals.len()).map(lit).collect();
    let behind =
        |y: u32| Rgb([0, 1, 2].map(|c| (top[c] + (bottom[c] - top[c]) * f64::from(y) / f64::from(height)) as u8));
    let behind: Vec<_> = (0..height).map(behind).collect();
    let fine = RgbImage::from_fn(width * times, height * times, |x, y| {
        let pixel = Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) / f64::from(times);
        raster.face_at(&pixel).map_or(behind[(y / times) as usize], |face| lit[face])
    });
    if is_smooth { imageops::thumbnail(&fine, width, height) } else { fine }
}

/// A pen drawing, with hidden edges in grey if `style` is `SeeThrough`.
pub fn pen(surface: &Surface, camera: &Camera, (width, height): (u32, u32), style: Style) -> GrayImage {
    let mut page = GrayImage::from_pixel(width, height, Luma([255]));
    for (style, half_width, darkness) in [(style, 0.5, 100.0), (Style::Opaque, 0.8, 240.0)] {
        for stroke in strokes(surface, camera, style, 0.4, Role::Likely) {
            for (dx, dy) in (0..25).map(|i| (i % 5 - 2, i / 5 - 2)) {
                let corner = stroke.pixel.map(f64::floor) + Vec2::new(f64::from(dx), f64::from(dy));
                let cover = (half_width + 0.5 - (corner.add_scalar(0.5) - stroke.pixel).norm()).clamp(0.0, 1.0);
                if let Some(pixel) = page.get_pixel_mut_checked(corner.x as i64 as u32, corner.y as i64 as u32) {
                    pixel.0[0] = pixel.0[0].min((255.0 - darkness * cover) as u8);
                }
            }
        }
    }
    page
}
