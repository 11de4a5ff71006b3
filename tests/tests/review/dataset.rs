//! Building cases, and measuring the review on them.

use std::path::PathBuf;

use cadreview_tests::Folder;
use serde_json::{Value, json};

use crate::case::{Case, Look, STAND, with};

fn objects(folder: &Folder, name: &str) -> Vec<PathBuf> {
    let within = |path: PathBuf| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let mut objects: Vec<_> = within(folder.path(name)).flat_map(within).collect();
    objects.sort();
    objects
}

#[test]
fn a_folder_of_programs_becomes_cases_that_the_review_solves() {
    let other = with(STAND, "60", "64");
    let folder = Folder::with(&[
        ("mine/stand.scad", STAND),
        ("mine/old/Stand_v2.scad", &other),
        ("mine/copy of stand/stand.scad", STAND),
        ("mine/broken.scad", "cube(;"),
        ("mine/flat.scad", "circle(3);"),
    ]);
    let built = folder.json(&["review-dataset", "mine", "-o", "set"], 0);
    assert_eq!((built["written"].as_u64(), built["skipped"].as_array().unwrap().len()), (Some(2), 2), "{built:#}");
    let [first, second] = &objects(&folder, "set")[..] else { panic!("not two objects") };
    assert_eq!(first.parent(), second.parent(), "versions of one object are in one split");
    assert_eq!(folder.json(&["review-dataset", "mine", "-o", "set"], 0)["written"], 0);

    folder.json(&["review-dataset", "mine", "-o", "again"], 0);
    for name in ["cases.json", "samples.safetensors"] {
        let read = |object: &PathBuf| std::fs::read(object.join(name)).unwrap();
        assert!(read(first) == read(&objects(&folder, "again")[0]), "{name} differs between runs");
    }
    let all = &folder.json(&["review-evaluate", "set", "--sample", "6"], 0)["all"];
    assert!(all["cases"] == 6 && all["accuracy"].as_f64() > Some(0.6) && all["invalid_ratio"] == 0.0, "{all:#}");
}

#[test]
fn measures_tell_a_right_answer_from_a_wrong_one() {
    let Case { folder, .. } = Case::of(STAND, Look::Pen);
    let wrong = with(STAND, "[10, 30, 5]", "[10, 24, 5]");
    folder.write("right.scad", STAND);
    folder.write("other.scad", with(STAND, "h = 30", "h = 60"));
    folder.write("wrong.scad", &wrong);
    let measured = |correct_code: &str, block: usize, feedback: &str| {
        let references = ["reference1.png", "reference2.png", "reference3.png"];
        let case = json!({"program": "wrong.scad", "references": references, "type": "position", "block": block, "feedback": feedback});
        let index = json!({"format": 1, "data_type": "real", "correct_code": correct_code, "cases": [case]});
        folder.write("cases.json", index.to_string());
        folder.json(&["review-evaluate", ".", "--records", "records.json"], 0)["human_made"].take()
    };
    let bad = measured("other.scad", 2, "The handle is far too long.");
    let records: Value = serde_json::from_slice(&folder.read("records.json")).unwrap();
    assert!(records[0]["data_type"] == "real" && records[0]["pred"]["correct_code"] == STAND, "{records:#}");
    assert_eq!(records[0]["gt"]["feedback"], "The handle is far too long.");
    let good = measured("right.scad", 4, records[0]["pred"]["feedback"].as_str().unwrap());
    for name in ["accuracy", "repaired", "rouge_l", "bert_score"] {
        assert!(good[name].as_f64() > Some(0.999) && bad[name].as_f64() < Some(0.7), "{name}: {good:#} {bad:#}");
    }
    for name in ["chamfer_distance", "minimum_matching_distance", "jensen_shannon_divergence"] {
        assert!(good[name] == 0.0 && bad[name].as_f64() > Some(1e-3), "{name}: {good:#} {bad:#}");
    }
}

#[test]
fn useless_requests_name_their_fault() {
    let folder = Folder::with(&[("new/cases.json", r#"{"format": 2}"#), ("cut/cases.json", "{"), ("empty/a.txt", "")]);
    folder.error(&["review-dataset", "empty", "-o", "set"], "usage", "nothing to do");
    folder.error(&["review-dataset", "gone", "-o", "set"], "io", "gone");
    folder.error(&["review-evaluate", "empty"], "usage", "no cases.json");
    folder.error(&["review-evaluate", "cut"], "bad_file", "cases.json");
    folder.error(&["review-evaluate", "new"], "bad_file", "newer libcadreview");
}
