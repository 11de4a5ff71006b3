//! Pictures as people save them, and files that are no use.

use cadreview_tests::Folder;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GrayImage, ImageEncoder, Luma, Rgba, RgbaImage};

use crate::case::{Case, Look, SIZE, STAND, pictures, png, with};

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
