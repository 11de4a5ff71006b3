//! Finds the best single edit to one state of the program, trying cheap kinds of guess first.

use cadreview_task::Progress;
use itertools::Itertools;
use rayon::prelude::*;

use super::forecast::{Forecast, Outlook};
use super::trial::{Bench, Trial};
use crate::lead::Lead;
use crate::propose::Proposer;
use crate::reference::Reference;

/// Fixed, so that the answer does not depend on the number of cores.
const BATCH: usize = 4;
const RIVALS: usize = 10;
/// In bits. A match that costs more may have a simpler explanation, so the search goes on.
const PLAUSIBLE: f64 = 13.0;
/// The trials that are kept while none matches.
const KEPT: usize = 4;
const SWEPT_KNOBS: usize = 10;

struct Prospect<'r> {
    lead: Lead,
    forecast: Forecast<'r>,
    /// Equal for knobs that move the same things in the same way.
    class: Option<i64>,
}

pub struct Round<'a, 'r> {
    bench: &'a Bench<'a, 'r>,
    references: &'r [Reference],
    /// The leads that turn one number of the program as it is, most suspect first.
    knobs: Vec<(Lead, Outlook<'r>)>,
    /// Finished trials that match.
    matches: Vec<Trial<'r>>,
    others: Vec<Trial<'r>>,
}

impl<'a, 'r> Round<'a, 'r> {
    /// The edits that match, or else the one that helps most: best first, each with its doubt in bits.
    pub fn run(bench: &'a Bench<'a, 'r>, references: &'r [Reference], progress: Progress) -> Vec<(f64, Trial<'r>)> {
        let mut round = Round { bench, references, knobs: Vec::new(), matches: Vec::new(), others: Vec::new() };
        let proposer = Proposer::new(bench.scene);
        progress(0.0, "trying numbers and conditions");
        round.pursue(proposer.slips(), 12);
        if !round.is_done() {
            progress(0.25, "trying other shapes and places");
            let gaps = crate::gaps::gaps(bench.scene.state);
            round.pursue(proposer.rewrites(round.knobs.iter().map(|knob| &knob.0), &gaps), 16);
            if !round.is_done() {
                progress(0.5, "looking for missing parts");
                round.pursue(proposer.additions(&gaps), 16);
            }
        }
        if round.matches.is_empty() {
            progress(0.75, "trying large changes");
            round.sweep();
        }
        round.outcome()
    }

    fn is_done(&self) -> bool {
        self.matches.iter().any(|trial| trial.price() < PLAUSIBLE)
    }

    fn pursue(&mut self, leads: Vec<Lead>, most_trials: usize) {
        let mut waiting = self.prospects(leads);
        let mut classes = Vec::new();
        for _ in 0..most_trials / BATCH {
            let mut count = 0;
            let is_next = |prospect: &mut Prospect| {
                let next = count < BATCH && prospect.class.is_none_or(|class| !classes.contains(&class));
                count += usize::from(next);
                classes.extend(prospect.class.filter(|_| next));
                next
            };
            let batch = waiting.extract_if(.., is_next).collect_vec();
            if let Some(gain) = self.try_all(&batch) {
                let cheapest = self.matches.iter().map(Trial::price).fold(f64::MAX, f64::min);
                // A lead cannot win if even the roundest numbers leave it dearer, and forecasts of removals run low.
                waiting.retain(|Prospect { lead, forecast, .. }| {
                    let least = if lead.knobs.is_empty() { 0.35 } else { 0.7 };
                    forecast.gain > least * gain && (lead.price)(&lead.start()) < cheapest + 4.0
                });
                waiting.truncate(RIVALS);
                self.try_all(&waiting);
                return;
            }
        }
    }

    /// Best first.
    fn prospects(&mut self, leads: Vec<Lead>) -> Vec<Prospect<'r>> {
        let scene = self.bench.scene;
        let (count, until) = (leads.len(), scene.workshop.deadline.within(scene.workshop.deadline.left() / 2));
        // Leads come likeliest first, and building needs its share of the time.
        let judge = |(n, lead): (usize, Lead)| Some((n, scene.outlook(&lead).filter(|_| !until.passed())?, lead));
        let in_time = leads.into_iter().enumerate().take_while(|_| !until.passed());
        let mut judged: Vec<_> = in_time.par_bridge().filter_map(judge).collect();
        if until.passed() {
            scene.workshop.note_cut_short();
        }
        judged.sort_by_key(|entry| entry.0);
        let mut prospects = Vec::new();
        for (_, outlook, lead) in judged {
            let is_knob = lead.knobs.len() == 1 && (lead.write)(&lead.start()).is_empty();
            for forecast in
                outlook.forecasts.iter().filter(|forecast| forecast.gain > -0.2 * scene.state.lineup.wrong())
            {
                let class =
                    is_knob.then_some((forecast.gain * 2.0).round() as i64 * 4096 + outlook.stake.total() as i64);
                prospects.push(Prospect { lead: lead.clone(), forecast: forecast.clone(), class });
            }
            if is_knob {
                self.knobs.push((lead, outlook));
            }
        }
        let suspicion = |outlook: &Outlook| outlook.stake.suspicion(&scene.state.lineup);
        self.knobs.sort_by(|a, b| suspicion(&b.1).total_cmp(&suspicion(&a.1)));
        let worth = |prospect: &Prospect| {
            let simplicity = 1.0 - (prospect.lead.price)(&prospect.lead.start()).min(40.0) / 200.0;
            prospect.forecast.gain * simplicity
        };
        prospects.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        log::debug!("{count} leads gave {} prospects", prospects.len());
        prospects
    }

    /// The least forecast gain among those that came to match.
    fn try_all(&mut self, prospects: &[Prospect<'r>]) -> Option<f64> {
        let bench = self.bench;
        let run = |Prospect { lead, forecast, .. }: &Prospect<'r>| {
            let trial = bench.attempt(lead, &forecast.values, &forecast.views)?;
            let first = bench.progress(&trial);
            let trial = if first > -0.15 { bench.improved(trial) } else { trial };
            log::debug!("forecast {:.0}, then {first:.2}, then {}", forecast.gain, self.describe(&trial));
            Some((forecast.gain, trial))
        };
        let trials: Vec<_> = prospects.par_iter().with_max_len(1).filter_map(run).collect();
        let gain = trials.iter().filter(|(_, trial)| trial.matches()).map(|(gain, _)| *gain).reduce(f64::min);
        self.keep(trials.into_iter().map(|(_, trial)| trial).collect());
        gain
    }

    fn describe(&self, trial: &Trial) -> String {
        let line =
            self.bench.scene.state.program.source(trial.lead.site.file).location(trial.lead.site.start as usize).line;
        let edits = trial.edits().iter().map(|edit| edit.text.split_whitespace().join(" ")).join(" … ");
        let (progress, wrong) = (self.bench.progress(trial), trial.state.lineup.wrong());
        format!(
            "{progress:.2} (cost {:.0}, {wrong:.0} wrong, {:.1} bits) on line {line}: {edits}",
            trial.cost(),
            trial.price()
        )
    }

    fn keep(&mut self, trials: Vec<Trial<'r>>) {
        let (matches, others): (Vec<_>, Vec<_>) = trials.into_iter().partition(Trial::matches);
        let finished = matches.into_par_iter().with_max_len(1).flat_map_iter(|trial| self.bench.finished(trial));
        self.matches.extend(finished.collect::<Vec<_>>());
        self.others.extend(others);
        let wrong = self.bench.scene.state.lineup.wrong();
        let burden = |trial: &Trial| trial.cost() + wrong * 0.004 * (trial.lead.price)(&trial.lead.start()).min(40.0);
        self.others.sort_by(|a, b| burden(a).total_cmp(&burden(b)));
        self.others.truncate(KEPT);
    }

    /// Builds the most suspect knobs at values far apart, for changes too large to forecast.
    fn sweep(&mut self) {
        let (bench, lineup) = (self.bench, &self.bench.scene.state.lineup);
        let suspects = self.knobs.iter().unique_by(|(_, outlook)| (outlook.stake.total() * 8.0) as i64);
        let suspects =
            suspects.take(SWEPT_KNOBS).filter(|(_, outlook)| outlook.stake.unsupported > 0.1 * lineup.extra());
        let settings = suspects.flat_map(|(lead, outlook)| {
            let (knob, across) = (lead.knobs[0], lineup.span() / outlook.speeds[0].max(1e-9));
            let by_share = [-0.45, -0.3, -0.15, 0.2, 0.45, 0.75, 1.1].map(|share| share * knob.magnitude);
            let by_place = [-0.2, -0.12, -0.05, 0.05, 0.12, 0.2, 0.3].map(|share| share * across);
            let changes = if knob.least < 0.0 && knob.magnitude < 0.15 * across { by_place } else { by_share };
            changes.map(|change| (lead, knob.start + change))
        });
        let attempt = |(lead, value): (&Lead, f64)| {
            let trial = bench.attempt(lead, &[value], &bench.scene.views)?;
            Some((trial.state.lineup.agreement(), lead.clone(), value, trial.state.lineup.views()))
        };
        let mut swept: Vec<_> = settings.collect_vec().into_par_iter().filter_map(attempt).collect();
        swept.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = swept.into_iter().take(2 * BATCH);
        let prospects = best.map(|(_, lead, value, views)| Prospect {
            lead,
            forecast: Forecast { values: vec![value], gain: 0.0, views },
            class: None,
        });
        self.try_all(&prospects.collect_vec());
        if self.matches.is_empty() && lineup.agreement() < 0.85 {
            let deadline = bench.scene.workshop.deadline;
            let relocated = std::mem::take(&mut self.others).into_iter().map(|mut trial| {
                let before = trial.cost();
                trial.state.lineup = trial.state.lineup.relocated(self.references, &trial.state.model, deadline);
                if trial.cost() < before { bench.improved(trial) } else { trial }
            });
            let relocated = relocated.collect();
            self.keep(relocated);
        }
    }

    fn outcome(mut self) -> Vec<(f64, Trial<'r>)> {
        let mut trials = std::mem::take(&mut self.matches);
        if trials.is_empty() {
            trials = std::mem::take(&mut self.others)
                .into_iter()
                .take(1)
                .flat_map(|trial| self.bench.finished(trial))
                .collect();
        }
        trials.iter().for_each(|trial| log::debug!("finished at {}", self.describe(trial)));
        let ranked = self.bench.doubts(&trials).into_iter().zip(trials).sorted_by(|a, b| a.0.total_cmp(&b.0));
        ranked.unique_by(|(_, trial)| trial.edits()).collect()
    }
}
