//! Fits a real part with features, and words it from them.

use cadreview_geometry::{Body, Bounds, SurfaceKind, Vec3};
use cadreview_knit::encoding::{ADDS, CUTS};
use cadreview_knit::{Borrowed, Feature, Form, Group, Program, lattice};
use fastrand::Rng;
use itertools::{Itertools, iproduct};

use crate::chance::Chance;
use crate::generate::contact_first;
use crate::wording::{Description, Writer, looks};

const VOLUME_POINTS: usize = 3072;
/// Points on either side of the surface give small holes their due.
const SURFACE_POINTS: usize = 512;
const LARGEST_PLANES: usize = 24;

/// One bit for each point.
type Mask = Vec<u64>;

fn mask(points: &[Vec3], inside: impl Fn(&Vec3) -> bool) -> Mask {
    points.chunks(64).map(|word| word.iter().fold(0, |bits, point| bits << 1 | u64::from(inside(point)))).collect()
}

/// The program, and its intersection over union with the part. `faces` and `contacts` are in the part's frame.
pub fn fitted(body: &Body, faces: &[Group], borrowed: &Borrowed, contacts: &[(Vec3, Vec3)]) -> (Program, f64) {
    let offset = 0.004 * body.bounds.diagonal();
    let beside = body
        .mesh
        .scatter(SURFACE_POINTS)
        .into_iter()
        .flat_map(|(point, t)| [-offset, offset].map(|by| point + body.mesh.area_vector(t).normalize() * by));
    let points = lattice(body.bounds, VOLUME_POINTS).chain(beside).collect_vec();
    let wanted = mask(&points, |point| body.contains(point));
    let options = options(&body.bounds, faces, borrowed);
    let covered = |feature: &Feature| {
        let pieces = Program { features: vec![Feature { cut: false, ..*feature }] }.pieces(borrowed);
        mask(&points, |point| pieces.contains(point))
    };
    let masks = options.iter().map(covered).collect_vec();
    let made = |chosen: &[usize], word: usize| {
        let union =
            |cut: bool| chosen.iter().filter(|&&n| options[n].cut == cut).fold(0, |bits, &n| bits | masks[n][word]);
        union(false) & !union(true)
    };
    let error = |chosen: &[usize]| {
        (0..wanted.len()).map(|word| (made(chosen, word) ^ wanted[word]).count_ones()).sum::<u32>()
            + 8 * chosen.len() as u32
    };
    let grown = |mut chosen: Vec<usize>| loop {
        let has_room = |&n: &usize| {
            chosen.iter().filter(|&&other| options[other].cut == options[n].cut).count()
                < if options[n].cut { CUTS } else { ADDS }
        };
        match (0..options.len()).filter(has_room).map(|n| [&chosen[..], &[n]].concat()).min_by_key(|more| error(more)) {
            Some(more) if error(&more) < error(&chosen) => chosen = more,
            _ => return chosen,
        }
    };
    // Carving from a blank and building up from nothing each fail on some parts.
    let blanks = (0..options.len()).filter(|&n| options[n].size == body.bounds.size()).map(|n| vec![n]);
    let best = blanks.chain([Vec::new()]).map(grown).min_by_key(|chosen| error(chosen)).unwrap_or_default();
    let count = |combine: fn(u64, u64) -> u64| {
        (0..VOLUME_POINTS / 64)
            .map(|word| f64::from(combine(made(&best, word), wanted[word]).count_ones()))
            .sum::<f64>()
    };
    let program = Program { features: best.iter().map(|&n| options[n]).collect() };
    (contact_first(&program, &program.pieces(borrowed), contacts), count(|a, b| a & b) / count(|a, b| a | b).max(1.0))
}

fn options(whole: &Bounds, faces: &[Group], borrowed: &Borrowed) -> Vec<Feature> {
    let mut options = vec![Feature::filling(Form::Box, whole.size().imin(), *whole)];
    options
        .extend(iproduct!([Form::Round, Form::Hexagon], 0..3).map(|(form, axis)| Feature::filling(form, axis, *whole)));
    options.extend(borrowed.outline.as_ref().map(|_| Feature::filling(Form::Outline, 2, *whole)));
    let planes = faces.iter().filter(|face| face.is(SurfaceKind::Plane) && face.axis().is_some());
    let planes = planes.sorted_by(|a, b| b.area.total_cmp(&a.area)).take(LARGEST_PLANES).collect_vec();
    for (plane, other) in iproduct!(&planes, &planes).filter(|(a, b)| a.axis() == b.axis()) {
        let axis = plane.surface.axis.iamax();
        let depth = other.surface.origin[axis] - plane.surface.origin[axis];
        if depth.abs() > 0.05 {
            let far = plane.bounds.max + Vec3::ith(axis, depth);
            let swept = |form| Feature {
                cut: depth * plane.surface.axis[axis] > 0.0,
                ..Feature::filling(form, axis, [plane.bounds.min, far].into_iter().collect())
            };
            options.extend([Form::Box, Form::Hexagon].map(swept));
        }
    }
    let turned =
        faces.iter().filter(|face| face.is(SurfaceKind::Cylinder) && face.fullness() > 0.45).filter_map(|face| {
            let mut feature =
                Feature { cut: face.surface.hollow, ..Feature::filling(Form::Round, face.axis()?, face.bounds) };
            feature.set_diameter(face.diameter());
            feature.across().into_iter().for_each(|a| feature.centre[a] = face.surface.origin[a]);
            Some(feature)
        });
    let turned = turned.collect_vec();
    let kinds = turned.iter().into_group_map_by(|feature| {
        (
            feature.cut,
            feature.axis,
            feature.size.map(|x| (x * 50.0).round() as i64),
            (feature.centre[feature.axis] * 50.0).round() as i64,
        )
    });
    let patterns = kinds
        .into_iter()
        .sorted_by_key(|(key, _)| (key.0, key.1, <[i64; 3]>::from(key.2), key.3))
        .flat_map(|(_, equal)| patterns(&equal))
        .collect_vec();
    for feature in turned.iter().take(40).chain(&patterns) {
        let mut through = *feature;
        (through.centre[feature.axis], through.size[feature.axis]) =
            (whole.centre()[feature.axis], whole.size()[feature.axis]);
        options.extend([through, *feature]);
    }
    options.retain(|feature| {
        feature.size.min() > 0.05
            && (feature.form != Form::Hexagon
                || (feature.across().map(|a| feature.size[a]).iter().sum::<f64>() / feature.width() - 2.155).abs()
                    < 0.05)
    });
    options
}

/// Guesses at how equal features are arranged. The fit finds out which is right.
fn patterns(equal: &[&Feature]) -> Vec<Feature> {
    let (first, count) = (*equal[0], equal.len());
    let centres: Bounds = equal.iter().map(|feature| feature.centre).collect();
    let span = centres.size().map(|side| if side > 0.05 { side } else { 0.0 });
    let spread = span.iter().filter(|&&side| side > 0.0).count();
    let copies = [0, 1, 2].map(|a| {
        if span[a] == 0.0 {
            1
        } else if spread == 1 {
            count
        } else {
            2
        }
    });
    let mut patterns = vec![Feature { centre: centres.centre(), span, copies, count, ..first }];
    let middle = equal.iter().map(|feature| feature.centre).sum::<Vec3>() / count as f64;
    let span = (Vec3::repeat(1.0) - Vec3::ith(first.axis, 1.0)) * 2.0 * (first.centre - middle).norm();
    patterns.extend(
        [false, true]
            .map(|turned| Feature { centre: middle, span, circle: true, count, flip: [turned; 3], ..first })
            .into_iter()
            .filter(|_| count > 2),
    );
    patterns
}

/// The words of a part's name that a person would say.
fn noun(name: &str) -> Option<String> {
    let own = name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let said = |word: &&str| {
        word.len() > 2 && !["part", "body", "solid", "open", "cascade", "step", "translator", "default"].contains(word)
    };
    Some(own.split(|c: char| !c.is_alphabetic()).filter(said).take(3).join(" ")).filter(|noun| !noun.is_empty())
}

/// A prompt with sizes and one without, in a wording that depends on the seed.
pub fn described(program: &Program, [name, given]: [&str; 2], seed: u64) -> [String; 2] {
    let mut rng = Rng::with_seed(seed);
    let mut writer = Writer::new(&mut rng, false);
    let mut sides: [f64; 3] = program.envelope().size().into();
    let wheel = program
        .adds()
        .find(|add| add.is_circular() && add.across().iter().all(|&a| (sides[a] - add.width()).abs() < 0.1));
    let size = match wheel {
        Some(wheel) => writer
            .say(if sides[wheel.axis] > wheel.width() { "rod" } else { "disc" }, &[wheel.width(), sides[wheel.axis]]),
        None => {
            sides.sort_by(|a, b| b.total_cmp(a));
            writer.say("overall", &sides)
        }
    };
    let family = match (wheel, program.features.len()) {
        (Some(_), 1) => "pin",
        (Some(_), _) => "flanged",
        _ if sides[2] < 0.2 * sides[1] => "plate",
        _ if program.adds().count() == 1 => "block",
        _ => "irregular",
    };
    let whole = program.envelope().size();
    let mut note = |feature: &Feature| {
        let ([u, v], deep) = (feature.across().map(|a| feature.size[a]), feature.size[feature.axis]);
        let copies = if feature.circle { feature.count } else { feature.copies.iter().product() };
        let (section, numbers) = match (feature.cut, feature.form, deep > whole[feature.axis] - 0.05) {
            (true, Form::Round, _) if copies > 1 => ("holes", [copies as f64, u, deep]),
            (true, Form::Round, through) => (if through { "bore" } else { "recess" }, [u, deep, 0.0]),
            (true, Form::Box, through) => (if through { "window" } else { "pocket" }, [u.max(v), u.min(v), deep]),
            (false, Form::Round, _) if feature.is_circular() && feature.size != whole && copies == 1 => {
                ("step", [u, deep, 0.0])
            }
            _ => return None,
        };
        Some([writer.say(section, &numbers), writer.say(&format!("{section} bare"), &[])])
    };
    let notes = program.features.iter().filter_map(&mut note).take(4).collect();
    let mut called =
        |name: &str, family: &str| noun(name).filter(|_| rng.chance(0.6)).unwrap_or_else(|| writer.say(family, &[]));
    let words = Description {
        noun: called(name, family),
        given: called(given, "given"),
        size,
        notes,
        fit: "on",
        one_size: String::new(),
        looks: looks(program, whole.max()),
    };
    [writer.sized(&words), writer.plain(&words)]
}
