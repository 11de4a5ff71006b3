//! A part that is being made up, with its words and the ways in which it can meet another.

use cadreview_geometry::{Bounds, Vec3};
use cadreview_knit::{Borrowed, CORNERS_PER_FLATS, Feature, Form, Program};
use fastrand::Rng;

use crate::chance::Chance;
use crate::wording::{Description, Writer};

/// How the given part meets the drafted one.
#[derive(Clone, Copy)]
pub(super) enum Seat {
    /// Against one side of the envelope: its axis, and whether the high one.
    Beside(usize, bool),
    /// Around this added feature, somewhere between two heights along its axis.
    Around(Feature, [f64; 2]),
    /// In this empty space.
    Inside(Feature),
    /// A ball, in a dimple.
    Ball,
    /// Against several sides of the envelope.
    Nest,
    /// It is this feature and its holes, and then some.
    Exactly(Feature),
}

pub(super) struct Draft {
    pub rng: Rng,
    pub writer: Writer,
    /// Whether the sample's prompt will state the sizes.
    pub sized: bool,
    pub program: Program,
    pub borrowed: Borrowed,
    pub words: Description,
    pub addends: Vec<f64>,
    pub seats: Vec<(f64, Seat)>,
    /// Features that the given part must have.
    pub theirs: Vec<Feature>,
    /// The step to which lengths are rounded.
    grain: f64,
}

/// Centred on the Z axis.
pub(super) fn upright(form: Form, [x, y]: [f64; 2], [from, to]: [f64; 2]) -> Feature {
    Feature::filling(form, 2, Bounds { min: Vec3::new(-x / 2.0, -y / 2.0, from), max: Vec3::new(x / 2.0, y / 2.0, to) })
}

pub(super) fn round(diameter: f64, heights: [f64; 2]) -> Feature {
    upright(Form::Round, [diameter; 2], heights)
}

pub(super) fn hexagon(flats: f64, heights: [f64; 2]) -> Feature {
    upright(Form::Hexagon, [flats * CORNERS_PER_FLATS, flats], heights)
}

/// A box within another, at an alignment from -1 to 1 along each axis.
pub(super) fn placed(form: Form, axis: usize, size: Vec3, within: &Bounds, alignment: [f64; 3]) -> Feature {
    let centre = within.centre() + (within.size() - size).component_mul(&Vec3::from(alignment)) / 2.0;
    Feature::filling(form, axis, Bounds { min: centre - size / 2.0, max: centre + size / 2.0 })
}

/// Two copies along an axis, at the two ends of `extent`.
pub(super) fn paired(mut feature: Feature, axis: usize, middle: f64, extent: f64) -> Feature {
    (feature.copies[axis], feature.centre[axis], feature.span[axis]) = (2, middle, extent - feature.size[axis]);
    feature
}

impl Draft {
    pub fn new(rng: &mut Rng) -> Self {
        let writer = Writer::new(rng, true);
        let grain =
            if writer.inches { 25.4 / 16.0 } else { rng.weighted(&[(4.0, 1.0), (2.0, 0.5), (3.5, 0.1), (0.5, 0.05)]) };
        let (program, borrowed, words) = Default::default();
        Self {
            rng: rng.fork(),
            writer,
            sized: rng.chance(0.64),
            program,
            borrowed,
            words,
            addends: Vec::new(),
            seats: Vec::new(),
            theirs: Vec::new(),
            grain,
        }
    }

    /// For parts that come in metric sizes.
    pub fn metric(&mut self) {
        if self.writer.inches {
            (self.writer.inches, self.grain) = (false, 0.5);
        }
    }

    pub fn length(&mut self, low: f64, high: f64) -> f64 {
        let low = low.max(0.02);
        let length = self.rng.scale(low, high.max(low));
        let mut grain = if self.grain < 0.5 && self.rng.chance(0.4) { 1.0 } else { self.grain };
        while grain > length / 2.5 || grain > (high - low).max(0.1) {
            grain = if self.writer.inches {
                grain / 2.0
            } else if grain > 0.5 {
                0.5
            } else if grain > 0.1 {
                0.1
            } else {
                grain / 2.0
            };
        }
        (length / grain).round() * grain
    }

    pub fn share(&mut self, whole: f64, low: f64, high: f64) -> f64 {
        self.length(whole * low, whole * high)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.rng.chance(probability)
    }

    pub fn add(&mut self, feature: Feature) -> Feature {
        self.program.features.push(feature);
        feature
    }

    pub fn cut(&mut self, feature: Feature) -> Feature {
        self.add(Feature { cut: true, ..feature })
    }

    pub fn name(&mut self, section: &str) {
        self.words.noun = self.writer.say(section, &[]);
    }

    pub fn size(&mut self, section: &str, numbers: &[f64]) {
        self.words.size = self.writer.say(section, numbers);
    }

    pub fn one_size(&mut self, section: &str, number: f64) {
        self.words.one_size = self.writer.say(section, &[number]);
    }

    /// States the envelope, mostly from the longest side down.
    pub fn overall(&mut self) {
        let mut sides: [f64; 3] = self.program.envelope().size().into();
        if self.chance(0.4) {
            return self.size("standing", &[sides[0].max(sides[1]), sides[0].min(sides[1]), sides[2]]);
        }
        if self.chance(0.65) {
            sides.sort_by(|a, b| b.total_cmp(a));
        } else if self.chance(0.3) {
            self.rng.shuffle(&mut sides);
        }
        self.size("overall", &sides);
    }

    /// A detail that can also be named without its numbers.
    pub fn note(&mut self, section: &str, numbers: &[f64]) {
        let note = [self.writer.say(section, numbers), self.writer.say(&format!("{section} bare"), &[])];
        self.words.notes.push(note);
    }

    pub fn figure(&mut self, section: &str, numbers: &[f64]) {
        let note = [self.writer.say(section, numbers), String::new()];
        self.words.notes.push(note);
    }

    /// Goes with the main size, and so is never left out.
    pub fn also(&mut self, section: &str, numbers: &[f64]) {
        self.words.size += &format!(", {}", self.writer.say(section, numbers));
    }

    pub fn seat(&mut self, weight: f64, seat: Seat) {
        self.seats.push((weight, seat));
    }

    pub fn seat_around(&mut self, weight: f64, feature: Feature) {
        let bounds = feature.bounds();
        self.seat(weight, Seat::Around(feature, [bounds.min[feature.axis], bounds.max[feature.axis]]));
    }

    pub fn seat_on_ends(&mut self, weight: f64) {
        self.seat(0.6 * weight, Seat::Beside(2, false));
        self.seat(0.4 * weight, Seat::Beside(2, true));
    }

    pub fn seat_on_sides(&mut self, weight: f64) {
        let side = Seat::Beside(self.rng.usize(..2), self.rng.bool());
        self.seat(weight, side);
    }
}
