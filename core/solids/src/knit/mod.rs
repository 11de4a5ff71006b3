//! Generates solids that mate with the selected faces of a part.

pub mod build;
mod choose;
mod ease;
mod finish;
pub mod given;
mod report;
mod scad;
mod seat;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cadreview_engine::output::{refuse_to_overwrite, write_together};
use cadreview_geometry::{stl_bytes, three_mf_bytes};
use cadreview_inference::Knitter;
use cadreview_knit::encoding::values;
use cadreview_knit::fit::{Candidate, distinct, impossible};
use cadreview_knit::prompt::Role;
use cadreview_knit::sampling::{Sampler, Settings};
use cadreview_knit::{Program, Prompt};
use cadreview_protocol::request::Knit;
use cadreview_protocol::result::{Knitted, KnittedPart};
use cadreview_task::{Code, Deadline, Error, Progress, Result};
use itertools::Itertools;

use crate::files;
use choose::best_different;
pub use finish::Finished;
use given::Given;

const LONGEST_PROMPT: usize = 2000;
const MOST_PARTS: usize = 20;
const MOST_CLEARANCE: f64 = 10.0;
/// How many candidates OpenCASCADE may be given, for each part that is wanted.
const TRIES: usize = 12;
/// How many more parts are built when some have flaws.
const SECOND_CHOICES: usize = 2;

/// What came of one prompt.
pub struct Outcome {
    pub parts: Vec<Finished>,
    /// The best sample, before it was snapped.
    pub sampled: Option<Program>,
    pub sampling_time: Duration,
    pub timed_out: bool,
    /// Why the last candidate that failed did so.
    pub fault: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Knitting<'a> {
    pub knitter: &'a Knitter,
    pub given: &'a Given,
    pub prompt: &'a Prompt,
    pub settings: Settings,
}

impl Knitting<'_> {
    pub fn run(&self, count: usize, seed: u64, deadline: Deadline, progress: Progress) -> Result<Outcome> {
        let (Self { knitter, given, prompt, settings }, started) = (*self, Instant::now());
        let values = values(prompt, &given.scene.site);
        let denoiser = knitter.read(&given.scene.site, prompt, &values)?;
        let sampler = Sampler { denoiser: &denoiser, scene: &given.scene, prompt, values: &values, settings };
        let sampled = sampler.sample(seed, deadline, &|share, step| progress(0.6 * share, step))?;
        let sampling_time = started.elapsed();
        let mut candidates = sampler.candidates(&sampled.programs);
        // The others stopped early, and only stand in when the finalists fail.
        candidates.sort_by_key(|candidate| candidate.sample >= sampled.finalists);
        let best = candidates.first().map(|candidate| sampled.programs[candidate.sample].clone());
        let mut outcome =
            Outcome { parts: Vec::new(), sampled: best, sampling_time, timed_out: sampled.hurried, fault: None };
        let (mut sources, mut built): (Vec<&Candidate>, Vec<(f64, Finished)>) = Default::default();
        let mut tries = 0;
        for candidate in &candidates {
            let chosen = best_different(&built, count);
            let flawless = built.iter().filter(|(_, part)| part.flaws == 0.0).count();
            let is_settled = flawless >= count || built.len() >= count + SECOND_CHOICES;
            if chosen.len() == count && is_settled || tries == TRIES * count {
                break;
            }
            if deadline.passed() && tries > 0 {
                outcome.timed_out = true;
                break;
            }
            if sources.iter().all(|other| distinct(other, candidate)) {
                progress(0.6 + 0.4 * chosen.len() as f64 / count as f64, "building and checking the solid");
                log::debug!(
                    "sample {} costs {:.2}: {:?}",
                    candidate.sample,
                    candidate.cost,
                    candidate.program.features
                );
                tries += 1;
                match finish::finish(candidate, given, prompt) {
                    Ok(part) => {
                        sources.push(candidate);
                        built.push((candidate.cost, part));
                    }
                    Err(cause) => {
                        log::debug!("it is dropped: {cause}");
                        outcome.fault = Some(cause.message);
                    }
                }
            }
        }
        let chosen = best_different(&built, count);
        let ranked =
            built.into_iter().zip(0..).filter_map(|((_, part), n)| Some((chosen.iter().position(|&c| c == n)?, part)));
        outcome.parts = ranked.sorted_by_key(|(rank, _)| *rank).map(|(_, part)| part).collect();
        Ok(outcome)
    }
}

fn check(request: &Knit, count: usize, clearance: f64) -> Result<()> {
    let usage = |message: String| Err(Error::new(Code::Usage, message));
    if !request.prompt.chars().any(char::is_alphanumeric) {
        return usage("the prompt is empty: say what part to make, as in \"4 mm mounting plate\"".into());
    }
    if request.prompt.chars().count() > LONGEST_PROMPT {
        return Err(Error::new(Code::Limit, format!("the prompt is longer than {LONGEST_PROMPT} characters")));
    }
    if !(1..=MOST_PARTS).contains(&count) {
        return usage(format!("the count must be from 1 to {MOST_PARTS}"));
    }
    if !(0.0..=MOST_CLEARANCE).contains(&clearance) {
        return usage(format!("the clearance must be from 0 to {MOST_CLEARANCE} mm"));
    }
    if let Some(report) = &request.report {
        files::refuse_to_overwrite(&request.part, report)?;
        let mut outputs = request.output.iter().flat_map(|output| (1..=count).map(|n| numbered(output, n)));
        outputs.try_for_each(|output| refuse_to_overwrite(&output, report))?;
    }
    let Some(output) = &request.output else { return Ok(()) };
    if !["step", "stp", "brep", "stl", "3mf", "scad"].contains(&cadreview_geometry::extension(output).as_str()) {
        return Err(Error::in_file(
            Code::Usage,
            output,
            "the output's name must end in .step, .stp, .brep, .stl, .3mf or .scad",
        ));
    }
    (1..=count).try_for_each(|n| files::refuse_to_overwrite(&request.part, &numbered(output, n)))
}

fn numbered(output: &Path, number: usize) -> PathBuf {
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}."));
    name.push(output.extension().unwrap_or_default());
    if number == 1 { output.into() } else { output.with_file_name(name) }
}

pub fn run(request: &Knit, deadline: Deadline, progress: Progress) -> Result<Knitted> {
    let (count, prompt) =
        (request.count.unwrap_or(1), Prompt::parse(&request.prompt.chars().take(LONGEST_PROMPT).collect::<String>()));
    let clearance = request.clearance.or(prompt.first(Role::Clearance).map(|number| number.value)).unwrap_or(0.0);
    check(request, count, clearance)?;
    progress(0.0, "reading the part and the model");
    let read = || {
        let solid = files::part(&request.part, request.solid, &request.options, deadline)?;
        let faces = given::selection(&solid, &request.faces, &request.points)?;
        Given::new(solid, &faces, request.near.map(Into::into), clearance)
    };
    let (given, knitter) =
        rayon::join(read, || Knitter::load(request.inference.model.as_deref(), request.inference.device));
    let (given, knitter) = (given?, knitter?);
    let reason = impossible(&prompt, &given.scene.site);
    let mut knitted = Knitted {
        parts: Vec::new(),
        reason,
        clearance_mm: clearance,
        device: knitter.placement.device,
        timed_out: false,
    };
    if knitted.reason.is_some() {
        return report::write(request, &given, &[], &knitted).map(|()| knitted);
    }
    let usual = Settings::default();
    let settings =
        Settings { samples: usual.samples.max(6 * count), finalists: usual.finalists.max(2 * count), ..usual };
    let knitting = Knitting { knitter: &knitter, given: &given, prompt: &prompt, settings };
    let outcome =
        knitting.run(count, request.seed.unwrap_or(0), deadline, &|share, step| progress(0.15 + 0.85 * share, step))?;
    knitted.timed_out = outcome.timed_out;
    knitted.reason = match outcome.parts.len() {
        0 => Some(format!(
            "no sampled part fits all the selected faces: {}",
            outcome.fault.as_deref().unwrap_or("the samples were empty")
        )),
        found if found < count => Some(format!("the samples gave only {found} different parts that fit")),
        _ => None,
    };
    let mut files = Vec::new();
    for (part, number) in outcome.parts.iter().zip(1..) {
        let Some(output) = request.output.as_deref().map(|output| numbered(output, number)) else {
            knitted.parts.push(KnittedPart { step: Some(part.step.clone()), ..part.report.clone() });
            continue;
        };
        let (report, bytes) = as_file(part, &given, request, &output)?;
        knitted.parts.push(report);
        files.push((output, bytes));
    }
    write_together(&files)?;
    report::write(request, &given, &outcome.parts, &knitted).map(|()| knitted)
}

fn as_file(part: &Finished, given: &Given, request: &Knit, output: &Path) -> Result<(KnittedPart, Vec<u8>)> {
    let mesh = || part.solid.closed_mesh(given::DEFLECTION);
    let mut report = KnittedPart { file: Some(output.display().to_string()), ..part.report.clone() };
    let bytes = match cadreview_geometry::extension(output).as_str() {
        "stl" => stl_bytes(&mesh()?),
        "3mf" => three_mf_bytes(&mesh()?),
        "scad" => {
            let written = scad::written(part, given, request, output)?;
            report.parameters = Some(written.parameters);
            written.text.into_bytes()
        }
        "brep" => part.solid.shape.to_brep()?,
        _ => part.step.clone().into_bytes(),
    };
    Ok((report, bytes))
}
