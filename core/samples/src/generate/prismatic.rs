//! Plates, blocks, brackets and covers. X is their length and Z their thickness.

use std::f64::consts::TAU;

use cadreview_geometry::{Bounds, Outline, Vec2, Vec3};
use cadreview_knit::prompt::standards::{BEARINGS, MOTORS, Thread};
use cadreview_knit::{Feature, Form};

use super::details::{self, rounded};
use super::draft::{Draft, Seat, paired, placed, round, upright};
use super::fasteners::thread;
use crate::chance::Chance;

fn footprint(draft: &mut Draft, low: f64, high: f64) -> [f64; 2] {
    let long = draft.length(low, high);
    [long, if draft.chance(0.18) { long } else { draft.share(long, 0.2, 1.0) }]
}

fn slab_size(draft: &mut Draft, [long, wide]: [f64; 2], thick: f64) {
    if long == wide && draft.chance(0.4) {
        draft.size("square slab", &[long, thick])
    } else {
        draft.size("slab", &[long, wide, thick])
    }
    draft.one_size("thickness", thick);
}

fn with_boss(draft: &mut Draft, body: &Bounds) {
    let notes = draft.words.notes.len();
    details::boss(draft, body);
    if draft.chance(0.65) {
        return draft.overall();
    }
    draft.size("base", body.size().as_slice());
    let [boss, _] = draft.words.notes.remove(notes);
    draft.words.size += &format!(", {boss}");
}

pub(super) fn plate(draft: &mut Draft) {
    let largest = if draft.chance(0.08) { 1200.0 } else { 220.0 };
    let sides = footprint(draft, 3.0, largest);
    let thick = draft.length((0.012 * sides[1]).max(0.3), (0.25 * sides[1]).min(8.0 + 0.02 * sides[1]));
    let slab = upright(Form::Box, sides, [0.0, thick]);
    let body = slab.bounds();
    slab_size(draft, sides, thick);
    match draft.rng.u8(..14) {
        0 | 1 if sides[0] > 1.5 * sides[1] => {
            draft.name("link");
            draft.add(Feature { form: Form::Round, ..slab });
            let diameter = draft.share(sides[1], 0.2, 0.6);
            let holes = draft.cut(paired(round(diameter, [0.0, thick]), 0, 0.0, sides[0] - sides[1] + diameter));
            let words = draft.writer.say("holes", &[2.0, diameter]) + " " + &draft.writer.say("pitch", &[holes.span.x]);
            draft.words.notes.push([words, "a hole at each end".into()]);
            draft.seat(3.0, Seat::Inside(holes));
        }
        2 => {
            draft.name("frame");
            rounded(draft, slab, 0.2);
            let border = draft.share(sides[1], 0.04, 0.25);
            let window = draft.cut(upright(Form::Box, sides.map(|side| side - 2.0 * border), [0.0, thick]));
            draft.addends.push(border);
            if draft.chance(0.6) {
                draft.note("window", &[window.size.x, window.size.y])
            } else {
                draft.figure("wall", &[border])
            }
            draft.seat(4.0, Seat::Inside(window));
        }
        3 if draft.chance(0.4) => {
            draft.name("wedge");
            draft.add(Feature { form: Form::Wedge, ..slab });
            draft.seat(5.0, Seat::Beside(0, false));
        }
        kind => {
            draft.name("plate");
            rounded(draft, slab, 0.25);
            if kind > 11 {
                with_boss(draft, &body);
            }
            details::several(draft, &body, 3);
        }
    }
    draft.seat_on_ends(9.0);
    draft.seat_on_sides(1.5);
    draft.seat(2.0, Seat::Nest);
}

fn random_outline(draft: &mut Draft) -> Outline {
    let count = draft.rng.usize(5..10);
    let cut = draft.rng.pick(&[0.0, 0.08, 0.12]);
    let corner = |n: usize| (spoke(TAU * n as f64 / count as f64) * draft.rng.between(0.7, 1.0), cut);
    let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| (Vec2::new(x, y), 0.25));
    let corners: Vec<_> = (0..count).map(corner).collect();
    if draft.chance(0.5) { Outline::polygon(&square, draft.rng.bool()) } else { Outline::polygon(&corners, true) }
}

fn spoke(angle: f64) -> Vec2 {
    Vec2::new(angle.cos(), angle.sin())
}

/// Holes that the plate shares with the given part below it.
fn matching_holes(draft: &mut Draft, places: Vec<Vec2>, thread: Thread, thick: f64) {
    let theirs = draft.rng.pick(&[thread.nominal, thread.tap_drill(), thread.clearance_hole]);
    let ours = if draft.chance(0.8) { thread.clearance_hole } else { draft.share(thread.nominal, 1.02, 1.3) };
    let count = places.len() as f64;
    draft.borrowed.holes = places;
    draft.cut(upright(Form::Holes, [ours; 2], [0.0, thick]));
    draft
        .theirs
        .push(Feature { cut: true, ..upright(Form::Holes, [theirs; 2], [-draft.rng.between(1.5, 4.0) * theirs, 0.0]) });
    let words = match draft.rng.u8(..4) {
        0 => draft.writer.say("holes", &[count, ours]),
        1 if ours == thread.clearance_hole => draft.writer.say("thread holes", &[count, thread.nominal]),
        _ => draft.writer.say("matching holes", &[ours]),
    };
    let bare = draft.writer.say("matching holes bare", &[]);
    draft.words.notes.push([words, bare]);
    if thick > 1.3 * thread.nominal && draft.chance(0.25) {
        let depth = thread.nominal.min(0.7 * thick);
        draft.cut(upright(Form::Holes, [thread.counterbore(); 2], [thick - depth, thick]));
        draft.note("counterbored", &[thread.counterbore(), depth]);
    }
}

/// A boss or a shaft on the given part, and the bore that clears it.
fn clear_boss(draft: &mut Draft, diameter: f64, thick: f64) {
    let bore = diameter + draft.rng.pick(&[0.5, 1.0, 1.0, 2.0]);
    let rise = draft.rng.scale(1.5, 12.0);
    draft.theirs.push(round(diameter, [-1.0, rise]));
    if draft.chance(0.5) {
        draft.theirs.push(round(diameter * 0.23, [-1.0, rise + 20.0]));
    }
    draft.cut(round(bore, [0.0, thick]));
    if draft.chance(0.6) {
        draft.note("bore", &[bore]);
    }
}

pub(super) fn matching_plate(draft: &mut Draft) {
    let thread = thread(draft);
    let sides =
        footprint(draft, 9.0 * thread.nominal, 40.0 * thread.nominal).map(|side| side.max(5.0 * thread.nominal));
    let (thick, form) =
        (draft.length(1.0, 10.0), draft.rng.weighted(&[(5.0, Form::Outline), (3.0, Form::Box), (1.0, Form::Round)]));
    let sides = if form == Form::Round { [sides[0]; 2] } else { sides };
    draft.borrowed.outline = Some(random_outline(draft));
    let body = draft.add(upright(form, sides, [0.0, thick]));
    draft.name(if form == Form::Round { "flange" } else { "plate" });
    slab_size(draft, sides, thick);
    if form == Form::Round {
        draft.size("disc", &[sides[0], thick]);
    }
    if form == Form::Outline && draft.chance(0.4) {
        let words = draft.writer.say("outline bare", &[]);
        draft.words.notes.push([words.clone(), words]);
    }
    if draft.chance(0.85) {
        let (count, reach, phase) =
            (draft.rng.pick(&[2, 3, 4, 4, 4, 5, 6]), draft.rng.between(0.26, 0.36), draft.rng.pick(&[0.0, 0.5]));
        let jitter = draft.rng.pick(&[0.0, 0.0, 0.3]);
        let place = |n| {
            spoke(TAU * (f64::from(n) + phase + jitter * draft.rng.f64()) / f64::from(count))
                .component_mul(&Vec2::from(sides))
                * reach
        };
        let places = (0..count).map(place).collect();
        matching_holes(draft, places, thread, thick);
    }
    if draft.chance(0.3) {
        let diameter = draft.share(sides[1], 0.15, 0.33);
        clear_boss(draft, diameter, thick);
    }
    let deep = draft.share(sides[1], 0.1, 1.2);
    draft.sized &= draft.chance(0.45);
    draft.seat(1.0, Seat::Exactly(upright(form, sides, [-deep, 0.0])));
    if form == Form::Box {
        draft.seat(0.7, Seat::Beside(body.axis, false));
    }
}

pub(super) fn motor_mount(draft: &mut Draft) {
    draft.metric();
    let (name, [wide, pitch, pilot, screw]) =
        draft.rng.pick(&[MOTORS[1], MOTORS[2], MOTORS[3], MOTORS[3], MOTORS[3], MOTORS[4]]);
    let (thick, angled) = (draft.length(2.0, 7.0), draft.chance(0.5));
    let side = if draft.chance(0.4) { wide } else { draft.share(wide, 1.02, 1.3) };
    let mut face = upright(Form::Box, [side; 2], [0.0, thick]);
    draft.name(if angled { "angle" } else { "plate" });
    if angled {
        face.move_end(0, true, side / 2.0 + thick + 1.0);
        let (leg, back) = (draft.share(wide, 0.5, 1.2), draft.chance(0.6));
        let mut foot = upright(Form::Box, [thick, side], if back { [thick - leg, thick] } else { [0.0, leg] });
        foot.centre.x = face.bounds().max.x - thick / 2.0;
        draft.add(face);
        draft.add(foot);
        details::hole_pattern(draft, &foot.bounds(), 0);
        draft.overall();
        draft.also("gauge", &[thick]);
    } else {
        rounded(draft, face, 0.4);
        slab_size(draft, [side; 2], thick);
    }
    if draft.chance(0.6) {
        draft.words.noun = format!(
            "NEMA {name} {}",
            if angled {
                &draft.words.noun
            } else {
                draft.rng.pick(&["mount", "motor mount", "mounting plate", "plate"])
            }
        );
    }
    draft.words.given = draft.rng.pick(&[
        format!("NEMA {name} motor"),
        "stepper motor".into(),
        "motor".into(),
        format!("NEMA{name} stepper"),
    ]);
    draft.one_size("thickness", thick);
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| Vec2::new(x, y) * pitch / 2.0);
    matching_holes(draft, corners.into(), Thread::of(screw), thick);
    clear_boss(draft, pilot, thick);
    draft.sized &= draft.chance(0.5);
    let motor =
        Feature { detail: 0.1 * wide, ..upright(Form::Box, [wide; 2], [-draft.rng.between(0.5, 1.3) * wide, 0.0]) };
    draft.seat(1.0, Seat::Exactly(motor));
    draft.seats.retain(|(_, seat)| matches!(seat, Seat::Exactly(_)));
}

pub(super) fn block(draft: &mut Draft) {
    let sides = footprint(draft, 2.0, 130.0);
    let high = draft.share(sides[1], 0.2, 1.8);
    let body = rounded(draft, upright(Form::Box, sides, [0.0, high]), 0.15);
    draft.name("block");
    if draft.chance(0.5) {
        draft.overall()
    } else {
        draft.size("slab", &[sides[0], sides[1], high])
    }
    if draft.chance(0.22) {
        with_boss(draft, &body.bounds());
    }
    details::several(draft, &body.bounds(), 3);
    draft.seat_on_ends(5.0);
    draft.seat_on_sides(3.5);
    draft.seat(2.5, Seat::Nest);
}

pub(super) fn bar(draft: &mut Draft) {
    let wide = draft.length(0.5, 80.0);
    let (high, long) =
        (if draft.chance(0.35) { wide } else { draft.share(wide, 0.25, 2.5) }, draft.share(wide, 3.0, 25.0));
    let body = draft.add(upright(Form::Box, [long, wide], [0.0, high]));
    draft.name("bar");
    if draft.chance(0.4) {
        draft.size("section", &[wide, high, long])
    } else {
        draft.overall()
    }
    draft.one_size("one length", long);
    if high > 6.0 && draft.chance(0.2) {
        let wall = draft.share(high, 0.06, 0.2);
        let hollow = draft.cut(placed(
            Form::Box,
            0,
            Vec3::new(long, wide - 2.0 * wall, high - 2.0 * wall),
            &body.bounds(),
            [0.0; 3],
        ));
        draft.name("tube");
        draft.addends.push(wall);
        draft.note("wall", &[wall]);
        draft.seat(1.0, Seat::Inside(hollow));
    } else if draft.chance(0.6) {
        details::several(draft, &body.bounds(), 2);
    }
    draft.seat_on_ends(3.0);
    draft.seat_on_sides(5.0);
    draft.seat(2.0, Seat::Nest);
    draft.seat_around(1.5, Feature { axis: 0, ..body });
}

pub(super) fn bracket(draft: &mut Draft) {
    let long = draft.length(2.5, 160.0);
    let (wide, high) = (draft.share(long, 0.15, 1.8), draft.share(long, 0.3, 1.2));
    let thick = draft.share(long.min(high), 0.04, 0.3);
    let whole = upright(Form::Box, [long, wide], [0.0, high]).bounds();
    let part =
        |size: [f64; 2], x: f64, z: f64| placed(Form::Box, 2, Vec3::new(size[0], wide, size[1]), &whole, [x, 0.0, z]);
    let kind = draft.rng.weighted(&[(5.0, "angle"), (3.5, "channel"), (1.0, "tee"), (1.0, "zed")]);
    let back = if draft.chance(0.75) { thick } else { draft.share(long, 0.06, 0.3) };
    let (mut base, mut wall) = (
        part([long, thick], 0.0, -1.0),
        Feature { axis: 0, ..part([back, high], if kind == "angle" { -1.0 } else { 0.0 }, 0.0) },
    );
    let mut hollow = part([long - back, high - thick], 1.0, 1.0);
    match kind {
        "channel" => {
            wall = paired(wall, 0, 0.0, long);
            hollow = part([long - 2.0 * back, high - thick], 0.0, 1.0);
        }
        "zed" => {
            base = part([(long + back) / 2.0, thick], -1.0, -1.0);
            draft.add(part([(long + back) / 2.0, thick], 1.0, 1.0));
        }
        _ => {}
    }
    if kind == "tee" || kind == "zed" {
        hollow = part([(long - back) / 2.0, high - thick], -1.0, 1.0);
    }
    draft.add(base);
    draft.add(wall);
    draft.name(kind);
    if kind == "angle" && draft.chance(0.25) {
        draft.size("legs", &[long, high, wide])
    } else {
        draft.overall()
    }
    draft.one_size("thickness", thick);
    draft.figure("gauge", &[thick]);
    if kind == "channel" && draft.chance(0.3) {
        draft.figure("gap", &[long - 2.0 * back]);
    }
    if kind == "angle" && wide > 5.0 * thick && draft.chance(0.2) {
        let rib = placed(Form::Wedge, 1, Vec3::new(long, thick, high), &whole, [0.0; 3]);
        let both = draft.chance(0.6);
        draft.add(if both { paired(rib, 1, 0.0, wide) } else { rib });
        let words = draft.writer.say("gusset bare", &[]);
        draft.words.notes.push([words.clone(), words]);
    }
    let foot = base.bounds().common(&Bounds { min: hollow.bounds().min - Vec3::z() * high, ..hollow.bounds() });
    let upstand = Bounds { min: wall.bounds().min + Vec3::z() * thick, ..wall.bounds() };
    for (leg, axis) in [(foot, 2), (upstand, 0)] {
        match draft.rng.u8(..10) {
            0..4 => details::hole_pattern(draft, &leg, axis),
            4..6 => details::bore(draft, &leg, axis),
            6 => details::pocket(draft, &leg, axis, true),
            _ => {}
        }
    }
    draft.seat(5.0, Seat::Beside(2, false));
    draft.seat(2.0, Seat::Beside(0, false));
    draft.seat(1.0, Seat::Beside(2, true));
    draft.seat(1.0, Seat::Beside(1, false));
    draft.seat(4.0, Seat::Inside(hollow));
    draft.seat(1.0, Seat::Nest);
}

pub(super) fn clamp(draft: &mut Draft) {
    let diameter = draft.length(4.0, 50.0);
    let (long, wide, high) =
        (draft.share(diameter, 1.9, 3.2), draft.share(diameter, 0.5, 2.0), draft.share(diameter, 0.7, 1.3));
    let body = draft.add(upright(Form::Box, [long, wide], [0.0, high])).bounds();
    let mut saddle = placed(Form::Round, 1, Vec3::new(diameter, wide, diameter), &body, [0.0; 3]);
    saddle.centre.z = high;
    draft.cut(saddle);
    draft.name("clamp");
    draft.overall();
    draft.note("saddle", &[diameter]);
    let screw = draft.share(((long - diameter) / 2.0).min(wide), 0.3, 0.55);
    draft.cut(paired(round(screw, [0.0, high]), 0, 0.0, (long + diameter) / 2.0 + screw));
    draft.note("holes", &[2.0, screw]);
    draft.seat(6.0, Seat::Inside(saddle));
    draft.seat_on_ends(2.0);
}

pub(super) fn housing(draft: &mut Draft) {
    draft.metric();
    let (name, [inside, outside, wide]) = draft.rng.pick(&[&BEARINGS[..], &[BEARINGS[5]; 8]].concat());
    let (wall, lip) = (draft.share(outside, 0.1, 0.35), if draft.chance(0.6) { draft.length(1.0, 3.0) } else { 0.0 });
    let (across, high, kind) = (outside + 2.0 * wall, wide + lip, draft.rng.u8(..4));
    let body = upright(if kind == 0 { Form::Box } else { Form::Round }, [across; 2], [0.0, high]);
    draft.addends.extend([wall, lip]);
    draft.name("housing");
    let screw = draft.share(outside, 0.14, 0.24);
    let (long, thick) = (across + 2.0 * draft.share(screw, 2.2, 3.0), draft.share(high, 0.35, 0.7));
    let ears = (long + across) / 2.0 + screw;
    match kind {
        0 | 1 => drop(draft.add(body)),
        2 => {
            draft.add(body);
            draft.add(upright(draft.rng.clone().pick(&[Form::Round, Form::Box]), [long, across], [0.0, thick]));
            draft.cut(paired(round(screw, [0.0, high]), 0, 0.0, ears));
        }
        _ => {
            draft.add(Feature { form: draft.rng.clone().pick(&[Form::Round, Form::Box]), ..body });
            let whole = upright(Form::Box, [long, across], [0.0, high]).bounds();
            let foot = draft.add(placed(Form::Box, 1, Vec3::new(long, wall + thick, high), &whole, [0.0, -1.0, 0.0]));
            draft.cut(paired(
                Feature { form: Form::Round, size: Vec3::new(screw, foot.size.y, screw), ..foot },
                0,
                0.0,
                ears,
            ));
        }
    }
    if kind == 1 {
        draft.size("disc", &[across, high])
    } else {
        draft.overall()
    }
    let seat = draft.cut(round(outside, [lip, high]));
    draft.note(if lip > 0.0 { "recess" } else { "bore" }, &[outside, wide]);
    if lip > 0.0 {
        let through = draft.length((inside + outside) / 2.0, outside - 1.5);
        draft.cut(round(through, [0.0, high]));
        draft.note("bore", &[through]);
    }
    if kind > 1 {
        draft.note("holes", &[2.0, screw]);
    }
    draft.words.one_size = draft.writer.say("wall", &[wall]);
    draft.words.given = draft.rng.pick(&[format!("{name} bearing"), "bearing".into(), "ball bearing".into()]);
    if draft.chance(0.3) {
        draft.words.noun =
            format!("{name} {}", draft.rng.pick(&["bearing housing", "bearing block", "bearing holder"]));
    }
    draft.sized &= draft.chance(0.6);
    draft.theirs.push(Feature { cut: true, ..round(inside, [lip, high]) });
    draft.seat(1.0, Seat::Exactly(Feature { cut: false, ..seat }));
}

pub(super) fn cover(draft: &mut Draft) {
    let sides = footprint(draft, 6.0, 220.0);
    let high = draft.share(sides[1], 0.12, 1.1);
    let wall = draft.length((0.02 * sides[1]).max(0.3), (0.12 * sides[1]).min(5.0).min(0.5 * high));
    let floor = if draft.chance(0.75) { wall } else { draft.share(high, 0.08, 0.4) };
    let body = rounded(draft, upright(Form::Box, sides, [0.0, high]), 0.3);
    let mut hollow = upright(Form::Box, sides.map(|side| side - 2.0 * wall), [floor, high]);
    hollow.detail = (body.detail - wall).max(0.0);
    if draft.chance(0.15) {
        hollow.move_end(0, true, sides[0] / 2.0);
    }
    draft.cut(hollow);
    draft.name("box");
    draft.overall();
    draft.addends.extend([wall, floor]);
    draft.words.one_size = draft.writer.say("wall", &[wall]);
    if draft.chance(0.7) {
        draft.note("wall", &[wall])
    } else {
        draft.note("pocket", hollow.size.as_slice())
    }
    if floor != wall {
        draft.figure("floor", &[floor]);
    }
    if draft.chance(0.6) {
        let base = upright(Form::Box, [hollow.size.x.min(sides[0] - 2.0 * wall), hollow.size.y], [0.0, floor]).bounds();
        details::several(draft, &base, 2);
    }
    draft.seat(5.0, Seat::Beside(2, true));
    draft.seat(2.0, Seat::Beside(2, false));
    draft.seat(4.0, Seat::Inside(hollow));
    draft.seat_on_sides(1.0);
}

pub(super) fn end_cap(draft: &mut Draft) {
    draft.metric();
    let sides = draft.rng.pick(&[
        [20.0, 20.0],
        [20.0, 20.0],
        [40.0, 20.0],
        [30.0, 30.0],
        [40.0, 40.0],
        [15.0, 15.0],
        [25.0, 25.0],
    ]);
    let (thick, deep) = (draft.length(1.5, 5.0), draft.length(3.0, 12.0));
    let body = rounded(draft, upright(Form::Box, sides, [0.0, thick]), 0.6);
    let mut profile =
        Feature { detail: body.detail, ..upright(Form::Box, sides, [-draft.rng.between(30.0, 300.0), 0.0]) };
    let heights = [profile.bounds().min.z, 0.0];
    draft.name("end cap");
    slab_size(draft, sides, thick);
    draft.addends.extend([thick, deep]);
    if draft.chance(0.65) {
        let (core, slot) = (draft.share(sides[1], 0.2, 0.3), 0.3 * sides[1]);
        draft.theirs.push(Feature { cut: true, ..round(core, heights) });
        for (axis, side) in sides.into_iter().enumerate() {
            draft.theirs.push(Feature { cut: true, ..paired(upright(Form::Box, [slot; 2], heights), axis, 0.0, side) });
        }
        draft.words.given = format!(
            "{}{}",
            draft.rng.pick(&[format!("{}{} ", sides[1], sides[0]), String::new()]),
            draft.rng.pick(&["extrusion", "profile", "aluminium extrusion"])
        );
        if draft.chance(0.65) {
            draft.add(round(core, [-deep, thick]));
            draft.note("step", &[core, deep]);
        } else {
            draft.cut(round(core + 1.0, [0.0, thick]));
            draft.note("bore", &[core + 1.0]);
        }
    } else {
        let inside = sides.map(|side| side - 2.0 * draft.rng.clone().pick(&[1.0, 1.5, 2.0]));
        profile.detail = profile.detail.min(1.0);
        draft.theirs.push(Feature { cut: true, ..upright(Form::Box, inside, heights) });
        draft.add(upright(Form::Box, inside, [-deep, thick]));
        draft.note("tab", &[inside[0], inside[1], deep]);
        draft.words.given = "tube".into();
    }
    draft.sized &= draft.chance(0.5);
    draft.seat(1.0, Seat::Exactly(profile));
}

/// A part that only its envelope and a few holes describe.
pub(super) fn irregular(draft: &mut Draft) {
    let largest = if draft.chance(0.1) { 900.0 } else { 200.0 };
    let sides = footprint(draft, 4.0, largest);
    let high = draft.share(sides[1], 0.2, 1.8);
    let whole = upright(Form::Box, sides, [0.0, high]).bounds();
    let thick = draft.share(high, 0.12, 0.6);
    let base = draft.add(upright(
        draft.rng.clone().pick(&[Form::Box, Form::Box, Form::Box, Form::Round]),
        sides,
        [0.0, thick],
    ));
    for n in 0..draft.rng.usize(1..=3) {
        let mut size = Vec3::new(
            draft.share(sides[0], 0.1, 0.7),
            draft.share(sides[1], 0.15, 0.9),
            if n == 0 { high } else { draft.length(1.2 * thick, high).min(high) },
        );
        let mut alignment = [draft.rng.pick(&[-1.0, 1.0, 1.0, 0.0, 0.5]), draft.rng.pick(&[-1.0, 0.0, 0.0, 1.0]), -1.0];
        let form = draft.rng.pick(&[Form::Box, Form::Box, Form::Box, Form::Round]);
        if form == Form::Round {
            (size.x, size.y) = (size.x.min(size.y), size.x.min(size.y));
        } else if draft.chance(0.55) {
            let full = draft.rng.usize(..2);
            (size[full], alignment[full]) = (sides[full], 0.0);
        }
        let lump = placed(form, 2, size, &whole, alignment);
        let twice = (0..2).find(|&a| size[a] < 0.35 * sides[a] && draft.rng.chance(0.35));
        draft.add(twice.map_or(lump, |a| paired(lump, a, 0.0, sides[a])));
        if twice.is_none() && draft.chance(0.4) {
            details::bore(draft, &lump.bounds(), if form == Form::Round { 2 } else { size.imin() });
        }
    }
    draft.name("irregular");
    draft.overall();
    details::several(draft, &base.bounds(), 2);
    draft.seat_on_ends(6.0);
    draft.seat_on_sides(3.0);
    draft.seat(1.5, Seat::Nest);
}
