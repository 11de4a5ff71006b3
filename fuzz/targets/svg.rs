//! SVG as an import and as a drawing, and path data alone.

#![no_main]

use cadreview_fuzz::{read_both_ways, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    let start = br#"<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><path stroke="red" d=""#;
    let wrapped = [start, bytes, br#""/></svg>"#].concat();
    read_both_ways("a.svg", if bytes.starts_with(b"<") { bytes } else { &wrapped });
});
