//! Builds the examples as outside projects, against an install prefix that has been moved.

use std::path::{Path, PathBuf};
use std::process::Command;

use cadreview_tests::{Folder, Ran, repository};

use crate::compiler::{KERNEL_WORKS, Language, OTHER_KERNEL};

/// The exit status of a program in which valgrind has found a fault.
const FAULT: i32 = 99;

fn leak_checker(folder: &Folder) -> Command {
    let mut valgrind = folder.command("/usr/bin/valgrind");
    valgrind.args(["--quiet", "--leak-check=full", "--errors-for-leak-kinds=all", "--show-leak-kinds=all"]);
    valgrind.arg(format!("--error-exitcode={FAULT}"));
    valgrind
}

fn cmake(arguments: &[&str], project: &Folder) -> Ran {
    let program = std::env::var_os("CMAKE").map_or_else(|| repository("native/bin/cmake"), PathBuf::from);
    Ran::of(Command::new(program).args(arguments).current_dir(project.path("")))
}

fn configure(project: &Folder, prefix: &Path) -> Ran {
    cmake(&["-S", ".", "-B", "build", &format!("-DCMAKE_PREFIX_PATH={}", prefix.display())], project)
}

/// Runs an example in `project`, checks all that it should do, and returns its standard error.
fn review_and_knit(project: &Folder, command: &mut Command) -> String {
    let inputs = ["motor.step", "bracket/bracket.scad", "bracket/front.png", "bracket/side.png"];
    let ran = Ran::of(command.args(inputs.map(|name| repository("examples").join(name)))).expect(0);
    assert!(ran.stdout.contains("bracket.scad:13: "), "{ran:?}");
    assert!(ran.stdout.ends_with("mount.step is 4 mm thick and lies on face 5\n"), "{ran:?}");
    for (file, text) in [("fixed.scad", "[width - 12, 10, 0]"), ("mount.step", "MANIFOLD_SOLID_BREP")] {
        assert!(String::from_utf8(project.read(file)).unwrap().contains(text), "{file}");
        std::fs::remove_file(project.path(file)).unwrap();
    }
    ran.stderr
}

fn build_both_ways(language: Language, extension: &str, prefix: &Path) {
    let (project, source) = (Folder::with(&[]), format!("review_and_knit.{extension}"));
    for name in ["CMakeLists.txt", &source] {
        std::fs::copy(repository("examples").join(extension).join(name), project.path(name)).unwrap();
    }
    configure(&project, prefix).expect(0);
    cmake(&["--build", "build"], &project).expect(0);
    review_and_knit(&project, leak_checker(&project).arg("build/review_and_knit"));

    let mut pkg_config = Command::new("pkg-config");
    pkg_config.args(["--cflags", "--libs", "cadreview"]).env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"));
    let flags = Ran::of(&mut pkg_config).expect(0).stdout;
    let mut compiler = language.compiler();
    compiler.arg(project.path(&source)).args(&*OTHER_KERNEL).args(flags.split_whitespace());
    Ran::of(compiler.arg("-o").arg(project.path("with_a_kernel"))).expect(0);
    let mut command = project.command(project.path("with_a_kernel"));
    let errors = review_and_knit(&project, command.env("LD_LIBRARY_PATH", prefix.join("lib")));
    assert_eq!(errors.matches(KERNEL_WORKS).count(), 2, "{errors}");
}

fn only_a_fitting_version_is_found(prefix: &Path) {
    let version = env!("CARGO_PKG_VERSION");
    for (wanted, status) in
        [(format!("{version} EXACT"), 0), ("0...99".into(), 0), (format!("0...<{version}"), 1), ("99".into(), 1)]
    {
        let list =
            format!("cmake_minimum_required(VERSION 3.20)\nproject(a NONE)\nfind_package(cadreview {wanted} REQUIRED)");
        configure(&Folder::with(&[("CMakeLists.txt", &list)]), prefix).expect(status);
    }
}

#[test]
fn the_examples_work_through_cmake_and_pkg_config() {
    let folder = Folder::with(&[]);
    Ran::of(Command::new(repository("package")).arg("--prefix").arg(folder.path("installed"))).expect(0);
    let prefix = &folder.path("moved");
    std::fs::rename(folder.path("installed"), prefix).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| build_both_ways(Language::Cpp, "cpp", prefix));
        build_both_ways(Language::C, "c", prefix);
        only_a_fitting_version_is_found(prefix);
    });
}

#[test]
fn the_leak_checker_sees_a_handle_that_is_not_freed() {
    let folder =
        Folder::with(&[("leak.c", "#include <cadreview.h>\nint main(void) { cadreview_job_new_doctor(); }\n")]);
    let leak = crate::compiler::link_against_the_build("leak", Language::C.compiler().arg(folder.path("leak.c")));
    let ran = Ran::of(leak_checker(&folder).arg(leak)).expect(FAULT);
    assert!(ran.stderr.contains("cadreview_job_new_doctor"), "{ran:?}");
}
