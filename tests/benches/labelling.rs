//! Times contact labelling beside OpenCASCADE's face-by-face distance, on the same candidate pairs.
//!
//! `cargo bench --bench labelling -- ASSEMBLY...`

use std::time::Instant;

use cadreview_brep::contacts::{TOLERANCE, candidates, label};
use cadreview_brep::read_file;

/// OpenCASCADE is timed on an even spread of at most this many pairs.
const MOST_TIMED: usize = 300;

fn main() {
    let (mut all_ours, mut all_theirs, mut ratios) = (0.0, 0.0, Vec::new());
    for file in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let owned = read_file(file.as_ref()).unwrap();
        let solids: Vec<_> = owned.iter().collect();
        let started = Instant::now();
        let pairs = candidates(&solids, TOLERANCE);
        let contacts = label(&solids, &pairs, TOLERANCE).unwrap().len();
        let ours = started.elapsed().as_secs_f64();
        if pairs.is_empty() {
            continue;
        }
        let (timed, started) = (pairs.iter().step_by(pairs.len().div_ceil(MOST_TIMED)), Instant::now());
        let count =
            timed.map(|[a, b]| a.of(&solids).shape.distance(&b.of(&solids).shape)).fold(0, |count, _| count + 1);
        let theirs = started.elapsed().as_secs_f64() * pairs.len() as f64 / f64::from(count);
        println!(
            "{:>6.0}x {ours:>7.3} s {theirs:>8.2} s {:>6} pairs {contacts:>5} contacts  {file}",
            theirs / ours,
            pairs.len()
        );
        (all_ours, all_theirs) = (all_ours + ours, all_theirs + theirs);
        ratios.push(theirs / ours);
    }
    ratios.sort_by(f64::total_cmp);
    if let Some(median) = ratios.get(ratios.len() / 2) {
        println!("{:.0}x in all, {median:.0}x for the median of {} assemblies", all_theirs / all_ours, ratios.len());
    }
}
