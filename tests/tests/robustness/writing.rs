//! A job that cannot write says so, and leaves every file as it was.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use cadreview_tests::{Folder, Ran, built};

use crate::parts::drilled;
use crate::plate::{RIGHT, folder, wrong};

const CAP_DAC_OVERRIDE: libc::c_ulong = 1;

const JOBS: [&str; 8] = [
    "review model.scad right.stl --fix out/old.scad",
    "review model.scad right.stl --report out/new.html",
    "review model.scad right.stl --overlay out/new.cadreview.scad",
    "render model.scad -o out/new.stl",
    "faces part.step -o out/new.png",
    "knit part.step --at 12,9,0 --prompt plate --count 2 -o out/new.step",
    "dataset --pairs 1 -o out",
    "review-dataset programs --cases 1 -o out",
];

fn inputs() -> Folder {
    let folder = folder();
    folder.write("right.stl", folder.read("right plate.stl"));
    folder.write("model.scad", wrong());
    folder.write("programs/plate.scad", RIGHT);
    folder.write("part.step", drilled(8.0).to_step().unwrap());
    folder.write("out/old.scad", "old");
    folder
}

fn files(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => [(path.into(), fs::read(path).unwrap())].into(),
    }
}

/// Runs a job that may write `room` bytes to a file, and that obeys permissions even if root runs it.
#[track_caller]
fn fails_cleanly(folder: &Folder, job: &str, room: u64) {
    let mut command = folder.command(built("cadreview"));
    // SAFETY: both calls are safe between fork and exec. The second fails for other users, who do not need it.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: room, rlim_max: room });
            libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
            Ok(())
        })
    };
    let before = files(&folder.path(""));
    let error = &Ran::of(command.args(job.split(' ')).args(["--json", "--time-limit", "300"])).json()["error"];
    assert!(error["code"] == "io" && error["message"].as_str().unwrap().contains(": cannot "), "{job}: {error}");
    let after = files(&folder.path(""));
    assert!(after == before, "{job}: {:?}", after.keys());
}

#[test]
fn a_disk_that_fills_up() {
    let folder = inputs();
    JOBS.iter().for_each(|job| fails_cleanly(&folder, job, 64));
}

#[test]
fn a_read_only_folder() {
    let folder = inputs();
    let set_mode = |mode| fs::set_permissions(folder.path("out"), Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    JOBS.iter().for_each(|job| fails_cleanly(&folder, job, libc::RLIM_INFINITY));
    set_mode(0o755);
}

#[test]
fn a_knits_report_that_does_not_fit() {
    let (folder, job) = (inputs(), "knit part.step --at 12,9,0 --prompt plate -o part.3mf");
    folder.json(&job.split(' ').collect::<Vec<_>>(), 0);
    fails_cleanly(&folder, &format!("{job} --report out/new.html"), folder.read("part.3mf").len() as u64);
}

#[test]
fn the_files_of_one_result_are_written_all_or_none() {
    let folder = inputs();
    folder.write("model.scad", format!("include <sizes.scad>\n{}", RIGHT.replace("[10,", "[x,")));
    folder.write("sizes.scad", format!("x = 17; // {}\n", "-".repeat(2000)));
    fails_cleanly(&folder, "review model.scad right.stl --fix out/old.scad --fix-includes", 1000);

    folder.write("out/new-2.step/in the way", "");
    fails_cleanly(&folder, "knit part.step --at 12,9,0 --prompt plate --count 2 -o out/new.step", libc::RLIM_INFINITY);
}
