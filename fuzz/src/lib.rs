//! What the targets share. Any error is a good answer; a panic, a hang or a runaway allocation is a finding.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use cadreview_geometry::Mesher;
use cadreview_scad::{Evaluation, Options, Program, STACK_BYTES};
use cadreview_task::{Deadline, Result};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// Keeps all work on the fuzzer's thread, so that an input covers the same code every time.
pub fn use_one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

pub fn saved(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

fn soon() -> Deadline {
    Deadline::after(Duration::from_millis(200))
}

pub fn evaluate(text: &str, options: &Options) -> Result<Evaluation> {
    stacker::grow(STACK_BYTES, || {
        let program = Program::from_text(&FOLDER.path().join("model.scad"), text.into(), options)?;
        program.blocks(0);
        program.evaluate(soon())
    })
}

/// Meshes a program that reads a saved file.
pub fn build(text: &str) {
    if let Ok(evaluation) = evaluate(text, &Options::default()) {
        let _ = Mesher::default().mesh(&evaluation.root, soon());
    }
}

/// Reads a file both as a program's `import` and as a review's reference.
pub fn read_both_ways(name: &str, bytes: &[u8]) {
    let path = saved(name, bytes);
    build(&format!("import({name:?});"));
    let reads_nothing = |words: &[_]| Ok(vec![(String::new(), 0.0); words.len()]);
    let _ = cadreview_drawing::read_drawing(&path, &reads_nothing, soon());
}
