use std::path::Path;

#[test]
fn the_committed_header_matches_the_source() {
    let ffi = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(ffi.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(ffi.join("src/lib.rs")).generate().unwrap();
    let header = ffi.join("../include/cadreview.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        bindings.write_to_file(&header);
    }
    let mut generated = Vec::new();
    bindings.write(&mut generated);
    assert!(
        std::fs::read(header).unwrap() == generated,
        "include/cadreview.h has drifted; run `UPDATE_HEADER=1 cargo test --release -p cadreview-ffi`"
    );
}
