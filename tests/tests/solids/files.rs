use cadreview_brep::Shape;
use serde_json::json;

use crate::parts::*;

#[test]
fn faces_are_listed_and_drawn() {
    let folder = folder_of(&[("part.step", &drilled(8.0))]);
    let list = folder.json(&["faces", "part.step", "-o", "part.png"], 0);
    let faces = list["faces"].as_array().unwrap();
    let hole = faces.iter().find(|face| face["type"] == "cylinder").unwrap();
    assert_eq!(
        (faces.len(), &hole["diameter"], &hole["hollow"], &list["hidden"]),
        (7, &json!(8.0), &json!(true), &json!([]))
    );
    let [x, y] = [0, 1].map(|axis| hole["point"][axis].as_f64().unwrap());
    close(&json!(x.hypot(y)), 4.0, 0.001);
    assert_eq!(image::load_from_memory(&folder.read("part.png")).unwrap().width(), 1800);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let part = drilled(8.0);
    let (folder, step) = (folder_of(&[("clean.step", &part)]), part.to_step().unwrap());
    let faces = |name| folder.json(&["faces", name], 0)["faces"].take();
    let wide: Vec<u8> = "\u{feff}".encode_utf16().chain(step.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{feff}{}", step.replace('\n', "\r\n")).into_bytes(), wide, format!("\n{step}\0\0").into_bytes()]
    {
        folder.write("saved.STP", bytes);
        assert_eq!(faces("saved.STP"), faces("clean.step"));
    }
    folder.write("part.brep", part.to_brep().unwrap());
    assert_eq!(
        folder.json(&["faces", "part.brep"], 0)["volume_mm3"],
        folder.json(&["faces", "clean.step"], 0)["volume_mm3"]
    );
}

#[test]
fn metres_and_inches_become_millimetres() {
    let (folder, step) = (folder_of(&[]), block([0.0; 3], [1.0; 3]).to_step().unwrap());
    let millimetre = "( LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.) );";
    let inch = format!(
        "( CONVERSION_BASED_UNIT('INCH',#9001) LENGTH_UNIT() NAMED_UNIT(#9002) );\n\
         #9001 = LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),#9003);\n\
         #9002 = DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.);\n#9003 = {millimetre}"
    );
    for (unit, side) in [(millimetre.replace(".MILLI.", "$"), 1000.0_f64), (inch, 25.4)] {
        folder.write("part.step", step.replace(millimetre, &unit));
        close(&folder.json(&["faces", "part.step"], 0)["volume_mm3"], side.powi(3), 0.01);
    }
}

#[test]
fn a_bad_file_gets_its_cause() {
    let (part, cube) = (drilled(8.0), block([30.0; 3], [31.0; 3]));
    let solid = cadreview_brep::Solid::new(String::new(), drilled(8.0)).unwrap();
    let open = Shape::compound(solid.faces[1..].iter().map(|face| &face.shape)).unwrap();
    let folder = folder_of(&[("open.step", &open), ("two.step", &Shape::compound([&part, &cube]).unwrap())]);
    let (step, brep) = (part.to_step().unwrap(), part.to_brep().unwrap());
    folder.write("short.step", &step[..step.len() / 2]);
    folder.write("short.brep", &brep[..brep.len() / 2]);
    folder.write(
        "gap.step",
        step.lines().filter(|line| !line.contains("CYLINDRICAL_SURFACE")).collect::<Vec<_>>().join("\n"),
    );
    folder.write("empty.step", "");
    folder.write("mesh.step", "solid part\nendsolid part\n");
    for (name, code, cause) in [
        ("short.step", "bad_file", "truncated"),
        ("short.brep", "bad_file", "cut short"),
        ("gap.step", "bad_file", "damaged"),
        ("empty.step", "bad_file", "empty"),
        ("mesh.step", "bad_file", "neither a STEP nor a BREP"),
        ("open.step", "bad_file", "open shell"),
        ("two.step", "usage", "2 solids"),
        ("absent.step", "io", "absent.step"),
    ] {
        folder.error(&["faces", name], code, cause);
    }
    close(&folder.json(&["faces", "two.step", "--solid", "2"], 0)["volume_mm3"], 1.0, 1e-6);
    folder.error(&["faces", "two.step", "--solid", "3"], "usage", "no solid 3");
}
