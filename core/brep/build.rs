//! Compiles the C++ half of the bridge. opencascade-sys links the libraries.

fn main() {
    let root = std::env::var("DEP_OCCT_ROOT").expect("DEP_OCCT_ROOT is set in .cargo/config.toml");
    cxx_build::bridge("src/bridge.rs")
        .files(["cpp/exchange.cpp", "cpp/inspect.cpp", "cpp/model.cpp"])
        .flag(format!("-isystem{root}/include/opencascade"))
        .std("c++17")
        .compile("cadreview-bridge");
    println!("cargo:rustc-link-lib=dylib=TKCDF");
    println!("cargo:rerun-if-changed=src/bridge.rs");
    println!("cargo:rerun-if-changed=cpp");
}
