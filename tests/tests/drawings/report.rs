//! Reports, as Chromium shows them.

use std::process::Command;

use cadreview_tests::{Folder, Ran};
use image::RgbImage;

use crate::parts::{drilled, folder_of};
use crate::plate::{FIGURES, PROGRAM, drawing};

const MARKUP: &str = "<img src=x onerror=alert(1)><script>";

/// The document that the browser builds from `report.html`, and a picture of it.
fn opened(folder: &Folder) -> (String, RgbImage) {
    let browse = |action: &str| {
        let mut command = Command::new("chromium");
        command.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
        ]);
        command.args(["--disable-component-update", "--disable-sync", "--window-size=1400,1600", action]);
        // SAFETY: it takes no arguments and cannot fail.
        command.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
        Ran::of(
            command
                .arg(format!("--user-data-dir={}", folder.path("profile").display()))
                .arg(folder.path("report.html")),
        )
        .expect(0)
    };
    browse(&format!("--screenshot={}", folder.path("seen.png").display()));
    let document = browse("--dump-dom").stdout;
    assert!(
        !document.contains("<script") && !document.contains("<img src=\"x\"") && !document.contains("\"http"),
        "{document:.3000}"
    );
    (document, image::open(folder.path("seen.png")).unwrap().into_rgb8())
}

fn count(picture: &RgbImage, is_wanted: impl Fn([u8; 3]) -> bool) -> usize {
    picture.pixels().filter(|pixel| is_wanted(pixel.0)).count()
}

#[test]
fn a_review_shows_its_differences_and_keeps_text_as_text() {
    let (name, wrong) =
        (format!("{MARKUP}.scad"), PROGRAM.replace("hole = 5;", &format!("hole = 4; // </pre>{MARKUP}")));
    let sheet = drawing(FIGURES).replace("SCALE 1:1", &format!("&lt;/svg>{}", MARKUP.replace('<', "&lt;")));
    let folder = Folder::with(&[(&name, &wrong), ("plate.svg", &sheet)]);
    assert_eq!(folder.json(&["review", &name, "plate.svg", "--report", "report.html"], 1)["written"][0], "report.html");
    let (document, picture) = opened(&folder);
    for shown in [
        "class=\"blamed\" data-line=\"3\">hole = 4; // &lt;/pre&gt;&lt;img",
        "With the edits",
        "<td>2× Ø5</td><td>5</td><td>4</td><td>5</td>",
    ] {
        assert!(document.contains(shown), "{shown} in {document}");
    }
    // The model's lines, and the circles that only the drawing has.
    assert!(count(&picture, |[red, _, blue]| blue > 200 && red < 110) > 1000);
    assert!(count(&picture, |colour| colour == [0xe0, 0x86, 0x00]) > 300);
}

#[test]
fn a_knit_shows_its_parts_with_their_contacts() {
    let (folder, prompt) = (folder_of(&[("part.step", &drilled(8.0))]), format!("pin {MARKUP}"));
    folder.json(
        &["knit", "part.step", "--at", "4,0,-5", "--prompt", &prompt, "-o", "pin.step", "--report", "report.html"],
        0,
    );
    let (document, picture) = opened(&folder);
    assert!(document.contains("pin &lt;img") && document.matches("<img alt=").count() == 3);
    assert!(count(&picture, |[red, green, blue]| red > 120 && blue < 50 && green > 60 && green < red) > 1000);
}
