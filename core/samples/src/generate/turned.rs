//! Parts that are mostly round about the Z axis.

use cadreview_geometry::Vec3;
use cadreview_knit::prompt::standards::BEARINGS;
use cadreview_knit::{Feature, Form};

use super::details;
use super::draft::{Draft, Seat, paired, placed, round, upright};
use crate::chance::Chance;

fn height(draft: &Draft) -> f64 {
    draft.program.envelope().max.z
}

fn bore(draft: &mut Draft, diameter: f64, weight: f64) {
    let bore = draft.cut(round(diameter, [0.0, height(draft)]));
    draft.seat(weight, Seat::Inside(bore));
}

fn noted_bore(draft: &mut Draft, outside: f64, high: f64, weight: f64) -> f64 {
    let diameter = draft.share(outside, high / 4.0, high);
    bore(draft, diameter, weight);
    draft.note("bore", &[diameter]);
    diameter
}

fn recess(draft: &mut Draft, inside: f64, outside: f64) {
    let high = height(draft);
    let (diameter, depth) = (
        draft.length(inside + 0.25 * (outside - inside), inside + 0.85 * (outside - inside)),
        draft.share(high, 0.1, 0.7),
    );
    let recess = round(diameter, [high - depth, high]);
    if depth < 0.4 * high && draft.chance(0.4) {
        draft.cut(paired(recess, 2, high / 2.0, high));
        draft.note("both recesses", &[diameter, depth]);
    } else {
        draft.cut(recess);
        draft.note("recess", &[diameter, depth]);
    }
    draft.seat(2.0, Seat::Inside(recess));
}

fn chamfered(draft: &mut Draft, mut body: Feature) -> Feature {
    if draft.chance(0.2) && body.size.min() > 3.0 {
        body.detail = draft.share(body.size.min(), 0.04, 0.12);
        draft.note("end chamfer", &[body.detail]);
    }
    draft.add(body)
}

/// A narrower cylinder that stands on a disc, and is stated either by itself or within the whole height.
fn hub(draft: &mut Draft, outside: f64, thick: f64) -> f64 {
    let (diameter, rise) = (draft.share(outside, 0.25, 0.75), draft.share(thick.max(outside / 8.0), 0.3, 2.5));
    let hub = draft.add(round(diameter, [0.0, thick + rise]));
    draft.addends.extend([rise, thick]);
    if draft.chance(0.5) {
        draft.size("disc", &[outside, thick]);
        draft.also("step", &[diameter, rise]);
    } else {
        draft.size("one diameter", &[outside]);
        draft.also("total length", &[thick + rise]);
        draft.note("step", &[diameter, rise]);
    }
    draft.seat(2.0, Seat::Around(hub, [thick, thick + rise]));
    diameter
}

pub(super) fn pin(draft: &mut Draft) {
    let (diameter, flat) = (draft.length(1.0, 25.0), draft.chance(0.2));
    let length = if flat { draft.share(diameter, 0.1, 0.8) } else { draft.share(diameter, 1.0, 25.0) };
    let body = chamfered(draft, round(diameter, [0.0, length]));
    draft.name(if flat { "puck" } else { "pin" });
    draft.size(if flat { "disc" } else { "rod" }, &[diameter, length]);
    if draft.chance(0.6) {
        draft.one_size("one diameter", diameter)
    } else {
        draft.one_size("one length", length)
    }
    match draft.rng.u8(..12) {
        0 if !flat => {
            let (depth, long) = (draft.share(diameter, 0.08, 0.2), draft.share(length, 0.2, 1.0).min(length));
            draft.cut(placed(Form::Box, 2, Vec3::new(depth, diameter, long), &body.bounds(), [1.0, 0.0, 1.0]));
            draft.note("flat", &[depth]);
        }
        1 if !flat => details::cross_hole(draft, &body.bounds()),
        2 => recess(draft, 0.0, diameter),
        _ => {}
    }
    draft.seat_around(7.0, body);
    draft.seat_on_ends(if flat { 6.0 } else { 2.0 });
}

pub(super) fn ring(draft: &mut Draft) {
    let mut outside = draft.length(3.0, 130.0);
    let thin = draft.chance(0.25);
    let mut long = if thin {
        draft.share(outside, 0.02, 0.15)
    } else {
        draft.share(outside, 0.1, (60.0 / outside).clamp(0.4, 4.0))
    };
    let wall = draft.share(outside, 0.04, 0.38);
    let mut inside = outside - 2.0 * wall;
    draft.name(if thin { "washer" } else { "ring" });
    let bearing = draft.chance(0.08).then(|| draft.rng.pick(&BEARINGS));
    if let Some((name, sizes)) = bearing {
        draft.metric();
        [inside, outside, long] = sizes;
        draft.words.noun = format!("{name}{} bearing", draft.rng.pick(&["", "ZZ", "-2RS", " ball"]));
    }
    let body = chamfered(draft, round(outside, [0.0, long]));
    bore(draft, inside, 4.0);
    if draft.chance(0.07) {
        draft.size("rod", &[outside, long]);
        draft.addends.push((outside - inside) / 2.0);
        draft.also("wall", &[(outside - inside) / 2.0]);
    } else if draft.chance(0.1) {
        draft.size("disc", &[outside, long]);
        draft.note("bore", &[inside]);
    } else {
        draft.size("tube size", &[outside, inside, long]);
    }
    draft.one_size(if thin { "thickness" } else { "one length" }, long);
    match draft.rng.u8(..14) {
        0 | 1 if !thin => recess(draft, inside, outside),
        2 if !thin => details::cross_hole(draft, &body.bounds()),
        3 => {
            let gap = draft.share(inside, 0.08, 0.5);
            draft.cut(placed(Form::Box, 2, Vec3::new(outside / 2.0, gap, long), &body.bounds(), [1.0, 0.0, 0.0]));
            draft.note("split", &[gap]);
        }
        _ => {}
    }
    draft.seat_around(3.0, body);
    draft.seat_on_ends(if thin { 7.0 } else { 4.0 });
}

pub(super) fn stepped(draft: &mut Draft) {
    let (narrow, hollow) = (draft.length(2.0, 45.0), draft.chance(0.55));
    let (wide, long) = (draft.share(narrow, 1.15, 2.4), draft.share(narrow, 0.25, if hollow { 2.5 } else { 7.0 }));
    let thick = draft.share(long, 0.08, 1.0);
    let (total, middle) = (long + thick, draft.chance(0.15));
    let stem = draft.add(round(narrow, [0.0, total]));
    let start = if middle { draft.share(long, 0.2, 0.6) } else { long };
    let collar = draft.add(round(wide, [start, start + thick]));
    draft.addends.extend([thick, long]);
    draft.name(if hollow { "flanged" } else { "stepped" });
    match draft.rng.u8(..4) {
        0 if !middle => {
            draft.size("shank", &[narrow, long]);
            draft.also("collar", &[wide, thick]);
        }
        1 if !middle => {
            draft.size("disc", &[wide, thick]);
            draft.also("step", &[narrow, long]);
        }
        2 => {
            draft.size("one diameter", &[narrow]);
            draft.also("total length", &[total]);
            draft.also("collar", &[wide, thick]);
        }
        _ => {
            draft.size("rod", &[wide, total]);
            draft.words.size += if draft.words.size.contains("overall") { "" } else { " overall" };
            draft.note("step", &[narrow, start]);
        }
    }
    if hollow {
        let inside = noted_bore(draft, narrow, 0.85, 3.0);
        if !middle && draft.chance(0.2) {
            recess(draft, inside, narrow);
        }
    }
    draft.seat(5.0, Seat::Around(stem, [0.0, start]));
    draft.seat_around(1.0, collar);
    draft.seat_on_ends(3.0);
}

pub(super) fn cup(draft: &mut Draft) {
    let outside = draft.length(6.0, 120.0);
    let (high, wall) = (draft.share(outside, 0.15, 1.4), draft.share(outside, 0.03, 0.2));
    let floor = if wall < high / 2.0 && draft.chance(0.6) { wall } else { draft.share(high, 0.1, 0.5) };
    let body = draft.add(round(outside, [0.0, high]));
    let hollow = draft.cut(round(outside - 2.0 * wall, [floor, high]));
    draft.name("cup");
    draft.size("disc", &[outside, high]);
    if draft.chance(0.5) {
        draft.note("recess", &[outside - 2.0 * wall, high - floor]);
    } else {
        draft.addends.extend([wall, floor]);
        draft.note("wall", &[wall]);
        if floor != wall {
            draft.figure("floor", &[floor]);
        }
    }
    if draft.chance(0.5) {
        noted_bore(draft, outside - 2.0 * wall, 0.8, 1.0);
    }
    draft.seat(5.0, Seat::Inside(hollow));
    draft.seat_around(1.5, body);
    draft.seat_on_ends(4.0);
}

pub(super) fn ball_or_seal(draft: &mut Draft) {
    let body = if draft.chance(0.55) {
        let diameter = draft.length(1.0, 30.0);
        draft.name("ball");
        draft.size("ball size", &[diameter]);
        upright(Form::Ball, [diameter; 2], [0.0, diameter])
    } else {
        let outside = draft.length(6.0, 80.0);
        let cord = draft.share(outside, 0.04, 0.2);
        draft.name("torus");
        draft.size("torus size", &[outside, cord, outside - 2.0 * cord]);
        draft.addends.push(cord);
        upright(Form::Torus, [outside; 2], [0.0, cord])
    };
    draft.add(body);
    draft.seat_around(1.0, body);
}

pub(super) fn flange(draft: &mut Draft) {
    let outside = draft.length(14.0, 180.0);
    let thick = draft.share(outside, 0.025, 0.35);
    let body = draft.add(round(outside, [0.0, thick]));
    draft.name("flange");
    draft.size("disc", &[outside, thick]);
    draft.one_size("thickness", thick);
    let mut taken = if draft.chance(0.35) { hub(draft, outside, thick) } else { 0.0 };
    if draft.chance(0.85) {
        let inside =
            if taken > 0.0 { noted_bore(draft, taken, 0.8, 3.0) } else { noted_bore(draft, outside, 0.75, 3.0) };
        if taken == 0.0 && draft.chance(0.35) {
            taken = inside + (outside - inside) * 0.45;
            recess(draft, inside, taken);
        }
        taken = taken.max(inside);
    }
    if draft.chance(0.85) {
        details::bolt_circle(draft, taken, outside, thick);
    }
    draft.seat_on_ends(6.0);
    draft.seat_around(1.0, body);
}

pub(super) fn pulley(draft: &mut Draft) {
    let drum = draft.length(8.0, 70.0);
    let (rim, wide) = (draft.share(drum, 1.12, 1.5), draft.share(drum, 0.25, 1.1));
    let cheek = draft.share(wide, 0.08, 0.22);
    draft.add(round(drum, [0.0, wide]));
    draft.add(paired(round(rim, [0.0, cheek]), 2, wide / 2.0, wide));
    draft.name("pulley");
    if draft.chance(0.5) {
        draft.size("one diameter", &[drum]);
        draft.also("total length", &[wide]);
        draft.also("flanges", &[rim, cheek]);
    } else {
        draft.size("disc", &[rim, wide]);
    }
    noted_bore(draft, drum, 0.65, 6.0);
    draft.seat_on_ends(2.0);
}

pub(super) fn gear(draft: &mut Draft) {
    let (outside, lobed) = (draft.length(8.0, 140.0), draft.chance(0.35));
    let (thick, count) = (
        draft.share(outside, 0.05, 0.6),
        draft.rng.scale(if lobed { 5.0 } else { 9.0 }, if lobed { 30.0 } else { 50.0 }) as usize,
    );
    let detail = outside / count as f64 * if lobed { draft.rng.between(0.4, 0.9) } else { 1.9 };
    draft.add(Feature {
        count,
        detail,
        ..upright(if lobed { Form::Lobed } else { Form::Gear }, [outside; 2], [0.0, thick])
    });
    draft.name(if lobed { "lobed" } else { "gear" });
    draft.size("disc", &[outside, thick]);
    draft.one_size("teeth", count as f64);
    let root = outside - 2.0 * detail;
    let hub = (!lobed && draft.chance(0.35)).then(|| hub(draft, outside, thick).min(root));
    if draft.chance(0.85) {
        draft.also(if lobed { "lobes" } else { "teeth" }, &[count as f64]);
    }
    let inside = noted_bore(draft, hub.unwrap_or(root), 0.6, 5.0);
    if draft.chance(if lobed { 0.7 } else { 0.25 }) {
        details::bolt_circle(draft, hub.unwrap_or(inside), root, thick);
    }
    draft.seat_on_ends(3.0);
}

pub(super) fn cam(draft: &mut Draft) {
    let outside = draft.length(8.0, 60.0);
    let (thick, inside) = (draft.share(outside, 0.15, 0.9), draft.share(outside, 0.15, 0.5));
    let offset = draft.share(outside - inside, 0.06, 0.3);
    let body = draft.add(round(outside, [0.0, thick]));
    let mut hole = round(inside, [0.0, thick]);
    hole.centre.x = offset;
    draft.cut(hole);
    draft.name("cam");
    draft.size("disc", &[outside, thick]);
    draft.figure("offset bore", &[inside, offset]);
    draft.seat(3.0, Seat::Inside(hole));
    draft.seat_around(3.0, body);
    draft.seat_on_ends(3.0);
}
