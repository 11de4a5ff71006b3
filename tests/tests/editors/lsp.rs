//! The language server.

use std::time::Instant;

use cadreview_tests::{Folder, Ran, built, repository};
use serde_json::{Value, json};

use crate::client::Client;
use crate::plate::{PROMPT, RIGHT, folder, host, reviewing_engine, signal, stuck_file, wrong};

const COMMENT: &str = "// cadreview: right plate.stl\n";

#[test]
fn neovim_shows_a_finding_in_unsaved_text_and_applies_its_fix() {
    let folder = folder();
    let right = format!("\u{feff}{COMMENT}{RIGHT}").replace("translate", "/* 😀é */ translate").replace('\n', "\r\n");
    folder.write("my plätte.scad", &right);
    let mut neovim = host(&folder, repository("tests/env/neovim/bin/nvim"));
    neovim.args(["--clean", "--headless", "-l"]).arg(repository("tests/tests/editors/neovim.lua"));
    let seen = Ran::of(neovim.arg(built("cadreview")).arg("my plätte.scad")).expect(0).json();
    assert_eq!(seen["underlined"], "translate([17, 8, -1])");
    assert_eq!(seen["titles"][0], "Fix: change 17 to 10 (wrong position in block 1)");
    assert_eq!(seen["after_stale_fix"], "// moved");
    assert_eq!(seen["syntax_error_at"], ";");
    assert_eq!(folder.read("fixed.scad"), right.as_bytes());
}

/// The text with the edits that the action has for the file. It must be ASCII.
fn applied(text: &str, action: &Value, uri: &str) -> String {
    let offset = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    let mut edits = action["edit"]["changes"][uri].as_array().unwrap().clone();
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    edits.iter().rev().fold(text.into(), |mut text: String, edit| {
        text.replace_range(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
        text
    })
}

#[test]
fn findings_in_an_included_file_follow_its_text_saved_or_not() {
    let folder = folder();
    folder.write("plate.scad", format!("\u{feff}{}", wrong()));
    let client = Client::start(&folder, json!({}));
    client.open("model.scad", &format!("{COMMENT}include <plate.scad>\n"));
    let finding = client.diagnostic("plate.scad", "it should be");
    assert_eq!(
        (&finding["code"], &finding["range"]["start"]),
        (&json!("position"), &json!({"line": 2, "character": 4}))
    );

    client.open("plate.scad", &wrong());
    assert_eq!(applied(&wrong(), &client.actions("plate.scad", &finding)[0], &client.uri("plate.scad")), RIGHT);
    client.change("plate.scad", 2, "cube(;");
    assert_eq!(client.actions("plate.scad", &finding), [] as [Value; 0]);
    client.diagnostic("model.scad", "plate.scad:1:6");

    client.notify("textDocument/didClose", json!({"textDocument": {"uri": client.uri("plate.scad")}}));
    client.diagnostic("plate.scad", "it should be");
    folder.write("plate.scad", RIGHT);
    client.diagnostic("plate.scad", "");
}

#[test]
fn alternatives_are_offered_and_all_fixes_at_once() {
    let folder = folder();
    let client = Client::start(&folder, json!({}));
    let uri = client.uri("model.scad");
    let twice_wrong = format!("{COMMENT}{}", wrong().replace("3, 12]", "3, 15]"));
    client.open("model.scad", &twice_wrong);
    let actions = client.actions("model.scad", &client.diagnostic("model.scad", "17"));
    let all = actions.iter().find(|action| action["title"] == "Fix all 2 findings").unwrap();
    assert_eq!(applied(&twice_wrong, all, &uri), format!("{COMMENT}{RIGHT}"));

    let ambiguous = format!("{COMMENT}{}", RIGHT.replace("translate([10,", "translate([9, 0, 0]) translate([8,"));
    client.change("model.scad", 2, &ambiguous);
    let actions = client.actions("model.scad", &client.diagnostic("model.scad", "sure"));
    assert!(
        actions.len() > 1 && actions[0]["isPreferred"] == true && actions[1]["isPreferred"] == false,
        "{actions:?}"
    );
    for action in actions {
        folder.write("fixed.scad", applied(&ambiguous, &action, &uri));
        folder.json(&["review", "fixed.scad", "right plate.stl"], 0);
    }
}

#[test]
fn a_missing_reference_is_shown_on_its_comment_until_it_comes() {
    let folder = folder();
    let client = Client::start(&folder, json!({}));
    client.open("model.scad", &format!("{COMMENT}{}// cadreview: late.stl", wrong()));
    assert_eq!(client.diagnostic("model.scad", "late.stl")["range"]["start"]["line"], 6);
    folder.write("late.stl", folder.read("right plate.stl"));
    client.diagnostic("model.scad", "it should be");
}

#[test]
fn a_stuck_review_blocks_nothing_and_can_be_cancelled_or_lose_its_engine() {
    let folder = folder();
    let _stuck = stuck_file(&folder, "stuck.stl");
    let mut client = Client::start(&folder, json!({"window": {"workDoneProgress": true}}));
    let engine = |client: &Client| client.wait_for(|it| reviewing_engine(it["params"]["message"].as_str()?));
    let save = || client.notify("textDocument/didSave", json!({"textDocument": {"uri": client.uri("model.scad")}}));
    client.open("model.scad", &format!("// cadreview: stuck.stl\n{RIGHT}"));
    let token = client.wait_for(|it| (it["params"]["value"]["kind"] == "begin").then(|| it["params"]["token"].clone()));
    assert_eq!(client.ask("textDocument/hover", json!({}))["error"]["code"], -32601);
    assert_eq!(client.ask("textDocument/codeAction", json!({}))["error"]["code"], -32602);
    client.notify("textDocument/didChange", json!(7));

    let start = Instant::now();
    client.notify("window/workDoneProgress/cancel", json!({"token": token}));
    client.diagnostic("model.scad", "cancelled");
    assert!(start.elapsed() < PROMPT);

    save();
    signal(engine(&client), libc::SIGKILL);
    signal(engine(&client), libc::SIGKILL);
    client.diagnostic("model.scad", "the engine stopped");

    save();
    engine(&client);
    client.open("other.scad", "cube(;");
    client.diagnostic("other.scad", "expected");

    engine(&client);
    client.ask("shutdown", Value::Null);
    client.notify("exit", Value::Null);
    assert_eq!(client.process.wait().unwrap().code(), Some(0));
}

#[test]
fn the_server_ends_with_its_editor() {
    let folder = Folder::with(&[]);
    let _stuck = stuck_file(&folder, "stuck.stl");
    let mut client = Client::start(&folder, json!({}));
    client.open("model.scad", "cube(1); // cadreview: stuck.stl");
    client.wait_for(|it| reviewing_engine(it["params"]["message"].as_str()?));
    // Waiting closes its input.
    assert_eq!(client.process.wait().unwrap().code(), Some(2));
}

#[test]
fn a_new_file_behind_a_link_keeps_its_unsaved_text_once_it_is_saved() {
    let folder = folder();
    std::os::unix::fs::symlink(".", folder.path("link")).unwrap();
    let client = Client::start(&folder, json!({}));
    client.open("link/new.scad", "cube(1);");
    client.diagnostic("link/new.scad", "");
    folder.write("new.scad", "cube(1);");
    client.change("link/new.scad", 2, "\n\ncube(;");
    assert_eq!(client.diagnostic("link/new.scad", "expected")["range"]["start"], json!({"line": 2, "character": 5}));
}
