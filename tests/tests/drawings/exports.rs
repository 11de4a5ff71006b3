//! One TechDraw page in each form that it reaches a reviewer in.

use cadreview_brep::Shape;
use cadreview_geometry::{Mat4, Vec3};
use cadreview_tests::{Folder, repository};
use hayro::{PixmapSettings, hayro_syntax::Pdf};
use image::{GrayImage, Luma};
use serde_json::json;

use crate::parts::{askew, block, close, folder_of, rod};
use crate::plate::with_status;

const FORMS: [&str; 4] = ["angle.pdf", "angle.svg", "angle.dxf", "scan.jpg"];

pub fn angle(screw: f64, pitch: f64, counterbore: f64) -> Shape {
    let upright = rod(12.0, [30.0, 26.0], [-51.0, -39.0])
        .moved(&Mat4::new_rotation(Vec3::x() * std::f64::consts::FRAC_PI_2))
        .unwrap();
    let holes = [
        rod(screw, [20.0, 15.0], [-1.0, 11.0]),
        rod(screw, [20.0 + pitch, 15.0], [-1.0, 11.0]),
        rod(8.0, [40.0, 28.0], [-1.0, 11.0]),
        rod(counterbore, [40.0, 28.0], [6.0, 11.0]),
        upright,
    ];
    let body = block([0.0; 3], [80.0, 50.0, 10.0]).fused([&block([0.0, 40.0, 0.0], [80.0, 50.0, 40.0])]).unwrap();
    holes.iter().fold(body, |body, hole| body.without([hole]).unwrap()).simplified()
}

/// At 200 dots an inch, turned by a degree.
fn scan(pdf: Vec<u8>) -> GrayImage {
    let (pdf, zoom) = (Pdf::new(pdf).unwrap(), 200.0 / 72.0);
    let settings =
        PixmapSettings { x_scale: zoom, y_scale: zoom, bg_color: hayro::vello_cpu::color::palette::css::WHITE };
    let page = hayro::render(&pdf.pages()[0], &Default::default(), &Default::default(), &Default::default(), &settings);
    let flat =
        GrayImage::from_fn(page.width().into(), page.height().into(), |x, y| Luma([page.sample(x as u16, y as u16).g]));
    let ((sin, cos), middle) = (1f32.to_radians().sin_cos(), (flat.width() as f32 / 2.0, flat.height() as f32 / 2.0));
    GrayImage::from_fn(flat.width(), flat.height(), |x, y| {
        let (u, v) = (x as f32 - middle.0, y as f32 - middle.1);
        image::imageops::interpolate_bilinear(&flat, middle.0 + u * cos - v * sin, middle.1 + u * sin + v * cos)
            .unwrap_or(Luma([242]))
    })
}

fn with_drawings(part: &Shape) -> Folder {
    let folder = folder_of(&[("part.step", part)]);
    for name in [
        "examples/angle/angle.pdf",
        "examples/angle/angle.scad",
        "tests/drawings/angle.svg",
        "tests/drawings/angle.dxf",
    ] {
        folder.write(name.rsplit('/').next().unwrap(), std::fs::read(repository(name)).unwrap());
    }
    scan(folder.read("angle.pdf")).save(folder.path("scan.jpg")).unwrap();
    folder
}

#[test]
fn the_right_part_matches_each_form_however_it_lies() {
    let folder = with_drawings(&angle(5.5, 40.0, 14.0).moved(&askew()).unwrap());
    for form in FORMS {
        let review = folder.json(&["review", "part.step", form], 0);
        let kinds =
            review["references"][0]["views"].as_array().unwrap().iter().map(|view| view["kind"].as_str().unwrap());
        // The DXF has no hatching, and its section has just the lines of a side view.
        let has_section = form == "angle.dxf" || kinds.clone().any(|kind| kind == "section");
        assert!(has_section && kinds.filter(|&kind| kind == "projection").count() >= 3, "{form}: {review:#}");
    }
}

#[test]
fn each_form_gives_the_same_finding() {
    // The last number is where along x the finding lies.
    for (part, measured, expected, x) in [
        (angle(5.2, 40.0, 14.0), 5.2, 5.5, None),
        (angle(5.5, 40.5, 14.0), 40.5, 40.0, Some(60.5)),
        (angle(5.5, 40.0, 8.0), 0.0, 14.0, Some(40.0)),
    ] {
        let folder = with_drawings(&part);
        for form in FORMS {
            let review = folder.json(&["review", "part.step", form], 1);
            let (first, slack) = (&review["findings"][0], review["resolution_mm"].as_f64().unwrap() / 2.0);
            assert_eq!(
                (&review["verdict"], &first["type"]),
                (&json!("differs"), &json!("geometry")),
                "{form}: {review:#}"
            );
            close(&first["measured"], measured, 1e-3);
            close(&first["expected"], expected, slack);
            x.into_iter().for_each(|x| close(&first["point"][0], x, 4.1));
        }
    }
}

#[test]
fn the_example_program_gets_the_written_diameter_from_each_form() {
    let folder = with_drawings(&angle(5.5, 40.0, 14.0));
    let right = String::from_utf8(folder.read("angle.scad")).unwrap().replace("screw = 5.2", "screw = 5.5");
    for form in FORMS.into_iter().chain(["part.step"]) {
        let review = folder.json(&["review", "angle.scad", form, "--fix", "fixed.scad"], 1);
        assert_eq!(
            (&review["verdict"], String::from_utf8(folder.read("fixed.scad")).unwrap()),
            (&json!("fixed"), right.clone()),
            "{form}"
        );
    }
}

#[test]
fn a_mirror_image_and_a_larger_copy_do_not_match() {
    let folder = with_drawings(&angle(5.5, 40.0, 14.0));
    let right = String::from_utf8(folder.read("angle.scad")).unwrap().replace("screw = 5.2", "screw = 5.5");
    folder.write("mirrored.scad", right.replace("translate([30,", "translate([50,"));
    assert_eq!(folder.json(&["review", "mirrored.scad", "angle.pdf"], 1)["findings"][0]["line"], 15);
    folder.write("large.step", angle(5.5, 40.0, 14.0).moved(&Mat4::new_scaling(1.05)).unwrap().to_step().unwrap());
    let findings = folder.json(&["review", "large.step", "angle.pdf"], 1)["findings"].take();
    assert_eq!(
        (findings.as_array().unwrap().len(), &findings[0]["measured"], &findings[0]["expected"]),
        (1, &json!(84.0), &json!(80.0))
    );
}

#[test]
fn a_scan_is_read_any_side_up() {
    let folder = with_drawings(&angle(5.2, 40.0, 14.0));
    let mut picture = scan(folder.read("angle.pdf"));
    for turn in 1..4 {
        picture = image::imageops::rotate90(&picture);
        picture.save(folder.path("turned.png")).unwrap();
        let review = folder.json(&["review", "part.step", "turned.png"], 1);
        assert!(
            with_status(&review, "agrees").len() > 4 && with_status(&review, "disagrees").len() == 1,
            "{turn}: {review:#}"
        );
        assert_eq!(review["findings"][0]["expected"], 5.5, "{turn}");
    }
}
