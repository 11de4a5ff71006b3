//! What starts a review, and what does not end the watch.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::time::Instant;

use cadreview_tests::Folder;

use crate::plate::{PROMPT, RIGHT, folder, signal, stuck_file, wrong};
use crate::watcher::Watcher;

/// As most editors do it.
pub fn save(folder: &Folder, name: &str, contents: impl AsRef<[u8]>) {
    folder.write("saving", contents);
    fs::rename(folder.path("saving"), folder.path(name)).unwrap();
}

#[test]
fn every_file_of_the_review_starts_another_and_the_overlay_does_not() {
    let folder = folder();
    let right = folder.read("right plate.stl");
    folder.write("parts/plate.scad", wrong());
    folder.write("model.scad", "// cadreview: right plate.stl\ninclude <parts/plate.scad>\ninclude <cadreview.scad>\n");
    let watcher = Watcher::start(&folder, &["model.scad"]);
    assert_eq!(watcher.expect("fixed")["findings"][0]["file"], "parts/plate.scad");
    assert!(!watcher.has_more_to_say());

    save(&folder, "parts/plate.scad", RIGHT);
    watcher.expect("match");

    folder.write("wrong.scad", wrong());
    folder.json(&["render", "wrong.scad", "-o", "right plate.stl"], 0);
    watcher.expect("fixed");

    save(&folder, "part.stl", folder.read("right plate.stl"));
    save(&folder, "model.scad", "/* cadreview: \"right plate.stl\" */ import(\"part.stl\");");
    watcher.expect("match");
    save(&folder, "part.stl", &right[..100]);
    watcher.expect("bad_file");
}

#[test]
fn errors_and_missing_files_do_not_end_the_watch() {
    let folder = folder();
    folder.write("model.scad", wrong());
    let watcher = Watcher::start(&folder, &["model.scad", "right plate.stl"]);
    watcher.expect("fixed");
    assert_ne!(folder.read("overlay.cadreview.scad"), b"");

    save(&folder, "model.scad", "include <later/plate.scad>\ncube(;");
    watcher.expect("syntax");
    assert_eq!(folder.read("overlay.cadreview.scad"), b"");
    fs::remove_file(folder.path("model.scad")).unwrap();
    watcher.expect("io");
    save(&folder, "model.scad", "include <later/plate.scad>");
    watcher.expect("io");
    fs::create_dir(folder.path("later")).unwrap();
    save(&folder, "later/plate.scad", RIGHT);
    watcher.expect("match");
}

#[test]
fn a_stuck_review_gives_way_to_a_save_and_to_ctrl_c_and_outlives_its_engine() {
    let folder = folder();
    let _stuck = stuck_file(&folder, "stuck.stl");
    let naming = |reference: &str| save(&folder, "model.scad", format!("// cadreview: {reference}\n{}", wrong()));
    naming("stuck.stl");
    let mut watcher = Watcher::start(&folder, &["model.scad"]);
    signal(watcher.engine(), libc::SIGKILL);
    signal(watcher.engine(), libc::SIGKILL);
    watcher.expect("engine");

    naming("./stuck.stl");
    watcher.engine();
    naming("right plate.stl");
    watcher.engine();
    watcher.expect("fixed");

    naming("stuck.stl");
    watcher.engine();
    let start = Instant::now();
    signal(watcher.process.id() as i32, libc::SIGINT);
    assert_eq!(watcher.process.wait().unwrap().signal(), Some(libc::SIGINT));
    assert!(start.elapsed() < PROMPT);
    assert_eq!(folder.read("overlay.cadreview.scad"), b"");
}

#[test]
fn a_watch_with_nothing_to_compare_does_not_start() {
    let folder =
        Folder::with(&[("model.scad", "text = \"\n// cadreview: a.png\";\n// see cadreview: b.png\ncube(1);")]);
    folder.error(&["watch", "model.scad"], "usage", "// cadreview: front.png");
    folder.error(&["watch", "modle.scad", "a.png"], "io", "modle.scad");
    assert_eq!(folder.names(), ["model.scad"]);
}

#[test]
fn comments_name_references_from_the_programs_folder() {
    let folder = folder();
    let names = ["a, b.stl", "bob's ö.stl", "more/c.stl"].map(|name| format!("part/{name}"));
    names.iter().for_each(|name| folder.write(name, folder.read("right plate.stl")));
    let comments = "\u{feff}//CadReview:\"a, b.stl\" , bob's ö.stl,\r\n/*\r\n * cadreview: more/c.stl\r\n */\r\n";
    folder.write("part/model.scad", format!("{comments}{RIGHT}"));
    let result = Watcher::start(&folder, &["part/model.scad"]).expect("match");
    let read: Vec<_> = result["references"].as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap()).collect();
    assert_eq!(read, names);
}
