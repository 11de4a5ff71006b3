//! Knits a mate for each pair in a folder, and measures it as the CADKnitter paper does.

use std::path::{Path, PathBuf};

use cadreview_brep::contacts::{TOLERANCE, contacts, interferences};
use cadreview_brep::{Shape, Solid};
use cadreview_geometry::Vec3;
use cadreview_inference::Knitter;
use cadreview_knit::Prompt;
use cadreview_knit::sampling::Settings;
use cadreview_protocol::request::{Ablation, Evaluate, Source};
use cadreview_protocol::result::{Evaluation, Metrics};
use cadreview_task::{Code, Deadline, Error, Progress, Result};
use itertools::Itertools;

use crate::case::{CASE, Case, MATE, PART};
use crate::files;
use crate::knit::Knitting;
use crate::knit::build::build;
use crate::knit::given::{DEFLECTION, Given, selection};

const POINTS: usize = 2000;

/// Of one valid solid.
struct Measured {
    chamfer: f64,
    proximity: f64,
    intersection: f64,
    touches_all: bool,
}

pub fn run(request: &Evaluate, deadline: Deadline, progress: Progress) -> Result<Evaluation> {
    let entries = std::fs::read_dir(&request.cases).map_err(|cause| Error::in_file(Code::Io, &request.cases, cause))?;
    let folders: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|folder| folder.join(CASE).is_file()).sorted().collect();
    if folders.is_empty() {
        return Err(Error::in_file(Code::Usage, &request.cases, format!("no folder in it has a {CASE}")));
    }
    let knitter = Knitter::load(request.inference.model.as_deref(), request.inference.device)?;
    let (mut sampled, mut snapped, mut seconds) = (Vec::new(), Vec::new(), Vec::new());
    for (n, folder) in folders.iter().enumerate() {
        progress(n as f64 / folders.len() as f64, "knitting the cases");
        let (case, part, mate) = (Case::read(folder)?, solid(folder, PART)?, solid(folder, MATE)?);
        let faces =
            selection(&part, &case.faces, &[]).map_err(|error| Error::in_file(error.code, folder, error.message))?;
        let given = Given::new(part, &faces, (!request.plain).then(|| case.near.into()), 0.0)?;
        let prompt = Prompt::parse(if request.plain { &case.plain } else { &case.sized });
        let knitting =
            Knitting { knitter: &knitter, given: &given, prompt: &prompt, settings: settings(request.without) };
        let outcome = knitting.run(1, request.seed.unwrap_or(0), deadline, &|_, _| {})?;
        seconds.push(outcome.sampling_time.as_secs_f64());
        let scene = &given.scene;
        let raw = outcome
            .sampled
            .and_then(|program| build(&program.pieces(&scene.borrowed), &scene.site.frame.to_world()).ok());
        let raw = raw.and_then(|shape| shape.solids().ok()?.into_iter().exactly_one().ok()).filter(Shape::is_valid);
        if let Some(shape) = raw {
            sampled.push(measure(&Solid::new(String::new(), shape)?, &mate, &given)?);
        }
        if let Some(part) = outcome.parts.first() {
            snapped.push(measure(&part.solid, &mate, &given)?);
        }
    }
    seconds.sort_by(f64::total_cmp);
    let cases = folders.len();
    Ok(Evaluation {
        cases,
        sampled: metrics(&sampled, cases),
        snapped: metrics(&snapped, cases),
        sampling_seconds: seconds[cases / 2],
    })
}

fn solid(folder: &Path, name: &str) -> Result<Solid> {
    files::one_solid(&Source::File(folder.join(name)), None)
}

fn settings(without: Option<Ablation>) -> Settings {
    let mut settings = Settings::default();
    settings.guidance = settings.guidance.filter(|_| without != Some(Ablation::Guidance));
    if let Some(guidance) = &mut settings.guidance {
        guidance.optimiser = without != Some(Ablation::Optimiser);
        guidance.search = without != Some(Ablation::Search);
        guidance.regulariser = without != Some(Ablation::Regulariser);
    }
    settings
}

/// Lengths are in units that make the given part span -1 to 1.
fn measure(made: &Solid, mate: &Solid, given: &Given) -> Result<Measured> {
    let unit = given.solid.bounds.size().max() / 2.0;
    let cloud = |solid: &Solid| -> Result<Vec<Vec3>> {
        let points = solid.mesh(DEFLECTION)?.scatter(POINTS);
        let centre = points.iter().map(|(point, _)| point).sum::<Vec3>() / points.len() as f64;
        Ok(points.iter().map(|(point, _)| (point - centre) / unit).collect())
    };
    let (ours, theirs) = (cloud(made)?, cloud(mate)?);
    let one_way = |from: &[Vec3], to: &[Vec3]| {
        from.iter().map(|a| to.iter().map(|b| (a - b).norm_squared()).fold(f64::MAX, f64::min).sqrt()).sum::<f64>()
            / from.len() as f64
    };
    let (seats, solids) = (&given.scene.seats, [&given.solid, made]);
    let shell = Shape::compound(made.faces.iter().map(|face| &face.shape))?;
    let gaps: Vec<f64> = seats.iter().map(|seat| given.solid.faces[seat.face].shape.distance(&shell)).try_collect()?;
    let touched = contacts(&solids, TOLERANCE, &|_, _| {})?;
    Ok(Measured {
        chamfer: (one_way(&ours, &theirs) + one_way(&theirs, &ours)) / 2.0,
        proximity: gaps.iter().sum::<f64>() / gaps.len() as f64 / unit,
        intersection: interferences(&solids, TOLERANCE)?.first().map_or(0.0, |found| found.volume)
            / made.shape.volume()?,
        touches_all: seats.iter().all(|seat| touched.iter().any(|contact| contact.pair[0].face == seat.face)),
    })
}

fn metrics(valid: &[Measured], cases: usize) -> Metrics {
    let mean = |value: fn(&Measured) -> f64| {
        (!valid.is_empty()).then(|| valid.iter().map(value).sum::<f64>() / valid.len() as f64)
    };
    Metrics {
        chamfer_distance: mean(|one| one.chamfer),
        proximity: mean(|one| one.proximity),
        intersection_volume: mean(|one| one.intersection),
        valid_ratio: valid.len() as f64 / cases as f64,
        contact_ratio: valid.iter().filter(|one| one.touches_all).count() as f64 / cases as f64,
    }
}
