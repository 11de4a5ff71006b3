//! Views that stand apart: pictorial and auxiliary views, details, and sections that were moved.

use cadreview_drawing::{Circle, Role};
use cadreview_geometry::{Vec2, Vec3};
use cadreview_views::Mat3;
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::aspects::{facing, is_same_turn, quarter_turns};
use super::projections::Board;
use crate::reference::{Freedom, PictureView, Rules, Sighting, View, Window, best_distinct, locate_parallel, shifted};

/// The usual scales of a detail, over that of its sheet.
const ENLARGEMENTS: [f64; 8] = [2.0, 4.0, 5.0, 3.0, 10.0, 2.5, 1.5, 1.0];

impl<'r> Board<'_, 'r> {
    pub fn place_apart(&self, view: usize, found: &[Option<Sighting<'r>>]) -> Option<Sighting<'r>> {
        let own = &self.sheet.views[view];
        let is_large = own.bounds.diagonal() > self.sheet.views[0].bounds.diagonal() / 4.0;
        let ways: [(bool, &dyn Fn() -> Option<Sighting<'r>>); 5] = [
            (own.rim.is_some(), &|| self.place_detail(view, found)),
            (own.hatched || is_large && self.sheet.may_hide_sections(), &|| Some(self.place_section(view, found))),
            (is_large, &|| self.place_turned(view)),
            (own.rim.is_none() && own.scale.is_some(), &|| self.place_detail(view, found)),
            (is_large && own.rim.is_none(), &|| self.place_anyhow(view, found)),
        ];
        let mut best: Option<Sighting> = None;
        for (_, way) in ways.into_iter().filter(|way| way.0) {
            if self.deadline.passed()
                || best
                    .as_ref()
                    .is_some_and(|best| best.comparison.agreement() > if own.hatched { super::LINED_UP } else { 0.97 })
            {
                break;
            }
            best = best
                .into_iter()
                .chain(way())
                .max_by(|a, b| a.comparison.agreement().total_cmp(&b.comparison.agreement()));
        }
        best
    }

    fn best_of(&self, rough: Vec<(f64, PictureView<'r>)>, count: usize) -> Option<Sighting<'r>> {
        let close = best_distinct(rough, count, |_, _| false).into_iter().map(|view| self.sighted(view));
        close
            .take_while_inclusive(|sighting| !sighting.comparison.matches)
            .max_by(|a, b| a.comparison.agreement().total_cmp(&b.comparison.agreement()))
    }

    /// Along an axis or a large face, or isometric.
    fn place_turned(&self, view: usize) -> Option<Sighting<'r>> {
        let survey = self.survey;
        let isometric = facing(&Vec3::repeat(1.0).normalize(), &Vec3::y())?;
        let slanted = survey
            .normals
            .iter()
            .take(10)
            .filter(|normal| normal.amax() < 0.9999)
            .take(4)
            .filter_map(|normal| survey.frame_of(*normal));
        let turns = survey
            .square
            .iter()
            .flat_map(|turn| [(*turn, false), (isometric * turn, true)])
            .chain(slanted.flat_map(|axes| quarter_turns(&axes)).map(|turn| (turn, false)));
        let own = self.sheet.views[view].scale;
        let scales = [own.or(self.sheet.scale), own].into_iter().dedup();
        let starts = iproduct!(turns.collect_vec(), scales).map(|((turn, pictorial), scale)| {
            let start = self.start(view, turn, scale);
            PictureView { rules: Rules { pictorial, ..start.rules }, ..start }
        });
        self.best_of(
            starts
                .collect_vec()
                .into_par_iter()
                .map(|start| survey.placed(start))
                .map(|(cost, view)| (cost + 0.1 * f64::from(view.rules.freedom > Freedom::Shift), view))
                .collect(),
            8,
        )
    }

    /// From any direction, as a dimetric or trimetric view is.
    fn place_anyhow(&self, view: usize, found: &[Option<Sighting<'r>>]) -> Option<Sighting<'r>> {
        // What is up in most of the other views is up in this one.
        let ups = Self::placed(found).map(|(_, other)| other.camera.rotation.row(1).transpose()).collect_vec();
        let up = ups.iter().max_by_key(|up| ups.iter().filter(|other| other.dot(up) > 0.99).count());
        let ups = up.map_or(vec![Vec3::z(), Vec3::y(), -Vec3::z(), -Vec3::y()], |up| vec![*up]);
        let each =
            ups.into_iter().map(|up| locate_parallel(&self.pictures[view], self.survey.model, up, self.deadline));
        let mut sighting = each
            .take_while_inclusive(|it| it.comparison.agreement() < super::LINED_UP && !self.deadline.passed())
            .max_by(|a, b| a.comparison.agreement().total_cmp(&b.comparison.agreement()))?;
        if let View::Picture(view) = &mut sighting.view {
            view.rules.pictorial = true;
        }
        Some(sighting)
    }

    /// Within the circle that marks it in another view, or else wherever it fits.
    fn place_detail(&self, view: usize, found: &[Option<Sighting<'r>>]) -> Option<Sighting<'r>> {
        let (own, picture, model) = (&self.sheet.views[view], &self.pictures[view], self.survey.model);
        let paper = picture.paper?;
        let rim = own.rim.map(|rim| Circle { centre: paper.pixel(&rim.centre), radius: rim.radius * paper.zoom });
        let window =
            rim.map_or(Window::Square(picture.bounds), |Circle { centre, radius }| Window::Round { centre, radius });
        let enlarged = |parent: &PictureView<'r>, from: Vec2, times: f64| {
            let rules = Rules {
                freedom: Freedom::Shift,
                cut: parent.rules.cut.filter(|cut| cut.step.is_none()),
                window: Some(window),
                ..parent.rules
            };
            PictureView { picture, rules, ..*parent }.moving((from, 1.0), (picture.bounds.centre().xy(), times))
        };
        let stated = |parent: &PictureView| own.scale.map(|scale| scale * paper.zoom / self.unit / parent.camera.scale);
        let marks = self.sheet.pieces.iter().filter(|piece| matches!(piece.role, Role::Hidden | Role::Doubtful));
        let marks = marks.filter_map(|piece| piece.arc.filter(|arc| piece.length > 1.5 * arc.radius));
        let marked = iproduct!(marks, rim).filter_map(|(mark, rim)| {
            let (_, parent) = Self::placed(found).find(|(n, _)| self.sheet.view_at(&mark.centre) == Some(*n))?;
            let times = rim.radius / (mark.radius * paper.zoom);
            let usual = stated(&parent).or(ENLARGEMENTS.into_iter().find(|usual| (usual / times - 1.0).abs() < 0.04));
            let start = enlarged(&parent, parent.picture.paper?.pixel(&mark.centre), usual.unwrap_or(times));
            let start = start.moving((picture.bounds.centre().xy(), 1.0), (rim.centre, 1.0));
            let View::Picture(aligned) = View::Picture(start).aligned(model, 0.05 * rim.radius) else { return None };
            Some((0.0, aligned))
        });
        if let Some(sighting) =
            self.best_of(marked.take(12).collect(), 12).filter(|it| it.comparison.agreement() > super::LINED_UP)
        {
            return Some(sighting);
        }
        let is_alike = |a: &Mat3, b: &Mat3| is_same_turn(a, b);
        let parents = Self::placed(found)
            .map(|(_, parent)| parent)
            .dedup_by(|a, b| is_alike(&a.camera.rotation, &b.camera.rotation) && a.rules.cut == b.rules.cut);
        let rough = parents.collect_vec().into_par_iter().flat_map_iter(|parent| {
            let (probes, all) =
                (parent.probes(model, 1200), stated(&parent).map_or(ENLARGEMENTS.to_vec(), |times| vec![times]));
            all.into_iter().filter_map(move |times| {
                let probes = probes
                    .iter()
                    .map(|probe| crate::model::Probe { weight: probe.weight * times, ..*probe })
                    .collect_vec();
                match shifted(enlarged(&parent, Vec2::zeros(), times), model, &probes, 1).pop()? {
                    (cost, View::Picture(view)) => Some((cost, view)),
                    _ => None,
                }
            })
        });
        // With no mark to say where it belongs, a detail that differs may as well be of another place.
        self.best_of(rough.collect(), 4).filter(|sighting| sighting.comparison.matches)
    }
}
