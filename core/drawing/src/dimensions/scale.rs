//! The scale that most dimensions agree on.

use itertools::{Itertools, iproduct};

use super::notation::{Kind, Reading};

/// A text, taken to be the size of something drawn.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub gauge: usize,
    pub text: usize,
    /// Which of the gauge's circles.
    pub circle: usize,
    pub reading: Reading,
    pub drawn: f64,
    /// How far `drawn` may be off.
    pub play: f64,
    pub cost: f64,
}

impl Pairing {
    pub fn scale(&self) -> f64 {
        self.drawn / self.reading.value
    }

    /// Whether the line is as long as the text says, give or take its rounding and its tolerance.
    pub fn fits(&self, scale: f64) -> bool {
        let Reading { value, decimals, limits, kind, .. } = self.reading;
        let (off, play) = (self.drawn / scale - value, self.play / scale + 5e-4 * value);
        match kind {
            // The hole is drawn at the size of its drill, and the bolt at its own.
            Kind::Thread => (-0.27 * value..play).contains(&off),
            _ if kind == Kind::Other || self.drawn < self.play => false,
            _ => {
                let play = play + (0.5 * 0.1_f64.powi(decimals)).min(0.012 * value);
                (limits[0].min(0.0) - play..=limits[1].max(0.0) + play).contains(&off)
            }
        }
    }

    fn weight(&self) -> f64 {
        // A short line fits many scales, and so says little.
        (self.drawn / self.play).ln_1p().min(5.0) / (1.0 + self.cost)
    }
}

fn is_usual(scale: f64, within: f64) -> Option<f64> {
    let usual = iproduct!([1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0], -3..=3, [1, -1], [1.0, 25.4]);
    let usual = usual.map(|(step, power, way, unit): (f64, i32, i32, f64)| step.powi(way) * 10f64.powi(power) * unit);
    usual
        .filter(|usual| (usual / scale - 1.0).abs() < within)
        .min_by(|a, b| (a - scale).abs().total_cmp(&(b - scale).abs()))
}

/// Paper millimetres for each unit of the part. `exact` lines may be taken to be at a usual scale.
pub fn agreed(pairings: &[Pairing], exact: bool) -> Option<f64> {
    let voters = pairings.iter().filter(|pairing| !matches!(pairing.reading.kind, Kind::Thread | Kind::Other));
    let voters = voters.sorted_by(|a, b| a.cost.total_cmp(&b.cost)).collect_vec();
    let fitting = |scale: f64| {
        let fitting = voters.iter().filter(|pairing| pairing.fits(scale));
        fitting.unique_by(|pairing| pairing.text).unique_by(|pairing| pairing.gauge).collect_vec()
    };
    let support = |scale: f64| {
        let bonus = if exact && is_usual(scale, 1e-3).is_some() { 1.3 } else { 1.0 };
        bonus * fitting(scale).iter().map(|pairing| pairing.weight()).sum::<f64>()
    };
    let scales = voters.iter().filter(|pairing| pairing.cost < 2.5).take(400).map(|pairing| pairing.scale());
    let (rough, _) = scales.map(|scale| (scale, support(scale))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let fitting = fitting(rough);
    // The median first, since a rounded figure is further off than any line.
    let middle = crate::page::quantile(fitting.iter().map(|pairing| (pairing.scale(), pairing.drawn.powi(2))), 0.5)?;
    let close =
        fitting.iter().filter(|pairing| (pairing.drawn - middle * pairing.reading.value).abs() < pairing.play / 2.0);
    let (drawn, written) = close.fold((0.0, 0.0), |sums, pairing| {
        (sums.0 + pairing.drawn * pairing.drawn, sums.1 + pairing.drawn * pairing.reading.value)
    });
    let scale = drawn / written;
    let doubt = |pairing: &Pairing| {
        let Reading { value, decimals, .. } = pairing.reading;
        (pairing.play / pairing.drawn + if decimals > 0 { 0.1_f64.powi(decimals) / value } else { 0.0 }) / 2.0
    };
    Some(
        is_usual(scale, fitting.iter().map(|pairing| doubt(pairing)).fold(0.008, f64::min))
            .filter(|_| exact)
            .unwrap_or(scale),
    )
}
