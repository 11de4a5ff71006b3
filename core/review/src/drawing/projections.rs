//! Views that are projections of one another, in first or third angle, and the model's turn in them.

use std::sync::OnceLock;

use cadreview_drawing::{Form, Sheet};
use cadreview_geometry::Vec3;
use cadreview_task::Deadline;
use cadreview_views::{Mat3, Style};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::agreement;
use super::aspects::{Survey, facing, is_same_turn};
use crate::model::Model;
use crate::reference::{Freedom, Picture, PictureView, Rules, Sighting, View};

/// In rough cost: a view leaves the turn that its place implies only for one that is this much better.
const STRAY: f64 = 0.55;
/// In rough cost for each view: turns within this of the best are compared closely.
const CLOSE: f64 = 0.2;
const MOST_TRIED: usize = 16;
/// In rough cost: what it takes to believe that one sheet has both angles.
const MIXED: f64 = 0.1;

/// A sheet, and the model that is to be laid on it.
pub struct Board<'a, 'r> {
    pub sheet: &'a Sheet,
    pub pictures: &'r [Picture],
    pub survey: &'a Survey<'a>,
    /// The model's millimetres for each of the drawing's units.
    pub unit: f64,
    pub deadline: Deadline,
}

/// The turn of the view that lies beside one of this turn, along an axis of the page, on the side from which it looks.
fn neighbour(turn: &Mat3, axis: usize, side: f64) -> Mat3 {
    let mut next = *turn;
    next.set_row(2, &(turn.row(axis) * side));
    next.set_row(axis, &(turn.row(2) * -side));
    next
}

/// The factor on the cost of these turns. Most parts are modelled as they are drawn, and a near tie must not turn them.
fn odds<'t>(front: &Mat3, mut all: impl Iterator<Item = &'t Mat3>) -> f64 {
    let upright = if is_same_turn(front, &facing(&-Vec3::y(), &Vec3::z()).unwrap_or_default()) {
        0.65
    } else if is_same_turn(front, &Mat3::identity()) {
        0.75
    } else if front.m23 > 0.999 {
        0.88
    } else {
        1.0
    };
    let is_from_below = all.any(|turn| turn.m33 < -0.999);
    upright * if is_from_below { 1.0 } else { 0.8 }
}

/// In pixels of the drawn lines. The model's count less, and as a share, or a turn that hides its faults would win.
fn misfit(Sighting { view, comparison }: &Sighting, model: &Model) -> f64 {
    let View::Picture(view @ PictureView { picture, .. }) = view else { return comparison.wrong() };
    let (drawn, area) = (picture.length(), picture.bounds.size());
    let weight = 0.3 * (drawn / (comparison.total - drawn).max(1.0)).clamp(0.5, 50.0);
    // However usual a turn is, it must lose if it shows a plate edge-on.
    let likeness = view.outline(model).size().zip_map(&area, |a, b| (a.min(b) + 1.0) / (a.max(b) + 1.0)).xy().product();
    comparison.missing + weight * comparison.extra + 0.01 * comparison.cost + 3.0 * drawn * (1.0 - likeness).powi(6)
}

impl<'r> Board<'_, 'r> {
    /// The groups of projections, the leading one first, and the views that stand apart.
    pub fn groups(&self) -> (Vec<Vec<usize>>, Vec<usize>) {
        let (sheet, mut groups): (_, Vec<Vec<usize>>) = (self.sheet, Vec::new());
        for view in (0..sheet.views.len()).filter(|&view| self.pictures[view].length() > 0.0) {
            let is_tied = |group: &mut Vec<usize>| {
                iproduct!(group.iter(), 0..2).any(|(&other, axis)| sheet.are_projections(view, other, axis))
            };
            let joined = groups.extract_if(.., is_tied).flatten().chain([view]).collect();
            groups.push(joined);
        }
        let weight = |group: &Vec<usize>| {
            let checked = sheet.dimensions.iter().filter(|dimension| !matches!(dimension.form, Form::Unchecked(_)));
            let count = checked.filter(|dimension| dimension.view.is_some_and(|view| group.contains(&view))).count();
            let size = |&view: &usize| {
                sheet.views[view].bounds.diagonal() * if sheet.views[view].rim.is_some() { 0.3 } else { 1.0 }
            };
            group.iter().map(size).sum::<f64>() * (1.0 + count as f64).sqrt() * group.len() as f64
        };
        groups.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        let apart = groups.extract_if(1.min(groups.len()).., |group| group.len() == 1).flatten().collect();
        // Symbols come in groups too, and are small.
        let least = sheet.views.first().map_or(0.0, |largest| largest.bounds.diagonal() / 4.0);
        groups
            .extract_if(1.min(groups.len()).., |group| {
                group.iter().all(|&view| sheet.views[view].bounds.diagonal() < least)
            })
            .count();
        (groups, apart)
    }

    /// The view at a scale of the sheet, or at the one that fills it.
    pub fn start(&self, view: usize, rotation: Mat3, scale: Option<f64>) -> PictureView<'r> {
        let picture = &self.pictures[view];
        let pixels = scale.zip(picture.paper).map(|(scale, paper)| scale * paper.zoom / self.unit);
        let rules =
            Rules { freedom: if pixels.is_some() { Freedom::Shift } else { Freedom::Zoom }, ..Rules::default() };
        PictureView {
            picture,
            camera: self.survey.camera(rotation, pixels.unwrap_or(1.0)),
            style: Style::Opaque,
            rules,
        }
        .framing(self.survey.model)
    }

    /// Compares closely. With one pen for all lines, hidden edges may be among them.
    pub fn sighted(&self, view: PictureView<'r>) -> Sighting<'r> {
        let model = self.survey.model;
        let opaque = View::Picture(view).aligned(model, 2.0).sighting(model);
        let (View::Picture(view), true) = (opaque.view, !opaque.comparison.matches) else {
            return opaque;
        };
        let has_one_pen = view.rules.cut.is_none() && view.picture.dashed_length() == 0.0 && self.sheet.has_one_pen;
        let clear =
            has_one_pen.then(|| View::Picture(PictureView { style: Style::SeeThrough, ..view }).sighting(model));
        clear.filter(|clear| clear.comparison.cost < opaque.comparison.cost).unwrap_or(opaque)
    }

    /// One sighting for each view of the group. `found` has those of earlier groups.
    pub fn place_group(&self, group: &[usize], found: &[Option<Sighting<'r>>]) -> Vec<Sighting<'r>> {
        let scale = self.sheet.views[group[0]].scale.or(self.sheet.scale);
        let wrong = |sightings: &[Sighting]| sightings.iter().map(|it| it.comparison.wrong()).sum::<f64>();
        let placed = self.place_with_sections(group, scale, found);
        // In a scan, a thicket of slanted edges may pass for hatching.
        let is_doubtful = self.sheet.page.scan.is_some()
            && group.iter().any(|&view| self.sheet.views[view].hatched)
            && !placed.iter().all(|it| it.comparison.matches);
        let whole = is_doubtful.then(|| self.place_whole(group, scale));
        whole.filter(|whole| wrong(whole) < 0.8 * wrong(&placed)).unwrap_or(placed)
    }

    fn place_with_sections(
        &self,
        group: &[usize],
        scale: Option<f64>,
        found: &[Option<Sighting<'r>>],
    ) -> Vec<Sighting<'r>> {
        let (mut whole, mut cut): (Vec<usize>, Vec<usize>) =
            group.iter().partition(|&&view| !self.sheet.views[view].hatched);
        let mut sightings = self.place_whole(&whole, scale);
        // A model of the right shape and the wrong size is lined up at its own; the dimensions then tell.
        if scale.is_some() && !whole.is_empty() && agreement(&sightings) < 0.85 {
            sightings = Some(self.place_whole(&whole, None))
                .filter(|free| agreement(free) > 0.97_f64.min(agreement(&sightings).max(0.45) + 0.35))
                .unwrap_or(sightings);
        }
        let mut found = found.to_vec();
        whole.iter().zip(sightings).for_each(|(&view, sighting)| found[view] = Some(sighting));
        // Beyond a section, a view may be a projection of that, and so from any side that keeps it in line.
        // So may one that was moved, but that is believed only if every view then matches.
        let matches = |found: &Option<Sighting>| found.as_ref().is_some_and(|it| it.comparison.matches);
        for &view in &whole {
            let is_beyond = self.lies_beyond(view, &cut);
            let is_last = whole.len() > 2 && whole.iter().all(|&other| other == view || matches(&found[other]));
            let limit = if is_beyond {
                0.95
            } else if is_last && self.sheet.page.scan.is_none() {
                0.8
            } else {
                continue;
            };
            let is_off = found[view].as_ref().is_some_and(|it| it.comparison.agreement() < limit);
            let turns = self.survey.square.iter().filter(|turn| is_off && self.is_in_line(view, turn, &found));
            let others = turns.map(|turn| self.sighted(self.survey.placed(self.start(view, *turn, scale)).1));
            let others = others.filter(|other| is_beyond || other.comparison.agreement() > 0.995);
            found[view] =
                others.chain(found[view].clone()).min_by(|a, b| a.comparison.cost.total_cmp(&b.comparison.cost));
        }
        let is_suspect = |view: &mut usize| found[*view].as_ref().is_some_and(|it| !it.comparison.matches);
        cut.extend(whole.extract_if(.., is_suspect).filter(|_| self.sheet.may_hide_sections()));
        let sections: Vec<_> = cut.par_iter().map(|&view| self.place_section(view, &found)).collect();
        cut.into_iter().zip(sections).for_each(|(view, section)| found[view] = Some(section));
        group.iter().filter_map(|&view| found[view].clone()).collect()
    }

    fn lies_beyond(&self, view: usize, sections: &[usize]) -> bool {
        iproduct!(sections, 0..2).any(|(&section, axis)| self.sheet.are_projections(view, section, axis))
    }

    /// Whether a view at this turn would share an axis with one that lies in line with it, if any does.
    pub fn is_in_line(&self, view: usize, turn: &Mat3, found: &[Option<Sighting<'r>>]) -> bool {
        let mut tied = iproduct!(Self::placed(found), 0..2)
            .filter(|((other, _), axis)| self.sheet.are_projections(view, *other, *axis))
            .peekable();
        tied.peek().is_none()
            || tied.any(|((_, other), axis)| other.camera.rotation.row(axis).dot(&turn.row(axis)) > 0.999)
    }

    /// Each view's turn, if `front` has this one. For each axis, `angles` has 1 for third angle and -1 for first.
    fn implied(&self, views: &[usize], front: usize, turn: Mat3, angles: [f64; 2]) -> Vec<Option<Mat3>> {
        let mut turns = views.iter().map(|&view| (view == front).then_some(turn)).collect_vec();
        let middle = |n: usize| self.sheet.views[views[n]].bounds.centre();
        loop {
            let pairs = iproduct!(0..views.len(), 0..views.len(), 0..2).filter(|&(from, to, axis)| {
                turns[from].is_some()
                    && turns[to].is_none()
                    && self.sheet.are_projections(views[from], views[to], 1 - axis)
            });
            let gap = |&(from, to, axis): &(usize, usize, usize)| (middle(to) - middle(from))[axis];
            let Some(pair @ (from, to, axis)) = pairs.min_by(|a, b| gap(a).abs().total_cmp(&gap(b).abs())) else {
                return turns;
            };
            let side = angles[axis] * gap(&pair).signum() * [1.0, -1.0][axis];
            turns[to] = turns[from].map(|turn| neighbour(&turn, axis, side));
        }
    }

    fn place_whole(&self, views: &[usize], scale: Option<f64>) -> Vec<Sighting<'r>> {
        let (square, sheet) = (&self.survey.square, self.sheet);
        let ties = |view: usize| {
            (0..2).filter(|&axis| views.iter().any(|&other| sheet.are_projections(view, other, axis))).count()
        };
        let Some(&front) = views.iter().max_by_key(|&&view| (ties(view), std::cmp::Reverse(view))) else {
            return Vec::new();
        };
        let rough: Vec<Vec<_>> = views
            .par_iter()
            .map(|&view| square.par_iter().map(|turn| self.survey.placed(self.start(view, *turn, scale))).collect())
            .collect();
        let best = rough
            .iter()
            .map(|turns| turns.iter().position_min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default())
            .collect_vec();
        let angles = [[1.0; 2], [-1.0; 2], [1.0, -1.0], [-1.0, 1.0]];
        let choices = iproduct!([false, true], square, angles).map(|(may_stray, turn, angles)| {
            let each = self.implied(views, front, *turn, angles).into_iter().zip(&rough).zip(&best).map(
                |((turn, rough), &best)| {
                    let own = turn.and_then(|turn| square.iter().position(|other| is_same_turn(other, &turn)));
                    let stays = |&own: &usize| rough[best].0 > 0.35 || rough[own].0 < rough[best].0 + STRAY;
                    let most = rough[best].0 + STRAY;
                    own.filter(|own| !may_stray || stays(own))
                        .map_or((best, most, true), |own| (own, if stays(&own) { rough[own].0 } else { most }, false))
                },
            );
            let (turns, costs, strayed): (Vec<usize>, Vec<f64>, Vec<bool>) = each.multiunzip();
            // A view that was dragged to the other side of its parent seems to be in the other angle.
            let mixed = if angles[0] == angles[1] { 0.0 } else { MIXED };
            let penalty: f64 = views
                .iter()
                .zip(strayed)
                .filter(|it| it.1)
                .map(|(&view, _)| STRAY * self.pictures[view].length())
                .sum();
            let odds = odds(turn, turns.iter().map(|&turn| &square[turn]));
            (
                odds * (costs.iter().sum::<f64>() / views.len() as f64 + 0.05) + mixed,
                (
                    odds,
                    penalty + mixed * views.iter().map(|&view| self.pictures[view].length()).fold(f64::MAX, f64::min),
                ),
                turns,
            )
        });
        let choices = choices.sorted_by(|a, b| a.0.total_cmp(&b.0)).unique_by(|choice| choice.2.clone()).collect_vec();
        let sighted = rough.iter().map(|turns| turns.iter().map(|_| OnceLock::new()).collect_vec()).collect_vec();
        let with_strays = |view: PictureView<'r>| {
            let sighting = self.sighted(view);
            let View::Picture(view) = sighting.view else { return (sighting, 0.0) };
            let strays = (view.picture.dashed_length() > 0.0).then(|| view.drawn_hidden(self.survey.model));
            (sighting, strays.iter().flatten().map(|stroke| stroke.length).sum::<f64>())
        };

        let mut chosen: Option<(f64, Vec<Sighting>)> = None;
        for (_, (odds, penalty), turns) in
            choices.iter().take_while(|choice| choice.0 < choices[0].0 + CLOSE).take(MOST_TRIED)
        {
            let each = turns
                .par_iter()
                .enumerate()
                .map(|(n, &turn)| sighted[n][turn].get_or_init(|| with_strays(rough[n][turn].1)).clone());
            let (sightings, strays): (Vec<Sighting>, Vec<f64>) = each.unzip();
            let strays: f64 = strays.iter().sum();
            if strays < 20.0 && sightings.iter().all(|sighting| sighting.comparison.matches) {
                return sightings;
            }
            let cost =
                penalty + odds * (strays + sightings.iter().map(|it| misfit(it, self.survey.model)).sum::<f64>());
            chosen = chosen.filter(|chosen| chosen.0 <= cost).or(Some((cost, sightings)));
            if self.deadline.passed() {
                break;
            }
        }
        chosen.unwrap_or_default().1
    }
}
