//! Prompts, dimension notation, the comments that name references, definitions and Customizer sets.

#![no_main]

use cadreview_fuzz::{evaluate, saved};
use cadreview_scad::Options;

// The drawing crate keeps this module to itself.
#[expect(dead_code)]
#[path = "../../core/drawing/src/dimensions/notation.rs"]
mod notation;

const CUSTOMIZED: &str = r#"size = 1; name = "a"; round = true; at = [1, 2]; echo(size, name, round, at);"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    cadreview_knit::Prompt::parse(&text).chains().count();
    for recognised in [false, true] {
        notation::readings(&text, recognised);
    }
    let path = saved("a.txt", bytes);
    cadreview_scad::inputs(&path, &Options::default());
    let _ = evaluate(CUSTOMIZED, &Options { parameter_set: Some((path, "a".into())), ..Options::default() });
    let _ = evaluate(CUSTOMIZED, &Options { definitions: vec![text.into()], ..Options::default() });
});
