//! Numbers as people write them.

use itertools::Itertools;

/// Without the noise of floating point.
pub fn spelled(value: f64) -> String {
    let text = format!("{value:.8}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0",
        short => short,
    }
    .to_owned()
}

/// Ever finer steps of 1 and 5 times a power of ten, from above `value`.
fn steps(value: f64) -> impl Iterator<Item = f64> {
    let top = value.abs().clamp(1e-6, 1e30).log10().ceil() as i32;
    (-8..=top).rev().flat_map(|power| [10f64.powi(power), 10f64.powi(power) / 2.0])
}

/// The numbers within `window` of `value`, roundest first, down to one within `precision`.
pub fn roundings(value: f64, window: f64, precision: f64) -> Vec<f64> {
    let rounded = [0.0].into_iter().chain(steps(value).map(|step| ((value / step).round() * step * 1e9).round() / 1e9));
    let near = rounded.filter(|round| (round - value).abs() <= window.max(precision));
    near.dedup_by(|a, b| (a - b).abs() < 1e-9).take_while_inclusive(|round| (round - value).abs() > precision).collect()
}

pub fn roundest(value: f64, window: f64) -> f64 {
    roundings(value, window, window).first().copied().unwrap_or(value)
}

/// What it takes to name the number, given its rough size: little for 10, more for 12, much for 12.37.
pub fn bits(value: f64) -> f64 {
    if value.abs() < 1e-9 {
        return 0.0;
    }
    let divides = |step: &f64| (value / step).abs() > 0.5 && ((value / step).round() - value / step).abs() < 1e-5;
    1.0 + steps(value).find(divides).map_or(24.0, |step| (value.abs() / step).log2().max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_numbers_come_first() {
        let found: Vec<String> = roundings(12.47, 0.6, 0.01).into_iter().map(spelled).collect();
        assert_eq!(found, ["12", "12.5", "12.45", "12.47"]);
        assert_eq!(spelled(roundest(-0.02, 0.1)), "0");
        assert_eq!(spelled(0.1 + 0.2), "0.3");
        assert_eq!(roundest(f64::INFINITY, 0.1), f64::INFINITY);
        assert!(bits(10.0) < bits(15.0) && bits(15.0) < bits(17.0) && bits(17.0) < bits(17.3));
    }
}
