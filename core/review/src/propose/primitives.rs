//! One primitive where another should be.

use std::sync::Arc;

use cadreview_geometry::{Kind, Vec3};
use cadreview_scad::ast::{Call, Expr, ExprKind};
use itertools::Itertools;

use super::Proposer;
use crate::edit::{Edit, text_of};
use crate::gaps::Gap;
use crate::lead::{Cause, Fault, Knob, Lead};
use crate::numbers::spelled;
use crate::parts::placed;
use crate::sites::Site;

/// Stands for a number to be fitted. No program can hold this character outside a string.
const BLANK: &str = "\0";

/// A primitive's name, its arguments, its `center` argument, and a start for each blank.
type Template = (&'static str, Vec<String>, Option<String>, Vec<f64>);

fn argument<'p>(call: &'p Call, name: &str, position: Option<usize>) -> Option<&'p Expr> {
    let named = call.arguments.iter().find(|argument| argument.name.as_deref() == Some(name));
    let unnamed = || call.arguments.iter().filter(|argument| argument.name.is_none()).nth(position?);
    named.or_else(unnamed).map(|argument| &argument.value)
}

/// The sizes of a primitive, as they are written and as they come out.
struct Sizes<'p> {
    width: &'p Expr,
    is_radius: bool,
    depth: Option<&'p Expr>,
    height: Option<&'p Expr>,
    across: f64,
    tall: f64,
}

fn sizes<'p>(call: &'p Call, kind: &Kind) -> Option<Sizes<'p>> {
    let round = |position, height, across, tall| {
        let diameter = argument(call, "d", None).or(argument(call, "d1", None));
        let width = diameter.or(argument(call, "r", None)).or(argument(call, "r1", Some(position)))?;
        Some(Sizes { width, is_radius: diameter.is_none(), depth: None, height, across, tall })
    };
    let boxed = |across, tall| {
        let size = argument(call, "size", Some(0))?;
        let sides = if let ExprKind::Vector(sides) = &size.kind { &sides[..] } else { std::slice::from_ref(size) };
        Some(Sizes {
            width: sides.first()?,
            is_radius: false,
            depth: sides.get(1),
            height: sides.get(2).or(sides.last()),
            across,
            tall,
        })
    };
    match *kind {
        Kind::Cube { size, .. } => boxed(size.x, size.z),
        Kind::Square { size, .. } => boxed(size.x, size.y),
        Kind::Cylinder { height, bottom, top, .. } => {
            round(1, argument(call, "h", Some(0)), 2.0 * bottom.max(top), height)
        }
        Kind::Sphere { radius, .. } | Kind::Circle { radius, .. } => round(0, None, 2.0 * radius, 2.0 * radius),
        _ => None,
    }
}

impl Proposer<'_> {
    /// Other numbers of facets that a round shape of this program might have.
    pub(super) fn facet_settings(&self) -> Vec<String> {
        let calls = self.sites.iter().filter_map(Site::call);
        let own = calls.filter_map(|call| argument(call, "$fn", None)).map(|value| text_of(self.program, value.span));
        let own = own.sorted().dedup_with_count().sorted_by_key(|(count, _)| std::cmp::Reverse(*count)).take(3);
        own.map(|(_, text)| text)
            .chain(["100", "50", "6"])
            .unique()
            .map(|count| self.style.named("$fn", count))
            .collect()
    }

    pub(super) fn other_primitives(&self, site: &Site, gaps: &[Gap]) -> Option<Vec<Lead>> {
        let (call, style) = (site.call()?, self.style);
        let sizes = sizes(call, &self.runs(site).first()?.node.kind)?;
        let text = |expr: &Expr| text_of(self.program, expr.span).to_owned();
        let (width, height) = (text(sizes.width), sizes.height.map(text));
        let center = argument(call, "center", Some(if call.name.starts_with("cy") { 3 } else { 1 }))
            .map(|c| style.named("center", &text(c)));
        let centred = Some(style.named("center", "true"));
        let either = if center.is_some() { vec![center.clone()] } else { vec![None, centred.clone()] };
        let radii = [style.named("d", &width), style.named("r", &width)];
        let boxed = |sides: &[&str]| format!("[{}]", style.list(sides.iter().copied()));
        let (across, tall, blank) = (sizes.across, sizes.tall, |name| style.named(name, BLANK));
        let mut shapes: Vec<Template> = Vec::new();
        match (&*call.name, &height) {
            ("cube", Some(height)) => {
                let deep = sizes.depth.map(text).filter(|depth| *depth != width).map(|depth| style.named("d", &depth));
                for radius in radii.iter().cloned().chain(deep) {
                    shapes.push(("cylinder", vec![style.named("h", height), radius.clone()], center.clone(), vec![]));
                    shapes.push(("sphere", vec![radius], None, vec![]));
                }
                shapes.push((
                    "cylinder",
                    vec![style.named("h", height), blank("r")],
                    center.clone(),
                    vec![across / 2.0],
                ));
            }
            ("cylinder", Some(height)) => {
                shapes.extend(radii.iter().map(|radius| ("sphere", vec![radius.clone()], None, vec![])));
                let side =
                    if sizes.is_radius { format!("2*{}", bracketed(sizes.width, &width)) } else { width.clone() };
                for center in &either {
                    shapes.push(("cube", vec![boxed(&[&side, BLANK, height])], center.clone(), vec![across]));
                    shapes.push(("cube", vec![boxed(&[BLANK, &side, height])], center.clone(), vec![across]));
                }
            }
            ("sphere", _) => {
                for center in &either {
                    let side =
                        if sizes.is_radius { format!("2*{}", bracketed(sizes.width, &width)) } else { width.clone() };
                    shapes.push(("cube", vec![boxed(&[&side, BLANK, BLANK])], center.clone(), vec![across, tall]));
                    shapes.extend(
                        radii
                            .iter()
                            .map(|radius| ("cylinder", vec![blank("h"), radius.clone()], center.clone(), vec![tall])),
                    );
                }
            }
            ("square", _) => shapes.extend(radii.iter().map(|radius| ("circle", vec![radius.clone()], None, vec![]))),
            ("circle", _) => {
                shapes.extend(
                    either
                        .iter()
                        .map(|center| ("square", vec![boxed(&[BLANK, BLANK])], center.clone(), vec![across; 2])),
                );
            }
            _ => return None,
        }
        let facets = self.facet_settings();
        let inverse = self.runs(site)[0].frame.try_inverse().unwrap_or_default();
        let boxes = gaps.iter().map(|gap| gap.bounds(|point| placed(&inverse, point)));
        // The sizes that would reach the far side of each gap, from a corner or from the middle.
        let reaches = boxes.flat_map(|gap| [gap.max, gap.max.sup(&-gap.min) * 2.0, gap.size()]).collect_vec();
        let hints = |blanks: usize| -> Vec<Vec<f64>> {
            let sides = |reach: &Vec3| {
                if blanks == 2 { vec![vec![reach.y, reach.z]] } else { reach.iter().map(|&side| vec![side]).collect() }
            };
            reaches
                .iter()
                .filter(|_| blanks > 0)
                .flat_map(sides)
                .filter(|sides| sides.iter().all(|&side| side > 0.0))
                .collect()
        };
        let lead = |(name, arguments, center, starts): Template| {
            let with = |facets: Option<&String>, bits| {
                let all = arguments.iter().chain(&center).chain(facets).cloned();
                self.swap(site, sizes.width, style.call(name, all), &starts, bits)
            };
            let is_round = !matches!(name, "cube" | "square");
            Lead {
                cousins: facets.iter().filter(|_| is_round).map(|facets| with(Some(facets), 7.0)).collect(),
                hints: hints(starts.len()),
                ..with(None, 5.0)
            }
        };
        Some(shapes.into_iter().map(lead).collect())
    }

    fn swap(&self, site: &Site, any_argument: &Expr, template: String, starts: &[f64], bits: f64) -> Lead {
        let head = site.head;
        let blame = (Some(Fault::Primitive), head, Cause::Value { role: "the shape".into(), focus: head });
        let fill = Arc::new(move |blanks: Vec<String>| {
            vec![Edit::replace(head, template.split(BLANK).interleave(blanks.iter().map(String::as_str)).join(""))]
        });
        let (knobs, write) = (starts.iter().map(|&start| Knob::size(start)).collect(), Arc::clone(&fill));
        let mut lead =
            Lead::fitted(blame.clone(), bits, knobs, move |values| write(values.iter().map(|&v| spelled(v)).collect()));
        lead.price =
            Arc::new(move |values| bits + values.iter().map(|&v| crate::numbers::bits(v).min(6.0) * 0.6).sum::<f64>());
        lead.pushes = (0..starts.len()).map(|n| (0..starts.len()).map(|i| f64::from(i == n)).collect()).collect();
        if starts.len() == 1 {
            let spell = move |_, name: &str, value| (value, fill(vec![name.to_owned()]));
            lead.spellings = Some(Self::variables_for(self.scope(site, any_argument.span), blame, spell));
        }
        lead
    }
}

fn bracketed(expr: &Expr, text: &str) -> String {
    if matches!(expr.kind, ExprKind::Binary { .. } | ExprKind::Conditional { .. }) {
        format!("({text})")
    } else {
        text.to_owned()
    }
}
