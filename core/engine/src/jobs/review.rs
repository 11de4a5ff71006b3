//! Compares a model with its references, and writes the fix.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use cadreview_geometry::{Mesher, Shape};
use cadreview_protocol::request::{ModelOptions, Review, is_brep_file, is_overlay_file};
use cadreview_protocol::result::{CloseUp, Edit, Finding, Message, Reviewed, Verdict};
use cadreview_report::{close_up, review_page};
use cadreview_review::{Brep, Design, Memory, Outcome, Subject, review, review_design, review_solid, spliced};
use cadreview_scad::{OwnFolders, Program, Source};
use cadreview_task::{Code, Deadline, Error, Progress, Result};
use parking_lot::Mutex;

use super::networks::Advisers;
use super::{model, overlay, references, trust};
use crate::host;
use crate::output::{refuse_to_overwrite, write_atomically, write_together};

const MOST_REFERENCES: usize = 24;

/// The meshes and the memory of the last review, if it was one that the next may resume.
static LAST: Mutex<Option<(Mesher, Option<Memory>)>> = Mutex::new(None);

/// Reads and meshes a STEP or BREP file.
pub type BrepReader = fn(&Path) -> Result<Brep>;

fn check(request: &Review) -> Result<()> {
    if !(1..=MOST_REFERENCES).contains(&request.references.len()) {
        return Err(Error::new(Code::Usage, format!("a review takes from 1 to {MOST_REFERENCES} references")));
    }
    if request.tolerance.is_some_and(|tolerance| tolerance <= 0.0) {
        return Err(Error::new(Code::Usage, "the tolerance must be above 0"));
    }
    let needs_program =
        request.fix.is_some() || request.overlay.is_some() || request.options != ModelOptions::default();
    if is_brep_file(&request.model) && needs_program {
        return Err(Error::in_file(
            Code::Usage,
            &request.model,
            "a solid has no program, so it takes no fix, no overlay and no parameters",
        ));
    }
    let names: BTreeSet<&str> = request.parameters.iter().map(|parameter| &*parameter.name).collect();
    if names.len() < request.parameters.len() || !names.is_empty() && !is_brep_file(&request.model) {
        return Err(Error::new(
            Code::Usage,
            "parameters go with a STEP or BREP model, and each needs a name of its own",
        ));
    }
    if request.fix.is_some() && !request.options.unsaved.is_empty() {
        return Err(Error::new(Code::Usage, "no fix is written for unsaved text; apply the findings' edits to it"));
    }
    if let Some(path) = request.overlay.as_ref().filter(|path| !is_overlay_file(path)) {
        return Err(Error::in_file(Code::Usage, path, "an overlay's name must end in .cadreview.scad"));
    }
    trust::refuse_stray_links(request)?;
    keep_from_fix(request, request.references.iter())?;
    keep_apart(request, [&request.model].into_iter().chain(&request.references).chain(&request.fix))
}

/// Fails if the report or the overlay would replace one of `others`.
fn keep_apart<'a>(request: &Review, mut others: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let outputs = || request.report.iter().chain(&request.overlay);
    others.try_for_each(|other| outputs().try_for_each(|output| refuse_to_overwrite(other, output)))
}

/// The fix may replace the model, and no other input.
fn keep_from_fix<'a>(request: &Review, mut inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    request.fix.as_ref().map_or(Ok(()), |fix| inputs.try_for_each(|input| refuse_to_overwrite(input, fix)))
}

pub fn run(request: &Review, read_brep: BrepReader, deadline: Deadline, progress: Progress) -> Result<Reviewed> {
    check(request)?;
    progress(0.0, "reading the model and the references");
    let advisers = if request.search_only { Advisers::none() } else { Advisers::wanted(&request.inference)? };
    let read = || references::read(&request.references, request.tolerance, &advisers, read_brep, deadline);
    let wants_plates = request.report.is_some() || request.close_ups;
    if is_brep_file(&request.model) {
        let (brep, givens) = rayon::join(|| read_brep(&request.model), read);
        let rebuild = |values: &BTreeMap<&str, f64>| {
            read_brep(host::rebuild(values)?.as_ref()).inspect_err(|cause| log::debug!("{cause}")).ok()
        };
        let design = Design { parameters: &request.parameters, rebuild: &rebuild };
        let outcome = match request.parameters[..] {
            [] => review_solid(&brep?, &givens?, wants_plates, deadline, progress),
            _ => review_design(brep?, &design, &givens?, wants_plates, deadline, progress),
        };
        return reported(request, outcome, None);
    }
    let program = model::load(&request.model, &request.options)?;
    keep_apart(request, (0..program.file_count()).map(|file| &program.source(file).path))?;
    keep_from_fix(request, (1..program.file_count()).map(|file| &program.source(file).path))?;
    let networks = advisers.networks();
    let mut last = LAST.lock().take().filter(|(mesher, _)| request.resume && !mesher.is_outdated()).unwrap_or_default();
    let (mesher, memory) = &mut last;
    let (subject, givens) = rayon::join(|| built(&program, mesher, deadline), read);
    let (networks, wants_differences) = (networks.as_ref().map(|it| it as _), request.overlay.is_some());
    let outcome = subject.and_then(|subject| {
        Ok(review(
            Subject { networks, wants_differences, ..subject },
            &givens?,
            memory,
            wants_plates,
            deadline,
            progress,
        ))
    });
    *LAST.lock() = request.resume.then_some(last);
    let mut outcome = outcome?;
    if let Some(output) = &request.fix {
        write_fix(&program, output, request.fix_includes, &mut outcome.reviewed)?;
    }
    if let Some(path) = &request.overlay {
        write_atomically(path, overlay::text(&request.model, &outcome.reviewed, &outcome.differences).as_bytes())?;
        outcome.reviewed.written.push(path.display().to_string());
    }
    reported(request, outcome, Some(&program))
}

fn reported(
    request: &Review,
    Outcome { mut reviewed, plates, .. }: Outcome,
    program: Option<&Program>,
) -> Result<Reviewed> {
    let wanted = plates.iter().filter(|_| request.close_ups);
    reviewed.close_ups = wanted.map(|plate| CloseUp { title: plate.title.clone(), svg: close_up(plate) }).collect();
    if let Some(path) = &request.report {
        let sources =
            program.into_iter().flat_map(|program| (0..program.file_count()).map(|file| program.source(file)));
        let own = OwnFolders::of(&request.model);
        let may_quote = |file: &Path| file == request.model || own.hold(file);
        let sources = sources.filter(|source| may_quote(&source.path));
        let sources: Vec<_> = sources.map(|source| (source.path.display().to_string(), &*source.text)).collect();
        let shown = trust::quotable(&reviewed, may_quote);
        write_atomically(
            path,
            review_page(&request.model.display().to_string(), &shown, &plates, &sources).as_bytes(),
        )?;
        reviewed.written.push(path.display().to_string());
    }
    Ok(reviewed)
}

pub(super) fn built<'a>(program: &Program, mesher: &'a Mesher, deadline: Deadline) -> Result<Subject<'a>> {
    let (root, messages) = model::evaluate(program, deadline)?;
    let warnings = messages.iter().filter(|message| matches!(message, Message::Warning(_))).count();
    match model::mesh(mesher, program, &root, deadline)? {
        Shape::Solid(mesh) => Ok(Subject {
            program: program.clone(),
            root,
            mesh,
            warnings,
            mesher,
            networks: None,
            wants_differences: false,
        }),
        Shape::Empty => Err(model::is_empty(&program.source(0).path)),
        Shape::Flat(_) => Err(Error::in_file(
            Code::Usage,
            &program.source(0).path,
            "the model is 2D and a review needs a solid; extrude it",
        )),
    }
}

fn write_fix(program: &Program, output: &Path, includes: bool, reviewed: &mut Reviewed) -> Result<()> {
    let name = |file: u32| program.source(file).path.display().to_string();
    let mut edits = BTreeMap::from([(0, Vec::<&Edit>::new())]);
    for change in reviewed
        .findings
        .iter()
        .filter_map(Finding::in_program)
        .map(|finding| &finding.change)
        .filter(|change| !change.edits.is_empty())
    {
        let file =
            (0..program.file_count()).find(|&file| name(file) == change.file).expect("findings are in the program");
        edits.entry(file).or_default().extend(&change.edits);
    }
    let own = OwnFolders::of(&program.source(0).path);
    let is_own = |file: u32| own.hold(&program.source(file).path);
    let (chosen, left_out): (Vec<_>, Vec<_>) =
        edits.into_iter().partition(|(file, _)| *file == 0 || includes && is_own(*file));
    let path = |file: u32| if file == 0 { output } else { &program.source(file).path };
    let fixed = chosen.iter().map(|(file, edits)| Ok((path(*file), fixed_bytes(program.source(*file), edits)?)));
    write_together(&fixed.collect::<Result<Vec<_>>>()?)?;
    reviewed.written.extend(chosen.iter().map(|(file, _)| path(*file).display().to_string()));
    if !left_out.is_empty() {
        let names: Vec<String> = left_out.iter().map(|(file, _)| name(*file)).collect();
        reviewed.verdict = Verdict::Differs;
        let remedy = match left_out.iter().all(|(file, _)| is_own(*file)) {
            true => "--fix-includes writes them",
            false => "--fix-includes writes only within the program's folder and the working folder",
        };
        reviewed.reason = Some(format!("The edits in {} were left out; {remedy}.", names.join(", ")));
    }
    Ok(())
}

/// The file's own bytes, which need not be UTF-8, with the edits applied.
fn fixed_bytes(source: &Source, edits: &[&Edit]) -> Result<Vec<u8>> {
    let bytes = fs::read(&source.path).map_err(|cause| Error::in_file(Code::Io, &source.path, cause))?;
    if !source.was_read_from(&bytes) {
        return Err(Error::in_file(
            Code::Io,
            &source.path,
            "the file changed during the review, so no fix was written",
        ));
    }
    Ok(spliced(&bytes, edits.iter().map(|edit| (edit.start..edit.end, &*edit.text))))
}
