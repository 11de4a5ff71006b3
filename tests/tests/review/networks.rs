//! What the trained networks add to a review, and what happens without them.

use cadreview_tests::{Folder, Ran, built, repository};

use crate::case::{Case, Look, STAND, with};

const TABLE: &str = "\
length = 120;
width = 70;
translate([0, 0, 60]) cube([length, width, 4]);
translate([4, 4, 0]) cube([6, 6, 60]);
translate([110, 4, 0]) cube([6, 6, 60]);
translate([4, 60, 0]) cube([6, 6, 60]);
translate([110, 60, 0]) cube([6, 6, 60]);
";

#[test]
fn feedback_names_a_component_that_the_program_does_not() {
    let (case, wrong) = (Case::of(TABLE, Look::Pen), with(TABLE, "[110, 4, 0]", "[96, 4, 0]"));
    for (options, noun) in [(&[][..], "The leg "), (&["--search-only"], "The bar ")] {
        let result = case.review(&wrong, options);
        assert_eq!(case.fixed(), TABLE);
        assert!(result["findings"][0]["feedback"].as_str().unwrap().starts_with(noun), "{result:#}");
    }
}

#[test]
fn an_edit_that_does_as_well_is_an_alternative() {
    let right = "tall = 16;\ncube([60, 40, 5]);\ntranslate([8, 9, 5]) translate([20, 0, 0]) cube([14, 6, tall]);\n";
    let (case, wrong) = (Case::of(right, Look::Pen), with(right, "[20, 0, 0]", "[30, 0, 0]"));
    let result = case.review(&wrong, &[]);
    let finding = &result["findings"][0];
    let starts = [finding, &finding["alternatives"][0]].map(|change| change["edits"][0]["start"].as_u64());
    let mut edited = starts.map(|start| start.unwrap_or_else(|| panic!("{result:#}")) as usize);
    edited.sort_unstable();
    assert_eq!(edited, ["8, 9", "30, 0"].map(|number| wrong.find(number).unwrap()));
}

#[test]
fn without_a_runtime_the_search_goes_on_alone() {
    let case = Case::of(STAND, Look::Mesh);
    case.folder.write("model.scad", with(STAND, "[10, 30, 5]", "[10, 24, 5]"));
    let mut command = case.folder.command(built("cadreview"));
    command.args(["review", "model.scad", "reference1.stl", "--fix", "fixed.scad"]);
    let ran = Ran::of(command.env("CADREVIEW_ONNXRUNTIME", "/none/libonnxruntime.so")).expect(1);
    assert_eq!((&*case.fixed(), ran.stderr.matches("without its networks").count()), (STAND, 1), "{ran:?}");
}

#[test]
fn a_model_that_is_named_must_work() {
    let folder = Folder::with(&[("model.scad", STAND)]);
    for name in ["manifest.json", "generator.onnx", "classifier.onnx"] {
        folder.write(&format!("mine/{name}"), std::fs::read(repository("models/review").join(name)).unwrap());
    }
    folder.write("mine/editor.onnx", "cut short");
    let knit = repository("models/knit");
    for (model, cause) in [("mine", "damaged"), (knit.to_str().unwrap(), "not a review model")] {
        folder.error(&["review", "model.scad", "view.png", "--model", model], "bad_file", cause);
    }
}
