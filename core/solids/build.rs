//! Tells a program where OpenCASCADE's libraries are: beside it, or else where it was built. `./package` takes the
//! second place out again. Windows has no such list, and looks beside the program and in `PATH`.

use std::env;

fn main() {
    println!("cargo:rerun-if-env-changed=DEP_OCCT_ROOT");
    let root = env::var("DEP_OCCT_ROOT").expect("DEP_OCCT_ROOT is set in .cargo/config.toml");
    let own_folder = match &*env::var("CARGO_CFG_TARGET_OS").expect("Cargo sets it") {
        "windows" => return,
        "macos" => "@loader_path",
        _ => {
            // The old kind of list outranks LD_LIBRARY_PATH, in which a host may have put its own OpenCASCADE.
            println!("cargo:rustc-link-arg=-Wl,--disable-new-dtags");
            "$ORIGIN"
        }
    };
    println!("cargo:rustc-link-arg=-Wl,-rpath,{own_folder}/native/lib,-rpath,{root}/lib");
}
