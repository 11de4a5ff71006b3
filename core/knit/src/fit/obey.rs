//! Gives a stated number that a sample left out to the guessed size that is nearest to it.

use itertools::iproduct;

use super::{Scene, unmet};
use crate::encoding::agree;
use crate::prompt::{Number, Role};
use crate::{Program, Prompt};

/// How far a guess may be from a number and still be taken for it, as a ratio.
const DIAMETER_REACH: f64 = 2.2;
const LENGTH_REACH: f64 = 1.5;

pub fn obeying(program: &Program, scene: &Scene, prompt: &Prompt) -> Program {
    let mut program = program.clone();
    let faces = super::faces(&scene.walls(&program.pieces(&scene.borrowed)));
    for number in unmet(prompt, &faces, &scene.site, scene.clearance) {
        obey(&mut program, number, prompt);
    }
    program
}

fn obey(program: &mut Program, number: &Number, prompt: &Prompt) {
    let (whole, value) = (program.envelope(), number.value);
    let guessed = |size: f64| prompt.numbers.iter().all(|stated| !agree(stated.value, size));
    if number.role == Role::Count {
        let pattern = program
            .features
            .iter_mut()
            .find(|feature| (feature.circle || feature.form.is_toothed()) && guessed(feature.count as f64));
        return pattern
            .filter(|_| (3.0..=200.0).contains(&value))
            .into_iter()
            .for_each(|feature| feature.count = value as usize);
    }
    let distance = |(n, axis): (usize, usize)| {
        let feature = &program.features[n];
        let (size, is_diameter) = (feature.size[axis], feature.is_circular() && axis != feature.axis);
        let reach = match number.role {
            Role::Diameter if is_diameter => DIAMETER_REACH,
            Role::Length => LENGTH_REACH,
            _ => return None,
        };
        let inner = size.max(value) + feature.span[axis] < whole.size()[axis] - 0.05;
        let off = (value / size).ln().abs();
        (guessed(size) && inner && off < reach.ln()).then_some((off, n, axis, is_diameter))
    };
    let nearest = iproduct!(0..program.features.len(), 0..3).filter_map(distance).min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, n, axis, is_diameter)) = nearest else { return };
    let feature = &mut program.features[n];
    if is_diameter {
        return feature.set_diameter(value);
    }
    // An end that is flush with the envelope stays there.
    let (bounds, growth) = (feature.bounds(), value - feature.size[axis]);
    let [low, high] =
        [bounds.min[axis] - whole.min[axis], whole.max[axis] - bounds.max[axis]].map(|gap| f64::from(gap < 1e-6));
    feature.size[axis] = value;
    feature.centre[axis] += growth * (low - high) / 2.0;
    feature.span[axis] = (feature.span[axis] - growth * low * high).max(0.0);
}
