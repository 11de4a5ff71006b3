//! Ranges such as `[0 : 2 : 10]`.

use std::cmp::Ordering;

#[derive(Clone, Copy)]
pub struct Range {
    pub start: f64,
    pub step: f64,
    pub end: f64,
}

impl Range {
    /// The number of values; `usize::MAX` if there is no end to them.
    pub fn count(self) -> usize {
        let Self { start, step, end } = self;
        let reaches_end = if step < 0.0 { start >= end } else { start <= end };
        if !reaches_end || step.is_nan() {
            0
        } else if start == end || step.is_infinite() {
            1
        } else {
            // One unit in the last place forgives the rounding in `[0 : 0.1 : 0.3]`.
            (((end - start) / step).abs().next_up() as usize).saturating_add(1)
        }
    }

    pub fn values(self) -> impl Iterator<Item = f64> {
        let count = if self.step == 0.0 { 0 } else { self.count() };
        (0..count).map(move |n| if n == 0 { self.start } else { self.start + self.step * n as f64 })
    }

    pub fn parts(self) -> [f64; 3] {
        [self.start, self.step, self.end]
    }

    pub fn compare(self, other: Self) -> Option<Ordering> {
        match (self.count(), other.count()) {
            (left @ 0, right) | (left, right @ 0) => Some(left.cmp(&right)),
            (left, right) => (self.start, self.step, left).partial_cmp(&(other.start, other.step, right)),
        }
    }
}
