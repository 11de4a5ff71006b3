//! Reviews the cases in a folder, and reports the measures of the CADReview paper.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cadreview_cases::measures::{Cloud, bert_score, jensen_shannon, minimum_matching, rouge_l};
use cadreview_cases::{Case, DataType, INDEX, NO_ERROR, Record};
use cadreview_geometry::{Mesher, parse_file};
use cadreview_inference::Language;
use cadreview_protocol::request::{ModelOptions, ReviewEvaluate, Without};
use cadreview_protocol::result::{ProgramFinding, ReviewEvaluation, ReviewMetrics, Verdict};
use cadreview_review::{Subject, guess, is_same_shape, review, spliced};
use cadreview_scad::Program;
use cadreview_task::{Code, Deadline, Error, Progress, Result};
use itertools::Itertools;
use serde_json::json;

use super::networks::Advisers;
use super::review::built;
use super::review_dataset::files_in;
use super::{model, references};
use crate::limits::REVIEW_SECONDS;
use crate::output::{refuse_to_overwrite, write_atomically};

const CONFIDENT: f64 = 0.9;

struct Graded {
    data_type: DataType,
    is_right: bool,
    is_confident: bool,
    is_repaired: bool,
    rouge_l: f64,
    bert_score: f64,
    /// Of the right program and of the fixed one, if that builds.
    clouds: Option<(Cloud, Cloud)>,
    seconds: f64,
    record: serde_json::Value,
}

fn deadline() -> Deadline {
    Deadline::after(Duration::from_secs_f64(REVIEW_SECONDS))
}

pub fn run(request: &ReviewEvaluate, progress: Progress) -> Result<ReviewEvaluation> {
    let indexes = files_in(&request.cases, |path| path.ends_with(INDEX))?;
    let records: Vec<Record> = indexes.iter().map(|path| parse_file(path, Record::parse)).try_collect()?;
    let all = indexes
        .iter()
        .zip(&records)
        .flat_map(|(index, record)| record.cases.iter().map(move |case| (index, record, case)));
    let all = all.collect_vec();
    let count = request.sample.unwrap_or(all.len()).min(all.len());
    if count == 0 {
        return Err(Error::in_file(
            Code::Usage,
            &request.cases,
            format!("there is no {INDEX} with a case in this folder"),
        ));
    }
    request
        .records
        .iter()
        .cartesian_product(&indexes)
        .try_for_each(|(output, index)| refuse_to_overwrite(index, output))?;
    let advisers = if request.without == Some(Without::Networks) {
        Advisers::none()
    } else {
        Advisers::required(&request.inference)?
    };
    let (language, mut graded) = (Language::load()?, Vec::new());
    for n in 0..count {
        progress(n as f64 / count as f64, "reviewing cases");
        let (index, record, case) = all[n * all.len() / count];
        graded.push(grade(index, record, case, (&advisers, &language), request.without)?);
    }
    if let Some(path) = &request.records {
        let records = graded.iter().map(|one| &one.record).collect_vec();
        write_atomically(path, &serde_json::to_vec_pretty(&records).expect("records hold only text and numbers"))?;
    }
    let of = |data_type: DataType| metrics(&graded.iter().filter(|one| one.data_type == data_type).collect_vec());
    let all = metrics(&graded.iter().collect_vec()).expect("there are cases");
    Ok(ReviewEvaluation { all, machine_made: of(DataType::Cube), human_made: of(DataType::Real) })
}

/// The findings, and whether the program was called right.
fn answer(
    program: &Program,
    files: &[PathBuf],
    advisers: &Advisers,
    without: Option<Without>,
) -> Result<(Vec<ProgramFinding>, bool)> {
    let (mesher, networks, deadline) = (Mesher::default(), advisers.networks(), deadline());
    let subject = Subject { networks: networks.as_ref().map(|it| it as _), ..built(program, &mesher, deadline)? };
    let no_solids = |path: &Path| Err(Error::in_file(Code::Usage, path, "a case's references are pictures or meshes"));
    let givens = references::read_afresh(files, advisers, no_solids, deadline)?;
    if without == Some(Without::Search) {
        let finding = guess(subject, &givens, deadline);
        let is_called_right = finding.is_none();
        return Ok((finding.into_iter().collect(), is_called_right));
    }
    let reviewed = review(subject, &givens, &mut None, false, deadline, &|_, _| {}).reviewed;
    let findings = reviewed.findings.iter().filter_map(|finding| finding.in_program().cloned());
    Ok((findings.collect(), reviewed.verdict == Verdict::Match))
}

fn grade(
    index: &Path,
    record: &Record,
    case: &Case,
    (advisers, language): (&Advisers, &Language),
    without: Option<Without>,
) -> Result<Graded> {
    let load = |name: &str| model::load(&index.with_file_name(name), &ModelOptions::default());
    let files = case.references.iter().map(|name| index.with_file_name(name)).collect_vec();
    let started = Instant::now();
    let wrong = load(&case.program)?;
    let (findings, is_called_right) = answer(&wrong, &files, advisers, without)?;
    let seconds = started.elapsed().as_secs_f64();
    let own_file = wrong.source(0).path.display().to_string();
    let edits = findings.iter().filter(|it| it.change.file == own_file).flat_map(|finding| &finding.change.edits);
    let fixed = spliced(wrong.source(0).text.as_bytes(), edits.map(|edit| (edit.start..edit.end, &*edit.text)));
    let (fixed, right) = (String::from_utf8_lossy(&fixed).into_owned(), load(&record.correct_code)?);
    let mesh = |program: &Program| built(program, &Mesher::default(), deadline()).map(|subject| subject.mesh);
    let (truth, made) = (mesh(&right)?, wrong.with_text(0, fixed.clone()).and_then(|it| mesh(&it)).ok());
    let first = findings.first();
    let kind = first.map_or(if is_called_right { "none" } else { "" }, |finding| &finding.change.kind);
    let block = first.map(|finding| finding.change.block);
    // A missing block has no number.
    let is_right = kind == case.kind && (kind == "missing_block" || block == case.block);
    let feedback = first.map_or(if is_called_right { NO_ERROR } else { "" }, |finding| &finding.feedback);
    let confidence = first.map(|finding| finding.confidence);
    log::debug!("{own_file}: {} in {:?}, and {kind} in {block:?} was found in {seconds:.2} s", case.kind, case.block);
    let side = |kind: &str, block: Option<usize>, feedback: &str, code: &str| json!({"type": kind, "block": block, "feedback": feedback, "correct_code": code});
    Ok(Graded {
        data_type: record.data_type,
        is_right,
        is_confident: confidence.is_some_and(|confidence| confidence >= CONFIDENT),
        is_repaired: made.as_ref().is_some_and(|made| is_same_shape(made, &truth)),
        rouge_l: rouge_l(feedback, &case.feedback),
        bert_score: bert_score(&language.meanings(feedback)?, &language.meanings(&case.feedback)?),
        clouds: made.map(|made| (Cloud::new(&truth), Cloud::new(&made))),
        seconds,
        record: json!({
            "data_type": record.data_type,
            "program": own_file,
            "confidence": confidence,
            "seconds": seconds,
            "pred": side(kind, block, feedback, &fixed),
            "gt": side(&case.kind, case.block, &case.feedback, &right.source(0).text),
        }),
    })
}

fn metrics(graded: &[&Graded]) -> Option<ReviewMetrics> {
    let mean = |of: fn(&Graded) -> f64| graded.iter().map(|one| of(one)).sum::<f64>() / graded.len() as f64;
    let pairs = graded.iter().filter_map(|one| one.clouds.as_ref()).map(|(truth, made)| (truth, made)).collect_vec();
    let over_pairs = |measure: fn(&[(&Cloud, &Cloud)]) -> f64| (!pairs.is_empty()).then(|| measure(&pairs));
    Some(ReviewMetrics {
        median_seconds: graded.iter().map(|one| one.seconds).sorted_by(f64::total_cmp).nth(graded.len() / 2)?,
        mean_seconds: mean(|one| one.seconds),
        cases: graded.len(),
        accuracy: mean(|one| one.is_right.into()),
        rouge_l: mean(|one| one.rouge_l),
        bert_score: mean(|one| one.bert_score),
        chamfer_distance: over_pairs(|pairs| pairs.iter().map(|(a, b)| a.chamfer(b)).sum::<f64>() / pairs.len() as f64),
        minimum_matching_distance: over_pairs(minimum_matching),
        jensen_shannon_divergence: over_pairs(jensen_shannon),
        invalid_ratio: mean(|one| one.clouds.is_none().into()),
        repaired: mean(|one| one.is_repaired.into()),
        confident: graded.iter().filter(|one| one.is_confident).count(),
        confident_and_right: graded.iter().filter(|one| one.is_confident && one.is_right).count(),
    })
}
