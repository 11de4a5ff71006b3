//! A stranger's folder, `theirs`, beside the user's own, `mine`. Commands run in `theirs`.

use std::os::unix::fs::symlink;

use cadreview_tests::{Folder, Ran, built};
use serde_json::Value;

use crate::plate::{RIGHT, folder, wrong};
use crate::watcher::Watcher;

const PRECIOUS: &str = "x = 17; // a secret\n";

/// The program takes the wrong place of its hole from `x`.
fn neighbours(first_lines: &str) -> Folder {
    let folder = folder();
    folder.write("theirs/right.stl", folder.read("right plate.stl"));
    folder.write("theirs/model.scad", format!("{first_lines}\n{}", RIGHT.replace("[10,", "[x,")));
    folder.write("mine/sizes.scad", PRECIOUS);
    folder
}

fn review(folder: &Folder, within: &str, arguments: &[&str]) -> Value {
    let mut command = folder.command(built("cadreview"));
    command.current_dir(folder.path(within)).env("HOME", folder.path("")).args(["review", "--json"]);
    let inputs = ["theirs/model.scad", "theirs/right.stl"].map(|name| folder.path(name));
    Ran::of(command.args(inputs).args(["--time-limit", "300"]).args(arguments)).json()
}

#[track_caller]
fn assert_mine_is_whole(folder: &Folder) {
    assert_eq!(folder.read("mine/sizes.scad"), PRECIOUS.as_bytes());
    assert_eq!(std::fs::read_dir(folder.path("mine")).unwrap().count(), 1);
}

#[test]
fn a_file_outside_the_users_folders_is_neither_edited_nor_quoted() {
    let options = ["--fix", "fixed.scad", "--fix-includes", "--report", "report.html"];
    for (include, within) in [("../mine/sizes.scad", "theirs"), ("link.scad", "theirs"), ("link.scad", "")] {
        let folder = neighbours(&format!("include <{include}>"));
        symlink(folder.path("mine/sizes.scad"), folder.path("theirs/link.scad")).unwrap();
        let result = review(&folder, within, &options);
        assert!(result["reason"].as_str().unwrap().contains("writes only within"), "{result:#}");
        assert_mine_is_whole(&folder);
        let report = std::fs::read_to_string(folder.path(within).join("report.html")).unwrap();
        assert!(report.contains("Findings") && !report.contains("secret"));
    }
}

#[test]
fn the_working_folder_is_the_users_too() {
    let folder = neighbours("include <../mine/sizes.scad>");
    assert_eq!(review(&folder, "mine", &["--fix", "fixed.scad", "--fix-includes"])["verdict"], "fixed");
    assert_eq!(folder.read("mine/sizes.scad"), PRECIOUS.replace("17", "10").as_bytes());
}

#[test]
fn a_link_in_the_place_of_an_output_leads_to_no_other_file() {
    let folder = neighbours("include <own.scad>");
    folder.write("theirs/own.scad", PRECIOUS);
    let outputs = [("--fix", "fixed.scad"), ("--report", "report.html"), ("--overlay", "a.cadreview.scad")];
    for (option, output) in outputs {
        for target in ["../mine/sizes.scad", &format!("../mine/{output}"), ".profile", "own.scad", "right.stl"] {
            let link = folder.path("theirs").join(output);
            symlink(target, &link).unwrap();
            assert_eq!(review(&folder, "theirs", &[option, output])["error"]["code"], "usage", "{output} {target}");
            std::fs::remove_file(link).unwrap();
        }
    }
    assert_mine_is_whole(&folder);
    assert_eq!(folder.read("theirs/own.scad"), PRECIOUS.as_bytes());
}

#[test]
fn a_fix_replaces_no_reference() {
    let folder = neighbours("x = 17;");
    assert_eq!(review(&folder, "theirs", &["--fix", "right.stl"])["error"]["code"], "usage");
}

#[test]
fn a_watch_keeps_its_overlay_in_the_users_folders() {
    let (folder, elsewhere) = (folder(), Folder::with(&[("notes.txt", PRECIOUS), ("old.cadreview.scad", PRECIOUS)]));
    symlink(elsewhere.path(""), folder.path("door")).unwrap();
    let outright = elsewhere.path("new.cadreview.scad").display().to_string();
    for include in [&outright, "door/old.cadreview.scad", "door/cadreview.scad"] {
        folder.write("model.scad", format!("include <{include}>\n{RIGHT}"));
        let result = Watcher::start(&folder, &["model.scad", "right plate.stl"]).expect("match");
        assert_eq!(result["written"][0], "overlay.cadreview.scad");
    }
    std::fs::remove_file(folder.path("overlay.cadreview.scad")).unwrap();
    symlink("door/notes.txt", folder.path("overlay.cadreview.scad")).unwrap();
    Watcher::start(&folder, &["model.scad", "right plate.stl"]).expect("usage");
    assert_eq!(elsewhere.names(), ["notes.txt", "old.cadreview.scad"]);
    assert!(elsewhere.names().iter().all(|name| elsewhere.read(name) == PRECIOUS.as_bytes()));
}

#[test]
fn no_pipe_that_a_program_names_is_opened() {
    let folder = ["pipe.scad", "pipe.stl", "pipe.dxf", "pipe.ttf"].into_iter().fold(folder(), Folder::add_pipe);
    let reaching = r#"use <pipe.ttf>
        import("pipe.stl"); surface("pipe.stl"); echo(dxf_dim(file = "pipe.dxf"), dxf_cross(file = "pipe.dxf"));
        intersection() { linear_extrude(1) { import("pipe.dxf"); text("a", font = ":file=pipe.ttf"); } cube(0.01); }"#;
    folder.write("model.scad", format!("{reaching}\n{RIGHT}"));
    let before = folder.names();
    folder.json(&["review", "model.scad", "right plate.stl"], 0);
    assert_eq!(folder.names(), before);
    for statement in ["include <pipe.scad>", "use <pipe.scad>"] {
        folder.write("model.scad", format!("{statement}\n{RIGHT}"));
        folder.error(&["review", "model.scad", "right plate.stl"], "io", "cannot find <pipe.scad>");
    }
    folder.write("model.scad", format!("// cadreview: pipe.stl\n{}", wrong()));
    Watcher::start(&folder, &["model.scad"]).expect("io");
}

#[test]
fn a_step_file_opens_no_other_file() {
    let step = crate::parts::drilled(8.0).to_step().unwrap();
    let (before, _) = step.split_once(" = PRODUCT_DEFINITION(").unwrap();
    let product = &before[before.rfind('#').unwrap()..];
    let link = format!(
        "#9001=DOCUMENT_TYPE('geometry');#9002=DOCUMENT_FILE('pipe.stp','','',#9001,'',$);\
         #9003=APPLIED_DOCUMENT_REFERENCE(#9002,'',({product}));\nENDSEC;\nEND-ISO"
    );
    let folder = Folder::with(&[("part.step", &step.replace("ENDSEC;\nEND-ISO", &link))]).add_pipe("pipe.stp");
    folder.error(&["faces", "part.step"], "bad_file", "other files, such as pipe.stp");
}
