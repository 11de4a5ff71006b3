//! What the networks make of a scene: the feedback generator names suspects, and the code editor says where a part belongs.

mod captions;
mod editor;
mod glance;
mod influence;
mod statements;

use cadreview_geometry::Span;
pub use captions::{CAPTIONS, Captions, written_captions};
pub use editor::{Placement, Question, form_of};
use itertools::Itertools;
use rustc_hash::FxHashMap;
pub use statements::{Reading, Row};

use crate::gaps::Gap;
use crate::lead::{Fault, Lead};
use crate::search::Scene;

/// The version of the networks' inputs and outputs.
pub const ENCODING: u32 = 1;
/// A statement's verdicts: each fault, and then that nothing is wrong.
pub const VERDICTS: usize = Fault::ALL.len() + 1;
/// However sure the network is, geometry must be able to overrule it.
const LEAST_CHANCE: f64 = 5e-4;
const SURE_CAPTION: f32 = 0.85;

/// Rows of numbers, for a network or for its training.
#[derive(Clone)]
pub struct Table {
    pub name: &'static str,
    pub width: usize,
    pub values: Vec<f32>,
}

impl Table {
    pub fn new<R: AsRef<[f64]>>(name: &'static str, width: usize, rows: impl IntoIterator<Item = R>) -> Table {
        let mut values = Vec::new();
        for row in rows {
            assert_eq!(row.as_ref().len(), width, "a row of {name}");
            values.extend(row.as_ref().iter().map(|&x| if x.is_finite() { x.clamp(-1e3, 1e3) as f32 } else { 0.0 }));
        }
        Table { name, width, values }
    }
}

#[derive(Clone, Copy)]
pub enum Network {
    Generator,
    Editor,
}

/// Runs a network, and gives its outputs. Without them the search goes on alone.
pub type Networks<'a> = &'a (dyn Fn(Network, &[&Table]) -> Option<Vec<Vec<f32>>> + Sync);

#[derive(Clone, Copy, Debug)]
pub struct Diagnosis {
    /// In the reading. Row 0 is the program as a whole.
    pub row: usize,
    /// `None` if nothing is wrong.
    pub fault: Option<Fault>,
    pub chance: f64,
}

pub struct Advice {
    pub reading: Reading,
    /// Likeliest first.
    pub diagnoses: Vec<Diagnosis>,
    pub captions: Captions,
    chances: Vec<f32>,
    /// By a statement's head, and by all of it.
    rows: FxHashMap<Span, usize>,
}

impl Advice {
    pub fn new(scene: &Scene, gaps: &[Gap]) -> Option<Advice> {
        let networks = scene.workshop.networks?;
        let reading = Reading::new(scene, gaps);
        let outputs = networks(Network::Generator, &[&reading.statements, &reading.regions])?;
        let [chances, captions] = <[Vec<f32>; 2]>::try_from(outputs).ok()?;
        let count = reading.rows.len();
        if (chances.len(), captions.len()) != (count * VERDICTS, count * (CAPTIONS.len() + 1)) {
            return None;
        }
        let diagnosis = |(n, &chance): (usize, &f32)| Diagnosis {
            row: n / VERDICTS,
            fault: Fault::ALL.get(n % VERDICTS).copied(),
            chance: chance.into(),
        };
        let diagnoses = chances.iter().enumerate().map(diagnosis).filter(|it| it.chance > LEAST_CHANCE);
        let diagnoses = diagnoses.sorted_by(|a, b| b.chance.total_cmp(&a.chance)).collect();
        // What the author has named needs no other name.
        let written = written_captions(&scene.state.program);
        let unnamed =
            reading.rows.iter().zip(captions.chunks(CAPTIONS.len() + 1)).filter(|it| !written.contains_key(&it.0.head));
        let captions = unnamed.filter_map(|(subject, row)| {
            Some((subject.head, *CAPTIONS.get(row.iter().position(|&chance| chance > SURE_CAPTION)?)?))
        });
        let rows = reading.rows.iter().enumerate().skip(1).flat_map(|(row, it)| [(it.head, row), (it.whole, row)]);
        Some(Advice { captions: captions.collect(), rows: rows.collect(), diagnoses, chances, reading })
    }

    /// That the statement has this fault, or any.
    pub fn chance(&self, site: Span, fault: Option<Fault>) -> f64 {
        let row = if fault == Some(Fault::MissingBlock) { Some(&0) } else { self.rows.get(&site) };
        let Some(verdicts) = row.map(|row| &self.chances[row * VERDICTS..][..VERDICTS]) else { return LEAST_CHANCE };
        f64::from(fault.map_or_else(|| verdicts.iter().sum(), |fault| verdicts[fault as usize])).max(LEAST_CHANCE)
    }

    pub fn chance_of(&self, lead: &Lead) -> f64 {
        self.chance(lead.site, lead.fault)
    }

    /// Whether the lead's statement has a say in the part that the likeliest diagnosis blames.
    pub fn shares_blame(&self, lead: &Lead) -> bool {
        let part = |row: usize| self.reading.rows[row].part;
        let blamed = self.faults().next().and_then(|(diagnosis, _)| part(diagnosis.row));
        blamed.is_some() && self.rows.get(&lead.site).is_some_and(|&row| part(row) == blamed)
    }

    pub fn chance_missing(&self) -> f64 {
        self.chance(Span::default(), Some(Fault::MissingBlock))
    }

    /// The diagnoses of a fault, likeliest first.
    pub fn faults(&self) -> impl Iterator<Item = (&Diagnosis, Fault)> {
        self.diagnoses.iter().filter_map(|diagnosis| Some((diagnosis, diagnosis.fault?)))
    }
}

fn flag(is: bool) -> f64 {
    f64::from(is)
}

fn one_hot(chosen: usize, count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |n| flag(n == chosen))
}

/// Keeps small shares apart from none.
fn share(part: f64, whole: f64) -> f64 {
    (part / whole.max(1e-9)).sqrt()
}

fn counted(count: usize) -> f64 {
    (count as f64).ln_1p() / 2.0
}
