//! Compiles the programs in `tests/c`, with every warning an error.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use cadreview_tests::{Ran, built, repository};

#[derive(Clone, Copy)]
pub enum Language {
    C,
    Cpp,
}

impl Language {
    /// The oldest standard that the headers promise.
    pub fn compiler(self) -> Command {
        let (program, standard) = match self {
            Self::C => ("cc", "-std=c99"),
            Self::Cpp => ("c++", "-std=c++17"),
        };
        let mut compiler = Command::new(program);
        compiler.current_dir(repository("tests/c"));
        compiler.args([standard, "-Wall", "-Wextra", "-pedantic", "-Werror", "-pthread"]);
        compiler
    }
}

/// What `other_kernel.cpp` prints before `main` and again after it.
pub const KERNEL_WORKS: &str = "the host's own OpenCASCADE works\n";

/// The linker's arguments that make a program use Debian's OpenCASCADE.
pub static OTHER_KERNEL: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let source = ["-isystem", "/usr/include/opencascade", "-c", "other_kernel.cpp"];
    let object = keep("other_kernel.o", Language::Cpp.compiler().args(source));
    let libraries = ["TKBO", "TKOffset", "TKTopAlgo", "TKBRep", "TKG3d", "TKMath", "TKernel", "stdc++", "m"];
    [object].into_iter().chain(libraries.map(|name| format!("-l{name}").into())).collect()
});

/// Links as the manual says to, against a checkout.
pub fn link_against_the_build(name: &str, compiler: &mut Command) -> PathBuf {
    let library = built("libcadreview.so");
    let folder = library.parent().unwrap().display();
    compiler.arg("-I").arg(repository("include"));
    keep(name, compiler.args([format!("-L{folder}"), format!("-Wl,-rpath,{folder}")]).arg("-lcadreview"))
}

/// Builds aside and renames, since some test runners give each test a process of its own.
fn keep(name: &str, compiler: &mut Command) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let scratch = tempfile::tempdir_in(folder).unwrap();
    Ran::of(compiler.arg("-o").arg(scratch.path().join(name))).expect(0);
    std::fs::rename(scratch.path().join(name), folder.join(name)).unwrap();
    folder.join(name)
}
