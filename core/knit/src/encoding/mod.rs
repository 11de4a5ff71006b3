//! What the network reads and writes. Training data and inference share this code, and a trained network is good for
//! one [`VERSION`] of it only.

mod condition;
mod decode;
mod state;
mod values;

use serde::{Deserialize, Serialize};

pub use condition::Condition;
pub use decode::decode;
pub use state::{Labels, Sketch};
pub use values::{Source, Value, values};

pub const VERSION: u32 = 1;

pub const TOKENS: usize = 96;
pub const FACES: usize = 20;
pub const FACE_WIDTH: usize = 28;
pub const VALUES: usize = 56;
pub const VALUE_WIDTH: usize = 16;
pub const SOURCES: usize = 64;

/// The envelope has the first slot, and these follow. In each run, the features that touch the given part lead.
pub const ADDS: usize = 4;
pub const CUTS: usize = 6;
pub const SLOTS: usize = 1 + ADDS + CUTS;

// A slot's state: choices, as -1 or 1, and then measures.
const PRESENT: usize = 0;
const FORM: usize = 1;
const AXIS: usize = 13;
const FLIP: usize = 16;
const CIRCLE: usize = 19;
/// For each axis: one, two, or a row of `count`.
const COPIES: usize = 20;
const CHOICES: usize = 29;

const SIZE: usize = 0;
const PLACE: usize = 3;
const SPAN: usize = 6;
const COUNT: usize = 9;
const DETAIL: usize = 10;
pub const MEASURES: usize = 11;
pub const WIDTH: usize = CHOICES + MEASURES;

/// The network gives each measure as a histogram from `-RANGE` to `RANGE`.
const BINS: usize = 81;
const RANGE: f64 = 4.0;
/// A measure is free, or equals the envelope's, or is one of the values.
const POINTERS: usize = 2 + VALUES;
/// A size may differ from what it points at by nothing, or by one of the values, once or twice.
const EXTRAS: usize = 1 + 2 * VALUES;
/// For each slot: choices, histograms, pointers and extras, all as logits.
pub const OUTPUT_WIDTH: usize = CHOICES + MEASURES * (BINS + POINTERS) + 3 * EXTRAS;

/// The noise of the most and the least noisy level, for each unit of signal. Levels between are spaced evenly in the
/// logarithm.
pub const NOISE: [f64; 2] = [10.0, 0.08];

/// All of the above, for the training harness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub version: u32,
    pub slots: usize,
    pub faces: usize,
    pub face_width: usize,
    pub values: usize,
    pub value_width: usize,
    pub sources: usize,
    pub choices: usize,
    /// The start and length of each run of choices of which exactly one is made. The others are independent.
    pub one_of: Vec<[usize; 2]>,
    pub measures: usize,
    pub bins: usize,
    pub range: f64,
    pub noise: [f64; 2],
}

impl Layout {
    pub fn current() -> Self {
        Self {
            version: VERSION,
            slots: SLOTS,
            faces: FACES,
            face_width: FACE_WIDTH,
            values: VALUES,
            value_width: VALUE_WIDTH,
            sources: SOURCES,
            choices: CHOICES,
            one_of: vec![[FORM, AXIS - FORM], [AXIS, 3], [COPIES, 3], [COPIES + 3, 3], [COPIES + 6, 3]],
            measures: MEASURES,
            bins: BINS,
            range: RANGE,
            noise: NOISE,
        }
    }
}

fn length_code(length: f64) -> f64 {
    (length.max(0.02).ln() - 2.8) / 1.1
}

/// Whether two lengths are the same to a person who reads one off a drawing.
pub fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() <= 0.013 + 0.038_f64.min(0.01 * a.abs())
}
