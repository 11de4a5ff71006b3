//! Changes a design's values, and lines up the solids that they give.

use std::sync::Arc;

use cadreview_protocol::request::{Parameter, Unit};

use super::shelf::{Shelf, Values};
use crate::drawing::Check;
use crate::evidence::Evidence;
use crate::lineup::{Lineup, Spares};
use crate::model::Model;
use crate::reference::View;
use crate::search::faults;
use crate::solid::Brep;

/// A broken dimension counts as this many pixels of wrong line.
pub const DIMENSION: f64 = 60.0;

/// The design at some values, lined up.
#[derive(Clone)]
pub struct Build<'r> {
    pub values: Values,
    pub brep: Arc<Brep>,
    pub lineup: Lineup<'r>,
    pub checks: Vec<Check>,
    /// The numbers of the dimensions that it does not meet.
    pub off: Vec<usize>,
}

impl Build<'_> {
    pub fn model(&self) -> &Model {
        &self.brep.model
    }

    pub fn is_right(&self) -> bool {
        self.lineup.matches() && self.off.is_empty() && !self.checks.iter().any(Check::disagrees)
    }

    pub fn wrong(&self) -> f64 {
        self.lineup.wrong() + DIMENSION * self.off.len() as f64
    }

    pub fn cost(&self) -> f64 {
        self.lineup.cost() + DIMENSION * self.off.len() as f64
    }

    pub fn is_better(&self, other: &Build) -> bool {
        (!self.is_right(), self.cost() + self.wrong()) < (!other.is_right(), other.cost() + other.wrong())
    }

    pub fn with(&self, parameter: usize, value: f64) -> Values {
        self.values.clone().into_iter().chain([(parameter, value)]).collect()
    }
}

pub struct Yard<'a, 'r> {
    pub shelf: &'a Shelf<'a>,
    pub evidence: &'a Evidence<'a>,
    pub spares: &'a Spares<'r>,
    /// Those of the design as it is.
    pub checks: &'a [Check],
}

impl<'r> Yard<'_, 'r> {
    pub fn parameter(&self, number: usize) -> &Parameter {
        &self.shelf.design.parameters[number]
    }

    pub fn value(&self, build: &Build, number: usize) -> f64 {
        build.values.get(&number).copied().unwrap_or(self.parameter(number).value)
    }

    /// Far above the error of a mesh, and far below the size of a feature.
    fn step(&self, from: &Build, number: usize) -> f64 {
        let (value, length) = (self.value(from, number).abs(), (1e-3 * from.model().diagonal()).max(0.03));
        match self.parameter(number).unit {
            Unit::Mm if value > 0.0 => length.min((0.1 * value).max(0.02)),
            Unit::Mm => length,
            Unit::Degree => 0.3,
            _ if value > 0.0 => 0.01 * value,
            _ => 0.05,
        }
    }

    /// The design with these parameters all changed a little, and the step of the first.
    pub fn nudged(&self, from: &Build, numbers: &[usize]) -> Option<(Arc<Brep>, f64)> {
        [1.0, -1.0].into_iter().take(if numbers.len() == 1 { 2 } else { 1 }).find_map(|sign| {
            // Unequal steps do not cancel.
            let step = |n: usize| {
                let step = sign * self.step(from, numbers[n]) * (1.0 + (n as f64 * 0.618).fract());
                let is_room = self.parameter(numbers[n]).admits(self.value(from, numbers[n]) + step);
                if is_room { step } else { -step }
            };
            let mut values = from.values.clone();
            values.extend(numbers.iter().enumerate().map(|(n, &number)| (number, self.value(from, number) + step(n))));
            Some((self.shelf.rebuilt(&values, numbers[0])?, step(0)))
        })
    }

    /// `from` with one value changed, lined up starting from `views`.
    pub fn attempt(&self, from: &Build<'r>, (number, value): (usize, f64), views: &[View<'r>]) -> Option<Build<'r>> {
        let values = from.with(number, value);
        let brep = self.shelf.rebuilt(&values, number)?;
        let (model, has_shape) = (&brep.model, from.lineup.has_shape());
        let unmoved = has_shape.then(|| Lineup(views.iter().map(|view| view.unmoved().sighting(model)).collect()));
        let mut lineup = unmoved.filter(Lineup::matches).unwrap_or_else(|| Lineup::follow(views, model, true));
        if lineup.agreement() < 0.85 || lineup.wrong() < 0.7 * from.lineup.wrong() {
            lineup = lineup.glimpsed(self.spares, model).settled(self.spares, model);
        }
        let (checks, off) = faults(self.evidence, &lineup, model, self.checks);
        log::debug!("it costs {:.1}, with {:.0} wrong and {} off", lineup.cost(), lineup.wrong(), off.len());
        Some(Build { values, brep, lineup, checks, off })
    }
}
