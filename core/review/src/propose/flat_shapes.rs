//! A missing square or circle in the profile of an extrusion.

use std::sync::Arc;

use cadreview_geometry::{Bounds, Kind};
use itertools::Itertools;

use super::Proposer;
use super::copies::absence;
use crate::edit::Edit;
use crate::gaps::Gap;
use crate::lead::{Knob, Lead};
use crate::numbers::{bits, spelled};
use crate::parts::{Instance, placed};
use crate::sites::Site;
use crate::style::after_statement;

const MOST_PROFILES: usize = 3;

impl<'a> Proposer<'a> {
    /// That add to the solid or cut it.
    pub(super) fn flat_shapes(&self, gap: &Gap, cuts: bool, facets: &[String]) -> Vec<Lead> {
        let wanted = gap.bounds(|point| *point);
        let is_profile = |run: &&Instance| {
            run.inside_part && matches!(self.scene.parts[run.parts.start].node.kind, Kind::LinearExtrude { .. })
        };
        let lasts = self.sites.iter().rev().filter(|site| site.list.is_some() && !self.runs(site).is_empty());
        let places = lasts.unique_by(|site| site.list).filter_map(|last| {
            let holder = self.parent(last).filter(|parent| parent.name() == "difference");
            let runs = self.runs(holder.unwrap_or(last)).iter().filter(is_profile);
            let away = |run: &Instance| self.bounds_of(run).distance_squared(&wanted.centre()).sqrt();
            let run = runs.min_by(|a, b| away(a).total_cmp(&away(b)))?;
            let is_fit = cuts == (run.cuts != holder.is_some()) && away(run) < wanted.diagonal();
            is_fit.then_some((away(run), last, run.frame.try_inverse()?))
        });
        let places = places.sorted_by(|a, b| a.0.total_cmp(&b.0)).take(MOST_PROFILES);
        places
            .flat_map(|(_, last, inverse)| self.after(last, &gap.bounds(|point| placed(&inverse, point)), facets))
            .collect()
    }

    fn after(&self, last: &Site, area: &Bounds, facets: &[String]) -> Vec<Lead> {
        let (style, (at, space)) = (self.style, after_statement(self.program, last.statement.span, self.style));
        let (size, thinnest) = (area.size().xy(), self.scene.state.lineup.resolution_mm());
        // The place comes first, and then the far corner or the radius.
        let shape = |start: &[f64], facets: Option<&String>| {
            let knobs = start.iter().map(|&start| Knob { magnitude: size.norm(), ..Knob::free(start) }).collect();
            let (space, facets) = (space.clone(), facets.cloned());
            let base = 12.0 + f64::from(facets.is_some());
            let lead = Lead::fitted(absence(at), 0.0, knobs, move |values| {
                let call = match *values {
                    [left, bottom, right, top] => style.call("square", [style.vector(&[right - left, top - bottom])]),
                    _ => {
                        style.call("circle", [style.named("r", &spelled(values[2]))].into_iter().chain(facets.clone()))
                    }
                };
                let shift = if values[..2] == [0.0; 2] {
                    String::new()
                } else {
                    format!("translate({}) ", style.vector(&values[..2]))
                };
                vec![Edit::replace(at, format!("{space}{shift}{call};"))]
            });
            Lead {
                price: Arc::new(move |values| {
                    base + 0.15 * values.iter().map(|&value| bits(value).min(8.0)).sum::<f64>()
                }),
                rule: Some(Arc::new(move |values| match *values {
                    [left, bottom, right, top] => (right - left).min(top - bottom) > thinnest,
                    _ => values[2] > thinnest,
                })),
                ..lead
            }
        };
        let outward = |n: usize| {
            (0..4)
                .map(|i| {
                    if i != n {
                        0.0
                    } else if n < 2 {
                        -1.0
                    } else {
                        1.0
                    }
                })
                .collect()
        };
        let square = shape(&[area.min.x, area.min.y, area.max.x, area.max.y], None);
        // Part of a circle may lie in the rest of the profile, on either side.
        let (radius, short) = (size.max() / 2.0, size.imin());
        let circles = [area.min[short] + radius, area.max[short] - radius].map(|along| {
            let mut start = [area.centre().x, area.centre().y, radius];
            start[short] = along;
            Lead { cousins: facets.iter().map(|facets| shape(&start, Some(facets))).collect(), ..shape(&start, None) }
        });
        circles.into_iter().chain([Lead { pushes: (0..4).map(outward).collect(), ..square }]).collect()
    }
}
