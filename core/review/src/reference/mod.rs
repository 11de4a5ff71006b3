//! What a model is compared with. Distances are in pixels; a shape is given pixels to suit its tolerance.

mod edge_poses;
mod line_map;
mod picture;
mod picture_comparison;
mod picture_poses;
mod rules;
mod shape;
mod shape_poses;
mod sheet_allowances;
mod sheet_poses;
mod vanishing;

use cadreview_geometry::Vec3;
use cadreview_task::Deadline;
use cadreview_views::Style;
use nalgebra::SVector;
pub use picture::{Paper, Picture, PictureView};
pub use picture_poses::{locate_parallel, spun};
pub use rules::{Cut, Freedom, Leeway, Pose, Rules, Window};
pub use shape::{Shape, ShapeView};
pub use shape_poses::main_normals;
pub use sheet_poses::shifted;

use crate::fit;
use crate::model::{Model, Probe, evenly, thinned};

/// Lines and surfaces that lie further apart than this differ.
pub const TOLERANCE: f64 = 1.7;

/// A change of pose. Each number moves the model by about as many pixels.
pub type PoseStep = SVector<f64, 8>;

#[expect(clippy::large_enum_variant, reason = "there are few, each behind an Arc")]
pub enum Reference {
    Picture(Picture),
    Shape(Shape),
}

impl Reference {
    /// The pose that a view of a drawing was found in.
    pub fn home(&self) -> Option<View<'_>> {
        let Reference::Picture(picture) = self else { return None };
        picture.home().map(View::Picture)
    }

    pub fn of_model(model: &Model, tolerance: f64) -> Reference {
        Reference::Shape(Shape::new(model.mesh().clone(), Some(tolerance)))
    }

    /// A quick and less sure search for the pose.
    pub fn glimpse<'r>(model: &Model, spares: &[Sighting<'r>]) -> Option<Sighting<'r>> {
        match spares[0].view {
            View::Picture(like) if like.picture.paper.is_some() => sheet_poses::locate(like, model, 1).pop(),
            View::Picture(like) => picture_poses::glimpse(like, model),
            View::Shape(_) => shape_poses::glimpse(spares, model),
        }
    }

    /// The likeliest poses, best first. There is at least one.
    pub fn locate(&self, model: &Model, deadline: Deadline) -> Vec<Sighting<'_>> {
        match self {
            Reference::Picture(picture) => match picture.home() {
                Some(home) => sheet_poses::locate(home, model, 4),
                None => picture_poses::locate(picture, model, deadline),
            },
            Reference::Shape(shape) => shape_poses::locate(shape, model, deadline),
        }
    }
}

/// A reference, and a pose of the model in it.
#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "it is copied in the fitting loops, where a box would cost more")]
pub enum View<'r> {
    Picture(PictureView<'r>),
    Shape(ShapeView<'r>),
}

/// How far a probe lies from the nearest thing like it in the reference.
pub struct Residual {
    pub distance: f64,
    /// The part of it that lies across the line or surface, with a sign.
    pub across: f64,
    /// How `across` grows as the probe moves, and as the pose does.
    pub by_point: Vec3,
    pub by_pose: PoseStep,
}

#[derive(Clone, Default)]
pub struct Comparison {
    /// Grows smoothly with every distance, up to the weight of both sides.
    pub cost: f64,
    /// The weight of both sides.
    pub total: f64,
    /// The weight of what only the model has, and of what only the reference has.
    pub extra: f64,
    pub missing: f64,
    pub unsupported: Vec<Probe>,
    /// Numbers of the reference's points, rising.
    pub unexplained: Vec<u32>,
    pub matches: bool,
}

impl Comparison {
    pub fn wrong(&self) -> f64 {
        self.extra + self.missing
    }

    /// Unlike the cost itself, it is not made low by a pose in which few lines show.
    pub fn misfit(&self) -> f64 {
        self.cost / self.total.max(1.0)
    }

    pub fn agreement(&self) -> f64 {
        1.0 - self.wrong() / self.total.max(1.0)
    }
}

/// A view, and how the model compares in it.
#[derive(Clone)]
pub struct Sighting<'r> {
    pub view: View<'r>,
    pub comparison: Comparison,
}

/// A sighting that has let go of its reference, so that it can be kept.
#[derive(Clone)]
pub struct Shot {
    placing: Placing,
    comparison: Comparison,
}

#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "there are few")]
enum Placing {
    Picture(Pose),
    Shape(cadreview_views::Mat3, Vec3),
}

impl Shot {
    pub fn of(sighting: &Sighting) -> Shot {
        let placing = match sighting.view {
            View::Picture(view) => Placing::Picture(view.pose()),
            View::Shape(view) => Placing::Shape(view.rotation, view.shift),
        };
        Shot { placing, comparison: sighting.comparison.clone() }
    }

    pub fn sighting<'r>(&self, reference: &'r Reference) -> Sighting<'r> {
        let view = match (self.placing, reference) {
            (Placing::Picture(Pose { camera, style, rules }), Reference::Picture(picture)) => {
                View::Picture(PictureView { picture, camera, style, rules })
            }
            (Placing::Shape(rotation, shift), Reference::Shape(shape)) => {
                View::Shape(ShapeView { shape, rotation, shift })
            }
            _ => unreachable!("a shot goes back to its own reference"),
        };
        Sighting { view, comparison: self.comparison.clone() }
    }
}

impl std::fmt::Display for Sighting<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Comparison { cost, total, extra, missing, .. } = self.comparison;
        write!(f, "cost {cost:.0}, {extra:.0} extra and {missing:.0} missing of {total:.0}")?;
        let View::Picture(PictureView { camera, style, .. }) = self.view else { return Ok(()) };
        let eye = camera.rotation.row(2);
        let (azimuth, elevation) = (eye[0].atan2(-eye[1]).to_degrees(), eye[2].asin().to_degrees());
        write!(f, ", {style:?} from azimuth {azimuth:.1}°, elevation {elevation:.1}°")
    }
}

macro_rules! either {
    ($view:expr, $name:ident => $body:expr) => {
        match $view {
            View::Picture($name) => $body,
            View::Shape($name) => $body,
        }
    };
}

impl<'r> View<'r> {
    /// About `count` probes, for a model as detailed as the reference.
    pub fn probes(&self, model: &Model, count: usize) -> Vec<Probe> {
        either!(self, view => view.probes(model, count))
    }

    /// Probes so close together that every small face has some.
    pub fn all_probes(&self, model: &Model) -> Vec<Probe> {
        either!(self, view => view.all_probes(model))
    }

    /// Probes of a loose part, hidden or not.
    pub fn loose_probes(&self, part: &Model) -> Vec<Probe> {
        either!(self, view => view.loose_probes(part))
    }

    #[inline]
    pub fn residual(&self, point: &Vec3, direction: &Vec3, reach: f64) -> Option<Residual> {
        either!(self, view => view.residual(point, direction, reach))
    }

    /// The distance of `residual`, and whether `model`, which compared as `before`, left that place unexplained.
    #[inline]
    pub fn support(&self, point: &Vec3, direction: &Vec3, reach: f64, before: &Before) -> Option<(f64, bool)> {
        either!(self, view => view.support(point, direction, reach, before))
    }

    /// The weight of what was unexplained `before` and lies on the lines or faces that these probes stand for.
    pub fn explained(&self, probes: &[Probe], before: &Before) -> f64 {
        let comparison = before.comparison;
        let points: Vec<u32> = evenly(&comparison.unexplained, 80).copied().collect();
        let count = either!(self, view => view.count_explained(probes, &points));
        comparison.missing * count as f64 / points.len().max(1) as f64
    }

    /// The weight of those `others` that lie on the lines or faces that these probes stand for.
    pub fn covered(&self, probes: &[Probe], others: &[Probe]) -> f64 {
        either!(self, view => view.covered(probes, &thinned(others, 50)))
    }

    pub fn stepped(&self, step: &PoseStep) -> View<'r> {
        match self {
            View::Picture(view) => View::Picture(view.stepped(step)),
            View::Shape(view) => View::Shape(view.stepped(step)),
        }
    }

    /// This view of a solid, for a model that `placing` puts where that solid is.
    pub fn through(&self, placing: &View) -> View<'r> {
        let View::Shape(ShapeView { rotation: turn, shift, .. }) = *placing else { return *self };
        match *self {
            View::Shape(view) => View::Shape(ShapeView {
                rotation: view.rotation * turn,
                shift: view.rotation * shift + view.shift,
                ..view
            }),
            // An object that is turned over is not the one in an upright picture.
            View::Picture(view) if (turn * view.camera.up).dot(&view.camera.up) < 0.9999 => *self,
            View::Picture(mut view) => {
                view.camera.rotation *= turn;
                view.camera.pivot = turn.tr_mul(&(view.camera.pivot - shift));
                View::Picture(view)
            }
        }
    }

    /// For a shape, the pose in which it has the model's own frame.
    pub fn unmoved(&self) -> View<'r> {
        let View::Shape(view) = *self else { return *self };
        View::Shape(ShapeView { rotation: cadreview_views::Mat3::identity(), shift: Vec3::zeros(), ..view })
    }

    pub fn is_moved(&self) -> bool {
        matches!(self, View::Shape(view) if view.shift.norm() * self.pixels_per_mm() > TOLERANCE || !self.is_like(&self.unmoved()))
    }

    /// The same direction, with the model moved into the middle of the reference.
    pub fn framing(&self, model: &Model) -> View<'r> {
        match self {
            View::Picture(view) if view.rules.window.is_some() => *self,
            View::Picture(view) => View::Picture(view.framing(model).outlined(model)),
            View::Shape(view) => View::Shape(view.framing(model)),
        }
    }

    pub fn pixels_per_mm(&self) -> f64 {
        either!(self, view => view.pixels_per_mm())
    }

    /// The smallest difference that counts, in pixels.
    pub fn tolerance(&self) -> f64 {
        if let View::Picture(view) = self { view.tolerance() } else { TOLERANCE }
    }

    pub fn resolution_mm(&self) -> f64 {
        self.tolerance() / self.pixels_per_mm()
    }

    /// Whether it is a view that a drawing could do without, such as a small isometric one.
    pub fn is_minor(&self) -> bool {
        matches!(self, View::Picture(view) if view.picture.is_minor)
    }

    /// About how much of a model's edges or surface the reference shows.
    pub fn share_seen(&self) -> f64 {
        if matches!(self, View::Picture(view) if view.style != Style::SeeThrough) { 0.5 } else { 1.0 }
    }

    /// The reference's size in pixels.
    pub fn span(&self) -> f64 {
        either!(self, view => view.span())
    }

    pub fn sighting(self, model: &Model) -> Sighting<'r> {
        Sighting { comparison: either!(&self, view => view.compare(model)), view: self }
    }

    /// The nearest pose that fits, from up to `reach` pixels away.
    pub fn aligned(mut self, model: &Model, reach: f64) -> View<'r> {
        // Which edges are outlines depends on the pose, so a long way is gone in two stages.
        if reach > 6.0 {
            self = fit::align(self, &self.probes(model, 160), reach, 3.0);
        }
        fit::align(self, &self.probes(model, 320), reach.min(3.0), 0.8)
    }

    fn rotation(&self) -> cadreview_views::Mat3 {
        either!(self, view => view.rotation())
    }

    /// Whether the two poses are within about 4° of each other.
    pub fn is_like(&self, other: &View) -> bool {
        (self.rotation() - other.rotation()).norm() < 0.1
    }
}

/// What an earlier model left unexplained.
pub struct Before<'a> {
    model: &'a Model,
    pub comparison: &'a Comparison,
    unexplained: Vec<bool>,
}

impl<'a> Before<'a> {
    pub fn new(model: &'a Model, comparison: &'a Comparison) -> Self {
        let mut unexplained = vec![false; comparison.unexplained.last().map_or(0, |&last| last as usize + 1)];
        comparison.unexplained.iter().for_each(|&point| unexplained[point as usize] = true);
        Before { model, comparison, unexplained }
    }
}

/// One at no distance, a half at `width`, and soon nothing.
#[inline]
pub fn closeness(distance: f64, width: f64) -> f64 {
    1.0 / (1.0 + (distance / width).powi(2))
}

/// The `count` items of least cost, without those that are `alike` a better one.
pub fn best_distinct<T>(mut items: Vec<(f64, T)>, count: usize, alike: impl Fn(&T, &T) -> bool) -> Vec<T> {
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut kept: Vec<T> = Vec::new();
    for (_, item) in items {
        if kept.len() < count && !kept.iter().any(|other| alike(other, &item)) {
            kept.push(item);
        }
    }
    kept
}
