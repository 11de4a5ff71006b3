//! A sheet of views of a solid, with its faces told apart by colour and numbered.

use cadreview_geometry::{FaceMesh, Mesh, Vec2, Vec3};
use image::{Rgb, RgbImage, imageops};

use crate::draw::{PAPER, png};
use crate::raster::Raster;
use crate::{Camera, lettering};

const SIDE: u32 = 600;
const COLUMNS: u32 = 3;
/// Four corners that see every outer face of a box twice, then the two poles for looking down holes.
const VIEWS: [(f64, f64, &str); 6] = [
    (35.0, 30.0, "from +X −Y +Z"),
    (215.0, 30.0, "from −X +Y +Z"),
    (10.0, 72.0, "from +Z"),
    (125.0, -30.0, "from +X +Y −Z"),
    (305.0, -30.0, "from −X −Y −Z"),
    (190.0, -72.0, "from −Z"),
];
const COLOURS: [[f64; 3]; 7] = [
    [150.0, 195.0, 240.0],
    [250.0, 200.0, 140.0],
    [165.0, 220.0, 165.0],
    [240.0, 170.0, 180.0],
    [200.0, 180.0, 235.0],
    [240.0, 230.0, 150.0],
    [150.0, 220.0, 220.0],
];
const INK: Rgb<u8> = Rgb([20, 20, 20]);
const LETTER: f32 = 17.0;

/// The picture, and the numbers that it has no place for.
pub fn numbered_png(faces: &[&FaceMesh]) -> (Vec<u8>, Vec<usize>) {
    let (mut mesh, mut owners) = (Mesh::default(), Vec::new());
    for (n, face) in faces.iter().enumerate() {
        mesh.append(face.mesh.clone());
        owners.resize(mesh.triangles.len(), n);
    }
    let mut sheet = RgbImage::new(SIDE * COLUMNS, SIDE * VIEWS.len() as u32 / COLUMNS);
    let mut shown = vec![false; faces.len()];
    for (n, (azimuth, elevation, title)) in (0..).zip(VIEWS) {
        let camera = Camera::orbiting(&mesh.bounds(), azimuth, elevation, Vec3::z()).filling((SIDE, SIDE), 0.98);
        let projected: Vec<Vec3> = mesh.vertices.iter().map(|v| camera.project(v)).collect();
        let raster = Raster::new(&mesh, &projected, 0.5);
        let triangle_at = |x: u32, y: u32| raster.face_at(&(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) / 2.0));
        let owner_at = |x: u32, y: u32| triangle_at(x, y).map(|t| owners[t]);
        let doubled = RgbImage::from_fn(2 * SIDE, 2 * SIDE, |x, y| match triangle_at(x, y) {
            _ if [(2, 0), (0, 2)].iter().any(|(dx, dy)| owner_at(x + dx, y + dy) != owner_at(x, y)) => Rgb([70; 3]),
            Some(t) => {
                let facing = (camera.rotation * mesh.area_vector(t).normalize()).dot(&Vec3::new(0.3, 0.4, 0.87));
                Rgb(COLOURS[owners[t] % COLOURS.len()].map(|channel| (channel * (0.68 + 0.32 * facing.abs())) as u8))
            }
            None => PAPER,
        });
        let mut view = imageops::thumbnail(&doubled, SIDE, SIDE);
        write(&mut view, title, Vec2::new(70.0, 16.0));
        let mut spots = deepest_pixels(faces.len(), |x, y| owner_at(2 * x, 2 * y));
        // Faces that no view has numbered yet choose their places first.
        spots.sort_by_key(|&(face, depth, _)| (shown[face], std::cmp::Reverse(depth)));
        let mut taken: Vec<Vec2> = Vec::new();
        for (face, depth, spot) in spots {
            let roomy = depth >= 16;
            let ring = |reach: f64| {
                (0..8).map(move |k| spot + nalgebra::Rotation2::new(0.785 * f64::from(k) - 0.6) * Vec2::x() * reach)
            };
            let free = |place: &Vec2| {
                taken.iter().all(|other| (other.x - place.x).abs() > 30.0 || (other.y - place.y).abs() > 18.0)
                    && place.min() > 16.0
                    && place.max() < f64::from(SIDE) - 16.0
            };
            let aside = ring(28.0).chain(ring(52.0)).filter(|_| !shown[face]);
            let Some(place) = roomy.then_some(spot).into_iter().chain(aside).find(free) else { continue };
            for step in 0..60 {
                let on_leader = spot.lerp(&place, f64::from(step) / 60.0);
                view.put_pixel(on_leader.x as u32, on_leader.y as u32, INK);
            }
            write(&mut view, &(face + 1).to_string(), place);
            taken.push(place);
            shown[face] = true;
        }
        imageops::replace(&mut sheet, &view, i64::from(n % COLUMNS * SIDE), i64::from(n / COLUMNS * SIDE));
    }
    (png(&sheet), (1..=faces.len()).filter(|number| !shown[number - 1]).collect())
}

/// For each visible face, the middle of the largest square of pixels that shows only that face, and its side.
fn deepest_pixels(faces: usize, owner_at: impl Fn(u32, u32) -> Option<usize>) -> Vec<(usize, u32, Vec2)> {
    let mut best = vec![(0, Vec2::zeros()); faces];
    let mut above = vec![(None, 0); SIDE as usize + 1];
    for y in 0..SIDE {
        let mut row = vec![(None, 0)];
        for x in 0..SIDE as usize {
            let owner = owner_at(x as u32, y);
            let behind = [row[x], above[x], above[x + 1]].map(|(other, side)| if other == owner { side } else { 0 });
            let side: u32 = 1 + behind[0].min(behind[1]).min(behind[2]);
            row.push((owner, side));
            if let Some(face) = owner.filter(|&face| side > best[face].0) {
                best[face] = (side, Vec2::new(x as f64, f64::from(y)).add_scalar(-f64::from(side / 2)));
            }
        }
        above = row;
    }
    best.into_iter()
        .enumerate()
        .filter(|(_, (side, _))| *side > 0)
        .map(|(face, (side, spot))| (face, side, spot))
        .collect()
}

/// Centred, on a white label.
fn write(picture: &mut RgbImage, text: &str, centre: Vec2) {
    let width = lettering::width(text, LETTER);
    let label = RgbImage::from_pixel(width as u32 + 4, LETTER as u32 - 2, Rgb([255; 3]));
    imageops::replace(
        picture,
        &label,
        (centre.x - f64::from(width) / 2.0).round() as i64 - 2,
        centre.y.round() as i64 - 8,
    );
    lettering::write(picture, text, centre, LETTER, Rgb([0; 3]));
}
