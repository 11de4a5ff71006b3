//! Forecasts for many leads, in the order in which to build them.

use cadreview_geometry::Span;
use rayon::prelude::*;

use super::forecast::Outlook;
use super::scene::Scene;
use super::survey::Forecast;
use super::trial::Bench;
use crate::lead::Lead;

pub struct Prospect<'r> {
    pub lead: Lead,
    pub forecast: Forecast<'r>,
    /// Equal for knobs of one statement that move the same things in the same way.
    pub class: Option<(Span, i64, i64)>,
}

/// The leads that have any effect, in their own order, each with its outlook.
pub fn outlooks<'r>(scene: &Scene<'_, 'r>, leads: Vec<Lead>) -> Vec<(Lead, Outlook<'r>)> {
    // Leads come likeliest first, and building needs its share of the time.
    let until = scene.workshop.deadline.within(scene.workshop.deadline.left() / 2);
    let in_time = leads.into_iter().enumerate().take_while(|_| !until.passed());
    let mut judged: Vec<_> =
        in_time.par_bridge().filter_map(|(n, lead)| Some((n, scene.outlook(&lead)?, lead))).collect();
    if until.passed() {
        scene.workshop.note_cut_short();
    }
    judged.sort_by_key(|entry| entry.0);
    judged.into_iter().map(|(_, outlook, lead)| (lead, outlook)).collect()
}

impl Bench<'_, '_> {
    /// Best first.
    pub fn prospects<'r>(&self, scene: &Scene, outlooks: &[(Lead, Outlook<'r>)]) -> Vec<Prospect<'r>> {
        let mut prospects = Vec::new();
        for (lead, outlook) in outlooks {
            let simplicity = 1.0 - (lead.least_price().min(40.0) + 4.0 * self.surprise(lead)) / 200.0;
            for forecast in
                outlook.forecasts.iter().filter(|forecast| forecast.gain > -0.2 * scene.state.lineup.wrong())
            {
                let class = (lead.site, (forecast.gain * 2.0).round() as i64, outlook.stake.total() as i64);
                let prospect =
                    Prospect { lead: lead.clone(), forecast: forecast.clone(), class: lead.is_knob().then_some(class) };
                prospects.push((forecast.gain * simplicity, prospect));
            }
        }
        prospects.sort_by(|a, b| b.0.total_cmp(&a.0));
        log::debug!("{} leads gave {} prospects", outlooks.len(), prospects.len());
        prospects.into_iter().map(|(_, prospect)| prospect).collect()
    }
}
