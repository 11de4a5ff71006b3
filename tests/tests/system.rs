//! The command among files, signals and other processes.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use cadreview_tests::{Folder, Ran, built};

const CUBE: (&str, &str) = ("model.scad", "cube(1);");

#[test]
fn an_output_is_replaced_whole_and_keeps_its_permissions_and_links() {
    let folder = Folder::with(&[CUBE, ("real/out.stl", "old")]);
    let (real, mode) = (folder.path("real/out.stl"), |name| fs::metadata(folder.path(name)).unwrap().permissions());
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink("real/out.stl", folder.path("link.stl")).unwrap();
    let mut opened_before = fs::File::open(&real).unwrap();
    for output in ["link.stl", "new.stl"] {
        folder.json(&["render", "model.scad", "-o", output], 0);
    }
    assert_eq!(std::io::read_to_string(&mut opened_before).unwrap(), "old");
    assert_eq!(folder.read("real/out.stl"), folder.read("new.stl"));
    assert_eq!(mode("real/out.stl").mode() & 0o777, 0o640);
    assert_eq!(mode("new.stl"), mode("model.scad"));
    assert!(folder.path("link.stl").is_symlink());
    assert_eq!(folder.names(), ["link.stl", "model.scad", "new.stl", "real"]);
}

#[test]
fn an_output_that_cannot_be_written_is_named_and_left_alone() {
    let folder = Folder::with(&[CUBE, ("folder.stl/inside", "")]).add_pipe("pipe.stl");
    symlink("loop.stl", folder.path("loop.stl")).unwrap();
    for output in ["gone/out.stl", "folder.stl", "pipe.stl", "loop.stl"] {
        folder.error(&["render", "model.scad", "-o", output], "io", &format!("{output}: cannot write"));
    }
    assert!(fs::metadata(folder.path("pipe.stl")).unwrap().file_type().is_fifo());
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    let folder = Folder::with(&[("model.scad", "sphere(10);"), ("out.stl", "old")]);
    let script = r#"ulimit -f 1; exec "$0" render model.scad -o out.stl"#;
    let ran = Ran::of(folder.command("/bin/sh").args(["-c", script]).arg(built("cadreview"))).expect(2);
    assert!(ran.stderr.contains("out.stl: cannot write"), "{ran:?}");
    assert_eq!(folder.read("out.stl"), b"old");
    assert_eq!(folder.names(), ["model.scad", "out.stl"]);
}

#[test]
fn the_watchdog_stops_a_job_at_its_limits() {
    let folder = Folder::with(&[]).add_pipe("model.scad");
    folder.error(&["render", "model.scad", "-o", "out.stl", "--time-limit", "0.1"], "limit", "time limit of 0.1 s");
    folder.error(&["render", "model.scad", "-o", "out.stl", "--memory-limit", "1"], "limit", "memory limit of 1 MB");
}

/// Starts a render that gets stuck, and sends the command `signal` once the job is under way.
fn interrupted(folder: &Folder, signal: i32) -> Child {
    let mut command = folder.command(built("cadreview"));
    command.args(["render", "model.scad", "-o", "out.stl", "--json", "--verbose", "--time-limit", "1e6"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    // SAFETY: `kill` has no preconditions.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
    child
}

#[test]
fn ctrl_c_cancels_the_job() {
    let folder = Folder::with(&[]).add_pipe("model.scad");
    let output = interrupted(&folder, libc::SIGINT).wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGINT));
    assert!(output.stdout.starts_with(br#"{"error":{"code":"cancelled""#), "{output:?}");
    assert_eq!(folder.names(), ["model.scad"]);
}

#[test]
fn the_engine_does_not_outlive_a_killed_host() {
    // The engine shares the command's standard error, which therefore ends only when both have gone.
    let output = interrupted(&Folder::with(&[]).add_pipe("model.scad"), libc::SIGKILL).wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGKILL));
}

#[test]
fn an_incomplete_installation_names_what_is_missing() {
    let folder = Folder::with(&[]);
    for (added, missing) in [("cadreview", "libcadreview.so"), ("libcadreview.so", "cadreview-engine")] {
        // A copy made by this process could still be open for writing in a child that another test has just forked.
        Ran::of(Command::new("cp").arg(built(added)).arg(folder.path(added))).expect(0);
        let error =
            &Ran::of(folder.command(folder.path("cadreview")).args(["doctor", "--json"])).expect(2).json()["error"];
        assert!(error["code"] == "engine" && error["message"].as_str().unwrap().contains(missing), "{error}");
    }
}
