//! Compiles the C++ half of the bridge. opencascade-sys links the libraries.

fn main() {
    let root = std::env::var("DEP_OCCT_ROOT").expect("DEP_OCCT_ROOT is set in .cargo/config.toml");
    let mut build = cxx_build::bridge("src/bridge.rs");
    // As a system folder, whose warnings are not ours.
    if build.get_compiler().is_like_msvc() {
        build.flag(format!("-external:I{root}/include/opencascade")).flag("-EHsc").define("_USE_MATH_DEFINES", None);
    } else {
        build.flag(format!("-isystem{root}/include/opencascade"));
    }
    build.files(["cpp/exchange.cpp", "cpp/inspect.cpp", "cpp/model.cpp"]).std("c++17").compile("cadreview-bridge");
    println!("cargo:rustc-link-lib=dylib=TKCDF");
    println!("cargo:rerun-if-changed=src/bridge.rs");
    println!("cargo:rerun-if-changed=cpp");
}
