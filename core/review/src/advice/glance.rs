//! One reference and the model over it as a flat picture, and that picture as a grid of regions.

use cadreview_geometry::{Bounds, Vec2, Vec3};
use cadreview_views::Camera;

use super::{Table, share};
use crate::model::{Model, Probe, evenly};
use crate::reference::{Sighting, View};
use crate::search::Sample;

pub const SIDE: usize = 6;
const HEADINGS: usize = 4;
const LACKS: usize = 200;

/// Places in it run from -1 to 1.
pub struct Glance {
    camera: Camera,
    middle: Vec2,
    reach: f64,
    /// Places and headings of what only the reference has.
    pub lacks: Vec<(Vec2, Vec2)>,
    /// The weight of each of them.
    pub lack: f64,
}

impl Glance {
    pub fn new(Sighting { view, comparison }: &Sighting, model: &Model) -> Glance {
        let camera = match view {
            View::Picture(view) => view.camera,
            View::Shape(_) => Camera::orbiting(&model.surface.bounds, 35.0, 30.0, Vec3::z()),
        };
        let lacks = evenly(&comparison.unexplained, LACKS).map(|&i| match view {
            View::Picture(view) => {
                let point = &view.picture.tracing.points[i as usize];
                (point.pixel, point.heading)
            }
            View::Shape(view) => {
                let mark = view.mark(i);
                (camera.project(&mark.point).xy(), camera.heading(&camera.to_frame(&mark.point), &mark.direction))
            }
        });
        let mut lacks: Vec<_> = lacks.collect();
        let outline = model.extremes().iter().map(|point| camera.project(point).xy());
        let frame: Bounds = outline.chain(lacks.iter().map(|lack| lack.0)).map(|pixel| pixel.push(0.0)).collect();
        let (middle, reach) = (frame.centre().xy(), frame.size().max() / 2.0);
        lacks.iter_mut().for_each(|lack| lack.0 = (lack.0 - middle) / reach);
        Glance { camera, middle, reach, lack: comparison.missing / lacks.len().max(1) as f64, lacks }
    }

    pub fn place(&self, point: &Vec3) -> Vec2 {
        (self.camera.project(point).xy() - self.middle) / self.reach
    }

    /// With z zero.
    pub fn around(&self, bounds: &Bounds) -> Bounds {
        if bounds.is_empty() { *bounds } else { bounds.corners().iter().map(|it| self.place(it).push(0.0)).collect() }
    }

    pub fn region_of(&self, probe: &Probe) -> usize {
        region_at(&self.place(&probe.point))
    }

    /// For each region: its place, and by heading the lines that both have, only the model and only the reference.
    pub fn regions(&self, samples: &[Sample]) -> Table {
        let mut weights = [[0.0; 3 * HEADINGS]; SIDE * SIDE];
        for Sample { probe, shows } in samples {
            let heading = self.camera.heading(&self.camera.to_frame(&probe.point), &probe.direction);
            weights[self.region_of(probe)][usize::from(shows.is_none()) * HEADINGS + bin(&heading)] += probe.weight;
        }
        for (place, heading) in &self.lacks {
            weights[region_at(place)][2 * HEADINGS + bin(heading)] += self.lack;
        }
        let sum = |from: usize| weights.iter().flat_map(|row| &row[from..]).sum::<f64>();
        let wholes = [sum(0) / 16.0, sum(HEADINGS) / 8.0, sum(HEADINGS) / 8.0];
        let rows = weights.iter().enumerate().map(|(region, row)| {
            let middle = [region % SIDE, region / SIDE].map(|n| (2 * n + 1) as f64 / SIDE as f64 - 1.0);
            let shares = row.iter().enumerate().map(|(n, weight)| share(*weight, wholes[n / HEADINGS]));
            middle.into_iter().chain(shares).collect::<Vec<_>>()
        });
        Table::new("regions", 2 + 3 * HEADINGS, rows)
    }
}

fn region_at(place: &Vec2) -> usize {
    let [column, row] = [place.x, place.y].map(|x| (((x + 1.0) / 2.0 * SIDE as f64) as usize).min(SIDE - 1));
    row * SIDE + column
}

fn bin(heading: &Vec2) -> usize {
    (heading.y.atan2(heading.x) / std::f64::consts::PI * HEADINGS as f64 + HEADINGS as f64 + 0.5) as usize % HEADINGS
}
