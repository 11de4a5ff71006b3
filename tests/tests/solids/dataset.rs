use cadreview_brep::Shape;
use cadreview_geometry::{Mat4, Vec3};
use cadreview_tests::Folder;
use serde_json::{Value, json};

use crate::parts::*;

fn cases(folder: &Folder) -> Vec<Value> {
    let entries = std::fs::read_dir(folder.path("out/pairs")).unwrap();
    entries
        .map(|entry| serde_json::from_slice(&std::fs::read(entry.unwrap().path().join("case.json")).unwrap()).unwrap())
        .collect()
}

#[test]
fn shards_add_up_to_the_whole_and_a_second_run_keeps_it() {
    let folder = Folder::with(&[]);
    let build = |output, shard| folder.json(&["dataset", "-o", output, "--generate", "2000", "--shard", shard], 0);
    let written =
        [build("whole", "1/1"), build("shared", "1/2"), build("shared", "2/2")].map(|built| built["written"].clone());
    assert_eq!(written, [3, 2, 1]);
    for name in ["train/generated-0-000000", "train/generated-0-000001", "validation/generated-0-000000"] {
        assert!(
            folder.read(&format!("whole/{name}.safetensors")) == folder.read(&format!("shared/{name}.safetensors"))
        );
    }
    let again = build("shared", "1/1");
    assert_eq!((&again["written"], &again["kept"]), (&json!(0), &json!(3)));
}

#[test]
fn each_kind_of_source_gives_the_pair_as_it_was_assembled() {
    let (plate, pin) = (drilled(8.0), rod(8.0, [0.0; 2], [-6.0, 9.0]));
    // The pin's own file has it 50 mm away.
    let away = pin.moved(&Mat4::new_translation(&(Vec3::x() * 50.0))).unwrap();
    let xyz = |x: f64, y: f64, z: f64| json!({"x": x, "y": y, "z": z});
    let end = |x| json!({"transform": {"origin": xyz(x, 0.0, 0.0), "x_axis": xyz(1.0, 0.0, 0.0), "y_axis": xyz(0.0, 1.0, 0.0), "z_axis": xyz(0.0, 0.0, 1.0)}});
    let joints = json!({"body_one": "a", "body_two": "b", "joints": [{"geometry_or_origin_one": end(0.0), "geometry_or_origin_two": end(-5.0)}]});
    let occurrence =
        |part: usize, x: f64| json!({"part": part, "transform": [1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]});
    let automate =
        json!({"parts": [{"id": "a"}, {"id": "b"}], "occurrences": [occurrence(0, 0.0), occurrence(1, -0.05)]});
    let both = Shape::compound([&plate, &pin]).unwrap();
    let folders = [
        folder_of(&[("in/both.step", &both)]),
        folder_of(&[("in/a.step", &plate), ("in/b.step", &away)]),
        folder_of(&[("in/step/a.step", &plate), ("in/step/b.step", &away)]),
    ];
    folders[0].write("in/broken.step", "ISO-10303-21;");
    folders[1].write("in/joint_set_00001.json", joints.to_string());
    folders[2].write("in/assemblies/one.json", automate.to_string());
    for (folder, skipped) in folders.iter().zip([1, 0, 0]) {
        let built = folder.json(&["dataset", "in", "-o", "out"], 0);
        assert!(built["pairs"] == 2 && built["skipped"].as_array().unwrap().len() == skipped, "{built}");
        let cases = cases(folder);
        let of_pin = cases.iter().find(|case| case["features"].as_array().unwrap().len() == 1).unwrap();
        assert!(
            of_pin["features"][0]["form"] == "round" && of_pin["sized"].as_str().unwrap().contains("15"),
            "{of_pin}"
        );
        close(&of_pin["near"][2], -3.0, 0.01);
    }
}

#[test]
fn generated_pairs_can_be_evaluated() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.json(&["dataset", "-o", "out", "--pairs", "4"], 0)["pairs"], 4);
    let snapped = &folder.json(&["evaluate", "out/pairs"], 0)["snapped"];
    assert_eq!([&snapped["valid_ratio"], &snapped["contact_ratio"], &snapped["intersection_volume"]], [1.0, 1.0, 0.0]);
}
