//! The part of a screenshot that shows the object, without the window around it.

use image::{RgbImage, imageops};
use itertools::{Itertools, iproduct};

/// Cells along the longer side. Each takes the colour of most of its pixels, so hairlines vanish.
const CELLS: u32 = 200;
/// Levels by which neighbouring cells of one background may differ.
const EVEN: u8 = 5;

/// `None` if the picture has no frame.
pub fn viewport(picture: &RgbImage) -> Option<RgbImage> {
    let (width, height) = picture.dimensions();
    let cell = width.max(height).div_ceil(CELLS).max(3);
    let (columns, rows) = ((width / cell) as usize, (height / cell) as usize);
    let colour = |(row, column): (usize, usize)| {
        let (x, y) = (column as u32 * cell, row as u32 * cell);
        let spots = [(0, 0), (cell - 1, 1), (cell / 2, cell / 2), (1, cell - 1), (cell - 1, cell - 1)];
        let mut colours = spots.map(|(dx, dy)| picture.get_pixel(x + dx, y + dy).0);
        colours.sort_unstable();
        colours[2]
    };
    let colours = iproduct!(0..rows, 0..columns).map(colour).collect_vec();
    let is_like = |a: [u8; 3], b: [u8; 3]| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= EVEN);
    let mut regions = petgraph::unionfind::UnionFind::new(colours.len());
    for (row, column) in iproduct!(0..rows, 0..columns) {
        // Over two cells too, which bridges a ruler.
        for (down, right) in
            [(0, 1), (1, 0), (0, 2), (2, 0)].into_iter().filter(|it| row + it.0 < rows && column + it.1 < columns)
        {
            let (here, there) = (row * columns + column, (row + down) * columns + column + right);
            if is_like(colours[here], colours[there]) {
                regions.union(here, there);
            }
        }
    }
    let regions = regions.into_labeling();
    let (largest, size) = regions.iter().counts().into_iter().max_by_key(|&(region, size)| (size, region))?;
    let own = || regions.iter().positions(|region| region == largest);
    let (left, right) = own().map(|n| n % columns).minmax().into_option()?;
    let (top, bottom) = own().map(|n| n / columns).minmax().into_option()?;
    let rim = |[left, top, right, bottom]: [usize; 4]| {
        let across = iproduct!([top, bottom], left..=right).chain(iproduct!(top..=bottom, [left, right]));
        across.map(|(row, column)| regions[row * columns + column]).collect_vec()
    };
    let (inner, outer) = (rim([left, top, right, bottom]), rim([0, 0, columns - 1, rows - 1]));
    let is_rectangle = inner.iter().filter(|region| *region == largest).count() * 10 > inner.len() * 8;
    // A plate seen square on is a rectangle too. It has one plain background all round, which is wider than a frame or
    // shows through its holes.
    let margin = left.min(top).min(columns - 1 - right).min(rows - 1 - bottom);
    let within = iproduct!(top..=bottom, left..=right).map(|(row, column)| colours[row * columns + column]);
    let has_holes = within.filter(|&colour| is_like(colour, colours[0])).count() > 8;
    let is_object = outer.iter().all_equal() && (margin > 2 || has_holes);
    let is_blank = size * 200 > 199 * (right - left + 1) * (bottom - top + 1);
    if !is_rectangle || is_object || is_blank || size * 4 < regions.len() {
        return None;
    }
    // Each side moves in from the cell beyond it, to the first line of pixels that is mostly background.
    let colour_at = |row: usize, column: usize| colours[row * columns + column];
    let is_row = |y: u32, row: usize| {
        (left..=right)
            .filter(|&column| is_like(picture.get_pixel(column as u32 * cell + 1, y).0, colour_at(row, column)))
            .count()
            * 2
            > right - left
    };
    let is_column = |x: u32, column: usize| {
        (top..=bottom)
            .filter(|&row| is_like(picture.get_pixel(x, row as u32 * cell + 1).0, colour_at(row, column)))
            .count()
            * 2
            > bottom - top
    };
    let around = |n: usize, end: u32| (n as u32).saturating_sub(1) * cell..((n as u32 + 2) * cell).min(end);
    let (x, y) = (around(left, width).find(|&x| is_column(x, left))?, around(top, height).find(|&y| is_row(y, top))?);
    let last_x = around(right, width).rfind(|&x| is_column(x, right))?;
    let last_y = around(bottom, height).rfind(|&y| is_row(y, bottom))?;
    let size = (last_x.checked_sub(x)? + 1, last_y.checked_sub(y)? + 1);
    (size != (width, height)).then(|| imageops::crop_imm(picture, x, y, size.0, size.1).to_image())
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    /// A rectangle within a margin, with a square of another level in it.
    fn picture(margin: u32, square: u8) -> RgbImage {
        let holds = |x: u32, y: u32, by: u32| (by..400 - by).contains(&x) && (by..300 - by).contains(&y);
        RgbImage::from_fn(400, 300, |x, y| {
            Rgb([if holds(x, y, 120) {
                square
            } else if holds(x, y, margin) {
                180
            } else {
                250
            }; 3])
        })
    }

    #[test]
    fn a_frame_goes_and_a_plate_stays() {
        assert_eq!(viewport(&picture(4, 90)).map(|inner| inner.dimensions()), Some((392, 292)));
        for kept in [picture(0, 90), picture(30, 90), picture(4, 250), picture(4, 180), RgbImage::new(2, 1)] {
            assert!(viewport(&kept).is_none());
        }
    }
}
