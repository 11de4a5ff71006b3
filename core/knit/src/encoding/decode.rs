//! Draws one set of features from the network's output.

use cadreview_geometry::{Bounds, Vec3};
use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::state::*;
use super::*;
use crate::prompt::{Number, is_overall, is_triple};
use crate::{CORNERS_PER_FLATS, Feature, Form, Prompt};

const BIN: f64 = 2.0 * RANGE / (BINS - 1) as f64;
const MOST_COPIES: usize = 200;

struct Reader<'a> {
    /// One slot's.
    output: &'a [f32],
    values: &'a [Value],
    temperature: f64,
    rng: &'a mut Rng,
}

/// What a measure points at.
#[derive(Clone, Copy, PartialEq)]
enum Pointed {
    Free,
    Envelope,
    Value(usize),
}

pub fn decode(output: &[f32], values: &[Value], prompt: &Prompt, temperature: f64, rng: &mut Rng) -> Sketch {
    let first = Reader { output: &output[OUTPUT_WIDTH..], values, temperature, rng };
    let form = Form::ALL[first.likeliest(FORM, Form::ALL.len())[0].0];
    let is_round = form == Form::Round || form.is_wheel();
    let envelope = Reader { output: &output[..OUTPUT_WIDTH], values, temperature, rng }.envelope(prompt, is_round);
    let mut slots = [None; ADDS + CUTS];
    for (n, output) in output.chunks(OUTPUT_WIDTH).skip(1).enumerate() {
        let mut reader = Reader { output, values, temperature, rng };
        slots[n] = (n == 0 || reader.yes(PRESENT)).then(|| reader.feature(n >= ADDS, &envelope));
    }
    Sketch { envelope, slots }
}

/// The input at which a rising function has a value.
fn inverse(function: impl Fn(f64) -> f64, value: f64, [mut low, mut high]: [f64; 2]) -> f64 {
    for _ in 0..16 {
        let middle = (low + high) / 2.0;
        *(if function(middle) < value { &mut low } else { &mut high }) = middle;
    }
    (low + high) / 2.0
}

/// A length that a person would choose.
fn neat(length: f64) -> f64 {
    let per_unit = if length < 6.0 {
        10.0
    } else if length < 40.0 {
        2.0
    } else {
        1.0
    };
    ((length * per_unit).round() / per_unit).max(0.1)
}

impl<'a> Reader<'a> {
    fn draw(&mut self, logits: impl Iterator<Item = f64> + Clone) -> usize {
        let most = logits.clone().fold(f64::MIN, f64::max);
        let weights =
            logits.map(|logit| if logit < most - 10.0 { 0.0 } else { ((logit - most) / self.temperature).exp() });
        let weights = weights.collect_vec();
        let mut left = self.rng.f64() * weights.iter().sum::<f64>();
        let reached = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(reached).unwrap_or(0)
    }

    fn one_of(&mut self, start: usize, length: usize) -> usize {
        self.draw(self.output[start..start + length].iter().map(|&logit| f64::from(logit)))
    }

    fn yes(&mut self, choice: usize) -> bool {
        self.draw([0.0, f64::from(self.output[choice])].into_iter()) == 1
    }

    fn histogram(&self, measure: usize) -> &'a [f32] {
        &self.output[CHOICES + measure * BINS..][..BINS]
    }

    /// A draw from the histogram, refined by its neighbouring bins.
    fn code(&mut self, measure: usize) -> f64 {
        let (bin, logits) = (self.one_of(CHOICES + measure * BINS, BINS), self.histogram(measure));
        let around =
            (bin.saturating_sub(1)..(bin + 2).min(BINS)).map(|n| (n as f64, f64::from(logits[n] - logits[bin]).exp()));
        let (sum, weight) = around.fold((0.0, 0.0), |(sum, total), (n, weight)| (sum + n * weight, total + weight));
        sum / weight * BIN - RANGE
    }

    /// How well the histogram supports a code: 0 at its peak, and never so low as to forbid a stated number.
    fn support(&self, measure: usize, code: f64) -> f64 {
        let logits = self.histogram(measure);
        let bin = (((code + RANGE) / BIN).round() as usize).min(BINS - 1);
        0.7 * (f64::from(logits[bin] - logits.iter().copied().fold(f32::MIN, f32::max)).exp() + 0.003).ln()
    }

    fn likeliest(&self, start: usize, length: usize) -> Vec<(usize, f64)> {
        let logits = self.output[start..start + length].iter().map(|&logit| f64::from(logit));
        logits.enumerate().k_largest_by(5, |a, b| a.1.total_cmp(&b.1)).collect()
    }

    /// Draws a pointer, with the value that it leads to. `code` is `None` for a value that cannot be right, and NaN
    /// for one about which the histogram says nothing.
    fn point(&mut self, measure: usize, envelope: Option<f64>, code: impl Fn(f64) -> Option<f64>) -> (Pointed, f64) {
        let pointers = CHOICES + MEASURES * BINS;
        let bases = self.likeliest(pointers + measure * POINTERS, 2 + self.values.len());
        let extras = match measure {
            ..PLACE => self.likeliest(pointers + MEASURES * POINTERS + measure * EXTRAS, 1 + 2 * self.values.len()),
            _ => vec![(0, 0.0)],
        };
        let free = f64::from(self.output[pointers + measure * POINTERS]);
        let mut options = vec![(Pointed::Free, 0.0, free + extras[0].1 - 0.3)];
        for (&(base, logit), &(extra, extra_logit)) in iproduct!(&bases, &extras) {
            let term = if extra == 0 { 0.0 } else { self.values[(extra - 1) / 2].value * (2 - extra % 2) as f64 };
            let (pointed, value) = match (base, envelope) {
                (1, Some(whole)) => (Pointed::Envelope, whole - term),
                (2.., None) => (Pointed::Value(base - 2), self.values[base - 2].value + term),
                (2.., _) if extra == 0 => (Pointed::Value(base - 2), self.values[base - 2].value),
                _ => continue,
            };
            let right_kind = base < 2 || self.values[base - 2].is_count() == (measure == COUNT);
            if let Some(code) = code(value).filter(|_| right_kind && value > 0.0) {
                options.push((
                    pointed,
                    value,
                    logit + extra_logit + if code.is_nan() { 0.0 } else { self.support(measure, code) },
                ));
            }
        }
        let (pointed, value, _) = options[self.draw(options.iter().map(|option| option.2))];
        (pointed, value)
    }

    /// The value of a pointer, or else what `free` makes of a draw from the histogram.
    fn measure(
        &mut self,
        measure: usize,
        envelope: Option<f64>,
        code: impl Fn(f64) -> Option<f64>,
        free: impl Fn(f64) -> f64,
    ) -> (Pointed, f64) {
        match self.point(measure, envelope, code) {
            (Pointed::Free, _) => (Pointed::Free, free(self.code(measure))),
            pointed => pointed,
        }
    }

    fn envelope(&mut self, prompt: &Prompt, is_round: bool) -> Bounds {
        let mut sizes = [0, 1, 2].map(|a| {
            self.measure(SIZE + a, None, |size| Some(length_code(size)), |code| neat((1.1 * code + 2.8).exp()))
        });
        self.share_out_chain(&mut sizes, prompt, is_round);
        let size = Vec3::from(sizes.map(|(_, size)| size));
        let halves = Vec3::from_fn(|a, _| square((self.code(PLACE + a) / ALIGNMENT_SCALE * 1_f64.asinh()).sinh()));
        let centre = halves.component_mul(&size) / 2.0;
        Bounds { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// The axes are drawn independently, so they may take some of `A x B x C` and leave the rest out. A round part may
    /// be right to, unless the prompt says that those are its overall sizes.
    fn share_out_chain(&self, sizes: &mut [(Pointed, f64); 3], prompt: &Prompt, is_round: bool) {
        let taken =
            |chain: &[Number]| sizes.iter().filter(|(_, size)| chain.iter().any(|link| link.value == *size)).count();
        let is_sum =
            |&(pointed, size): &(Pointed, f64)| matches!(pointed, Pointed::Value(n) if self.values[n].value != size);
        let settles = |chain: &&[Number]| {
            is_overall(chain)
                || !is_round
                    && taken(chain) >= 2
                    && !sizes.iter().any(is_sum)
                    && sizes.iter().all(|(pointed, size)| {
                        *pointed == Pointed::Free || chain.iter().any(|link| link.value == *size)
                    })
        };
        let Some(chain) = prompt.chains().filter(|chain| is_triple(chain)).find(settles) else { return };
        let fit = |order: &Vec<f64>| {
            (0..3)
                .map(|a| {
                    self.support(SIZE + a, length_code(order[a])) + f64::from(u8::from(order[a] == sizes[a].1)) * 5.0
                })
                .sum::<f64>()
        };
        let orders = chain.iter().map(|number| number.value).permutations(3);
        if let Some(order) = orders.max_by(|a, b| fit(a).total_cmp(&fit(b))) {
            (0..3).for_each(|a| sizes[a].1 = order[a]);
        }
    }

    fn feature(&mut self, cut: bool, envelope: &Bounds) -> Feature {
        let form = Form::ALL[self.one_of(FORM, Form::ALL.len())];
        let axis = if matches!(form, Form::Outline | Form::Holes) { 2 } else { self.one_of(AXIS, 3) };
        let mut feature =
            Feature { cut, flip: [0, 1, 2].map(|a| self.yes(FLIP + a)), ..Feature::filling(form, axis, *envelope) };
        self.sizes(&mut feature, &envelope.size());
        if form != Form::Holes {
            feature.circle = !form.is_toothed() && self.yes(CIRCLE);
            feature.copies = [0, 1, 2]
                .map(|a| if feature.circle || form.is_toothed() { 1 } else { 1 + self.one_of(COPIES + 3 * a, 3) });
        }
        if uses_count(&feature) {
            let (_, count) =
                self.measure(COUNT, None, |count| Some(count_code(count)), |code| (code / 1.3 + 2.0).exp());
            feature.count = (count.round() as usize).clamp(3, MOST_COPIES);
            for a in 0..3 {
                let others: usize = feature.copies[..a].iter().product();
                if feature.copies[a] > 2 {
                    feature.copies[a] = feature.count.min(MOST_COPIES / others).max(1);
                }
            }
        }
        (0..3).for_each(|a| self.place(&mut feature, a, envelope));
        if feature.circle {
            let [u, v] = feature.across();
            feature.span[v] = feature.span[u];
        }
        if uses_detail(&feature) {
            let width = feature.width();
            let free = |code: f64| if code < -1.25 { 0.0 } else { neat(width * ((code + 1.5) / 4.0).powi(2)) };
            feature.detail =
                self.measure(DETAIL, None, |detail| (detail < width).then(|| detail_code(detail, width)), free).1;
        }
        feature
    }

    fn sizes(&mut self, feature: &mut Feature, whole: &Vec3) {
        let most = if feature.cut { 3.0 } else { 1.001 };
        let sizes = [0, 1, 2].map(|a| {
            let code = |size: f64| (size <= most * whole[a]).then(|| share_code(size / whole[a]));
            let free = |code: f64| match inverse(share_code, code, [0.0, most]) {
                0.993..1.007 => whole[a],
                share => neat(share * whole[a]).min(most * whole[a]),
            };
            self.measure(SIZE + a, Some(whole[a]), code, free)
        });
        feature.size = Vec3::from(sizes.map(|(_, size)| size));
        // The pointed side of a profile is the surer one.
        let [sure, other] = {
            let [u, v] = feature.across();
            let rank = |a: usize| (sizes[a].0 == Pointed::Free, sizes[a].1 > feature.width());
            if rank(u) <= rank(v) { [u, v] } else { [v, u] }
        };
        let ratio = feature.size[other] / feature.size[sure];
        let both_pointed = sizes[other].0 != Pointed::Free;
        let nearly = (ratio.ln().abs() < 0.45 && !both_pointed) || ratio.ln().abs() < 0.03;
        if feature.form == Form::Hexagon {
            feature.size[other] = feature.size[sure] * CORNERS_PER_FLATS.powi(if ratio >= 1.0 { 1 } else { -1 });
        } else if feature.form.is_wheel() || feature.form == Form::Round && nearly {
            feature.size[other] = feature.size[sure];
        }
    }

    fn place(&mut self, feature: &mut Feature, a: usize, envelope: &Bounds) {
        let (whole, size) = (envelope.size()[a], feature.size[a]);
        let (_, inset) = self.point(PLACE + a, None, |inset| (inset < whole / 2.0).then_some(f64::NAN));
        if uses_span(feature, a) {
            let gaps = (feature.copies[a].max(2) - 1) as f64;
            let code = |pitch: f64| {
                if pitch == whole {
                    (inset > 0.0).then(|| span_code(whole - 2.0 * inset, whole - size))
                } else {
                    (pitch * gaps < 1.2 * whole).then(|| span_code(pitch * gaps, whole - size))
                }
            };
            let free = |code: f64| match ((code + 2.0) / 4.0).max(0.05) {
                0.98..1.02 => (whole - size) / gaps,
                share => neat(share * (whole - size).max(0.0) / gaps),
            };
            feature.span[a] = match self.measure(SPAN + a, Some(whole), code, free) {
                (Pointed::Envelope, _) => return feature.span[a] = whole - 2.0 * inset,
                (_, pitch) => (pitch * gaps).max(0.0),
            };
        }
        let extent = size + feature.span[a];
        let (aligned, room) = (square(self.code(PLACE + a) / ALIGNMENT_SCALE), ((whole - extent) / 2.0).max(0.0));
        feature.centre[a] += match aligned.abs() {
            0.0 => 0.0,
            _ if inset > 0.0 => aligned.signum() * ((whole - feature.span[a]) / 2.0 - inset),
            1.0 => aligned * room,
            ..1.0 => aligned.signum() * (room - neat(room * (1.0 - aligned.abs()))).max(0.0),
            out if feature.cut => aligned.signum() * (room + (square(out - 1.0) * extent / 2.0)),
            _ => aligned.signum() * room,
        };
    }
}

/// Nearly centred is centred, and nearly flush is flush.
fn square(alignment: f64) -> f64 {
    if alignment.abs() < 1.5 && (alignment - alignment.round()).abs() < 0.07 { alignment.round() } else { alignment }
}
