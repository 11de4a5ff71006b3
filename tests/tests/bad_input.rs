//! Every mistake gets exit status 2, an error that names its cause, and no output file.

use cadreview_tests::{Folder, Ran, built};
use serde_json::Value;

const RENDER: [&str; 4] = ["render", "model.scad", "-o", "out.stl"];

#[track_caller]
fn refused(program: &str, options: &[&str], code: &str, cause: &str) -> Value {
    let folder = Folder::with(&[("model.scad", program)]);
    let error = folder.error(&[&RENDER, options].concat(), code, cause);
    assert_eq!(folder.names(), ["model.scad"]);
    error
}

#[test]
fn a_syntax_error_is_underlined_in_its_line() {
    let program = "cube(1);\necho(\"größe\", 1 + );\n";
    let error = refused(program, &[], "syntax", "model.scad:2:19: ");
    assert!(error["file"] == "model.scad" && error["line"] == 2 && error["column"] == 19, "{error}");
    let ran = Folder::with(&[("model.scad", program)]).run(&RENDER).expect(2);
    let excerpt = " --> model.scad:2:19\n  |\n2 | echo(\"größe\", 1 + );\n  |                   ^\n";
    assert!(ran.stdout.is_empty() && ran.stderr.starts_with("error: ") && ran.stderr.ends_with(excerpt), "{ran:?}");
}

#[test]
fn a_program_that_ends_too_soon_is_shown() {
    for program in ["cube(", "cube(\n", "cube(\r\n\t", "\u{feff}cube(1"] {
        let ran = Folder::with(&[("model.scad", program)]).run(&RENDER).expect(2);
        assert!(ran.stderr.contains("--> model.scad:"), "{ran:?}");
    }
}

#[test]
fn missing_files_are_named() {
    assert_eq!(refused("cube(1);\ninclude <gone.scad>\n", &[], "io", "gone.scad")["line"], 2);
    Folder::with(&[]).error(&["blocks", "parts/gone.scad"], "io", "parts/gone.scad: ");
}

#[test]
fn endless_recursion_is_a_limit() {
    refused("module m() { m(); }\nm();\n", &[], "limit", "model.scad:1:");
    refused("function f(n) = 1 + f(n + 1);\ncube(f(0));\n", &[], "limit", "model.scad:1:");
    refused("function f(n) = f(n + 1);\ncube(f(0));\n", &[], "limit", "model.scad:1:");
}

#[test]
fn endless_looping_is_a_limit() {
    refused("echo([for (i = 0; true; i = i + 1) if (false) i]);\n", &[], "limit", "model.scad:1:");
    refused("for (i = [0:9000], j = [0:9000], k = [0:9000]) cube(1);\n", &[], "limit", "model.scad:1:");
    let exponential = "function f(n) = n < 2 ? n : f(n - 1) + f(n - 2);\ncube(f(90));\n";
    refused(exponential, &["--time-limit", "0.01"], "limit", "time");
}

#[test]
fn an_absurd_facet_count_is_a_limit() {
    assert_eq!(refused("cube(1);\nsphere(1, $fn = 1e9);\n", &[], "limit", "$fn")["line"], 2);
}

#[test]
fn a_model_with_no_geometry_is_an_error() {
    for program in ["", "module unused() cube(1);", "difference() { cube(1); cube(2); }"] {
        refused(program, &[], "empty_model", "model.scad: ");
    }
}

#[test]
fn a_failed_assertion_gives_its_message() {
    refused("assert(1 > 2, \"too thin\");\ncube(1);\n", &[], "evaluation", "too thin");
}

#[test]
fn usage_errors_are_json_too() {
    let folder = Folder::with(&[("model.scad", "cube(1);")]);
    for (arguments, cause) in [
        ("", "subcommand"),
        ("paint", "paint"),
        ("render model.scad", "--output"),
        ("render model.scad -o out.obj", ".stl, .png or .svg"),
        ("render model.scad -o out.stl -P wide", "-p"),
        ("render model.scad -o out.stl --time-limit nan", "above 0"),
        ("render model.scad -o out.stl --memory-limit 0", "above 0"),
        ("review model.scad", "REFERENCE"),
        ("review model.scad a.png --tolerance -1", "above 0"),
        ("review model.scad a.png --fix-includes", "--fix"),
    ] {
        let arguments: Vec<_> = arguments.split_whitespace().collect();
        folder.error(&arguments, "usage", cause);
        let ran = folder.run(&arguments).expect(2);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let odd = "\u{1b}]0;title\u{7}\u{9b}2J\u{202e}";
    let (echoing, broken) = (format!("echo(\"{odd}\"); cube(1);"), format!("cube(/* {odd} */;"));
    let (name, output) = (format!("{odd}.scad"), format!("{odd}.stl"));
    let folder = Folder::with(&[("model.scad", &echoing), (&name, &broken)]);
    for arguments in [&["render", "model.scad", "-o", &output][..], &["blocks", &name], &["blocks", &output], &[odd]] {
        for format in [&[][..], &["--json"]] {
            // With colour forced, the output stream strips nothing.
            let ran =
                Ran::of(folder.command(built("cadreview")).args(format).args(arguments).env("CLICOLOR_FORCE", "1"));
            let shown = ran.stdout + &ran.stderr;
            assert!(shown.contains("2J"), "{shown:?}");
            assert!(!shown.contains("\u{1b}]") && !shown.contains(['\u{7}', '\u{9b}', '\u{202e}']), "{shown:?}");
        }
    }
    assert_eq!(folder.json(&["render", "model.scad", "-o", &output], 0)["file"], output);
}
