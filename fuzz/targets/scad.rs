//! The OpenSCAD lexer, parser and interpreter.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = cadreview_fuzz::evaluate(&String::from_utf8_lossy(bytes), &Default::default());
});
