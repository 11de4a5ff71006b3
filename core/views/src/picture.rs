//! Reading a picture file into plain upright colour.

use std::path::Path;

use cadreview_task::{Code, Error, Result};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Pixel, Rgb, RgbImage};

use crate::trace::viewport;
use crate::{Sieve, Tracing};

/// Decoding more would take seconds and, at 16 bits, most of a gigabyte.
const MOST_PIXELS: u64 = 40_000_000;

/// A PNG, JPEG or WebP file.
pub struct Photo {
    pub pixels: RgbImage,
    lossy: bool,
}

impl Photo {
    pub fn read(path: &Path) -> Result<Photo> {
        let (picture, format) = decode(path)?;
        Ok(Photo { pixels: on_paper(picture), lossy: format != Some(ImageFormat::Png) })
    }

    /// Without the window or the frame around the view, if it has one.
    pub fn unframed(self) -> Photo {
        Photo { pixels: viewport(&self.pixels).unwrap_or(self.pixels), ..self }
    }

    /// The object's lines, or `None` if the picture is blank.
    pub fn traced(&self, sieve: Option<Sieve>) -> Option<Tracing> {
        Tracing::new(&self.pixels, self.lossy, sieve)
    }
}

fn decode(path: &Path) -> Result<(DynamicImage, Option<ImageFormat>)> {
    let damaged =
        |cause| Error::in_file(Code::BadFile, path, format!("not a whole PNG, JPEG or WebP picture ({cause})"));
    let reader = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map_err(|cause| Error::in_file(Code::Io, path, cause))?;
    let format = reader.format();
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        let cause = format!("the picture is {width} × {height}; the limit is {} megapixels", MOST_PIXELS / 1_000_000);
        return Err(Error::in_file(Code::Limit, path, cause));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok((picture, format))
}

/// Lays a transparent picture on white paper, or on black if it is drawn in light colours alone.
fn on_paper(picture: DynamicImage) -> RgbImage {
    if !picture.has_alpha() {
        return picture.into_rgb8();
    }
    let picture = picture.into_rgba8();
    let has_dark = picture.pixels().any(|pixel| pixel[3] > 127 && pixel.to_luma()[0] < 200);
    let paper = if has_dark { 255 } else { 0 };
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let pixel = picture.get_pixel(x, y);
        let alpha = u32::from(pixel[3]);
        Rgb(pixel.to_rgb().0.map(|channel| ((u32::from(channel) * alpha + paper * (255 - alpha)) / 255) as u8))
    })
}
