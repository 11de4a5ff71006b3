//! Ancestral sampling of feature sets, guided in its late steps towards contact with the selected faces.

mod guidance;
mod transport;

use cadreview_task::{Deadline, Progress, Result};
use fastrand::Rng;
use fastrand_contrib::RngExt;
use itertools::Itertools;
use rayon::prelude::*;

use crate::encoding::{NOISE, OUTPUT_WIDTH, SLOTS, Sketch, Value, WIDTH, decode};
use crate::fit::{Candidate, Scene, obeying, ranked, snapped, tidied};
use crate::{Program, Prompt};
use guidance::Guide;

/// The size of a Langevin step, as a share of the noise's variance.
const LANGEVIN_STEP: f32 = 0.25;

/// A network that has read the site and the prompt.
pub trait Denoiser: Sync {
    /// `states` holds `SLOTS × WIDTH` numbers for each sample, and the result `SLOTS × OUTPUT_WIDTH`. The level of
    /// noise runs from 1 down to 0.
    fn denoise(&self, states: &[f32], level: f32) -> Result<Vec<f32>>;
}

/// The parts of the guidance, which ablations leave out.
#[derive(Clone, Copy)]
pub struct Guidance {
    /// Without it, neighbours are scored by their distance to the selected faces.
    pub optimiser: bool,
    /// Without it, the guiding sample replaces the prediction.
    pub search: bool,
    /// The fused Gromov-Wasserstein term.
    pub regulariser: bool,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub samples: usize,
    pub steps: usize,
    /// How many of the samples go on into the late steps.
    pub finalists: usize,
    pub late_steps: usize,
    /// Counting the sample itself.
    pub neighbours: usize,
    pub temperature: f64,
    pub guidance: Option<Guidance>,
}

impl Default for Settings {
    fn default() -> Self {
        let guidance = Some(Guidance { optimiser: true, search: true, regulariser: true });
        Self { samples: 96, steps: 10, finalists: 8, late_steps: 4, neighbours: 6, temperature: 0.9, guidance }
    }
}

pub struct Sampler<'a> {
    pub denoiser: &'a dyn Denoiser,
    pub scene: &'a Scene,
    pub prompt: &'a Prompt,
    pub values: &'a [Value],
    pub settings: Settings,
}

/// One sample on its way. It has its own random numbers, so that the number of threads changes nothing.
#[derive(Clone)]
struct Chain {
    state: Vec<f32>,
    prediction: Sketch,
    rng: Rng,
}

pub struct Sampled {
    /// The finalists, best first as they went into the late steps, and then the rest.
    pub programs: Vec<Program>,
    pub finalists: usize,
    /// Whether the deadline cut the steps short.
    pub hurried: bool,
}

/// The weights of the signal and of the noise at a level.
fn mix(level: f32) -> (f32, f32) {
    let ratio = (NOISE[1] * (NOISE[0] / NOISE[1]).powf(f64::from(level))) as f32;
    (1.0 / ratio.hypot(1.0), ratio / ratio.hypot(1.0))
}

fn normal(rng: &mut Rng) -> f32 {
    rng.f32_normal(0.0, 1.0)
}

impl Chain {
    /// DDPM's step, from the state and the predicted clean sample.
    fn step(&mut self, from: f32, to: f32) {
        let ((signal, noise), (next_signal, next_noise)) = (mix(from), mix(to));
        let kept = (next_noise / next_signal) / (noise / signal);
        for (x, clean) in self.state.iter_mut().zip(self.prediction.state()) {
            let old_noise = (*x - signal * clean) / noise;
            *x = next_signal * clean
                + next_noise * (kept * old_noise + (1.0 - kept * kept).sqrt() * normal(&mut self.rng));
        }
    }

    fn neighbour(&mut self, level: f32) -> Self {
        let ((signal, noise), mut rng) = (mix(level), self.rng.fork());
        let moved = |(x, clean): (&f32, f32)| {
            x - LANGEVIN_STEP * (x - signal * clean) + (2.0 * LANGEVIN_STEP).sqrt() * noise * normal(&mut rng)
        };
        Self {
            state: self.state.iter().zip(self.prediction.state()).map(moved).collect(),
            prediction: self.prediction.clone(),
            rng,
        }
    }
}

impl Sampler<'_> {
    pub fn sample(&self, seed: u64, deadline: Deadline, progress: Progress) -> Result<Sampled> {
        let Settings { samples, steps, finalists, late_steps, .. } = self.settings;
        let level = |step: usize| 1.0 - step as f32 / (steps - 1) as f32;
        let mut seeds = Rng::with_seed(seed);
        let start = |_| {
            let mut rng = seeds.fork();
            let prediction = Sketch { envelope: self.scene.site.whole, slots: Default::default() };
            Chain { state: (0..SLOTS * WIDTH).map(|_| normal(&mut rng)).collect(), prediction, rng }
        };
        let (mut chains, mut rest) = ((0..samples).map(start).collect_vec(), Vec::new());
        self.predict(&mut chains, 1.0)?;
        let mut done = 1;
        while done < steps && !deadline.passed() {
            progress(done as f64 / steps as f64, "sampling");
            if done == steps - late_steps {
                chains = self.best_first(chains);
                rest = chains.split_off(finalists.min(chains.len()));
            }
            match self.settings.guidance.filter(|_| done >= steps - late_steps) {
                Some(guidance) => self.guided_step(&mut chains, level(done - 1), level(done), guidance)?,
                None => {
                    chains.iter_mut().for_each(|chain| chain.step(level(done - 1), level(done)));
                    self.predict(&mut chains, level(done))?;
                }
            }
            done += 1;
        }
        let programs = chains.iter().chain(&rest).map(|chain| self.program(chain)).collect();
        Ok(Sampled { programs, finalists: chains.len(), hurried: done < steps })
    }

    fn program(&self, chain: &Chain) -> Program {
        tidied(&chain.prediction, &self.scene.borrowed)
    }

    /// One batch for all chains.
    fn predict(&self, chains: &mut [Chain], level: f32) -> Result<()> {
        let output =
            self.denoiser.denoise(&chains.iter().flat_map(|chain| chain.state.iter().copied()).collect_vec(), level)?;
        chains.par_iter_mut().zip(output.par_chunks(SLOTS * OUTPUT_WIDTH)).for_each(|(chain, output)| {
            chain.prediction = decode(output, self.values, self.prompt, self.settings.temperature, &mut chain.rng);
        });
        Ok(())
    }

    fn best_first(&self, chains: Vec<Chain>) -> Vec<Chain> {
        let programs = chains.iter().map(|chain| self.program(chain)).collect_vec();
        let order = self.candidates(&programs).iter().map(|candidate| candidate.sample).collect_vec();
        let unusable = (0..chains.len()).filter(|n| !order.contains(n));
        order.iter().copied().chain(unusable).map(|n| chains[n].clone()).collect()
    }

    /// The programs snapped to the selected faces, best first.
    pub fn candidates(&self, programs: &[Program]) -> Vec<Candidate> {
        let candidate = |(n, program)| {
            Candidate::new(
                n,
                snapped(&obeying(program, self.scene, self.prompt), self.scene),
                program,
                self.scene,
                self.prompt,
            )
        };
        ranked(programs.par_iter().enumerate().filter_map(candidate).collect())
    }

    fn guided_step(&self, chains: &mut [Chain], from: f32, to: f32, guidance: Guidance) -> Result<()> {
        let guides: Vec<Guide> =
            chains.par_iter().map(|chain| Guide::new(&self.program(chain), self.scene, guidance)).collect();
        let neighbours = if guidance.search { self.settings.neighbours } else { 1 };
        let mut all = Vec::new();
        for (chain, guide) in chains.iter_mut().zip(&guides) {
            if !guidance.search {
                chain.prediction = chain.prediction.changed_to(&guide.program);
            }
            chain.step(from, to);
            all.extend((1..neighbours).map(|_| chain.neighbour(to)));
            all.push(chain.clone());
        }
        self.predict(&mut all, to)?;
        chains.par_iter_mut().zip(&guides).zip(all.par_chunks(neighbours)).for_each(|((chain, guide), found)| {
            let scored = found.iter().map(|neighbour| (guide.score(&self.program(neighbour), self.scene), neighbour));
            if let Some((_, best)) = scored.min_by(|a, b| a.0.total_cmp(&b.0)) {
                *chain = best.clone();
            }
        });
        Ok(())
    }
}
