//! Text on a picture.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use cadreview_geometry::{Vec2, default_font};
use image::{Pixel, Rgb, RgbImage};

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(default_font()).expect("the built-in font is sound"));

/// In pixels, for letters of this height.
pub fn width(text: &str, height: f32) -> f32 {
    text.chars().map(|letter| FONT.as_scaled(height).h_advance(FONT.glyph_id(letter))).sum()
}

pub fn write(picture: &mut RgbImage, text: &str, centre: Vec2, height: f32, ink: Rgb<u8>) {
    let (mut left, base) =
        ((centre.x as f32 - width(text, height) / 2.0).round(), (centre.y as f32 + 0.3 * height).round());
    for letter in text.chars() {
        let glyph = FONT.glyph_id(letter).with_scale_and_position(height, (left, base));
        left += FONT.as_scaled(height).h_advance(glyph.id);
        let Some(outline) = FONT.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            if let Some(pixel) = picture.get_pixel_mut_checked(corner.x as u32 + x, corner.y as u32 + y) {
                pixel.apply2(&ink, |own, ink| (f32::from(own) * (1.0 - cover) + f32::from(ink) * cover) as u8);
            }
        });
    }
}
