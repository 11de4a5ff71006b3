//! Pictures as people save them, and files that are no use.

use cadreview_geometry::{Vec2, Vec3};
use cadreview_tests::{Folder, repository};
use cadreview_views::{Camera, Surface, draw, lettering};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GrayImage, ImageEncoder, Luma, Rgb, RgbImage, Rgba, RgbaImage, imageops};

use crate::case::{Case, Look, SIZE, STAND, pictures, png, solid, with};

#[track_caller]
fn reads_right(look: Look, size: (u32, u32), extension: &str, save: impl Fn(DynamicImage) -> Vec<u8>) {
    let case = Case::of_files(extension, pictures(STAND, look, size).map(save));
    let result = case.review(with(STAND, "[10, 30, 5]", "[10, 24, 5]"), &[]);
    assert_eq!((result["verdict"].as_str(), &*case.fixed()), (Some("fixed"), STAND), "{result:#}");
}

#[test]
fn transparent_pictures_in_dark_or_light_ink() {
    for ink in [0, 255] {
        reads_right(Look::Pen, SIZE, "png", |picture| {
            let grey = picture.into_luma8();
            png(RgbaImage::from_fn(SIZE.0, SIZE.1, |x, y| Rgba([ink, ink, ink, 255 - grey.get_pixel(x, y)[0]])))
        });
    }
}

#[test]
fn sixteen_bits() {
    reads_right(Look::Pen, SIZE, "png", |picture| png(picture.into_luma16()));
    reads_right(Look::Shaded, SIZE, "png", |picture| png(picture.into_rgba16()));
}

#[test]
fn a_jpeg_stored_on_its_side() {
    // One tag: orientation 6, which says to turn it clockwise.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    for look in [Look::Pen, Look::Shaded] {
        reads_right(look, SIZE, "jpg", |picture| {
            let mut bytes = Vec::new();
            let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 80);
            encoder.set_exif_metadata(exif.to_vec()).unwrap();
            picture.rotate270().write_with_encoder(encoder).unwrap();
            bytes
        });
    }
}

#[test]
fn cropped_and_large_pictures() {
    reads_right(Look::Pen, SIZE, "png", |picture| png(picture.crop_imm(90, 40, 550, 420)));
    reads_right(Look::Shaded, (2560, 1600), "png", png);
}

/// With axes through the object, ticks along them and a caption.
fn with_axes(picture: DynamicImage) -> RgbImage {
    let mut picture = picture.into_rgb8();
    let middle = Vec2::new(300.0, 270.0);
    for (way, tick) in [([0.0, 1.0], [1.0, 0.3]), ([1.0, 0.27], [0.6, -0.8]), ([0.7, -0.7], [1.0, 0.27])] {
        for n in -500..500 {
            for out in 0..if n % 14 == 0 { 12 } else { 1 } {
                let at = middle + Vec2::from(way) * f64::from(n) + Vec2::from(tick) * f64::from(out);
                if let Some(pixel) = picture.get_pixel_mut_checked(at.x as i64 as u32, at.y as i64 as u32) {
                    *pixel = Rgb([0; 3]);
                }
            }
        }
    }
    lettering::write(&mut picture, "Stand, revision 2", Vec2::new(120.0, 30.0), 22.0, Rgb([0; 3]));
    picture
}

#[test]
fn a_viewers_axes_text_and_window() {
    reads_right(Look::Shaded, SIZE, "png", |picture| png(with_axes(picture)));
    reads_right(Look::Shaded, SIZE, "png", |picture| {
        let mut window =
            RgbImage::from_fn(SIZE.0 + 310, SIZE.1 + 95, |x, y| Rgb([if y < 41 || x > 280 { 205 } else { 255 }; 3]));
        lettering::write(&mut window, "translate([10, 30, 5]) post();", Vec2::new(130.0, 90.0), 16.0, Rgb([0; 3]));
        imageops::replace(&mut window, &with_axes(picture), 301, 43);
        png(window)
    });
}

#[test]
fn flush_parts_of_two_colours_are_no_difference() {
    let program = "color(\"red\") cube([20, 30, 8]);\ncolor(\"blue\") translate([20, 0, 0]) cube([25, 30, 8]);\ncube([6, 6, 20]);";
    let mesh = solid(program);
    let camera = Camera::orbiting(&mesh.bounds(), 30.0, 35.0, Vec3::z()).filling(SIZE, 0.9);
    let mut both = solid("cube([20, 30, 8]); cube([6, 6, 20]);");
    let red = both.triangles.len();
    both.append(solid("translate([20, 0, 0]) cube([25, 30, 8]);"));
    let colour = |triangle: usize| if triangle < red { [220.0, 40.0, 40.0] } else { [40.0, 60.0, 220.0] };
    let case = Case::of_files("png", [png(draw::tinted(&Surface::new(both), &camera, SIZE, colour))]);
    assert_eq!(case.review(program, &[])["verdict"], "match");
}

#[test]
fn a_crowded_picture_is_not_taken_for_a_sheet() {
    let [model, picture] = ["scad", "png"].map(|extension| repository(&format!("tests/drawings/crowded.{extension}")));
    let result = Folder::with(&[]).json(&["review", model.to_str().unwrap(), picture.to_str().unwrap()], 0);
    assert_eq!(result["references"][0]["kind"], "line drawing");
}

#[test]
fn useless_files_are_errors_and_write_nothing() {
    let [whole, ..] = pictures(STAND, Look::Pen, SIZE).map(png);
    for (name, bytes, code, cause) in [
        ("blank.png", png(GrayImage::from_pixel(300, 200, Luma([250]))), "bad_file", "blank"),
        ("clear.png", png(RgbaImage::new(300, 200)), "bad_file", "blank"),
        ("dot.png", png(GrayImage::new(1, 1)), "bad_file", "blank"),
        ("huge.png", png(GrayImage::new(8000, 6000)), "limit", "8000 × 6000"),
        ("cut.png", whole[..whole.len() / 2].to_vec(), "bad_file", "not a whole"),
        ("empty.png", Vec::new(), "bad_file", "not a whole"),
        ("empty.stl", b"solid a\nendsolid a\n".to_vec(), "bad_file", "empty.stl"),
    ] {
        let folder = Folder::with(&[("model.scad", STAND)]);
        folder.write(name, bytes);
        folder.error(&["review", "model.scad", name, "--fix", "fixed.scad"], code, cause);
        assert_eq!(folder.names().len(), 2);
    }
    Folder::with(&[("model.scad", STAND)]).error(&["review", "model.scad", "gone.png"], "io", "gone.png");
}

#[test]
fn a_model_must_be_a_solid() {
    let [picture, ..] = pictures(STAND, Look::Pen, SIZE).map(png);
    for (program, code, cause) in [("circle(5);", "usage", "2D"), ("// nothing", "empty_model", "no geometry")] {
        let folder = Folder::with(&[("model.scad", program)]);
        folder.write("view.png", &picture);
        folder.error(&["review", "model.scad", "view.png"], code, cause);
    }
}
