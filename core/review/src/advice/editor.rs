//! The code editor's side: placed parts with 8-bit values, of which one is masked and is to be filled in.

use cadreview_geometry::{Bounds, Kind, Vec3};
use itertools::Itertools;

use super::{Network, Table, counted, flag, one_hot};
use crate::gaps::Gap;
use crate::lead::Fault;
use crate::model::evenly;
use crate::parts::Part;
use crate::search::{Scene, Stake};

const LEVELS: usize = 256;
const MOST_PARTS: usize = 40;
/// Box, cylinder, ball and any other, each added or cut.
const FORMS: usize = 8;
const CHANNELS: usize = 7;
/// Of the diagonal: how far outside the model a value may lie.
const MARGIN: f64 = 0.3;

pub fn form_of(part: &Part) -> usize {
    let shape = match part.node.kind {
        Kind::Cube { .. } => 0,
        Kind::Cylinder { .. } => 1,
        Kind::Sphere { .. } => 2,
        _ => 3,
    };
    2 * shape + usize::from(part.cuts)
}

/// What belongs where a part is at fault or missing.
#[derive(Clone, Copy)]
pub struct Placement {
    pub form: usize,
    pub bounds: Bounds,
}

pub struct Question {
    /// The first row is the masked part, as it is now.
    pub parts: Table,
    /// For each axis and level, what the references show there.
    pub profiles: Table,
    frame: Bounds,
}

impl Question {
    /// `stakes` are those of the parts. `part` is the one at fault, unless one is missing.
    pub fn new(scene: &Scene, stakes: &[Stake], gaps: &[Gap], fault: Fault, part: Option<usize>) -> Question {
        let whole = scene.state.model.surface.bounds;
        let frame = whole.grown(MARGIN * whole.diagonal());
        let placed = |n: usize| Some((n, scene.anatomy.pieces[n].as_ref()?.bounds));
        let all = (0..scene.parts.len()).filter(|&n| Some(n) != part).filter_map(placed).collect_vec();
        let row = |placed: Option<(usize, Bounds)>, is_masked: bool| {
            let (stake, order) = placed.map(|(n, _)| (stakes[n], n as f64 / stakes.len() as f64)).unwrap_or_default();
            let facts = [
                flag(is_masked),
                flag(placed.is_some()),
                order,
                stake.unsupported / stake.total().max(1e-9),
                flag(stake.total() == 0.0),
                counted(scene.state.lineup.0.len()),
                flag(scene.has_shape()),
            ];
            let values = placed.map_or([0.0; 6], |(_, bounds)| levels(&frame, &bounds));
            let form = one_hot(placed.map_or(FORMS, |(n, _)| form_of(&scene.parts[n])), FORMS);
            let fault = one_hot(if is_masked { fault as usize } else { usize::MAX }, Fault::ALL.len());
            let proportions = <[f64; 3]>::from(frame.size() / frame.size().max());
            values.into_iter().chain(form).chain(facts).chain(fault).chain(proportions).collect_vec()
        };
        let others = evenly(&all, MOST_PARTS).map(|&placed| row(Some(placed), false));
        let rows = [row(part.and_then(placed), true)].into_iter().chain(others);
        let parts = Table::new("parts", 16 + FORMS + Fault::ALL.len(), rows);
        Question { parts, profiles: profiles(scene, gaps, &frame), frame }
    }

    /// As a row of the training data.
    pub fn solution(&self, Placement { form, bounds }: Placement) -> Table {
        Table::new("solution", 7, [levels(&self.frame, &bounds).into_iter().chain([form as f64]).collect_vec()])
    }

    pub fn answer(&self, scene: &Scene) -> Option<Placement> {
        let outputs = scene.workshop.networks?(Network::Editor, &[&self.parts, &self.profiles])?;
        let [forms, values] = <[Vec<f32>; 2]>::try_from(outputs).ok().filter(|it| it[1].len() == 6 * LEVELS)?;
        let mut bounds = self.frame;
        for (axis, ends) in values.chunks(2 * LEVELS).enumerate() {
            let pairs = (0..LEVELS).flat_map(|low| (low + 1..LEVELS).map(move |high| [low, high]));
            let chance = |[low, high]: &[usize; 2]| ends[*low] + ends[LEVELS + high];
            let likeliest = pairs.max_by(|a, b| chance(a).total_cmp(&chance(b)))?;
            let step = self.frame.size()[axis] / (LEVELS - 1) as f64;
            [bounds.min[axis], bounds.max[axis]] = likeliest.map(|level| self.frame.min[axis] + level as f64 * step);
        }
        Some(Placement { form: forms.into_iter().position_max_by(f32::total_cmp)?, bounds })
    }
}

fn level(frame: &Bounds, point: &Vec3, axis: usize) -> usize {
    let top = (LEVELS - 1) as f64;
    ((point[axis] - frame.min[axis]) / frame.size()[axis] * top).round().clamp(0.0, top) as usize
}

/// Low and high for each axis in turn.
fn levels(frame: &Bounds, bounds: &Bounds) -> [f64; 6] {
    std::array::from_fn(|n| level(frame, if n % 2 == 0 { &bounds.min } else { &bounds.max }, n / 2) as f64)
}

fn profiles(scene: &Scene, gaps: &[Gap], frame: &Bounds) -> Table {
    let samples = |shows: bool| {
        let all = scene.survey.samples.iter().flatten();
        all.filter(|sample| sample.shows.is_some() == shows).map(|sample| sample.probe.point).collect_vec()
    };
    let boxes = gaps.iter().map(|gap| gap.bounds(|point| *point)).collect_vec();
    let points = |gap: Option<&Gap>| gap.map(|gap| gap.points.clone()).unwrap_or_default();
    let channels: [Vec<Vec3>; CHANNELS] = [
        points(gaps.first()),
        points(gaps.get(1)),
        points(gaps.last()),
        boxes.iter().map(|bounds| bounds.min).collect(),
        boxes.iter().map(|bounds| bounds.max).collect(),
        samples(false),
        samples(true),
    ];
    let mut rows = vec![[0.0; CHANNELS]; 3 * LEVELS];
    for (channel, points) in channels.iter().enumerate() {
        for (point, axis) in points.iter().cartesian_product(0..3) {
            rows[axis * LEVELS + level(frame, point, axis)][channel] += 1.0 / points.len() as f64;
        }
    }
    Table::new("profiles", CHANNELS, rows.into_iter().map(|row| row.map(f64::sqrt)))
}
