//! Properties of the results, on generated inputs.

use std::collections::BTreeMap;

use cadreview_brep::Shape;
use cadreview_cases::generate;
use cadreview_geometry::{Mat4, Vec3};
use cadreview_tests::Folder;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::parts::{block, folder_of, read, rod};

const SEEDS: std::ops::Range<u64> = 0..4;
/// Suits a slow and busy machine.
const PATIENCE: [&str; 2] = ["--time-limit", "300"];

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    ((low + (high - low) * rng.f64()) * 10.0).round() / 10.0
}

fn motion(rng: &mut Rng) -> Mat4 {
    let mut vector = |reach: f64| Vec3::from_fn(|_, _| between(rng, -reach, reach));
    Mat4::new_translation(&vector(500.0)) * Mat4::new_rotation(vector(3.0))
}

#[test]
fn a_model_matches_its_own_render() {
    // These two show nothing but their outlines.
    let smooth = ["sphere(10, $fn = 64);", "cylinder(h = 30, d1 = 20, d2 = 0, $fn = 48);"];
    for program in SEEDS.map(|seed| generate(seed).0).chain(smooth.map(String::from)) {
        let folder = Folder::with(&[("model.scad", &program)]);
        for output in ["own.stl", "own.png", "own.svg"] {
            folder.json(&["render", "model.scad", "-o", output], 0);
            let result = folder.run(&[&["review", "--json", "model.scad", output], &PATIENCE[..]].concat()).json();
            assert_eq!(result["verdict"], "match", "{output} of {program}: {}", result["reason"]);
        }
    }
}

/// A plate with a hole and a boss, as someone untidy would write it.
fn untidy_program(sizes: &[f64; 7], style: u64) -> String {
    let [width, thickness, x, y, hole, boss, height] = sizes;
    let tokens = format!(
        "width = {width} ; difference ( ) {{ cube ( [ width , 30 , {thickness} ] ) ; \
         translate ( [ {x} , {y} , -1 ] ) cylinder ( d = {hole} , h = 20 , $fn = 24 ) ; }} \
         translate ( [ 30 , 4 , 0 ] ) cube ( [ 6 , {boss} , {height} ] ) ;"
    );
    let (mut rng, gaps) = (Rng::with_seed(style), ["", "", "", " ", " ", "\t", "\r\n", " /* Ø 7; */ ", " // 幅 = 3\n"]);
    tokens.split(' ').flat_map(|token| [token, gaps[rng.usize(..gaps.len())]]).collect()
}

#[test]
fn a_fix_parses_and_touches_only_its_edits() {
    for seed in 0..7 {
        let rng = &mut Rng::with_seed(seed);
        let ranges = [(45.0, 60.0), (3.0, 6.0), (8.0, 16.0), (9.0, 12.0), (4.0, 7.0), (5.0, 12.0), (14.0, 20.0)];
        let mut sizes = ranges.map(|(low, high)| between(rng, low, high));
        let right = untidy_program(&sizes, seed);
        sizes[seed as usize % sizes.len()] += between(rng, 2.0, 4.0);
        let wrong = untidy_program(&sizes, seed);
        let folder = Folder::with(&[("right.scad", &right), ("wrong.scad", &wrong)]);
        let wanted = folder.json(&["render", "right.scad", "-o", "right.stl"], 0)["volume_mm3"].as_f64().unwrap();
        let review = ["review", "wrong.scad", "right.stl", "--fix", "fixed.scad"];
        let result = folder.json(&[&review[..], &PATIENCE].concat(), 1);

        let findings = result["findings"].as_array().unwrap();
        let mut edits: Vec<_> = findings.iter().flat_map(|finding| finding["edits"].as_array().unwrap()).collect();
        let place = |edit: &Value, end: &str| edit[end].as_u64().unwrap() as usize;
        edits.sort_by_key(|edit| place(edit, "start"));
        let mut edited = wrong.clone();
        for edit in edits.iter().rev() {
            edited.replace_range(place(edit, "start")..place(edit, "end"), edit["text"].as_str().unwrap());
        }
        assert_eq!(String::from_utf8(folder.read("fixed.scad")).unwrap(), edited, "seed {seed}");
        assert_eq!(folder.read("wrong.scad"), wrong.as_bytes());
        let built = folder.json(&["render", "fixed.scad", "-o", "fixed.stl"], 0)["volume_mm3"].as_f64().unwrap();
        assert!((built / wanted - 1.0).abs() < 0.005, "seed {seed}: {built} mm³ for {wanted}");
    }
}

/// A plate with its top at 0 and one hole, and the hole's diameter and place.
fn plate(rng: &mut Rng) -> (Shape, f64, [f64; 2]) {
    let (diameter, at) = (between(rng, 3.0, 9.0), [between(rng, -8.0, -2.0), between(rng, -5.0, 5.0)]);
    let solid = block([-20.0, -15.0, -between(rng, 5.0, 12.0)], [between(rng, 18.0, 30.0), 15.0, 0.0]);
    (solid.without([&rod(diameter, at, [-13.0, 1.0])]).unwrap(), diameter, at)
}

/// The area and the gap of each contact, by its file and face on each side.
fn contacts(parts: &[(&str, Shape)]) -> BTreeMap<[String; 2], [f64; 2]> {
    let folder = folder_of(&parts.iter().map(|(name, shape)| (*name, shape)).collect::<Vec<_>>());
    let found = folder.json(&["contacts"].into_iter().chain(parts.iter().map(|part| part.0)).collect::<Vec<_>>(), 0);
    assert_eq!(found["interferences"], json!([]));
    let side = |side: &Value| format!("{} {}", parts[side["solid"].as_u64().unwrap() as usize - 1].0, side["face"]);
    let each = found["contacts"].as_array().unwrap().iter().map(|contact| {
        let mut sides = [side(&contact["a"]), side(&contact["b"])];
        sides.sort();
        (sides, ["area_mm2", "gap_mm"].map(|measure| contact[measure].as_f64().unwrap()))
    });
    each.collect()
}

#[test]
fn contacts_are_symmetric_and_survive_a_rigid_move() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (plate, diameter, at) = plate(rng);
        let pin = rod(diameter - between(rng, 0.0, 0.1), at, [-between(rng, 2.0, 15.0), 3.0]);
        let head = rod(diameter + between(rng, 2.0, 4.0), at, [0.0, 3.0]);
        let rider =
            block([between(rng, 6.0, 12.0), between(rng, -20.0, 0.0), 0.0], [between(rng, 15.0, 40.0), 9.0, 5.0]);
        let mut parts =
            [("plate.step", plate), ("pin.step", pin.fused([&head]).unwrap().simplified()), ("rider.step", rider)];
        let first = contacts(&parts);
        assert_eq!(first.len(), 3, "seed {seed}: {first:?}");

        parts.reverse();
        let (swapped, motion) = (contacts(&parts), motion(rng));
        let moved = contacts(&parts.map(|(name, shape)| (name, shape.moved(&motion).unwrap())));
        for other in [swapped, moved] {
            let is_alike = |([area, gap], [other_area, other_gap]): (&[f64; 2], &[f64; 2])| {
                (other_area / area - 1.0).abs() < 0.02 && (gap - other_gap).abs() < 0.005
            };
            let are_alike = first.keys().eq(other.keys()) && first.values().zip(other.values()).all(is_alike);
            assert!(are_alike, "seed {seed}: {first:?} against {other:?}");
        }
    }
}

#[test]
fn a_knitted_part_is_valid_and_outside_the_given_one() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let ((plate, diameter, [x, y]), motion) = (plate(rng), motion(rng));
        let (top, bore) = ([12.0, 9.0, 0.0], [x + diameter / 2.0, y, -2.0]);
        let choices = [(top, "a cover plate"), (bore, "a pin"), (top, "a bracket"), (bore, "a screw with a head")];
        let (point, prompt) = choices[seed as usize % choices.len()];
        let point = motion.transform_point(&point.into());
        let (at, seed) = (format!("--at={},{},{}", point.x, point.y, point.z), seed.to_string());
        let folder = folder_of(&[("part.step", &plate.moved(&motion).unwrap())]);
        let knit = ["knit", "part.step", &at, "--prompt", prompt, "--seed", &seed, "-o", "made.step"];
        folder.json(&[&knit[..], &PATIENCE].concat(), 0);
        // Reading them checks that each is one valid solid.
        let [given, made] = ["part.step", "made.step"].map(|name| read(&folder, name).shape);
        assert!(made.volume().unwrap() > 1.0 && made.within(&given).unwrap().volume().unwrap() < 1e-3, "seed {seed}");
        assert!(made.distance(&given).unwrap() < 0.01, "seed {seed}");
    }
}
