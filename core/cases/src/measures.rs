//! The measures of the CADReview paper, on point clouds and on texts.

use cadreview_geometry::Mesh;
use itertools::Itertools;
use rayon::prelude::*;

const POINTS: usize = 2000;
const GRID: usize = 28;

/// Surface points, with the solid's box at the origin and its longest side 1.
pub struct Cloud(Vec<[f32; 3]>);

impl Cloud {
    pub fn new(mesh: &Mesh) -> Cloud {
        let bounds = mesh.bounds();
        Cloud(
            mesh.scatter(POINTS)
                .iter()
                .map(|(point, _)| ((point - bounds.min) / bounds.size().max()).cast().into())
                .collect(),
        )
    }

    /// The mean squared distance to the other's nearest point, both ways, summed.
    pub fn chamfer(&self, other: &Cloud) -> f64 {
        self.chamfer_below(other, f64::INFINITY)
    }

    /// Gives up at `limit`.
    fn chamfer_below(&self, other: &Cloud, limit: f64) -> f64 {
        let mut sum = 0.0;
        for (from, to) in [(self, other), (other, self)] {
            for a in &from.0 {
                let squared = |b: &[f32; 3]| (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2);
                sum += f64::from(to.0.iter().map(squared).fold(f32::MAX, f32::min)) / from.0.len() as f64;
                if sum >= limit {
                    return limit;
                }
            }
        }
        sum
    }
}

/// The mean distance from each truth to the nearest of all predictions. Each pair is a truth and its prediction.
pub fn minimum_matching(pairs: &[(&Cloud, &Cloud)]) -> f64 {
    let nearest = |(truth, own): &(&Cloud, &Cloud)| {
        pairs.iter().fold(truth.chamfer(own), |least, (_, other)| truth.chamfer_below(other, least))
    };
    pairs.par_iter().map(nearest).collect::<Vec<_>>().iter().sum::<f64>() / pairs.len() as f64
}

/// In bits, between where the truths' points lie and where the predictions' do, on a grid from -1 to 1.
pub fn jensen_shannon(pairs: &[(&Cloud, &Cloud)]) -> f64 {
    let spread = |clouds: Vec<&Cloud>| {
        let mut shares = vec![0.0; GRID.pow(3)];
        let points = clouds.iter().flat_map(|cloud| &cloud.0).collect_vec();
        for point in &points {
            let cell =
                point.iter().fold(0, |cell, x| cell * GRID + ((x + 1.0) / 2.0 * (GRID - 1) as f32).round() as usize);
            shares[cell] += 1.0 / points.len() as f64;
        }
        shares
    };
    let (truths, predictions): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let term = |p: f64, q: f64| if p > 0.0 { p * (2.0 * p / (p + q)).log2() } else { 0.0 };
    spread(truths).into_iter().zip(spread(predictions)).map(|(p, q)| term(p, q) + term(q, p)).sum::<f64>() / 2.0
}

fn harmonic(precision: f64, recall: f64) -> f64 {
    if precision + recall > 0.0 { 2.0 * precision * recall / (precision + recall) } else { 0.0 }
}

/// The F-measure of the longest common subsequence of words.
pub fn rouge_l(prediction: &str, truth: &str) -> f64 {
    let words = |text: &str| {
        text.split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty())
            .map(str::to_lowercase)
            .collect_vec()
    };
    let (ours, theirs) = (words(prediction), words(truth));
    let mut longest = vec![0_u32; theirs.len() + 1];
    for word in &ours {
        let above = longest.clone();
        for (n, other) in theirs.iter().enumerate() {
            longest[n + 1] = if word == other { above[n] + 1 } else { longest[n].max(above[n + 1]) };
        }
    }
    let common = f64::from(longest[theirs.len()]);
    harmonic(common / ours.len().max(1) as f64, common / theirs.len().max(1) as f64)
}

/// The F-measure of each token's best cosine with one of the other text. The vectors have length 1.
pub fn bert_score(prediction: &[Vec<f32>], truth: &[Vec<f32>]) -> f64 {
    let one_way = |from: &[Vec<f32>], to: &[Vec<f32>]| {
        let best = |a: &Vec<f32>| to.iter().map(|b| a.iter().zip(b).map(|(x, y)| x * y).sum()).fold(0.0, f32::max);
        f64::from(from.iter().map(best).sum::<f32>()) / from.len().max(1) as f64
    };
    harmonic(one_way(prediction, truth), one_way(truth, prediction))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_have_their_textbook_values() {
        assert!((rouge_l("The leg is too long.", "the front leg is long") - 0.8).abs() < 1e-12);
        assert_eq!(rouge_l("", "the leg"), 0.0);
        let (x, y) = (vec![1.0, 0.0], vec![0.0, 1.0]);
        assert!((bert_score(std::slice::from_ref(&x), &[x.clone(), y]) - 2.0 / 3.0).abs() < 1e-6);
        let (a, b) = (Cloud(vec![[0.0; 3], [1.0, 0.0, 0.0]]), Cloud(vec![[0.0, 0.5, 0.0]]));
        assert!((a.chamfer(&b) - (0.75 + 0.25)).abs() < 1e-6);
        assert_eq!(minimum_matching(&[(&a, &b), (&b, &a)]), 0.0);
        assert_eq!([jensen_shannon(&[(&a, &a)]), jensen_shannon(&[(&a, &b)])], [0.0, 1.0]);
    }
}
