//! All the files of one object: its program, its references, its wrong programs, and what the networks learn from them.

use std::path::Path;
use std::time::Duration;

use cadreview_geometry::{Mesher, Shape, stl_bytes};
use cadreview_review::{Classroom, Fault, Given, Lesson, Mistake, Networks, Table};
use cadreview_samples::chance::Chance;
use cadreview_scad::{MessageKind, Options, Program};
use cadreview_task::{Code, Deadline, Error, Result};
use cadreview_views::draw::png;
use cadreview_views::{Camera, PATCH, Style, Surface, Tracing, patches};
use fastrand::Rng;
use image::RgbImage;
use itertools::Itertools;

use crate::clutter::cluttered;
use crate::mistakes::spoil;
use crate::packing::packed;
use crate::pictures::{Look, camera};
use crate::{Case, DataType, FORMAT, INDEX, Record};

const RIGHT: &str = "right.scad";
const MOST_TRIANGLES: usize = 12_000;
const MOST_TIME: Duration = Duration::from_secs(40);
/// Edits that are tried for each error, since many change nothing that shows.
const TRIES: usize = 3;
/// Of a picture's points, of the object and of its clutter.
const POINTS: usize = 110;
pub const NO_ERROR: &str = "The model matches its references.";

pub struct Task<'a> {
    pub text: String,
    pub data_type: DataType,
    pub seed: u64,
    /// How many errors to try.
    pub errors: usize,
    pub networks: Option<Networks<'a>>,
}

/// Names and contents, with the index last. The program must stand alone.
pub fn files_of(path: &Path, task: Task) -> Result<Vec<(String, Vec<u8>)>> {
    let (rng, deadline, mesher) = (&mut Rng::with_seed(task.seed), Deadline::after(MOST_TIME), Mesher::default());
    let unfit = |cause: &str| Error::in_file(Code::Usage, path, cause);
    let program = Program::from_text(path, task.text.clone(), &Options::default())?;
    if program.file_count() > 1 {
        return Err(unfit("it needs other files"));
    }
    let run = program.evaluate(deadline)?;
    let surface = match mesher.mesh(&run.root, deadline).map_err(|failure| unfit(&failure.error.message))? {
        Shape::Solid(mesh) if mesh.triangles.len() <= MOST_TRIANGLES => Surface::new(mesh),
        _ => return Err(unfit(&format!("it makes no solid of up to {MOST_TRIANGLES} triangles"))),
    };
    let (mut files, mut givens, mut samples) = (Vec::new(), Vec::new(), Vec::new());
    let style = rng.weighted(&[
        (4.0, Some(Style::SeeThrough)),
        (0.5, Some(Style::Opaque)),
        (4.5, Some(Style::Shaded)),
        (1.0, None),
    ]);
    if let Some(style) = style {
        let (look, size, first) =
            (Look::new(style, rng), (rng.u32(760..1000), rng.u32(620..720)), rng.between(0.0, 360.0));
        for n in 0..3 {
            let camera = camera(&surface, size, (n, first), rng);
            let clean = look.picture(&surface, &camera, size);
            let tracing = Tracing::new(&clean, false, None).ok_or_else(|| unfit("its picture is blank"))?;
            let mut shown = clean;
            if n == 0 && rng.chance(if style == Style::Shaded { 0.9 } else { 0.3 }) {
                let picture = cluttered(shown.clone(), &surface, &camera, look.is_dark(), rng);
                samples.extend(line_sample(&picture, Some(&tracing), rng));
                shown = if style == Style::Shaded && rng.bool() { picture } else { shown };
            } else if n == 0 {
                samples.extend(line_sample(&shown, None, rng));
            }
            files.push((format!("view{}.png", n + 1), png(&shown)));
            givens.push((Given::of_tracing(path, tracing, None), Some::<(Camera, Style)>((camera, style))));
        }
    } else {
        files.push(("shape.stl".to_owned(), stl_bytes(&surface.mesh)));
        givens.push((Given::of_mesh(path, surface.mesh.clone(), None), None));
    }
    let references = files.iter().map(|file| file.0.clone()).collect_vec();
    let warnings = run.messages.iter().filter(|message| message.kind == MessageKind::Warning).count();
    let classroom = Classroom::new((run.root, warnings), &mesher, givens, task.networks, deadline)
        .ok_or_else(|| unfit("it takes too long to build"))?;
    let (mut cases, first) = (Vec::new(), rng.usize(..9));
    for n in 0..task.errors {
        let views =
            if rng.chance(if style == Some(Style::Shaded) { 0.45 } else { 0.15 }) { 1 } else { references.len() };
        let more = if rng.chance(0.12) { rng.usize(1..=2) } else { 0 };
        // The right program is a case only once.
        let fault = Fault::ALL.get((first + n) % if n < 9 { 9 } else { 8 }).copied();
        let attempt = |_| {
            let (mut wrong, mut mistakes) = (program.clone(), Vec::<Mistake>::new());
            for k in 0..fault.map_or(0, |_| 1 + more) {
                let fault = if k == 0 { fault? } else { rng.pick(&Fault::ALL) };
                (wrong, mistakes) = spoil((&wrong, &mistakes), fault, surface.bounds.size().max(), rng)?;
            }
            Some((classroom.lesson(&wrong, &mistakes, views)?, wrong))
        };
        let Some((Lesson { tables, finding }, wrong)) = (0..TRIES).find_map(attempt) else { continue };
        samples.push(tables);
        if finding.is_some() || fault.is_none() {
            let name = format!("{}.scad", n + 1);
            files.push((name.clone(), wrong.source(0).text.clone().into_bytes()));
            cases.push(Case {
                program: name,
                references: references[..views].to_vec(),
                kind: finding.as_ref().map_or("none", |finding| &finding.change.kind).to_owned(),
                block: finding.as_ref().map(|finding| finding.change.block),
                blocks: wrong.blocks(0).iter().map(|block| [block.line, block.end_line]).collect(),
                feedback: finding.map_or(NO_ERROR.to_owned(), |finding| finding.feedback),
            });
        }
    }
    let record = Record { format: FORMAT, data_type: task.data_type, correct_code: RIGHT.into(), cases };
    files.extend([
        (RIGHT.to_owned(), task.text.into_bytes()),
        ("samples.safetensors".to_owned(), packed(&samples)),
        (INDEX.to_owned(), serde_json::to_vec_pretty(&record).expect("a record holds only text and integers")),
    ]);
    Ok(files)
}

/// Some points of a picture, each with whether the `clean` picture lacks it, whether the rules would drop it, and how
/// many points it stands for.
fn line_sample(picture: &RgbImage, clean: Option<&Tracing>, rng: &mut Rng) -> Option<Vec<Table>> {
    let (picture, tracing, ruled_out) = Tracing::unsifted(picture, false)?;
    let is_clutter = |&n: &usize| {
        let point = &tracing.points[n];
        let is_it = |own: &cadreview_views::LinePoint| {
            (own.pixel - point.pixel).norm_squared() < 2.3 && own.heading.perp(&point.heading).abs() < 0.45
        };
        clean.is_some_and(|clean| !clean.points.iter().any(is_it))
    };
    if clean.is_some_and(|clean| clean.size != tracing.size) {
        return None;
    }
    let clear = tracing.points.iter().positions(|point| point.clear).collect_vec();
    let (clutter, object): (Vec<_>, Vec<_>) = clear.into_iter().partition(is_clutter);
    let chosen = [(object, 0.0), (clutter, 1.0)].into_iter().flat_map(|(all, label)| {
        let weight = (all.len() as f64 / POINTS as f64).max(1.0);
        rng.choose_multiple(all, POINTS).into_iter().map(move |n| (n, label, weight))
    });
    let chosen = chosen.collect_vec();
    let values = patches(&picture, tracing.shaded, chosen.iter().map(|&(n, ..)| &tracing.points[n]));
    let labels = chosen.iter().map(|&(n, label, weight)| [label, f64::from(ruled_out[n]), weight]);
    Some(vec![Table { name: "patches", width: PATCH, values }, Table::new("clutter", 3, labels)])
}
