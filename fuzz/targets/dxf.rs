//! DXF as an import, as measurements and as a drawing.

#![no_main]

use cadreview_fuzz::{build, read_both_ways, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    read_both_ways("a.dxf", bytes);
    build(r#"echo(dxf_dim(file = "a.dxf"), dxf_cross(file = "a.dxf"));"#);
});
