//! The site and the prompt, as the network's input.

use cadreview_geometry::{Bounds, SurfaceKind, Vec3};

use super::{FACE_WIDTH, FACES, Source, TOKENS, VALUE_WIDTH, VALUES, Value, agree, length_code};
use crate::{Group, Prompt, Site};

const MOST_SELECTED: usize = 10;

/// Padded with zeros.
pub struct Condition {
    pub tokens: Vec<i32>,
    pub faces: Vec<f32>,
    pub values: Vec<f32>,
    pub sources: Vec<i32>,
    /// The token of each value's number.
    pub positions: Vec<i32>,
}

fn flag(set: bool) -> f64 {
    f64::from(u8::from(set))
}

fn padded<T: Copy + Default>(items: impl IntoIterator<Item = T>, length: usize) -> Vec<T> {
    items.into_iter().chain(std::iter::repeat(T::default())).take(length).collect()
}

fn rows(rows: impl Iterator<Item = Vec<f64>>, width: usize, count: usize) -> Vec<f32> {
    padded(rows.flat_map(|row| padded(row, width)).map(|x| x as f32), width * count)
}

impl Condition {
    /// `tokens` are those of the prompt's text, in which each number is the token `placeholder`.
    pub fn new(site: &Site, prompt: &Prompt, values: &[Value], tokens: &[u32], placeholder: u32) -> Self {
        let places: Vec<usize> = (0..tokens.len().min(TOKENS)).filter(|&n| tokens[n] == placeholder).collect();
        let position = |value: &Value| value.number.and_then(|n| places.get(n)).map_or(0, |&place| place as i32);
        let selected = site
            .selected
            .iter()
            .filter(|group| !is_blend(group, site))
            .take(MOST_SELECTED)
            .map(|group| face_row(group, true, site));
        let others = site.others.iter().map(|group| face_row(group, false, site));
        Self {
            tokens: padded(tokens.iter().map(|&token| token as i32), TOKENS),
            faces: rows([whole_row(site)].into_iter().chain(selected).chain(others).take(FACES), FACE_WIDTH, FACES),
            values: rows(values.iter().map(|value| value_row(value, values, prompt, site)), VALUE_WIDTH, VALUES),
            sources: padded(values.iter().map(|value| value.source_id() as i32), VALUES),
            positions: padded(values.iter().map(position), VALUES),
        }
    }
}

/// A chamfer or fillet that touches only because it borders a selected plane says nothing about the mate's shape.
fn is_blend(group: &Group, site: &Site) -> bool {
    let borders = |plane: &Group| {
        plane.is(SurfaceKind::Plane) && plane.bounds.grown(0.05).meets(&group.bounds) && group.area < 2.0 * plane.area
    };
    !group.is(SurfaceKind::Plane) && !group.is(SurfaceKind::Cylinder) && site.selected.iter().any(borders)
}

/// Begins with a 1, which tells a row from padding.
fn box_row(bounds: &Bounds) -> Vec<f64> {
    let ends = bounds.min.iter().chain(&bounds.max).map(|x| (x / 3.0).asinh() / 2.0);
    [1.0].into_iter().chain(ends).chain(bounds.size().iter().map(|&size| length_code(size))).collect()
}

fn whole_row(site: &Site) -> Vec<f64> {
    let near = site.near.unwrap_or_default().map(|x| (x / 3.0).asinh() / 2.0);
    let holes = (1.0 + site.holes.len() as f64).ln();
    let mut row = padded(box_row(&site.whole), FACE_WIDTH - 4);
    row[10..13].copy_from_slice(near.as_slice());
    row.extend([
        1.0,
        flag(site.near.is_some()),
        holes,
        (site.selected.iter().filter(|group| !is_blend(group, site)).count() as f64).ln(),
    ]);
    row
}

fn face_row(group: &Group, selected: bool, site: &Site) -> Vec<f64> {
    let (surface, flat) = (&group.surface, group.is(SurfaceKind::Plane));
    let direction = match surface.kind {
        SurfaceKind::Plane => surface.axis,
        SurfaceKind::Sphere | SurfaceKind::Freeform => Vec3::zeros(),
        _ => surface.axis.abs(),
    };
    let has_radius = group.is(SurfaceKind::Cylinder) || group.is(SurfaceKind::Sphere);
    let mut row = box_row(&group.bounds);
    row.extend(&direction);
    row.extend([if has_radius { length_code(group.diameter()) } else { 0.0 }, group.fullness()]);
    let kind = match surface.kind {
        SurfaceKind::Sphere | SurfaceKind::Torus | SurfaceKind::Freeform => 3,
        kind => kind as usize,
    };
    row.extend((0..4).map(|n| flag(n == kind)));
    let coaxial = !flat && group.axis().is_some() && group.reach_of(&Vec3::zeros()) < 0.1;
    let touching = site.selected.iter().any(|chosen| chosen.bounds.grown(0.05).meets(&group.bounds));
    row.extend([flag(selected), flag(surface.hollow), flag(coaxial), flag(touching)]);
    row
}

fn value_row(value: &Value, all: &[Value], prompt: &Prompt, site: &Site) -> Vec<f64> {
    let stated = |other: &&Value| matches!(other.source, Source::Stated(_)) && !other.is_count();
    let larger = all.iter().filter(stated).filter(|other| other.value > value.value).count();
    let equal = all.iter().filter(stated).filter(|other| agree(other.value, value.value)).count();
    let [place, links] = value.number.map_or([0, 0], |n| prompt.numbers[n].link);
    let near = |size: f64| flag((size - value.value).abs() < 0.21 + 0.01 * size);
    let round = |groups: &[Group]| {
        let cylinders = groups.iter().take(FACES).filter(|group| group.is(SurfaceKind::Cylinder));
        cylinders.map(|group| near(group.diameter())).fold(0.0, f64::max)
    };
    let mut row = vec![
        length_code(value.value),
        (1.0 + larger as f64).ln(),
        equal as f64 / 2.0,
        place as f64 / 2.0,
        links as f64 / 3.0,
    ];
    row.extend([round(&site.selected), round(&site.others), flag(larger == 0)]);
    row.extend(site.selection().size().iter().chain(&site.whole.size()).map(|&size| near(size)));
    row.extend(site.selection().size().xy().iter().map(|&size| flag(value.value > size + 0.21)));
    row
}
