//! Builds the C++ host in `tests/c`, which also uses its own OpenCASCADE, and runs each of its scenarios.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use cadreview_tests::Ran;
use serde_json::{Value, json};

use crate::compiler::{KERNEL_WORKS, Language, OTHER_KERNEL, link_against_the_build};
use crate::scenario::{folder, scenarios};

static HOST: LazyLock<PathBuf> = LazyLock::new(|| {
    let sources = ["wrapper.cpp", "mirror.cpp"];
    link_against_the_build("cpp-host", Language::Cpp.compiler().args(sources).args(&*OTHER_KERNEL))
});

/// Returns the lines of JSON that the scenario printed.
fn run(scenario: &str) -> Vec<Value> {
    let ran = Ran::of(folder().command(&*HOST).arg(scenario)).expect(0);
    assert_eq!(ran.stderr, KERNEL_WORKS.repeat(2));
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

scenarios! {
    errors_are_exceptions
    handles_move_and_lists_are_ranges
    a_callback_may_throw
    another_thread_may_cancel
}

#[test]
fn every_option_reaches_its_field() {
    let review = json!({
        "job": "review", "model": "a.scad", "references": ["b.png", "c.png"], "fix": "fix", "fix_includes": true,
        "overlay": "overlay", "close_ups": false, "search_only": true, "tolerance": 0.5, "report": "report",
        "inference": {"device": "cuda", "model": "bundle"},
        "options": {
            "definitions": ["a=1", "b=2"], "library_path": ["library"],
            "parameter_set": {"file": "sets", "name": "wide"}, "unsaved": {"a.scad": "cube("},
        },
        "parameters": [
            {"name": "n", "value": 3.0, "unit": "count", "least": 1.0, "most": 9.0, "feature": "Pattern",
             "type": "logic", "boxes": [[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]]},
            {"name": "turn", "value": 30.0, "unit": "degree", "least": null, "most": null},
        ],
    });
    let knit = json!({
        "job": "knit", "part": {"name": "a.step", "text": "new"}, "prompt": "plate", "output": "out", "solid": 2,
        "faces": [3, 4], "points": [[1.0, 2.0, 3.0]], "near": [4.0, 5.0, 6.0], "clearance": 0.25, "count": 5,
        "seed": u64::MAX, "inference": {"device": "cpu"}, "time_limit": 60.0, "memory_limit": 900,
    });
    let contacts = json!({"job": "contacts", "parts": ["a.step", {"name": "b.brep", "text": "text"}]});
    assert_eq!(run("print_requests"), [review, knit, contacts]);
}

/// The values in `value` by their paths, without those that C gives for a field that is absent.
fn leaves(value: &Value, path: &str) -> BTreeMap<String, String> {
    let inside = |key: &dyn std::fmt::Display, inner| leaves(inner, &format!("{path}/{key}"));
    let text = match value {
        Value::Object(fields) => return fields.iter().flat_map(|(key, inner)| inside(key, inner)).collect(),
        Value::Array(items) => return items.iter().zip(0..).flat_map(|(inner, key)| inside(&key, inner)).collect(),
        Value::Number(number) if number.as_f64() != Some(0.0) => format!("{:.6}", number.as_f64().unwrap()),
        Value::String(text) if !text.is_empty() => text.to_lowercase(),
        Value::Bool(true) => "true".into(),
        _ => return BTreeMap::new(),
    };
    [(path.into(), text)].into()
}

#[test]
fn typed_results_hold_all_that_the_json_does() {
    let printed = run("print_results");
    let (pairs, []) = printed.as_chunks() else { panic!("{printed:?}") };
    for [json, typed] in pairs {
        let mut typed = leaves(typed, "");
        typed.retain(|path, _| !path.ends_with("/subject"));
        assert_eq!(typed, leaves(json, ""));
    }
    let [design, solid, program] = [0, 1, 3].map(|job| &pairs[job][1]["findings"][0]);
    assert_eq!([design, solid, program].map(|finding| &finding["subject"]), ["DESIGN", "SOLID", "PROGRAM"]);
    assert_eq!(
        [&design["parameter"], &design["type"], &design["expected"]],
        [&json!("bore"), &json!("drill"), &json!(8.0)]
    );
    assert_eq!(program["alternatives"][0]["type"], "POSITION");
}
