//! Really building a lead, and fitting its numbers.

use cadreview_geometry::Bounds;
use itertools::{Itertools, iproduct};

use super::forecast::Setting;
use super::scene::{Scene, State};
use super::survey::Forecast;
use crate::advice::Advice;
use crate::edit::Edit;
use crate::lead::Lead;
use crate::lineup::{Lineup, Spares};
use crate::numbers::roundest;
use crate::parts::parts;
use crate::reference::View;

/// A price already tells some of what the network does.
const TRUST: f64 = 0.7;
const MOST_STEPS: usize = 6;
/// In pixels: how far a round number may lie from the fitted one and still be tried.
pub const WINDOW: f64 = 2.5;

pub struct Trial<'r> {
    pub lead: Lead,
    pub values: Vec<f64>,
    pub state: State<'r>,
}

impl Trial<'_> {
    pub fn cost(&self) -> f64 {
        self.state.lineup.cost()
    }

    pub fn matches(&self) -> bool {
        self.state.lineup.matches()
    }

    pub fn edits(&self) -> Vec<Edit> {
        (self.lead.write)(&self.values)
    }

    /// Whether the two differ by more than the rounding of their numbers.
    pub fn is_other_edit_than(&self, other: &Trial) -> bool {
        let outline = |trial: &Trial| {
            let without_numbers =
                |edit: Edit| (edit.span, edit.text.replace(|c: char| c.is_ascii_digit() || c == '.', ""));
            trial.edits().into_iter().map(without_numbers).collect_vec()
        };
        outline(self) != outline(other)
    }

    pub fn price(&self) -> f64 {
        (self.lead.price)(&self.values)
    }
}

/// Tries changes to one scene.
pub struct Bench<'a, 'r> {
    pub scene: &'a Scene<'a, 'r>,
    pub spares: &'a Spares<'r>,
    pub advice: Option<&'a Advice>,
}

pub fn pushed(values: &[f64], push: &[f64], amount: f64) -> Vec<f64> {
    values.iter().zip(push).map(|(value, change)| value + change * amount).collect()
}

/// In pixels per unit. `None` if the push moves nothing.
pub fn speed_of(push: &[f64], speeds: &[f64]) -> Option<f64> {
    push.iter().zip(speeds).map(|(change, speed)| change.abs() * speed).reduce(f64::max).filter(|&speed| speed > 0.0)
}

fn outline_changed(old: &Bounds, new: &Bounds) -> bool {
    (old.min - new.min).norm() + (old.max - new.max).norm() > 0.03 * old.diagonal()
}

impl<'r> Bench<'_, 'r> {
    /// The share of what was wrong that the trial removes.
    pub fn progress(&self, trial: &Trial) -> f64 {
        let before = &self.scene.state.lineup;
        ((before.cost() - trial.cost()) / before.wrong().max(1.0))
            .min(1.0 - trial.state.lineup.wrong() / before.wrong().max(1e-9))
    }

    /// In bits, to be added to a price: how unlikely the feedback generator finds the lead.
    pub fn surprise(&self, lead: &Lead) -> f64 {
        self.advice.map_or(0.0, |advice| -TRUST * advice.chance_of(lead).log2())
    }

    /// For the log.
    pub fn describe(&self, trial: &Trial) -> String {
        let site = trial.lead.site;
        let line = self.scene.state.program.source(site.file).location(site.start as usize).line;
        let edits = trial.edits().iter().map(|edit| edit.text.split_whitespace().join(" ")).join(" … ");
        let surprise = self.surprise(&trial.lead);
        let (progress, wrong, bits) = (self.progress(trial), trial.state.lineup.wrong(), trial.price());
        format!(
            "{progress:.2} (cost {:.0}, {wrong:.0} wrong, {bits:.1} + {surprise:.1} bits) on line {line}: {edits}",
            trial.cost()
        )
    }

    /// Builds the lead at these values, and lines it up starting from `views`.
    pub fn attempt(&self, lead: &Lead, values: &[f64], views: &[View<'r>]) -> Option<Trial<'r>> {
        let Scene { workshop, state: base, .. } = self.scene;
        if lead.is_knob() && lead.rule.as_ref().is_some_and(|rule| !rule(values)) {
            return None;
        }
        let (program, root) = workshop.variant(&base.program, &(lead.write)(values))?;
        if parts(&root).iter().map(|part| part.key).eq(self.scene.parts.iter().map(|part| part.key)) {
            return None;
        }
        let model = workshop.build(&root)?;
        // Where the lines match already, a dimension has asked for another size.
        let is_adrift =
            base.lineup.agreement() < 0.8 && outline_changed(&base.model.surface.bounds, &model.surface.bounds);
        let afar = is_adrift || base.lineup.matches();
        let lineup = Lineup::follow(views, &model, afar);
        Some(Trial {
            lead: lead.clone(),
            values: values.to_vec(),
            state: State { program, root: root.into(), model: model.into(), lineup },
        })
    }

    /// The trial's lead at other values.
    pub fn retry(&self, trial: &Trial<'r>, values: &[f64]) -> Option<Trial<'r>> {
        self.attempt(&trial.lead, values, &trial.state.lineup.views())
    }

    /// A change that suits one view of a symmetric object may suit the others from another side.
    pub fn settled(&self, mut trial: Trial<'r>) -> Trial<'r> {
        let pairs = || trial.state.lineup.0.iter().zip(&self.scene.state.lineup.0);
        let suits_one = pairs().any(|(now, before)| now.comparison.wrong() < 0.5 * before.comparison.wrong());
        if !trial.matches() && suits_one && !crate::harmony::is_decided(self.spares) {
            trial.state.lineup =
                trial.state.lineup.glimpsed(self.spares, &trial.state.model).settled(self.spares, &trial.state.model);
        }
        trial
    }

    fn setting<'a>(&'a self, trial: &'a Trial) -> Setting<'a> {
        Setting { program: &self.scene.state.program, lead: &trial.lead, values: &trial.values }
    }

    /// The next values to try, and each knob's pixels per unit.
    pub fn polished(&self, trial: &Trial<'r>, width: f64) -> (Forecast<'r>, Vec<f64>) {
        Scene::new(self.scene.workshop, &trial.state).polished(&self.setting(trial), width)
    }

    fn better(&self, trial: &Trial<'r>, forecast: &Forecast<'r>) -> Option<Trial<'r>> {
        self.attempt(&trial.lead, &forecast.values, &forecast.views).filter(|next| next.cost() < trial.cost())
    }

    /// Pushes blindly, for an end that should be buried or flush and so has no line to be drawn to.
    fn groped(&self, trial: &Trial<'r>) -> Option<Trial<'r>> {
        let speeds = (!trial.lead.pushes.is_empty()).then(|| self.polished(trial, 1.5).1)?;
        let steps: &[f64] = if trial.lead.pushes.len() > 2 { &[0.012, 0.05] } else { &[0.006, 0.015, 0.04, 0.1] };
        let pushes = iproduct!(&trial.lead.pushes, steps).filter_map(|(push, step)| {
            Some(pushed(&trial.values, push, step * trial.state.lineup.span() / speed_of(push, &speeds)?))
        });
        // An end that is flush on both sides has one right value, and it is usually round.
        let round = |(&value, &speed): (&f64, &f64)| if speed > 0.0 { roundest(value, WINDOW / speed) } else { value };
        let rounded =
            Some(trial.values.iter().zip(&speeds).map(round).collect_vec()).filter(|values| *values != trial.values);
        let tries = rounded.into_iter().chain(pushes).filter_map(|values| self.retry(trial, &values));
        let enough = trial.cost() - 0.15 * trial.state.lineup.wrong();
        tries.filter(|other| other.cost() < enough).min_by(|a, b| a.cost().total_cmp(&b.cost()))
    }

    /// Fits the trial's numbers until it matches or stops getting better.
    pub fn improved(&self, mut trial: Trial<'r>) -> Trial<'r> {
        let (first, mut cousins) = (trial.cost(), std::mem::take(&mut trial.lead.cousins));
        for step in 0..MOST_STEPS {
            if trial.matches() || step > 1 + trial.values.len() / 4 && self.progress(&trial) < 0.15 {
                break;
            }
            let before = trial.cost();
            if !trial.values.is_empty() {
                let scene = Scene::new(self.scene.workshop, &trial.state);
                let (near, speeds) = scene.polished(&self.setting(&trial), scene.state.lineup.span() / 120.0);
                let far = (near.gain < 0.5 * trial.state.lineup.wrong()).then(|| scene.turning(&self.setting(&trial)));
                let far = far.flatten().and_then(|outlook| outlook.forecasts.into_iter().next());
                let far = far.filter(|far| far.gain > near.gain.max(0.0) * 1.2);
                let snapped = Some(near.snapped(&speeds)).filter(|snapped| snapped.values != trial.values);
                let exact = (snapped.is_none() && self.scene.has_shape()).then_some(near);
                if let Some(next) =
                    [far, snapped, exact].iter().flatten().find_map(|forecast| self.better(&trial, forecast))
                {
                    trial = next;
                }
            }
            let stalled = before - trial.cost() < 0.1 * trial.state.lineup.wrong();
            if stalled && !trial.matches() && self.progress(&trial) > 0.15 && !cousins.is_empty() {
                let views = trial.state.lineup.views();
                let others: Vec<_> =
                    cousins.drain(..).filter_map(|lead| self.attempt(&lead, &trial.values, &views)).collect();
                trial =
                    others.into_iter().fold(trial, |best, other| if other.cost() < best.cost() { other } else { best });
            } else if stalled {
                let Some(next) =
                    (!trial.matches() && self.progress(&trial) > 0.3).then(|| self.groped(&trial)).flatten()
                else {
                    break;
                };
                trial = next;
            }
        }
        trial.lead.cousins = cousins;
        if trial.cost() < 0.9 * first { self.settled(trial) } else { trial }
    }
}
