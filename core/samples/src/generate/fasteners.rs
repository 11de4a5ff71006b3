//! Screws and nuts, of standard and of odd sizes.

use cadreview_knit::prompt::standards::Thread;
use cadreview_knit::{Feature, Form};

use super::draft::{Draft, Seat, hexagon, round, upright};
use crate::chance::Chance;

pub(super) fn thread(draft: &mut Draft) -> Thread {
    draft.metric();
    Thread::of(
        draft.rng.pick(&[1.6, 2.0, 2.0, 2.5, 3.0, 3.0, 3.0, 3.0, 4.0, 4.0, 5.0, 5.0, 6.0, 6.0, 8.0, 10.0, 12.0, 16.0]),
    )
}

pub(super) fn screw(draft: &mut Draft) {
    let (thread, standard) = (thread(draft), draft.chance(0.5));
    let by_thread = standard || draft.chance(0.6);
    let diameter = if by_thread { thread.nominal } else { draft.length(0.9, 12.0) };
    let length = if by_thread {
        draft.rng.scale(1.3 * diameter, 9.0 * diameter).round()
    } else {
        draft.share(diameter, 1.2, 9.0)
    };
    let (form, name, sizes) = draft.rng.weighted(&[
        (4.5, (Form::Round, "cap screw", [thread.cap_head, thread.nominal])),
        (2.5, (Form::Dome, "button screw", thread.button_head())),
        (1.5, (Form::Cone, "countersunk screw", thread.countersunk_head())),
        (1.5, (Form::Hexagon, "hex bolt", [thread.hexagon, thread.hexagon_head_height])),
    ]);
    let [wide, high] =
        if standard { sizes } else { [draft.share(diameter, 1.45, 2.3), draft.share(diameter, 0.28, 1.05)] };
    // A countersunk screw's length includes its head.
    let total = if form == Form::Cone { length } else { length + high };
    let heights = [total - high, total];
    let shank = draft.add(round(diameter, [0.0, total]));
    draft.add(match form {
        Form::Hexagon => hexagon(wide, heights),
        Form::Cone => Feature { detail: diameter, flip: [false, false, true], ..upright(form, [wide; 2], heights) },
        Form::Dome => Feature { detail: 0.7 * high, ..upright(form, [wide; 2], heights) },
        _ => round(wide, heights),
    });
    draft.addends.push(high);
    draft.name(name);
    if !standard && draft.chance(0.35) {
        draft.size("one diameter", &[diameter]);
        draft.words.size += " shank";
        draft.also("total length", &[total]);
    } else {
        draft.size(if by_thread { "thread size" } else { "shank" }, &[diameter, length]);
    }
    if draft.words.size.contains(',') && form != Form::Hexagon && draft.chance(0.3) {
        draft.also("head width", &[wide]);
    } else if !standard || draft.chance(0.5) {
        draft.also(if form == Form::Hexagon { "hex head" } else { "head" }, &[wide, high]);
    }
    if by_thread {
        draft.one_size("one thread", diameter);
    }
    if form != Form::Hexagon && draft.chance(0.65) {
        let (flats, depth) =
            (if standard { thread.socket } else { draft.share(diameter, 0.55, 0.85) }, draft.share(high, 0.45, 0.75));
        draft.cut(hexagon(flats, [total - depth, total]));
        draft.note("socket", &[flats, depth]);
    }
    if draft.chance(0.1) {
        draft.figure("total length", &[total]);
    }
    let seated = if form == Form::Cone { total } else { total - high };
    draft.seat(9.0, Seat::Around(shank, [0.0, seated]));
    draft.seat_on_ends(0.4);
}

pub(super) fn nut(draft: &mut Draft) {
    let (thread, standard) = (thread(draft), draft.chance(0.5));
    let name = draft.rng.weighted(&[(6.0, "nut"), (1.5, "square nut"), (2.0, "standoff"), (2.0, "washer")]);
    let (nominal, is_washer) = (thread.nominal, name == "washer");
    let (wide, high) = match (name, standard) {
        ("washer", true) => (thread.washer, thread.washer_thickness),
        ("washer", false) => (draft.share(nominal, 1.7, 3.5), draft.share(nominal, 0.1, 0.35)),
        ("standoff", _) => (thread.hexagon, draft.share(nominal, 1.5, 10.0)),
        (_, true) => (thread.hexagon, thread.nut_height),
        _ => (draft.share(nominal, 1.5, 2.2), draft.share(nominal, 0.4, 1.3)),
    };
    let body = draft.add(match name {
        "washer" => round(wide, [0.0, high]),
        "square nut" => upright(Form::Box, [wide; 2], [0.0, high]),
        _ => hexagon(wide, [0.0, high]),
    });
    let hole = if is_washer && draft.rng.chance(0.7) { thread.clearance_hole } else { nominal };
    let bore = draft.cut(round(hole, [0.0, high]));
    draft.name(name);
    draft.one_size("one thread", nominal);
    if standard && name != "standoff" && draft.chance(0.6) {
        draft.size("one thread", &[nominal]);
    } else if is_washer {
        draft.size("tube size", &[wide, hole, high]);
    } else if name == "standoff" && draft.chance(0.5) {
        draft.size("thread size", &[nominal, high]);
    } else {
        draft.size(if name == "square nut" { "square slab" } else { "hex size" }, &[wide, high]);
        match draft.rng.u8(..3) {
            0 => draft.words.noun = format!("M{nominal} {}", draft.words.noun),
            1 => draft.also("thread bore", &[nominal]),
            _ => draft.note("bore", &[hole]),
        }
    }
    draft.seat_on_ends(5.0);
    draft.seat(3.5, Seat::Inside(bore));
    draft.seat_around(1.0, body);
}
