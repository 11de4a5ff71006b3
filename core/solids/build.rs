//! Tells a program where OpenCASCADE's libraries are: beside it in an installation, or else where it was built.

fn main() {
    let root = std::env::var("DEP_OCCT_ROOT").expect("DEP_OCCT_ROOT is set in .cargo/config.toml");
    println!("cargo:rustc-link-arg=-Wl,-rpath,$ORIGIN/native/lib:{root}/lib");
    println!("cargo:rerun-if-env-changed=DEP_OCCT_ROOT");
}
