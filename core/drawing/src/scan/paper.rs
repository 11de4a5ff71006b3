//! Telling ink from paper.

use cadreview_views::Plane;
use image::GrayImage;
use itertools::Itertools;

use crate::page::quantile;

/// In pixels: the squares within which the paper is taken to be evenly lit.
const BLOCK: usize = 48;

fn level(mut levels: Vec<u8>, share: f64) -> f32 {
    let rank = (share * (levels.len() - 1) as f64) as usize;
    f32::from(*levels.select_nth_unstable(rank).1)
}

/// From 0 for paper to 255 for the ink of its darkest lines. Light lines on a dark ground count as ink too.
pub fn darkness(picture: &GrayImage) -> Plane {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let usual = level(picture.iter().step_by(37).copied().collect(), 0.5) as u8;
    let flip = if usual < 100 { 255 } else { 0 };
    let grey = |x: usize, y: usize| picture.as_raw()[y * width + x] ^ flip;
    let blocks = Plane::from_fn(width.div_ceil(BLOCK), height.div_ceil(BLOCK), |column, row| {
        let within = |block: usize, end: usize| (block * BLOCK..end.min((block + 1) * BLOCK)).step_by(5);
        level(within(column, width).cartesian_product(within(row, height)).map(|(x, y)| grey(x, y)).collect(), 0.6)
    });
    let paper = blocks.dilated(1).eroded(1);
    let inked = picture.iter().step_by(3).map(|level| level ^ flip).filter(|&level| level < (usual ^ flip) / 3 * 2);
    let black = level(inked.chain([0]).collect(), 0.1);
    Plane::from_fn(width, height, |x, y| {
        let paper = paper.at(x / BLOCK, y / BLOCK);
        ((paper - f32::from(grey(x, y))) * 255.0 / (paper - black).max(60.0)).clamp(0.0, 255.0)
    })
}

/// In pixels: the widest pen that is much used, away from the frame.
pub fn bold_pen(darkness: &Plane) -> f64 {
    let inner = |side: usize| side / 12..side - side / 12;
    let mut widths = Vec::new();
    for y in inner(darkness.height).step_by(3) {
        for x in inner(darkness.width).step_by(2).filter(|&x| darkness.at(x, y) > 110.0) {
            let side = |dx: isize, dy: isize| {
                (1..24).map(|n| darkness.near(x, y, n * dx, n * dy)).take_while(|&ink| ink > 30.0).sum::<f32>()
            };
            let [a, b] =
                [(1, 0), (0, 1)].map(|(dx, dy)| f64::from(darkness.at(x, y) + side(dx, dy) + side(-dx, -dy)) / 255.0);
            // Only level and upright lines, which are measured squarely. Each is met as often as it is wide.
            if a.max(b) > 3.0 * a.min(b) {
                widths.push((a.min(b), 1.0 / a.min(b).max(1.0)));
            }
        }
    }
    quantile(widths, 0.85).unwrap_or(2.0).max(1.0)
}

/// Whether a picture has long level and upright lines on plain paper, as every sheet does. It takes a moment only.
pub fn is_ruled(picture: &GrayImage) -> bool {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let usual = level(picture.iter().step_by(37).copied().collect(), 0.5) as u8;
    let inked = |x: usize, y: usize| picture.as_raw()[y * width + x].abs_diff(usual) > 60;
    let is_paper =
        picture.iter().step_by(37).filter(|level| level.abs_diff(usual) < 40).count() * 37 * 4 > 3 * picture.len();
    // Bands are wide enough to hold a line that is a few degrees off.
    let (side, wide) = (width.max(height), (width.max(height) / 90).max(8));
    let longest = |bands: usize, length: usize, inked: &dyn Fn(usize, usize) -> bool| {
        let runs = (0..bands.saturating_sub(wide)).step_by(wide / 2).map(|band| {
            let steps =
                (0..length).step_by(wide).map(|at| (band..band + wide).filter(|&across| inked(across, at)).count());
            let alike = steps.map(|count| (1..wide - 2).contains(&count)).dedup_with_count();
            alike.filter(|run| run.1).map(|run| wide * run.0).max().unwrap_or_default()
        });
        runs.max().unwrap_or_default()
    };
    let [level, upright] = [longest(height, width, &|y, x| inked(x, y)), longest(width, height, &inked)];
    is_paper && level.max(upright) > side / 6 && level.min(upright) > side / 10
}
