//! Makes up a given part that meets a drafted one at one of its seats.

use cadreview_geometry::{Bounds, FaceSurface, Vec3};
use cadreview_knit::{Feature, Form, Program};

use super::draft::{Draft, Seat};
use crate::chance::Chance;

pub(super) fn mate_for(draft: &mut Draft) -> Program {
    draft.seat(
        if draft.program.features[0].is_circular() { 0.5 } else { 0.1 } * f64::from(draft.theirs.is_empty()),
        Seat::Ball,
    );
    let (mut features, fit, name) = match draft.rng.weighted(&draft.seats) {
        Seat::Beside(axis, high) => (beside(draft, axis, high), "on", "given"),
        Seat::Around(feature, heights) => (around(draft, feature, heights), "into", "given"),
        Seat::Inside(space) => {
            (inside(draft, space), "over", if space.is_circular() { "given round" } else { "given" })
        }
        Seat::Ball => (ball(draft), "over", "ball"),
        Seat::Nest => (nest(draft), "nested", "given"),
        Seat::Exactly(body) => (vec![body], if body.bounds().max.z > 0.0 { "over" } else { "on" }, "given"),
    };
    draft.words.fit = if draft.chance(0.15) { draft.rng.pick(&["on", "nested"]) } else { fit };
    if draft.words.given.is_empty() {
        draft.words.given = draft.writer.say(name, &[]);
        decorate(draft, &mut features);
    }
    features.append(&mut draft.theirs);
    Program { features }
}

fn cutting(feature: Feature) -> Feature {
    Feature { cut: true, ..feature }
}

fn stretched(mut feature: Feature, axis: usize, [from, to]: [f64; 2]) -> Feature {
    (feature.centre[axis], feature.size[axis], feature.span[axis], feature.copies[axis]) =
        ((from + to) / 2.0, to - from, 0.0, 1);
    feature
}

fn widened(mut feature: Feature, by: f64) -> Feature {
    let scale = 1.0 + by / feature.width();
    for a in feature.across() {
        feature.size[a] = if feature.form == Form::Hexagon { feature.size[a] * scale } else { feature.size[a] + by };
    }
    feature
}

fn play(draft: &mut Draft, width: f64) -> f64 {
    draft.rng.pick(&[0.25, 0.3, 0.4, 0.5, 0.6, 1.0, 0.25 + 0.2 * width])
}

/// A body around an axis, whose sides stand to those of `ours` as those of neighbouring parts do.
fn neighbour(draft: &mut Draft, ours: &Bounds, axis: usize, heights: [f64; 2], centred: bool, larger: bool) -> Feature {
    let (mut bounds, width) = (*ours, (ours.size()[(axis + 1) % 3]).min(ours.size()[(axis + 2) % 3]));
    let same = if larger {
        0.0
    } else if draft.sized {
        2.2
    } else {
        5.0
    };
    let relations = [
        (same, 0),
        (2.0, 1),
        (if centred { 0.0 } else { 4.0 }, 2),
        (if larger { 0.0 } else { 1.2 }, 3),
        (if larger || centred { 0.0 } else { 1.6 }, 4),
    ];
    let (mut relation, mut margin) = (draft.rng.weighted(&relations), draft.rng.scale(0.08, 1.5));
    for a in [(axis + 1) % 3, (axis + 2) % 3] {
        let size = ours.size()[a];
        let [low, high] = match relation {
            0 => [0.0; 2],
            1 => [margin * width; 2],
            2 => [(); 2]
                .map(|()| if !larger && draft.chance(0.25) { 0.0 } else { draft.share(width.max(4.0), 0.15, 6.0) }),
            3 => [-(0.05 + margin / 4.0) * size; 2],
            _ => {
                let mut ends =
                    [-draft.share(size, 0.2, 0.9), if draft.chance(0.5) { 0.0 } else { draft.share(size, 0.1, 3.0) }];
                draft.rng.shuffle(&mut ends);
                ends
            }
        };
        (bounds.min[a], bounds.max[a]) = (bounds.min[a] - low, bounds.max[a] + high);
        if !centred && draft.chance(0.5) {
            (relation, margin) = (draft.rng.weighted(&relations), draft.rng.scale(0.08, 1.5));
        }
    }
    let mut body = stretched(Feature::filling(Form::Box, axis, bounds), axis, heights);
    if centred {
        body.form = draft.rng.pick(&[Form::Round, Form::Round, Form::Round, Form::Round, Form::Box]);
    } else if draft.chance(0.2) {
        body.detail = body.width() * draft.rng.between(0.03, 0.15);
    }
    body
}

/// Depth for a body beside a face of this width.
fn depth(draft: &mut Draft, width: f64) -> f64 {
    draft.share(width.clamp(4.0, 60.0), 0.06, 2.5)
}

fn beside(draft: &mut Draft, axis: usize, high: bool) -> Vec<Feature> {
    let (ours, features) = (draft.program.envelope(), draft.program.features.clone());
    let wheel = features[0].is_circular() && features[0].axis == axis || features[0].form == Form::Hexagon;
    let (plane, way) = if high { (ours.max[axis], 1.0) } else { (ours.min[axis], -1.0) };
    let deep = depth(draft, Feature::filling(Form::Box, axis, ours).width());
    let heights = [plane.min(plane + way * deep), plane.max(plane + way * deep)];
    let (centred, larger) = (wheel && draft.chance(0.55), wheel && draft.chance(0.3));
    let mut given = vec![neighbour(draft, &ours, axis, heights, centred, larger || wheel && !centred)];
    let reaches = |feature: &&Feature| {
        (if high { feature.bounds().max[axis] } else { feature.bounds().min[axis] } - plane).abs() < 1e-6
    };
    for hole in features.iter().filter(|feature| feature.cut && feature.axis == axis).filter(reaches) {
        let shared = stretched(Feature { detail: 0.0, ..*hole }, axis, heights);
        if hole.is_single() && hole.is_circular() && draft.chance(0.2) {
            let shaft = [heights[0].min(plane - way * deep), heights[1].max(plane - way * deep)];
            let loose = play(draft, hole.width());
            given.push(Feature { cut: false, ..stretched(widened(shared, -loose), axis, shaft) });
        } else if draft.chance(if hole.is_circular() { 0.8 } else { 0.35 }) {
            let change = draft.rng.pick(&[0.0, 0.0, 0.0, -0.15, -0.1, 0.1, -0.4, 0.25]);
            given.push(widened(shared, (change * hole.width() * 10.0).round() / 10.0));
        }
    }
    given
}

fn around(draft: &mut Draft, feature: Feature, [low, high]: [f64; 2]) -> Vec<Feature> {
    let (ours, axis, long) = (draft.program.envelope(), feature.axis, high - low);
    let thick = if draft.chance(0.3) { long } else { draft.share(long, 0.1, 1.6) };
    // The end at which the rest of the part lies, if there is one.
    let shoulder = [(high < ours.max[axis] - 1e-6, true), (low > ours.min[axis] + 1e-6, false)]
        .iter()
        .find(|end| end.0)
        .map(|end| end.1);
    let from_top = shoulder.unwrap_or(draft.rng.chance(0.7));
    let seated = draft.chance(if shoulder.is_some() { 0.75 } else { 0.45 })
        || draft.program.adds().any(|add| add.form == Form::Cone);
    let gap = if seated { 0.0 } else { long * draft.rng.between(0.05, 0.85) * (1.0 - thick / long).max(0.3) };
    let mut heights = if from_top { [high - gap - thick, high - gap] } else { [low + gap, low + gap + thick] };
    let sunk = seated && shoulder.is_some() && draft.chance(0.3);
    if sunk {
        heights[usize::from(from_top)] += depth(draft, feature.width()).min(10.0) * if from_top { 1.0 } else { -1.0 };
    }
    let centred = feature.is_circular() && feature.is_single() && draft.chance(0.4);
    let covered = if sunk { ours.grown(0.7) } else { feature.bounds() };
    let mut given = vec![neighbour(draft, &covered, axis, heights, centred, true)];
    let loose = if shoulder.is_some() && seated && draft.chance(0.55) {
        play(draft, feature.width())
    } else {
        draft.rng.pick(&[0.0, 0.0, 0.0, 0.1])
    };
    let hole = cutting(Feature {
        detail: if feature.form == Form::Box { feature.detail } else { 0.0 },
        ..widened(feature, loose)
    });
    let blind = thick > long - gap && draft.chance(0.5) || matches!(feature.form, Form::Ball | Form::Torus);
    given.push(if blind { hole } else { stretched(hole, axis, heights) });
    for add in draft.program.features.clone().iter().filter(|add| !add.cut && **add != feature) {
        if add.form == Form::Cone {
            given.push(cutting(*add));
        } else if sunk {
            let reach = if from_top { [high, heights[1]] } else { [heights[0], low] };
            let form = if add.form == Form::Box { Form::Box } else { Form::Round };
            let mut room = Feature { form, detail: 0.0, flip: [false; 3], ..*add };
            if add.form == Form::Hexagon {
                room.set_diameter(add.size.xy().max());
            }
            given.push(cutting(stretched(widened(room, draft.rng.pick(&[0.0, 0.5, 0.5, 1.0, 1.0])), axis, reach)));
        }
    }
    if feature.is_circular() && !centred && draft.chance(0.4) {
        // The hole is often one of several.
        let mut other = given[1];
        let side = feature.across()[draft.rng.usize(..2)];
        other.centre[side] += draft.share(ours.size()[side], 1.3, 5.0) * draft.rng.pick(&[-1.0, 1.0]);
        given.push(other);
    }
    given
}

fn inside(draft: &mut Draft, space: Feature) -> Vec<Feature> {
    let (ours, mut plug) = (draft.program.envelope(), Feature { cut: false, ..space });
    if !plug.is_single() && draft.chance(0.8) {
        let pieces = Program { features: vec![plug] }.pieces(&draft.borrowed).0;
        let centre = if pieces.is_empty() { plug.centre } else { draft.rng.pick(&pieces).centre };
        plug = Feature { centre, copies: [1; 3], circle: false, span: Vec3::zeros(), ..plug };
    }
    let (bounds, pieces) = (plug.bounds(), draft.program.pieces(&draft.borrowed));
    let mut mouths = Vec::new();
    let loose = draft.chance(0.2);
    for axis in (0..3).filter(|&a| a == space.axis || space.form == Form::Box) {
        let (long, mut ends) = (bounds.size()[axis], [bounds.min[axis], bounds.max[axis]]);
        for (end, way) in [(0, -1.0), (1, 1.0)] {
            let mut beyond = bounds.centre() + Vec3::ith((axis + 1) % 3, 0.49 * bounds.size()[(axis + 1) % 3]);
            beyond[axis] = ends[end] + way * 0.05;
            let open = !pieces.contains(&beyond);
            let change = match draft.rng.u8(..10) {
                0..3 if open => 0.0,
                3..9 if open => draft.share(long.max(plug.width()), 0.1, 3.0),
                9 => -draft.share(long, 0.1, 0.4),
                0..3 if loose || axis != space.axis => -draft.share(long, 0.02, 0.3).max(0.25),
                _ => 0.0,
            };
            if open
                && (ends[end] - [ours.min[axis], ours.max[axis]][end]).abs() < 1e-6
                && change > 0.0
                && axis == space.axis
            {
                mouths.push((ends[end], way, change));
            }
            ends[end] += way * change;
        }
        plug = stretched(plug, axis, ends);
    }
    let mut given = vec![plug];
    if let Some(&(plane, way, long)) = mouths.first().filter(|_| draft.chance(0.45)) {
        let thick = draft.share(long, 0.2, 1.0);
        let head = Feature { detail: 0.0, ..widened(plug, draft.share(plug.width(), 0.3, 2.0)) };
        let apart = if draft.chance(0.75) { 0.0 } else { long - thick };
        given.push(stretched(
            head,
            space.axis,
            if way > 0.0 { [plane + apart, plane + apart + thick] } else { [plane - apart - thick, plane - apart] },
        ));
        if apart == 0.0 && draft.chance(0.4) {
            given[0] = widened(plug, -play(draft, plug.width()));
        }
    }
    if plug.is_circular() && draft.chance(0.35) {
        let long = Program { features: given.clone() }.envelope();
        let bore = widened(given[0], -draft.share(plug.width(), 0.15, 0.7));
        given.push(cutting(stretched(bore, space.axis, [long.min[space.axis], long.max[space.axis]])));
    }
    given
}

fn ball(draft: &mut Draft) -> Vec<Feature> {
    let (pieces, thinnest) = (draft.program.pieces(&draft.borrowed), draft.program.envelope().size().min());
    let mut walls = pieces.walls(&[]);
    walls.retain(|wall| !draft.program.features[0].is_circular() || wall.surface.radius > 0.0);
    let (diameter, mut centre) = (draft.share(thinnest, 0.3, 0.7), Vec3::zeros());
    if let Some(wall) = draft.rng.choice(&walls) {
        let (mut normal, FaceSurface { origin, axis, radius, hollow, .. }) = (wall.surface.axis, wall.surface);
        centre = wall.bounds.centre();
        if radius > 0.0 {
            let spoke = Vec3::ith((axis.iamax() + 1) % 3, 1.0);
            centre = origin + axis * (centre - origin).dot(&axis) + spoke * radius;
            normal = if hollow { -spoke } else { spoke };
        }
        centre += normal * diameter * 0.3;
    }
    let ball = Feature::filling(Form::Ball, 2, Bounds { min: centre, max: centre }.grown(diameter / 2.0));
    draft.cut(ball);
    vec![ball]
}

fn nest(draft: &mut Draft) -> Vec<Feature> {
    let ours = draft.program.envelope();
    let (mut body, mut hollow, wall) = (ours, ours, depth(draft, ours.size().min() * 2.0));
    let open = draft.rng.pick(&[2, 2, 2, 0, 1]);
    for a in 0..3 {
        let walled = if a == open {
            [draft.chance(0.8), false]
        } else {
            draft.rng.weighted(&[(3.0, [true, false]), (3.0, [true, true]), (4.0, [false, false])])
        };
        for (end, way) in [(0, -1.0), (1, 1.0)] {
            let size = ours.size()[a];
            let reach = if walled[end] { wall } else { draft.rng.pick(&[0.0, 0.0, -0.4, -0.2, 0.3, 1.5]) * size };
            let gap = if !walled[end] {
                reach.max(0.0)
            } else if draft.chance(0.2) {
                0.3_f64.min(wall / 2.0)
            } else {
                0.0
            };
            let (outer, inner) =
                if end == 0 { (&mut body.min, &mut hollow.min) } else { (&mut body.max, &mut hollow.max) };
            (outer[a], inner[a]) = (outer[a] + way * reach, inner[a] + way * gap);
        }
    }
    vec![Feature::filling(Form::Box, 2, body), cutting(Feature::filling(Form::Box, 2, hollow))]
}

/// Lumps and holes that have nothing to do with the drafted part, as a real part has.
fn decorate(draft: &mut Draft, given: &mut Vec<Feature>) {
    let (ours, body) = (draft.program.envelope().grown(0.3), given[0].bounds());
    for _ in 0..draft.rng.pick(&[0, 1, 2, 3, 5, 7]) {
        let (axis, cut) = (draft.rng.pick(&[given[0].axis, given[0].axis, 0, 1, 2]), draft.chance(0.55));
        let mut size = body.size().map(|side| side * draft.rng.scale(0.08, if cut { 0.6 } else { 1.5 }));
        size[axis] = body.size()[axis].max(0.3 * body.size().max()) * draft.rng.between(0.3, 2.2);
        let centre = body.centre() + body.size().map(|side| side * draft.rng.between(-0.5, 0.5));
        let mut extra = Feature {
            cut,
            ..Feature::filling(
                draft.rng.pick(&[Form::Box, Form::Round]),
                axis,
                Bounds { min: centre - size / 2.0, max: centre + size / 2.0 },
            )
        };
        if extra.form == Form::Round {
            extra.set_diameter(extra.width().max(0.5));
        }
        if !extra.bounds().meets(&ours) || cut && draft.chance(0.25) {
            given.push(extra);
        }
    }
}
