//! Laying a model on a drawing: which view shows it from where, and what the dimensions say of it.

mod aspects;
mod callout;
mod gauge;
mod loose;
mod projections;
mod rings;
mod section;
mod tracing;

use cadreview_drawing::{Sheet, Unit};
use cadreview_protocol::result;
use cadreview_task::Deadline;
use cadreview_views::Style;
use itertools::Itertools;
use rayon::prelude::*;

use self::aspects::Survey;
pub use self::callout::{Callout, Check};
pub use self::gauge::Gauge;
use crate::model::Model;
use crate::reference::{Freedom, Picture, PictureView, Pose, Sighting, View};

/// A view that nothing ties to the others is taken to show the part only if this much of it agrees.
const LINED_UP: f64 = 0.8;
/// The same for a further page, which may be another part's.
const SAME_PART: f64 = 0.6;

/// One page of a drawing, with the model laid on it.
pub struct Laid {
    /// For each of the sheet's views, unless it could not be lined up.
    pub pictures: Vec<Option<Picture>>,
    pub views: Vec<result::View>,
    pub unit: Unit,
    agreement: f64,
}

/// The pages of one file. Those that show another part get no pictures.
pub fn lay(sheets: &[Sheet], model: &Model, ignored_mm: f64, deadline: Deadline) -> Vec<Laid> {
    let survey = Survey::new(model);
    let mut pages: Vec<Laid> =
        sheets.iter().zip(1..).map(|(sheet, page)| lay_page(sheet, page, &survey, ignored_mm, deadline)).collect();
    let best = pages.iter().map(|laid| laid.agreement).fold(0.0, f64::max);
    for laid in pages.iter_mut().filter(|laid| laid.agreement < best.min(SAME_PART.max(best - 0.3))) {
        laid.pictures.iter_mut().for_each(|picture| *picture = None);
        laid.views.iter_mut().for_each(|view| (view.kind, view.agreement) = (result::ViewKind::Unknown, None));
    }
    pages
}

/// Where nothing names it, the unit in which the drawn part is nearer to the model's size.
fn unit(sheet: &Sheet, model: &Model) -> Unit {
    let drawn = sheet.views.iter().filter_map(|view| Some(view.bounds.diagonal() / view.scale?)).fold(0.0, f64::max);
    let by_size = if drawn > 0.0 && model.diagonal() > 8.0 * drawn { Unit::Inch } else { Unit::Millimetre };
    sheet.unit.unwrap_or(by_size)
}

fn agreement(sightings: &[Sighting]) -> f64 {
    let sum = |of: fn(&Sighting) -> f64| sightings.iter().map(of).sum::<f64>();
    1.0 - sum(|it| it.comparison.wrong()) / sum(|it| it.comparison.total).max(1.0)
}

fn lay_page(sheet: &Sheet, page: usize, survey: &Survey, ignored_mm: f64, deadline: Deadline) -> Laid {
    let (model, unit) = (survey.model, unit(sheet, survey.model));
    let mut pictures: Vec<Picture> =
        sheet.views.par_iter().map(|view| tracing::picture(sheet, view, ignored_mm)).collect();
    let mut board = projections::Board { sheet, pictures: &pictures, survey, unit: unit.millimetres(), deadline };
    let (tied, apart) = board.groups();
    let mut found: Vec<Option<Sighting>> = vec![None; pictures.len()];
    let mut is_resized = false;
    for (n, group) in tied.iter().enumerate() {
        group.iter().zip(board.place_group(group, &found)).for_each(|(&view, sighting)| found[view] = Some(sighting));
        // If the leading views show the model at another size than they say, so do the others.
        let mut free =
            projections::Board::placed(&found).filter(|(_, view)| n == 0 && view.rules.freedom == Freedom::Zoom);
        if let Some(own) =
            free.find_map(|(n, view)| Some(sheet.views[n].scale? * view.picture.paper?.zoom / view.camera.scale))
        {
            (board.unit, is_resized) = (own, true);
        }
    }
    // The only view of a sheet may be a pictorial one.
    if let Some(&[only]) = tied.first().map(Vec::as_slice)
        && found[only].as_ref().is_some_and(|it| it.comparison.agreement() < LINED_UP)
    {
        let other = board.place_apart(only, &vec![None; found.len()]).filter(|it| it.comparison.agreement() > LINED_UP);
        found[only] = other.or(found[only].take());
    }
    // A figure or a symbol may stand in line with a thin view by chance.
    let longest = pictures.iter().map(Picture::length).fold(0.0, f64::max);
    for view in (0..found.len())
        .filter(|&view| pictures[view].length() < longest / 12.0 && sheet.views[view].bounds.diagonal() < 15.0)
    {
        found[view].take_if(|sighting| sighting.comparison.agreement() < 0.3);
    }
    let agreement =
        agreement(&tied.first().into_iter().flatten().filter_map(|&view| found[view].clone()).collect_vec());
    let leading = tied.first().cloned().unwrap_or_default();
    for &view in tied.iter().skip(1).flatten() {
        found[view].take_if(|sighting| sighting.comparison.agreement() < LINED_UP.min(agreement - 0.1));
    }
    let apart = apart
        .into_iter()
        .chain(tied.into_iter().skip(1).flatten())
        .filter(|&view| found[view].is_none() && agreement > 0.5)
        .collect_vec();
    let placed: Vec<_> = apart.par_iter().map(|&view| board.place_apart(view, &found)).collect();
    for (view, sighting) in apart.into_iter().zip(placed) {
        found[view] = sighting.filter(|sighting| sighting.comparison.agreement() > LINED_UP);
    }
    let poses = found.iter().map(|sighting| match sighting.as_ref()?.view {
        View::Picture(view) if is_resized && view.rules.window.is_some() => None,
        View::Picture(mut view) => {
            view.rules.freedom = view.rules.freedom.max(if is_resized { Freedom::Zoom } else { Freedom::Shift });
            Some(Pose { style: style(view, sheet, model), ..view.pose() })
        }
        View::Shape(_) => None,
    });
    let poses = poses.collect_vec();
    for (n, (picture, pose)) in pictures.iter_mut().zip(&poses).enumerate() {
        pose.iter().for_each(|pose| picture.settle(*pose, leading.contains(&n)));
    }
    let described = |(view, (picture, pose)): (usize, (&Picture, &Option<Pose>))| {
        let (area, paper) = (sheet.views[view].bounds, picture.paper.expect("it is a sheet's"));
        result::View {
            page,
            view: view + 1,
            kind: pose.as_ref().map_or(result::ViewKind::Unknown, kind),
            from: pose.map(|pose| pose.camera.rotation.row(2).map(|x| (x * 1e3).round() / 1e3 + 0.0).into()),
            scale: pose
                .filter(|pose| pose.rules.freedom == Freedom::Shift)
                .map(|pose| (pose.camera.scale / paper.zoom * 1e3).round() / 1e3),
            hidden_lines: pose.is_some_and(|pose| pose.style == Style::SeeThrough),
            area: [area.min.x, area.min.y, area.max.x, area.max.y].map(|x| (x * 10.0).round() / 10.0),
            agreement: None,
        }
    };
    let views = pictures.iter().zip(&poses).enumerate().map(described).collect();
    let pictures = pictures.into_iter().zip(poses).map(|(picture, pose)| pose.map(|_| picture)).collect();
    Laid { pictures, views, unit, agreement }
}

fn kind(pose: &Pose) -> result::ViewKind {
    match pose.rules {
        rules if rules.window.is_some() => result::ViewKind::Detail,
        rules if rules.cut.is_some() => result::ViewKind::Section,
        rules if rules.pictorial => result::ViewKind::Pictorial,
        _ => result::ViewKind::Projection,
    }
}

/// Whether the view draws its hidden edges.
fn style(view: PictureView, sheet: &Sheet, model: &Model) -> Style {
    // With one pen, or in a scan, hidden edges may pass for visible ones.
    let may_be_bold = sheet.has_one_pen || sheet.page.scan.is_some();
    if view.rules.cut.is_some() || !may_be_bold && view.picture.dashed_length() == 0.0 {
        return Style::Opaque;
    }
    let [opaque, clear] = [Style::Opaque, Style::SeeThrough].map(|style| PictureView { style, ..view }.compare(model));
    let dashed = view.picture.dashed_length() / view.picture.paper.map_or(1.0, |paper| paper.zoom);
    // Dashes are something else if the model fits well and has many hidden edges, none of them drawn.
    let undrawn = (clear.extra - opaque.extra) / view.picture.dashed_length().max(1.0);
    // In a scan, they may always be what is left of a centre line.
    let is_suspect = undrawn > 0.3 || sheet.page.scan.is_some() && !sheet.is_plain;
    let are_hidden = dashed > 3.0 && !(opaque.agreement() > 0.95 && is_suspect && view.dashes_explained(model) < 0.2);
    let are_bold = may_be_bold
        && clear.missing < 0.8 * opaque.missing
        && clear.wrong() < if sheet.has_one_pen { 1.5 } else { 0.8 } * opaque.wrong();
    if are_hidden || are_bold { Style::SeeThrough } else { Style::Opaque }
}
