//! A plate whose hole is in the wrong place, and OpenSCAD's pictures of it.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::process::Command;
use std::time::Duration;

use cadreview_tests::{Folder, Ran};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);
pub const PROMPT: Duration = Duration::from_secs(1);

pub const RIGHT: &str = "\
difference() {
    cube([40, 24, 4]);
    translate([10, 8, -1]) cylinder(d = 8, h = 6, $fn = 24);
}
cube([6, 3, 12]);
";

pub fn wrong() -> String {
    RIGHT.replace("[10,", "[17,")
}

/// Holds the right plate as `right plate.stl`.
pub fn folder() -> Folder {
    let folder = Folder::with(&[("right.scad", RIGHT)]);
    folder.json(&["render", "right.scad", "-o", "right plate.stl"], 0);
    folder
}

/// Makes a file that nothing else can open until the result is dropped, or for the system's 45 s.
pub fn stuck_file(folder: &Folder, name: &str) -> File {
    let file = File::create(folder.path(name)).unwrap();
    // SAFETY: the descriptor is open. With no owner, no signal tells of those who wait for the lease.
    unsafe {
        assert_eq!(libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_WRLCK), 0);
        libc::fcntl(file.as_raw_fd(), libc::F_SETOWN, 0);
    }
    file
}

/// A command that finds the system's programs, and keeps its settings in the folder.
pub fn host(folder: &Folder, program: impl AsRef<std::path::Path>) -> Command {
    let mut command = folder.command(program);
    let home = folder.path("");
    command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", &home).env("TMPDIR", &home);
    command
}

/// How many pixels are red, and how many blue.
pub fn colours(pixels: impl Iterator<Item = [u8; 3]>) -> [usize; 2] {
    pixels.map(|pixel| pixel.map(u16::from)).fold([0, 0], |[red, blue], [r, g, b]| {
        [red + usize::from(r > 100 && r > 4 * g.max(b)), blue + usize::from(b > 100 && b > r + 80)]
    })
}

pub fn colours_in(folder: &Folder, picture: &str) -> [usize; 2] {
    colours(image::open(folder.path(picture)).unwrap().into_rgb8().pixels().map(|pixel| pixel.0))
}

/// The colours in OpenSCAD's preview, which must come with no warning.
pub fn previewed(folder: &Folder, model: &str) -> [usize; 2] {
    let arguments = ["-a", "openscad", "--hardwarnings", "--viewall", "--autocenter", "-o", "preview.png", model];
    Ran::of(host(folder, "xvfb-run").args(arguments)).expect(0);
    colours_in(folder, "preview.png")
}

pub fn signal(process: i32, signal: i32) {
    // SAFETY: `kill` has no preconditions.
    assert_eq!(unsafe { libc::kill(process, signal) }, 0);
}

/// The engine's process, if this line of the verbose log says that a review has begun.
pub fn reviewing_engine(line: &str) -> Option<i32> {
    line.strip_prefix("engine ")?.split_once(r#" starts {"job":"review""#)?.0.parse().ok()
}
