//! The fused Gromov-Wasserstein distance between two sets of face boxes: how far their arrangements and their
//! proportions differ, wherever they are and whatever their scale.

use cadreview_geometry::{Bounds, Vec3};
use nalgebra::{DMatrix, DVector};

/// The weight of proportions against arrangement.
const LAMBDA: f64 = 0.5;
const BLUR: f64 = 0.01;
const ROUNDS: usize = 4;
const SINKHORN_ROUNDS: usize = 10;

fn arrangement(boxes: &[Bounds]) -> DMatrix<f64> {
    let size = boxes.iter().fold(Bounds::EMPTY, |all, one| all.union(*one)).diagonal() + 1e-12;
    DMatrix::from_fn(boxes.len(), boxes.len(), |i, j| (boxes[i].centre() - boxes[j].centre()).norm() / size)
}

fn proportions(bounds: &Bounds) -> Vec3 {
    bounds.size() / (bounds.size().max() + 1e-12)
}

pub(super) fn fused_gromov_wasserstein(a: &[Bounds], b: &[Bounds]) -> f64 {
    let (m, n) = (a.len(), b.len());
    if m == 0 || n == 0 {
        return 1.0;
    }
    let (ours, theirs) = (arrangement(a), arrangement(b));
    let (our_squares, their_squares) = (ours.map(|x| x * x).column_mean(), theirs.map(|x| x * x).column_mean());
    let fixed = DMatrix::from_fn(m, n, |i, j| {
        LAMBDA * (proportions(&a[i]) - proportions(&b[j])).norm_squared()
            + (1.0 - LAMBDA) * (our_squares[i] + their_squares[j])
    });
    let cost = |plan: &DMatrix<f64>| &fixed - &ours * plan * &theirs * (2.0 * (1.0 - LAMBDA));
    let mut plan = DMatrix::repeat(m, n, 1.0 / (m * n) as f64);
    for _ in 0..ROUNDS {
        let kernel = cost(&plan).map(|x| (-x / BLUR).exp());
        let (mut u, mut v) = (DVector::zeros(m), DVector::repeat(n, 1.0));
        for _ in 0..SINKHORN_ROUNDS {
            u = (&kernel * &v).map(|sum| 1.0 / (m as f64 * sum));
            v = kernel.tr_mul(&u).map(|sum| 1.0 / (n as f64 * sum));
        }
        plan = DMatrix::from_fn(m, n, |i, j| u[i] * kernel[(i, j)] * v[j]);
    }
    cost(&plan).dot(&plan)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faces(size: Vec3, at: Vec3) -> Vec<Bounds> {
        let face = |n: usize| {
            let along = Vec3::ith(n / 2, size[n / 2]);
            let min = at + along * (n % 2) as f64;
            Bounds { min, max: min + size - along }
        };
        (0..6).map(face).collect()
    }

    #[test]
    fn it_sees_proportions_and_ignores_place_and_scale() {
        let plate = faces(Vec3::new(10.0, 6.0, 1.0), Vec3::zeros());
        let itself = fused_gromov_wasserstein(&plate, &plate);
        let moved = fused_gromov_wasserstein(&plate, &faces(Vec3::new(30.0, 18.0, 3.0), Vec3::repeat(50.0)));
        assert!(itself < 0.05 && (moved - itself).abs() < 1e-6, "{itself} and {moved}");
        assert!(fused_gromov_wasserstein(&plate, &faces(Vec3::new(1.0, 1.0, 10.0), Vec3::zeros())) > 5.0 * itself);
    }
}
