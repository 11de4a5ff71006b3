//! Holes, pockets and bosses that any body can have. Each takes the box in which it goes.

use std::f64::consts::PI;

use cadreview_geometry::{Bounds, Vec3};
use cadreview_knit::{CORNERS_PER_FLATS, Feature, Form};

use super::draft::{Draft, Seat, placed, round};
use super::fasteners::thread;
use crate::chance::Chance;

/// Centred, or somewhere short of the edge.
fn somewhere(draft: &mut Draft) -> f64 {
    if draft.chance(0.6) { 0.0 } else { draft.rng.between(-0.85, 0.85) }
}

/// The size with `along` on the axis, and the other two in order.
fn sized(axis: usize, [u, v]: [f64; 2], along: f64) -> Vec3 {
    Vec3::from_fn(|a, _| [along, u, v][(a + 3 - axis) % 3])
}

fn across(body: &Bounds, axis: usize) -> [f64; 2] {
    [1, 2].map(|n| body.size()[(axis + n) % 3])
}

/// A diameter up to `most`, and the words for so many holes of it.
fn screw_holes(draft: &mut Draft, count: usize, most: f64) -> (f64, String) {
    if !draft.writer.inches && draft.chance(0.3) {
        let thread = thread(draft);
        if thread.clearance_hole < most {
            return (thread.clearance_hole, draft.writer.say("thread holes", &[count as f64, thread.nominal]));
        }
    }
    let diameter =
        draft.length((0.3 * most).min(2.5), if draft.rng.clone().chance(0.8) { most.min(7.0) } else { most });
    (diameter, draft.writer.say("holes", &[count as f64, diameter]))
}

fn finish_holes(draft: &mut Draft, holes: Feature, words: String, room: f64) {
    draft.cut(holes);
    let bare = draft.writer.say("holes bare", &[]);
    draft.words.notes.push([words, bare]);
    draft.seat(1.5, Seat::Inside(holes));
    let (axis, wide) = (holes.axis, draft.share(holes.width(), 1.6, 2.0));
    if wide < room && holes.size[axis] > holes.width() && draft.chance(0.35) {
        let depth = draft.share(holes.size[axis], 0.2, 0.6);
        let mut seats = Feature { size: sized(axis, [wide; 2], depth), ..holes };
        seats.centre[axis] += (holes.size[axis] - depth) / 2.0;
        draft.cut(seats);
        draft.note("counterbored", &[wide, depth]);
    }
}

pub(super) fn bolt_circle(draft: &mut Draft, inside: f64, outside: f64, thick: f64) {
    let (count, band) = (draft.rng.pick(&[3, 4, 4, 4, 5, 6, 6, 8, 8, 10, 12]), (outside - inside) / 2.0);
    let circle = draft.length(inside + 0.85 * band, inside + if inside < 0.3 * outside { 1.6 } else { 1.2 } * band);
    let room = (outside - circle).min(circle - inside).min(PI * circle / count as f64);
    let (diameter, mut words) = screw_holes(draft, count, 0.75 * room);
    if draft.chance(0.65) {
        words += &format!(" {}", draft.writer.say("bolt circle", &[circle]));
    }
    let flip = [count.is_multiple_of(4) && draft.chance(0.4), false, false];
    finish_holes(
        draft,
        Feature { circle: true, count, flip, span: Vec3::new(circle, circle, 0.0), ..round(diameter, [0.0, thick]) },
        words,
        room,
    );
}

pub(super) fn hole_pattern(draft: &mut Draft, body: &Bounds, axis: usize) {
    let (sides, [u, v]) = (across(body, axis), [(axis + 1) % 3, (axis + 2) % 3]);
    let (long, narrow) = (if sides[0] >= sides[1] { u } else { v }, sides[0].min(sides[1]));
    let corners = narrow > 10.0 && draft.chance(0.55);
    let count = if corners { 4 } else { draft.rng.pick(&[2, 2, 2, 2, 3, 4, 5, 6]) };
    let most = if corners { 0.22 * narrow } else { (0.55 * narrow).min(0.5 * body.size()[long] / count as f64) };
    let (diameter, mut words) = screw_holes(draft, count, most);
    let alignment =
        std::array::from_fn(|a| if corners || a == long || a == axis { 0.0 } else { somewhere(draft) * 0.7 });
    let mut holes = placed(Form::Round, axis, sized(axis, [diameter; 2], body.size()[axis]), body, alignment);
    let (inset, even) = (draft.share(diameter, 0.85, 2.0), draft.chance(0.55));
    let gaps = if corners { 1.0 } else { count as f64 - 1.0 };
    for a in if corners { vec![u, v] } else { vec![long] } {
        let widest = body.size()[a] - 2.0 * inset;
        holes.copies[a] = if corners { 2 } else { count };
        holes.span[a] = if even { widest } else { gaps * draft.share(widest.max(0.1) / gaps, 0.55, 1.0) };
        if holes.span[a] < 1.3 * diameter * gaps {
            return;
        }
    }
    holes.count = count;
    let place = match draft.rng.u8(..10) {
        0..2 if even => {
            draft.addends.push(inset);
            draft.writer.say("inset", &[inset])
        }
        2..4 if even && corners => draft.writer.say("corners", &[]),
        0..7 if corners && holes.span[u] == holes.span[v] => draft.writer.say("square grid", &[holes.span[u]]),
        0..7 if corners => draft.writer.say("grid", &[holes.span[u], holes.span[v]]),
        0..7 => draft.writer.say("pitch", &[holes.span[long] / gaps]),
        _ => String::new(),
    };
    words += &format!(" {place}");
    finish_holes(draft, holes, words, (2.0 * inset).min(narrow));
}

pub(super) fn bore(draft: &mut Draft, body: &Bounds, axis: usize) {
    let ([u, v], deep) = (across(body, axis), body.size()[axis]);
    let diameter = draft.share(u.min(v), 0.15, 0.8);
    let alignment =
        std::array::from_fn(|a| if a != axis && body.size()[a] > 1.3 * u.min(v) { somewhere(draft) } else { 0.0 });
    let hole = draft.cut(placed(Form::Round, axis, sized(axis, [diameter; 2], deep), body, alignment));
    if deep > 1.5 * u.max(v) && draft.chance(0.5) {
        draft.figure("long bore", &[diameter]);
    } else {
        draft.note(if alignment == [0.0; 3] { "bore" } else { "hole" }, &[diameter]);
    }
    draft.seat(2.5, Seat::Inside(hole));
    if diameter < 0.55 * u.min(v) && deep > 2.0 && draft.chance(0.3) {
        let (wide, depth, nut) = (
            draft.length(1.3 * diameter, (2.2 * diameter).min(0.78 * u.min(v))),
            draft.share(deep, 0.2, 0.75),
            draft.chance(0.2),
        );
        let (form, long) = if nut { (Form::Hexagon, wide * CORNERS_PER_FLATS) } else { (Form::Round, wide) };
        let mut seat = Feature { form, size: sized(axis, [long, wide], depth), ..hole };
        seat.centre[axis] += (deep - depth) / 2.0;
        draft.cut(seat);
        draft.note(if nut { "hex pocket" } else { "recess" }, &[wide, depth]);
        draft.seat(2.0, Seat::Inside(seat));
    }
}

pub(super) fn cross_hole(draft: &mut Draft, body: &Bounds) {
    let axis = usize::from(body.size().y < body.size().x);
    let [u, v] = across(body, axis);
    let (diameter, height) = (draft.share(u.min(v), 0.15, 0.5), somewhere(draft));
    let hole =
        draft.cut(placed(Form::Round, axis, sized(axis, [diameter; 2], body.size()[axis]), body, [0.0, 0.0, height]));
    draft.note("cross hole", &[diameter]);
    draft.seat(0.7, Seat::Inside(hole));
}

pub(super) fn pocket(draft: &mut Draft, body: &Bounds, axis: usize, through: bool) {
    let (sides, deep) = (across(body, axis).map(|side| draft.share(side, 0.3, 0.9)), body.size()[axis]);
    let depth = if through { deep } else { draft.share(deep, 0.25, 0.9) };
    let alignment = std::array::from_fn(|a| if a == axis { 1.0 } else { somewhere(draft) });
    let pocket = draft.cut(placed(Form::Box, axis, sized(axis, sides, depth), body, alignment));
    draft.note(if through { "window" } else { "pocket" }, &[sides[0].max(sides[1]), sides[0].min(sides[1]), depth]);
    draft.seat(2.5, Seat::Inside(pocket));
}

/// Right across the body: in the middle it is a groove, and at the edge a notch.
pub(super) fn groove(draft: &mut Draft, body: &Bounds) {
    let along = draft.rng.usize(..3);
    let ([u, v], edge) = (across(body, along), draft.chance(0.5));
    let mut sides = [draft.share(u, 0.15, 0.7), draft.share(v, 0.15, 0.75)];
    let open = draft.rng.usize(..2);
    let side = draft.rng.pick(&[-1.0, 1.0]);
    let alignment = sized(
        along,
        [0, 1].map(|n| {
            if n == open {
                1.0
            } else if edge {
                side
            } else {
                0.0
            }
        }),
        0.0,
    );
    let groove = draft.cut(placed(Form::Box, along, sized(along, sides, body.size()[along]), body, alignment.into()));
    sides.swap(open, 1);
    draft.note(if edge { "notch" } else { "groove" }, &sides);
    draft.seat(2.0, Seat::Inside(groove));
}

pub(super) fn slots(draft: &mut Draft, body: &Bounds) {
    let (size, count) = (body.size(), draft.rng.pick(&[2, 2, 2, 3, 4, 6, 8]));
    let wide = draft.share((size.x / count as f64).min(size.y / 2.0), 0.12, 0.4);
    let long = draft.length(1.6 * wide, 0.75 * size.y);
    let mut slots = placed(Form::Round, 2, Vec3::new(wide, long, size.z), body, [0.0; 3]);
    (slots.copies[0], slots.count, slots.span.x) = (count, count, (size.x - wide) * draft.rng.between(0.55, 0.85));
    draft.cut(slots);
    draft.note("slots", &[count as f64, long, wide]);
}

/// Something that stands on the body. It returns the height that it adds.
pub(super) fn boss(draft: &mut Draft, body: &Bounds) -> f64 {
    let (size, narrow) = (body.size(), body.size().xy().min());
    let rise = draft.share(size.z.max(narrow / 8.0), 0.3, 4.0);
    let whole = Bounds { max: body.max + Vec3::z() * rise, ..*body };
    let alignment = [somewhere(draft), 0.0, 0.0];
    let boss = match draft.rng.u8(..5) {
        0 | 1 => {
            let diameter = draft.share(narrow, 0.08, 0.95);
            draft.note("step", &[diameter, rise]);
            let boss = placed(Form::Round, 2, Vec3::new(diameter, diameter, size.z + rise), &whole, alignment);
            if draft.chance(0.5) {
                bore(draft, &boss.bounds(), 2);
            }
            boss
        }
        2 => {
            let (diameter, four) = (draft.share(narrow, 0.08, 0.22), draft.chance(0.5));
            let span = (size.xy().add_scalar(-diameter * draft.rng.between(1.5, 3.0)))
                .push(0.0)
                .component_mul(&Vec3::new(1.0, f64::from(u8::from(four)), 0.0));
            draft.note("posts", &[if four { 4.0 } else { 2.0 }, diameter, rise]);
            Feature {
                span,
                copies: [2, 1 + usize::from(four), 1],
                ..placed(Form::Round, 2, Vec3::new(diameter, diameter, size.z + rise), &whole, [0.0; 3])
            }
        }
        _ => {
            let sides = [
                draft.share(size.x, 0.1, 0.85),
                if draft.chance(0.4) { size.y } else { draft.share(size.y, 0.15, 0.85) },
            ];
            draft.note("tab", &[sides[0], sides[1], rise]);
            let flush = if draft.chance(0.3) { [1.0, 0.0, 0.0] } else { alignment };
            placed(Form::Box, 2, Vec3::new(sides[0], sides[1], size.z + rise), &whole, flush)
        }
    };
    draft.add(boss);
    draft.seat(2.0, Seat::Around(boss, [body.max.z, whole.max.z]));
    draft.addends.extend([rise, size.z]);
    rise
}

pub(super) fn rounded(draft: &mut Draft, mut body: Feature, probability: f64) -> Feature {
    if draft.chance(probability) {
        body.detail = draft.share(body.width(), 0.04, 0.25);
        draft.note("corner radius", &[body.detail]);
    }
    draft.add(body)
}

/// Up to `most` cuts of different kinds. A thin body gets only those that go through it.
pub(super) fn several(draft: &mut Draft, body: &Bounds, most: usize) {
    let thick = body.size().z > 0.15 * body.size().xy().min();
    let mut kinds = vec![0, 0, 0, 1, 1, 2, 3, 4, 4, 5];
    if thick {
        kinds.extend([3, 3, 4, 6, 6, 7]);
    }
    for _ in 0..draft.rng.usize(0..=most) {
        let kind = draft.rng.pick(&kinds);
        kinds.retain(|&other| other != kind);
        let axis = if thick && draft.chance(0.2) { draft.rng.usize(..2) } else { 2 };
        match kind {
            0 => hole_pattern(draft, body, axis),
            1 => bore(draft, body, axis),
            2 | 3 => pocket(draft, body, axis, kind == 2),
            4 => groove(draft, body),
            5 => slots(draft, body),
            6 => cross_hole(draft, body),
            _ => bore(draft, body, 0),
        }
    }
}
