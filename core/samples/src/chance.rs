//! Seeded random choices.

use fastrand::Rng;

pub trait Chance {
    fn chance(&mut self, probability: f64) -> bool;
    fn between(&mut self, low: f64, high: f64) -> f64;
    /// As likely to double as to halve.
    fn scale(&mut self, low: f64, high: f64) -> f64;
    fn pick<T: Clone>(&mut self, options: &[T]) -> T;
    fn weighted<T: Clone>(&mut self, options: &[(f64, T)]) -> T;
}

impl Chance for Rng {
    fn chance(&mut self, probability: f64) -> bool {
        self.f64() < probability
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.f64()
    }

    fn scale(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.f64())
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.usize(..options.len())].clone()
    }

    fn weighted<T: Clone>(&mut self, options: &[(f64, T)]) -> T {
        let mut left = self.f64() * options.iter().map(|option| option.0).sum::<f64>();
        let reached = |option: &&(f64, T)| {
            left -= option.0;
            left < 0.0
        };
        options.iter().find(reached).unwrap_or(&options[0]).1.clone()
    }
}
