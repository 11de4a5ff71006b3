//! Each reference with the model laid over it, for the report.

use cadreview_drawing::{Pattern, Sheet};
use cadreview_geometry::{Bounds, Vec2, Vec3};
use cadreview_report::{Backdrop, Label, Overlay, Plate, Rule};
use cadreview_views::{Camera, Photo, Role, Stroke, Style, draw, strokes};
use image::DynamicImage;
use itertools::Itertools;

use crate::evidence::{Content, Evidence, Origin};
use crate::gaps::clusters;
use crate::model::evenly;
use crate::outcome::Standing;
use crate::reference::{Reference, Sighting, View};
use crate::triangulate::Mark;

const SHAPE_SIZE: (u32, u32) = (800, 620);
/// Azimuth and elevation.
const SHAPE_SIDES: [(&str, f64, f64); 2] = [("from above", 30.0, 32.0), ("from below", 210.0, -32.0)];
const MOST_MARKS: usize = 12_000;

/// `standings` are those of the model as it is and, if there are edits, as it would be.
pub fn plates(evidence: &Evidence, standings: &[&Standing]) -> Vec<Plate> {
    let mut plates = Vec::new();
    for (number, given) in evidence.givens.iter().enumerate() {
        let name = given.file.display().to_string();
        let overlays = |page: Option<usize>, camera: Option<&Camera>| {
            let is_own = |origin: &Origin| origin.given == number && origin.view.map(|view| view.0) == page;
            let each = standings.iter().map(|standing| {
                let mut overlay = Overlay::default();
                for (sighting, _) in
                    standing.lineup.0.iter().zip(&evidence.origins).filter(|(_, origin)| is_own(origin))
                {
                    add(&mut overlay, sighting, standing, camera);
                }
                let broken = evidence
                    .callouts
                    .iter()
                    .zip(&standing.checks)
                    .filter(|(it, check)| Some(it.source) == page.map(|page| (number, page)) && check.disagrees());
                overlay.broken = broken.map(|(callout, _)| callout.dimension.place).collect();
                overlay
            });
            each.collect_vec()
        };
        match &given.content {
            Content::Drawing(sheets) => plates.extend(sheets.iter().enumerate().map(|(page, sheet)| Plate {
                title: if sheets.len() > 1 { format!("{name}, page {}", page + 1) } else { name.clone() },
                size: sheet.page.size,
                backdrop: backdrop(sheet),
                overlays: overlays(Some(page), None),
            })),
            Content::Single(reference) => match &**reference {
                Reference::Picture(picture) => {
                    let size = picture.tracing.size;
                    let smaller = |photo: Photo| {
                        DynamicImage::from(photo.pixels).thumbnail(2 * size.x as u32, 2 * size.y as u32).into_rgb8()
                    };
                    let png =
                        Photo::read(&given.file).map(|photo| draw::png(&smaller(photo.unframed()))).unwrap_or_default();
                    plates.push(Plate {
                        title: name,
                        size,
                        backdrop: Backdrop::Picture { png, turn: 0.0 },
                        overlays: overlays(None, None),
                    });
                }
                Reference::Shape(shape) => plates.extend(SHAPE_SIDES.map(|(side, azimuth, elevation)| {
                    let camera = Camera::orbiting(&shape.model.surface.bounds, azimuth, elevation, Vec3::z())
                        .filling(SHAPE_SIZE, 0.9);
                    let png = draw::png(&draw::tinted(&shape.model.surface, &camera, SHAPE_SIZE, |_| draw::GREY));
                    let (size, backdrop) =
                        (Vec2::new(SHAPE_SIZE.0.into(), SHAPE_SIZE.1.into()), Backdrop::Picture { png, turn: 0.0 });
                    Plate { title: format!("{name}, {side}"), size, backdrop, overlays: overlays(None, Some(&camera)) }
                })),
            },
        }
    }
    plates
}

fn backdrop(sheet: &Sheet) -> Backdrop {
    let page = &sheet.page;
    let Some(scan) = &page.scan else {
        let rules = page.lines.iter().map(|line| Rule {
            points: line.points.clone(),
            width: line.width,
            dashed: line.pattern == Pattern::Dashed,
        });
        let labels = page.all_texts().map(|text| Label {
            words: text.words.clone(),
            centre: text.centre,
            along: text.along,
            length: text.length,
            height: text.height,
        });
        return Backdrop::Lines { rules: rules.collect(), blots: page.blots.clone(), labels: labels.collect() };
    };
    Backdrop::Picture { png: draw::png(&DynamicImage::from(scan.picture()).into_rgb8()), turn: -scan.skew.angle() }
}

/// `camera` is the plate's own, for a reference that is a shape.
fn add(overlay: &mut Overlay, sighting: &Sighting, standing: &Standing, camera: Option<&Camera>) {
    let (model, comparison) = (standing.model, &sighting.comparison);
    let dash = |at: Vec2, heading: Vec2, length: f64| [at - heading * length / 2.0, at + heading * length / 2.0];
    let differs = |count: usize| if comparison.matches { 0 } else { count.min(MOST_MARKS) };
    let (unsupported, unexplained) =
        (evenly(&comparison.unsupported, differs(usize::MAX)), evenly(&comparison.unexplained, differs(usize::MAX)));
    let (lines, extra, missing, paper): (Vec<Stroke>, Vec<_>, Vec<_>, _) = match (sighting.view, camera) {
        (View::Picture(view), _) => {
            let extra = unsupported
                .filter_map(|probe| view.piece(probe))
                .map(|(at, heading, length)| dash(at, heading, length));
            let missing = unexplained
                .map(|&i| view.picture.tracing.points[i as usize])
                .map(|point| dash(point.pixel, point.heading, 2.0));
            // Facets and seams that a drawing may have or not are shown where it has them.
            let is_drawn = |stroke: &Stroke| {
                view.picture.nearest(&stroke.pixel, &stroke.heading).is_some_and(|found| found.1 < 1.0)
            };
            let lines =
                view.all_strokes(model).into_iter().filter(|stroke| stroke.role > Role::Possible || is_drawn(stroke));
            (lines.collect(), extra.collect(), missing.collect(), view.picture.paper)
        }
        (View::Shape(view), Some(camera)) => {
            let own =
                Camera { rotation: camera.rotation * view.rotation, pivot: view.to_model(&camera.pivot), ..*camera };
            let dot = |point: Vec3| dash(own.project(&point).xy(), Vec2::x(), 0.5);
            let (extra, missing) =
                (unsupported.map(|probe| dot(probe.point)), unexplained.map(|&i| dot(view.mark(i).point)));
            (
                strokes(&model.surface, &own, Style::Opaque, 2.0, Role::Possible),
                extra.collect(),
                missing.collect(),
                None,
            )
        }
        (View::Shape(_), None) => return,
    };
    let placed = |ends: [Vec2; 2]| ends.map(|end| paper.map_or(end, |paper| paper.place(&end)));
    let marks = extra
        .iter()
        .chain(&missing)
        .map(|ends| Mark { point: ends[0].push(0.0), direction: Vec3::zeros() })
        .collect_vec();
    let spots = clusters(&marks, sighting.view.span().min(1500.0) / 40.0).into_iter().filter(|group| group.len() > 2);
    let spots = spots.map(|group| group.iter().map(|mark| mark.point).collect::<Bounds>());
    overlay.spots.extend(spots.map(|area| placed([area.min.xy(), area.max.xy()])));
    overlay.model.extend(draw::joined(&lines, if paper.is_some() { Role::Possible } else { Role::Likely }).map(placed));
    overlay.extra.extend(extra.into_iter().map(placed));
    overlay.missing.extend(missing.into_iter().map(placed));
}
