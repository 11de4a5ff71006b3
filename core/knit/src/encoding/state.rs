//! A set of features as the numbers that are diffused, and the pointers that a network should learn for it.

use cadreview_geometry::Bounds;

use super::*;
use crate::{Feature, Form, Program};

/// Features in their slots.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub envelope: Bounds,
    pub slots: [Option<Feature>; ADDS + CUTS],
}

pub struct Labels {
    /// For each slot's measures, a bit for each pointer that is right. None is set where the measure does not apply.
    pub pointers: Vec<i64>,
    pub extras: Vec<u8>,
}

/// Stretched near 1, where a small change is a large change in a wall.
pub(super) fn share_code(share: f64) -> f64 {
    0.7 * share.max(1e-3).ln() + 0.35 * (25.0 * (share - 1.0)).asinh() + 1.5
}

/// A pattern's place in the envelope along one axis: 0 if it is centred, 1 if flush, 2 if half of it sticks out.
pub(super) fn alignment(offset: f64, extent: f64, whole: f64) -> f64 {
    let room = ((whole - extent) / 2.0).max(0.0);
    match offset.abs() {
        ..1e-4 => 0.0,
        out if out <= room => offset / room,
        out => offset.signum() * (1.0 + (out - room) / (extent / 2.0)),
    }
}

pub(super) const ALIGNMENT_SCALE: f64 = 1.5;

/// Of the envelope's centre, in halves of its size.
pub(super) fn centre_code(halves: f64) -> f64 {
    halves.asinh() / 1_f64.asinh() * ALIGNMENT_SCALE
}

pub(super) fn span_code(span: f64, room: f64) -> f64 {
    4.0 * span / room.max(1e-3) - 2.0
}

pub(super) fn count_code(count: f64) -> f64 {
    1.3 * (count.max(1.0).ln() - 2.0)
}

pub(super) fn detail_code(detail: f64, width: f64) -> f64 {
    4.0 * (detail / width).sqrt() - 1.5
}

pub(super) fn uses_span(feature: &Feature, axis: usize) -> bool {
    if feature.circle { axis != feature.axis } else { feature.copies[axis] > 1 }
}

pub(super) fn uses_count(feature: &Feature) -> bool {
    feature.circle || feature.form.is_toothed() || feature.copies.iter().any(|&copies| copies > 2)
}

pub(super) fn uses_detail(feature: &Feature) -> bool {
    matches!(feature.form, Form::Box | Form::Round | Form::Cone | Form::Dome | Form::Gear | Form::Lobed)
}

impl Sketch {
    /// In the program's order. There is none if the features do not fit in the slots.
    pub fn of(program: &Program) -> Option<Self> {
        let mut slots = [None; ADDS + CUTS];
        for feature in &program.features {
            let run = if feature.cut { &mut slots[ADDS..] } else { &mut slots[..ADDS] };
            *run.iter_mut().find(|slot| slot.is_none())? = Some(*feature);
        }
        Some(Self { envelope: program.envelope(), slots })
    }

    pub fn program(&self) -> Program {
        Program { features: self.slots.iter().flatten().copied().collect() }
    }

    /// The same slots, after a change to this sketch's program that kept its features in order.
    pub fn changed_to(&self, program: &Program) -> Self {
        let mut features = program.features.iter().copied();
        Self { envelope: program.envelope(), slots: self.slots.map(|slot| slot.and_then(|_| features.next())) }
    }

    pub fn state(&self) -> Vec<f32> {
        let mut state = [[0.0; WIDTH]; SLOTS];
        let (whole, middle) = (self.envelope.size(), self.envelope.centre());
        for a in 0..3 {
            state[0][CHOICES + SIZE + a] = length_code(whole[a]);
            state[0][CHOICES + PLACE + a] = centre_code(2.0 * middle[a] / whole[a]);
        }
        for (row, slot) in state[1..].iter_mut().zip(&self.slots) {
            row[PRESENT] = -1.0;
            let Some(feature) = slot else { continue };
            let (choices, measures) = row.split_at_mut(CHOICES);
            choices.fill(-1.0);
            [PRESENT, FORM + feature.form as usize, AXIS + feature.axis].into_iter().for_each(|n| choices[n] = 1.0);
            choices[CIRCLE] = if feature.circle { 1.0 } else { -1.0 };
            for a in 0..3 {
                choices[FLIP + a] = if feature.flip[a] { 1.0 } else { -1.0 };
                choices[COPIES + 3 * a + feature.copies[a].min(3) - 1] = 1.0;
                measures[SIZE + a] = share_code(feature.size[a] / whole[a]);
                if feature.form != Form::Holes || a == 2 {
                    measures[PLACE + a] = ALIGNMENT_SCALE
                        * alignment(feature.centre[a] - middle[a], feature.size[a] + feature.span[a], whole[a]);
                }
                if uses_span(feature, a) {
                    measures[SPAN + a] = span_code(feature.span[a], whole[a] - feature.size[a]);
                }
            }
            measures[COUNT] = if uses_count(feature) { count_code(feature.count as f64) } else { 0.0 };
            measures[DETAIL] = if uses_detail(feature) { detail_code(feature.detail, feature.width()) } else { 0.0 };
        }
        state.as_flattened().iter().map(|x| x.clamp(-RANGE, RANGE) as f32).collect()
    }

    /// `addends` are the lengths, such as a head's height or a wall, that the wording adds to or takes from others.
    pub fn labels(&self, values: &[Value], addends: &[f64]) -> Labels {
        const FREE: i64 = 1;
        const ENVELOPE: i64 = 2;
        let (mut pointers, mut extras) = ([[0; MEASURES]; SLOTS], [[0; 3]; SLOTS]);
        let matching = |wanted: f64, count: bool| {
            let right =
                values.iter().enumerate().filter(|(_, value)| value.is_count() == count && agree(value.value, wanted));
            Some(right.map(|(n, _)| 4 << n).sum::<i64>()).filter(|&bits| bits != 0)
        };
        let length = |wanted: f64| matching(wanted, false);
        let terms = || {
            let usable = |value: &Value| !value.is_count() && addends.iter().any(|&addend| agree(value.value, addend));
            let terms = values.iter().enumerate().filter(move |(_, value)| usable(value));
            terms.flat_map(|(n, value)| [(1 + 2 * n as u8, value.value), (2 + 2 * n as u8, 2.0 * value.value)])
        };
        let whole = self.envelope.size();
        for a in 0..3 {
            let stated =
                |bits: i64| values.iter().enumerate().any(|(n, value)| bits & (4 << n) != 0 && value.number.is_some());
            let sum = || {
                terms().find_map(|(extra, term)| Some((length(whole[a] - term).filter(|&bits| stated(bits))?, extra)))
            };
            let direct = length(whole[a]).map(|bits| (bits, 0));
            (pointers[0][SIZE + a], extras[0][a]) =
                direct.filter(|(bits, _)| stated(*bits)).or_else(sum).or(direct).unwrap_or((FREE, 0));
            pointers[0][PLACE + a] = FREE;
        }
        for (slot, feature) in self.slots.iter().enumerate().filter_map(|(n, slot)| Some((n + 1, slot.as_ref()?))) {
            let row = &mut pointers[slot];
            for a in 0..3 {
                let size = feature.size[a];
                let less =
                    || terms().find(|(_, term)| agree(size, whole[a] - term)).map(|(extra, _)| (ENVELOPE, extra));
                let direct = if (size - whole[a]).abs() < 1e-3 { Some(ENVELOPE) } else { length(size) };
                (row[SIZE + a], extras[slot][a]) = direct.map(|bits| (bits, 0)).or_else(less).unwrap_or((FREE, 0));
                let offset = (feature.centre[a] - self.envelope.centre()[a]).abs();
                let inset = (whole[a] - feature.span[a]) / 2.0 - offset;
                let by_inset = || length(inset).filter(|_| addends.iter().any(|&addend| agree(inset, addend)));
                row[PLACE + a] = by_inset().filter(|_| offset > 1e-3).unwrap_or(FREE);
                if uses_span(feature, a) {
                    // Pointing at the envelope means that the place gives the inset of both ends.
                    let pitch = feature.span[a] / (feature.copies[a].max(2) - 1) as f64;
                    row[SPAN + a] = length(pitch).unwrap_or(FREE);
                    if let Some(bits) = by_inset().filter(|_| row[SPAN + a] == FREE && offset < 1e-3) {
                        (row[SPAN + a], row[PLACE + a]) = (ENVELOPE, bits);
                    }
                }
            }
            if uses_count(feature) {
                row[COUNT] = matching(feature.count as f64, true).unwrap_or(FREE);
            }
            if uses_detail(feature) {
                row[DETAIL] = length(feature.detail).unwrap_or(FREE);
            }
        }
        Labels { pointers: pointers.as_flattened().into(), extras: extras.as_flattened().into() }
    }
}
