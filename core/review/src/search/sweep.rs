//! Builds leads with no forecast to go by, for changes so large that the poses were wrong, or that no edge gives away.

use itertools::Itertools;
use rayon::prelude::*;

use super::forecast::Outlook;
use super::prospects::Prospect;
use super::survey::Forecast;
use super::trial::Bench;
use crate::lead::{Fault, Lead};
use crate::reference::Reference;

const SWEPT_KNOBS: usize = 24;
const FINE_KNOBS: usize = 3;
const FINE_STEPS: u8 = 8;
/// Builds are limited by the model's size and not by the clock, so that the answer is the same on every machine.
const TRIANGLE_BUDGET: usize = 1_200_000;
const BEST: usize = 8;

impl<'r> Bench<'_, 'r> {
    /// Judges each by the one reference that differs most.
    pub fn sweep(&self, outlooks: &[(Lead, Outlook<'r>)]) -> Vec<Prospect<'r>> {
        let (scene, lineup) = (self.scene, &self.scene.state.lineup);
        let wrongs = lineup.0.iter().map(|sighting| sighting.comparison.wrong());
        let telling = wrongs.position_max_by(f64::total_cmp).unwrap_or_default();
        let judge = |(lead, values, outlook): (&Lead, Vec<f64>, &Outlook)| {
            let (_, root) = scene.workshop.variant(&scene.state.program, &(lead.write)(&values))?;
            let model = scene.workshop.build(&root)?;
            let near = scene.survey.views[telling].aligned(&model, 2.5).sighting(&model);
            let may_turn = lineup.agreement() < 0.85
                || scene.survey.is_sweeping(outlook.stake)
                || lead.fault == Some(Fault::Logic);
            let far = (may_turn && !near.comparison.matches).then(|| Reference::glimpse(&model, &self.spares[telling]));
            let best = far.flatten().filter(|far| far.comparison.cost < near.comparison.cost).unwrap_or(near);
            let mut views = scene.survey.views.clone();
            views[telling] = best.view;
            let gain = lineup.0[telling].comparison.wrong() - best.comparison.wrong();
            Some(Prospect { lead: lead.clone(), forecast: Forecast { values, gain, views }, class: None })
        };
        let budget = (TRIANGLE_BUDGET / scene.state.model.mesh().triangles.len()).clamp(40, 320);
        let settings = self.jumps(outlooks).interleave(self.turns(outlooks)).take(budget).collect_vec();
        let mut swept: Vec<_> = settings.into_par_iter().with_max_len(2).filter_map(judge).collect();
        log::debug!("{} leads gave a sweep", swept.len());
        swept.sort_by(|a, b| b.forecast.gain.total_cmp(&a.forecast.gain));
        swept.into_iter().filter(|prospect| prospect.forecast.gain > 0.0).take(BEST).collect()
    }

    /// Leads that change the program at a stroke, simplest and most suspect first.
    fn jumps<'o>(
        &self,
        outlooks: &'o [(Lead, Outlook<'r>)],
    ) -> impl Iterator<Item = (&'o Lead, Vec<f64>, &'o Outlook<'r>)> {
        let lineup = &self.scene.state.lineup;
        let jumps =
            outlooks.iter().filter(|(lead, _)| !(lead.write)(&lead.start()).is_empty()).flat_map(|(lead, outlook)| {
                let (values, gain) =
                    outlook.forecasts.first().map_or((lead.start(), 0.0), |best| (best.values.clone(), best.gain));
                let promise = outlook.stake.suspicion(lineup).sqrt() + (gain / lineup.wrong()).clamp(0.0, 1.0);
                // A new primitive starts at the old one's size, which is a better guess than a fit in the wrong pose.
                let start = (lead.fault == Some(Fault::Primitive) && values != lead.start()).then(|| lead.start());
                start.into_iter().chain([values]).map(move |values| {
                    (lead.least_price() + self.surprise(lead) - 3.0 * promise, (lead, values, outlook))
                })
            });
        jumps.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|entry| entry.1)
    }

    /// The most suspect knobs, at values far apart.
    fn turns<'o>(
        &self,
        outlooks: &'o [(Lead, Outlook<'r>)],
    ) -> impl Iterator<Item = (&'o Lead, Vec<f64>, &'o Outlook<'r>)> {
        let lineup = &self.scene.state.lineup;
        let unseen = 0.25 * lineup.missing() / lineup.wrong();
        let suspicion =
            |outlook: &Outlook| if outlook.stake.total() == 0.0 { unseen } else { outlook.stake.suspicion(lineup) };
        let knobs = outlooks.iter().filter(|(lead, outlook)| lead.is_knob() && suspicion(outlook) > 0.03);
        let rank = |(lead, outlook): &(Lead, Outlook)| 0.5 * self.surprise(lead) - suspicion(outlook).log2();
        let knobs = knobs.sorted_by(|a, b| rank(a).total_cmp(&rank(b)));
        let span = lineup.span();
        knobs.take(SWEPT_KNOBS).enumerate().flat_map(move |(rank, (lead, outlook))| {
            let (knob, across) = (lead.knobs[0], span / outlook.speeds[0]);
            let by_share = [-0.45, -0.25, 0.3, 0.6, 1.0].map(|share| share * knob.magnitude);
            let by_place = [-0.2, -0.08, 0.08, 0.2, -0.35].map(|share| share * across);
            let changes = if knob.least < 0.0 && knob.magnitude < 0.15 * across && across.is_finite() {
                by_place
            } else {
                by_share
            };
            // Among the facets of a round part, a forecast can miss even a small step.
            let steps = (1..=FINE_STEPS).flat_map(|n| [-3.0, 3.0].map(|pixels| pixels * f64::from(n) / span * across));
            let steps = steps
                .filter(|step| rank < FINE_KNOBS && step.is_finite() && knob.start + step > knob.least)
                .collect_vec();
            changes.into_iter().chain(steps).map(move |change| (lead, vec![knob.start + change], outlook))
        })
    }
}
