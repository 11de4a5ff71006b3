//! Names the library after its ABI version, which is the name that programs linked with it will ask for.

use std::env;

const ABI_VERSION: u32 = 1;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let (option, file, name) = match &*env::var("CARGO_CFG_TARGET_OS").expect("Cargo sets it") {
        "windows" => return,
        "macos" => ("-install_name,@rpath/", "libcadreview.dylib", format!("libcadreview.{ABI_VERSION}.dylib")),
        _ => ("-soname,", "libcadreview.so", format!("libcadreview.so.{ABI_VERSION}")),
    };
    println!("cargo::rustc-link-arg-cdylib=-Wl,{option}{name}");
    #[cfg(unix)]
    link_in_the_build_folder(file, &name);
}

/// Cargo writes only the plain name, and a program linked against the build folder must find the other there too.
#[cfg(unix)]
fn link_in_the_build_folder(file: &str, name: &str) {
    let out = std::path::PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let scripts = out.ancestors().find(|folder| folder.ends_with("build")).expect("OUT_DIR is under `build`");
    if let Err(cause) = std::os::unix::fs::symlink(file, scripts.with_file_name(name)) {
        assert_eq!(cause.kind(), std::io::ErrorKind::AlreadyExists, "cannot make the link {name}");
    }
}
