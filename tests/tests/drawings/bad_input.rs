//! Drawings that cannot be used, none of which may end in a match.

use cadreview_tests::{Folder, repository};

use crate::parts::{drilled, folder_of};
use crate::plate::{FIGURES, PROGRAM, drawing};

/// Of one empty page.
fn pdf(trailer: &str) -> String {
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 842 595]>>",
    ];
    let (mut body, mut table) = (String::from("%PDF-1.4\n"), String::from("xref\n0 4\n0000000000 65535 f \n"));
    for (object, number) in objects.into_iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", body.len());
        body += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{body}{table}trailer\n<</Size 4/Root 1 0 R{trailer}>>\nstartxref\n{}\n%%EOF\n", body.len())
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let folder =
        Folder::with(&[("plate.scad", PROGRAM), ("empty.dxf", ""), ("text.pdf", "a letter"), ("open.svg", "<svg><g>")]);
    let key = "ab".repeat(32);
    folder
        .write("locked.pdf", pdf(&format!("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>")));
    for (name, whole) in [("cut.pdf", "examples/angle/angle.pdf"), ("cut.dxf", "tests/drawings/angle.dxf")] {
        let bytes = std::fs::read(repository(whole)).unwrap();
        folder.write(name, &bytes[..bytes.len() * 9 / 10]);
    }
    for (name, cause) in [
        ("locked.pdf", "encrypted"),
        ("cut.pdf", "damaged"),
        ("cut.dxf", "cut short"),
        ("text.pdf", "damaged"),
        ("open.svg", "damaged"),
        ("empty.dxf", "empty"),
    ] {
        folder.error(&["review", "plate.scad", name], "bad_file", cause);
    }
}

#[test]
fn a_block_that_holds_itself_is_refused() {
    let insert = "0\nINSERT\n2\nloop\n";
    let dxf = format!(
        "0\nSECTION\n2\nBLOCKS\n0\nBLOCK\n2\nloop\n{insert}0\nENDBLK\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n{insert}0\nENDSEC\n0\nEOF\n"
    );
    Folder::with(&[("plate.scad", PROGRAM), ("loop.dxf", &dxf)]).error(
        &["review", "plate.scad", "loop.dxf"],
        "limit",
        "deep",
    );
}

#[test]
fn a_page_without_views_is_inconclusive_even_beside_a_good_one() {
    let folder = Folder::with(&[("plate.scad", PROGRAM), ("blank.pdf", &pdf("")), ("good.svg", &drawing(FIGURES))]);
    let review = folder.json(&["review", "plate.scad", "good.svg", "blank.pdf"], 1);
    assert_eq!(
        (review["verdict"].as_str(), review["reason"].as_str()),
        (Some("inconclusive"), Some("No view of a part was found in blank.pdf."))
    );
}

#[test]
fn a_drawing_of_another_part_is_inconclusive() {
    let (folder, other) = (folder_of(&[("part.step", &drilled(8.0))]), repository("examples/angle/angle.pdf"));
    assert_eq!(folder.json(&["review", "part.step", other.to_str().unwrap()], 1)["verdict"], "inconclusive");
    folder.error(&["review", "part.step", other.to_str().unwrap(), "--fix", "out.scad"], "usage", "no program");
}

#[test]
fn a_report_never_replaces_an_input_or_the_fix() {
    let folder = Folder::with(&[("plate.scad", PROGRAM), ("plate.svg", &drawing(FIGURES))]);
    for report in ["plate.scad", "./plate.svg", "out"] {
        folder.error(
            &["review", "plate.scad", "plate.svg", "--fix", "out", "--report", report],
            "usage",
            "would replace",
        );
    }
    assert_eq!(folder.read("plate.scad"), PROGRAM.as_bytes());
}

#[test]
fn a_page_that_is_black_with_lines_is_refused() {
    let lines = r#"<path d="M0 0L297 210" stroke="black"/>"#.repeat(1000) + "</svg>";
    let folder = Folder::with(&[("plate.scad", PROGRAM), ("black.svg", &drawing(FIGURES).replace("</svg>", &lines))]);
    folder.error(&["review", "plate.scad", "black.svg"], "limit", "black.svg: a page has more than the limit");
}
