//! Where in space the references show something that the model lacks.

use cadreview_geometry::{Bounds, Vec3};
use cadreview_views::Mat3;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use crate::lineup::Lineup;
use crate::model::{Model, evenly};
use crate::orthographic;
use crate::reference::{Sighting, View};
use crate::triangulate::{Mark, triangulate, visual_hull};

const MOST_CLUSTERS: usize = 3;

#[derive(Clone)]
pub struct Gap {
    pub points: Vec<Vec3>,
    /// The axes of the lines or faces there, if they are clearly not the model's.
    pub axes: Option<Mat3>,
}

impl Gap {
    pub fn filling(bounds: &Bounds) -> Gap {
        Gap { points: bounds.corners().into(), axes: None }
    }

    /// The box around the points after `map`, without the odd stray one.
    pub fn bounds(&self, map: impl Fn(&Vec3) -> Vec3) -> Bounds {
        let points = self.points.iter().map(map).collect_vec();
        let ends = [0, 1, 2].map(|axis| {
            let sorted = points.iter().map(|point| point[axis]).sorted_by(f64::total_cmp).collect_vec();
            let spare = sorted.len() / 40;
            (sorted[spare], sorted[sorted.len() - 1 - spare])
        });
        Bounds { min: ends.map(|end| end.0).into(), max: ends.map(|end| end.1).into() }
    }
}

pub fn gaps(lineup: &Lineup, model: &Model) -> Vec<Gap> {
    if lineup.missing() < 0.1 * lineup.wrong() {
        return Vec::new();
    }
    let on_shape = lineup.0.iter().find_map(|sighting| match sighting.view {
        View::Shape(view) => Some((view, &sighting.comparison.unexplained)),
        View::Picture(_) => None,
    });
    let (marks, hull): (Vec<Mark>, _) = if let Some((view, unexplained)) = on_shape {
        (evenly(unexplained, 1000).map(|&i| view.mark(i)).collect(), None)
    } else {
        let sightings = lineup.0.iter().sorted_by(|a, b| b.comparison.missing.total_cmp(&a.comparison.missing));
        let sightings: Vec<&Sighting> = sightings.take(3).collect();
        (triangulate(&sightings, model), visual_hull(&sightings, model))
    };
    let mut groups = clusters(&marks, model.diagonal() / 30.0);
    groups.retain(|group| group.len() >= 4.max(marks.len() / 25));
    let all = (groups.len() > 1).then(|| groups.concat());
    groups.truncate(MOST_CLUSTERS);
    let gap =
        |marks: Vec<Mark>| Gap { points: marks.iter().map(|mark| mark.point).collect(), axes: slanted_axes(&marks) };
    let found = all.into_iter().chain(groups).map(gap).chain(hull.map(|points| Gap { points, axes: None }));
    orthographic::gaps(lineup, model).into_iter().chain(found).collect()
}

/// Groups whose cells touch, largest first.
pub fn clusters(marks: &[Mark], cell: f64) -> Vec<Vec<Mark>> {
    let cell_of = |mark: &Mark| <[i32; 3]>::from(mark.point.map(|x| (x / cell).floor() as i32));
    let mut cells = FxHashMap::<[i32; 3], Vec<Mark>>::default();
    marks.iter().for_each(|mark| cells.entry(cell_of(mark)).or_default().push(*mark));
    let mut groups = Vec::new();
    for seed in marks {
        let (mut group, mut pending) = (Vec::new(), vec![cell_of(seed)]);
        while let Some([x, y, z]) = pending.pop() {
            if let Some(found) = cells.remove(&[x, y, z]) {
                group.extend(found);
                pending.extend(iproduct!(x - 1..=x + 1, y - 1..=y + 1, z - 1..=z + 1).map(<[i32; 3]>::from));
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

fn slanted_axes(marks: &[Mark]) -> Option<Mat3> {
    let directions = evenly(marks, 150).map(|mark| mark.direction).collect_vec();
    let commonest = |among: &[Vec3]| {
        let like = |one: &Vec3| {
            among.iter().filter(|d| d.dot(one).abs() > 0.995).map(|d| d * d.dot(one).signum()).collect_vec()
        };
        let group = among.iter().map(like).max_by_key(Vec::len)?;
        Some((group.iter().sum::<Vec3>().normalize(), group.len()))
    };
    let (first, _) = commonest(&directions).filter(|found| found.1 * 5 > directions.len())?;
    let across = directions.iter().filter(|d| d.dot(&first).abs() < 0.15).copied().collect_vec();
    // An axis of the model that lies across the first is a better guess than a few short lines.
    let upright = Vec3::ith(first.iamin(), 1.0);
    let second = commonest(&across).filter(|found| found.1 * 6 > directions.len()).map_or(upright, |found| found.0);
    let third = first.cross(&second).normalize();
    let found = [first, third.cross(&first), third];
    let nearest =
        |axis: usize| found.iter().max_by(|a, b| a[axis].abs().total_cmp(&b[axis].abs())).map(|v| v * v[axis].signum());
    let z = nearest(2)?;
    let x = found
        .iter()
        .filter(|v| v.dot(&z).abs() < 0.5)
        .max_by(|a, b| a.x.abs().total_cmp(&b.x.abs()))
        .map(|v| v * v.x.signum())?;
    Some(Mat3::from_columns(&[x, z.cross(&x), z])).filter(|axes| axes.trace() < 2.997)
}
