//! Choosing among poses that fit about equally well, as those of a nearly symmetric object do.

use itertools::Itertools;
use rayon::prelude::*;

use crate::lineup::{Lineup, Spares};
use crate::model::{Model, evenly};
use crate::orthographic;
use crate::reference::Sighting;
use crate::triangulate::{Witness, concord};

const MOST_TIES: usize = 4;
const MOST_LINEUPS: usize = 3;

/// Whether the model fits well, and far better than in any other pose. No edit will then want another.
pub fn is_decided(spares: &Spares) -> bool {
    spares.iter().all(|poses| {
        let first = &poses[0].comparison;
        let is_rival = |other: &Sighting| other.comparison.wrong() < 3.0 * first.wrong() + 0.04 * first.total;
        first.agreement() > 0.95 && !poses[1..].iter().any(is_rival)
    })
}

/// Lineups whose references agree on where the differences lie, best first. There is at least one.
pub fn lineups<'r>(spares: &Spares<'r>, model: &Model) -> Vec<Lineup<'r>> {
    let best = Lineup(spares.iter().map(|poses| poses[0].clone()).collect());
    if best.matches() {
        return vec![best];
    }
    if let Some(together) = orthographic::lineups(spares, model) {
        return together;
    }
    let telling = (0..spares.len())
        .sorted_by(|&a, &b| spares[b][0].comparison.wrong().total_cmp(&spares[a][0].comparison.wrong()));
    let telling = telling.take(3).collect_vec();
    let ties = |&reference: &usize| {
        let first = &spares[reference][0].comparison;
        let limit = first.wrong().max(best.wrong() / spares.len() as f64) * 1.6 + 0.02 * first.total;
        let tied = spares[reference].iter().filter(move |pose| pose.comparison.wrong() <= limit).take(MOST_TIES);
        tied.map(|pose| (pose, Witness::new(pose))).collect_vec()
    };
    let ties = telling.iter().map(ties).collect_vec();
    let choices = ties.iter().map(|poses| poses.iter()).multi_cartesian_product().collect_vec();
    if choices.len() == 1 {
        return vec![best];
    }
    let discord = |choice: &Vec<&(&Sighting, Option<Witness>)>| {
        let sum = |of: fn(&Sighting) -> f64| choice.iter().map(|pose| of(pose.0)).sum::<f64>();
        let witnesses = choice.iter().filter_map(|pose| pose.1.as_ref()).collect_vec();
        let pairs = choice.iter().permutations(2).map(|pair| shared_extra(pair[0].0, pair[1].0, model));
        let shared = pairs.sum::<f64>() / (choice.len() - 1).max(1) as f64;
        sum(|pose| pose.comparison.cost) - 0.6 * (shared + concord(&witnesses) * sum(|pose| pose.comparison.missing))
    };
    let scores: Vec<f64> = choices.par_iter().map(discord).collect();
    let ranked = choices.iter().zip(scores).sorted_by(|a, b| a.1.total_cmp(&b.1));
    let lineup = |(choice, _): (&Vec<&(&Sighting<'r>, _)>, f64)| {
        let mut lineup = best.clone();
        telling.iter().zip(choice).for_each(|(&reference, pose)| lineup.0[reference] = pose.0.clone());
        lineup
    };
    ranked.unique_by(|(choice, _)| std::ptr::from_ref(choice[0].0)).take(MOST_LINEUPS).map(lineup).collect()
}

/// The weight of what is unsupported in `one` and, at the same place of the model, in `other`.
fn shared_extra(one: &Sighting, other: &Sighting, model: &Model) -> f64 {
    let (own, others) =
        (evenly(&one.comparison.unsupported, 40), evenly(&other.comparison.unsupported, 200).collect_vec());
    let (count, reach) = (own.len().max(1), model.diagonal() / 40.0);
    let shared =
        own.filter(|probe| others.iter().any(|other| (other.point - probe.point).norm_squared() < reach * reach));
    one.comparison.extra * shared.count() as f64 / count as f64
}
