//! Mends a sampled set of features, so that it is one piece that fills its envelope.

use std::f64::consts::PI;

use cadreview_geometry::{Bounds, Vec3};
use itertools::iproduct;

use crate::encoding::Sketch;
use crate::{Borrowed, Feature, Form, Program};

/// Keeps the features in order.
pub fn tidied(sketch: &Sketch, borrowed: &Borrowed) -> Program {
    let mut program = sketch.program();
    program.features.iter_mut().for_each(uncrowd);
    let adds = program.adds().count();
    let (added, cuts) = program.features.split_at_mut(adds);
    fill(added, &sketch.envelope);
    connect(added);
    if let Some([min, max]) = borrowed.outline.as_ref().map(|outline| outline.extent()) {
        for feature in added.iter_mut().filter(|feature| feature.form == Form::Outline) {
            if (feature.size.xy() - (max - min)).amax() < 0.06 {
                feature.size = (max - min).push(feature.size.z);
            }
        }
    }
    cuts.iter_mut().for_each(|cut| break_through(cut, added));
    program
}

/// Copies that run into each other are no pattern, and nearly equal ones can keep OpenCASCADE busy for minutes.
fn uncrowd(feature: &mut Feature) {
    let [u, _] = feature.across();
    if feature.circle && feature.span[u] * (PI / feature.count as f64).sin() < 1.02 * feature.width() {
        (feature.circle, feature.span) = (false, Vec3::zeros());
    }
    for a in 0..3 {
        if feature.copies[a] > 1 && feature.span[a] < 1.02 * feature.size[a] * (feature.copies[a] - 1) as f64 {
            (feature.copies[a], feature.span[a]) = (1, 0.0);
        }
    }
}

fn end(bounds: &Bounds, axis: usize, high: bool) -> f64 {
    if high { bounds.max[axis] } else { bounds.min[axis] }
}

fn fill(adds: &mut [Feature], envelope: &Bounds) {
    for (axis, high) in iproduct!(0..3, [false, true]) {
        let short = |add: &Feature, high: bool| (end(envelope, axis, high) - end(&add.bounds(), axis, high)).abs();
        let Some(nearest) = (0..adds.len()).min_by(|&a, &b| short(&adds[a], high).total_cmp(&short(&adds[b], high)))
        else {
            return;
        };
        let (add, gap) = (adds[nearest], short(&adds[nearest], high));
        if gap < 1e-6 || axis != add.axis && (add.is_circular() || add.form == Form::Hexagon) && add.is_single() {
            continue;
        }
        let other_end_held =
            (0..adds.len()).any(|n| n != nearest && short(&adds[n], !high) <= short(&add, !high) + 1e-6);
        if other_end_held && gap < add.size[axis] {
            adds[nearest].centre[axis] += if high { gap } else { -gap };
        } else {
            adds[nearest].move_end(axis, high, end(envelope, axis, high));
        }
    }
}

/// Lengthens or moves each feature that floats until it meets one that does not.
fn connect(adds: &mut [Feature]) {
    let gaps = |a: &Feature, b: &Feature| -a.bounds().common(&b.bounds()).size();
    let mut joined = vec![0];
    while joined.len() < adds.len() {
        let loose = (0..adds.len()).filter(|n| !joined.contains(n));
        let apart = |&(a, b): &(usize, usize)| gaps(&adds[a], &adds[b]).max();
        let Some((a, b)) = iproduct!(loose, joined.iter().copied()).min_by(|x, y| apart(x).total_cmp(&apart(y))) else {
            return;
        };
        joined.push(a);
        let gap = gaps(&adds[a], &adds[b]);
        let axis = gap.imax();
        if gap[axis] > 1e-6 {
            // The thinner one grows, as a shank does towards its head.
            let section = |n: usize| adds[n].size.product() / adds[n].size[axis];
            let (thin, thick) = if section(a) <= section(b) { (a, b) } else { (b, a) };
            let high = adds[thick].centre[axis] > adds[thin].centre[axis];
            let to = end(&adds[thick].bounds(), axis, !high);
            adds[thin].move_end(axis, high, to);
        }
    }
}

/// A cut that stops just short of a face would leave a film.
fn break_through(cut: &mut Feature, adds: &[Feature]) {
    for (axis, high, add) in iproduct!(0..3, [false, true], adds) {
        let (ours, theirs) = (end(&cut.bounds(), axis, high), end(&add.bounds(), axis, high));
        let film = if high { theirs - ours } else { ours - theirs };
        if film > 0.0 && film < (0.05 * add.size[axis]).min(0.25) && axis == cut.axis && cut.copies[axis] == 1 {
            cut.move_end(axis, high, theirs);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_that_overlap_become_one() {
        let disc = Feature::filling(Form::Round, 2, Bounds { min: Vec3::zeros(), max: Vec3::repeat(4.0) });
        for (span, pieces) in [(0.1, 1), (30.0, 10)] {
            let program = Program {
                features: vec![Feature { circle: true, count: 10, span: Vec3::new(span, span, 0.0), ..disc }],
            };
            let tidy = tidied(&Sketch::of(&program).unwrap(), &Borrowed::default());
            assert_eq!(tidy.pieces(&Borrowed::default()).0.len(), pieces);
        }
    }
}
