//! Says what looks wrong and what in the code causes it.

use cadreview_drawing::Unit;
use cadreview_geometry::{Bounds, Kind, Node, Span, Vec3};
use cadreview_scad::Program;
use itertools::Itertools;

use crate::advice::Captions;
use crate::anatomy::Piece;
use crate::component;
use crate::drawing::{Callout, Check};
use crate::edit::{Edit, edited_text, text_of};
use crate::evidence::rounded;
use crate::lead::{Cause, Fault, Lead};
use crate::numbers::{roundest, spelled};
use crate::parts::{Part, only_in, parts, path_to};
use crate::search::State;
use crate::workshop::Workshop;

/// With the fixed words around them, two quotations this long stay within 75 words.
const LONGEST_QUOTE: usize = 10;

#[derive(Clone)]
pub struct Story {
    pub fault: Fault,
    /// One sentence on what is wrong with the object.
    looks: String,
    /// The same, for when no edit proves it.
    seems: String,
    pub cause: Cause,
}

/// The parts that one side of a change has and the other lacks, each with its number and box.
fn changed<'t>(workshop: &Workshop, own: &[Part<'t>], others: &[Part]) -> Vec<(usize, Part<'t>, Bounds)> {
    let boxed = |i: usize| Some((i, own[i], Piece::new(workshop, &own[i])?.mesh().bounds()));
    only_in(own, others).into_iter().take(500).filter_map(boxed).collect()
}

fn millimetres(length: f64) -> String {
    format!("{} mm", spelled(roundest(length.abs(), length.abs() / 200.0)))
}

impl Story {
    /// `back` takes a span of the state's program to the original's.
    pub fn new(
        workshop: &Workshop,
        state: &State,
        fixed: &Node,
        lead: &Lead,
        captions: &Captions,
        back: impl Fn(Span) -> Span,
    ) -> Story {
        let (old_parts, new_parts) = (parts(&state.root), parts(fixed));
        let (old, new) = (changed(workshop, &old_parts, &new_parts), changed(workshop, &new_parts, &old_parts));
        let moved = |a: &Bounds, b: &Bounds| (a.min - b.min).norm() + (a.max - b.max).norm();
        // Where parts change one for one, the story is that of the first among those that change most.
        let pairs = old.iter().zip(&new).filter(|_| old.len() == new.len()).collect_vec();
        let most = pairs.iter().map(|(a, b)| moved(&a.2, &b.2)).fold(0.0, f64::max);
        let pair = pairs.into_iter().find(|(a, b)| moved(&a.2, &b.2) >= 0.99 * most);
        let fault = lead.fault.unwrap_or_else(|| pair.map_or(Fault::Logic, |(a, b)| by_effect(&a.1, &b.1)));
        let whole = &state.model.surface.bounds;
        let subject = |(number, part, bounds): &(usize, Part, Bounds)| {
            let name = component::name(&state.program, &path_to(&state.root, *number));
            let caption = captions.get(&part.node.origin).copied().filter(|caption| component::suits(caption, part));
            let noun = caption.unwrap_or_else(|| component::noun(part, &bounds.size()));
            let name = name.map(|name| format!(" of {name}")).unwrap_or_default();
            format!("The {noun}{name} {}", component::place(&bounds.centre(), whole))
        };
        let others = |count: usize| match count {
            0 | 1 => ".".to_owned(),
            2 => "; one more part is affected.".to_owned(),
            _ => format!("; {} more parts are affected.", count - 1),
        };
        let looks = match (pair, old.iter().max_by(|a, b| a.2.diagonal().total_cmp(&b.2.diagonal())), new.first()) {
            (Some((a, b)), ..) => {
                format!("{} {}{}", subject(a), difference(fault, (&a.1, &a.2), (&b.1, &b.2)), others(old.len()))
            }
            (_, Some(a), None) => format!("{} is not in the references{}", subject(a), others(old.len())),
            (_, gone, Some((_, part, bounds))) if gone.is_none() || fault == Fault::MissingBlock => {
                let size = bounds.size().iter().map(|side| spelled(roundest(*side, side / 30.0))).join(" × ");
                let (noun, place) = (component::noun(part, &bounds.size()), component::place(&bounds.centre(), whole));
                format!("A {noun} of about {size} mm is missing {place}{}", others(new.len()))
            }
            (_, Some(a), Some(_)) => {
                format!("{} is one of {} parts where the references show {}.", subject(a), old.len(), new.len())
            }
            _ => "The shape differs from the references.".to_owned(),
        };
        let seems = match pair.map(|(a, _)| a).or(old.first()) {
            Some(part) => format!("{} does not fit the references.", subject(part)),
            None => lack(new.first().map(|part| &part.2), whole),
        };
        let cause = match &lead.cause {
            Cause::Value { role, focus } => Cause::Value { role: role.clone(), focus: back(*focus) },
            other => other.clone(),
        };
        Story { fault, looks, seems, cause }
    }

    /// For a statement that makes a face which breaks a dimension.
    pub fn of_dimension(callout: &Callout, check: &Check) -> Story {
        let looks = contradiction(callout, check);
        Story { fault: Fault::Size, seems: looks.clone(), looks, cause: Cause::Stray }
    }

    /// For an edit that only a dimension asks for.
    pub fn by_dimension(&mut self, callout: &Callout, check: &Check) {
        self.looks = contradiction(callout, check);
    }

    /// For lines of the references that nothing explains.
    pub fn of_gap(gap: Option<Bounds>, whole: &Bounds) -> Story {
        let looks = lack(gap.as_ref(), whole);
        Story { fault: Fault::MissingBlock, seems: looks.clone(), looks, cause: Cause::Absent }
    }

    /// `edits` are what was tried, and `proven` whether they are offered.
    pub fn told(
        &self,
        program: &Program,
        site: Span,
        edits: &[Edit],
        (block, line): (usize, usize),
        proven: bool,
    ) -> String {
        let added = || quote(&edits.iter().map(|edit| &edit.text).join(" "));
        let cause = match (&self.cause, proven) {
            (Cause::Absent, false) => return format!("{} No statement that was tried supplies it.", self.seems),
            (Cause::Value { role, .. }, false) => format!("{role} is the likeliest cause, but no value of it matches"),
            (_, false) => "this statement is the likeliest cause, but no edit of it matches".into(),
            (Cause::Value { role, focus }, _) => {
                format!(
                    "{role} is {}; it should be {}",
                    quote(text_of(program, *focus)),
                    quote(&edited_text(program, *focus, edits))
                )
            }
            (Cause::Lacks, _) => format!("{} needs {} before it", quote(text_of(program, site)), added()),
            (Cause::Stray, _) => format!("{} should go", quote(text_of(program, site))),
            (Cause::Absent, _) => {
                return format!("{} After line {line}, in block {block}, add {}.", self.looks, added());
            }
        };
        format!("{} In block {block}, line {line}, {cause}.", if proven { &self.looks } else { &self.seems })
    }
}

/// Both values, since it may be the drawing that is wrong.
pub fn contradiction(callout: &Callout, check: &Check) -> String {
    let written = callout.dimension.text.split_whitespace().take(6).join(" ");
    let unit = if callout.unit == Unit::Inch {
        format!(" ({} mm)", spelled(rounded(callout.expected())))
    } else {
        String::new()
    };
    match (check.count, check.measured().unwrap_or_default()) {
        (Some(count), _) => format!("The drawing says {written}, and the model has {count}."),
        (None, size) => {
            format!("The drawing says {written}{unit}, and the model measures {} mm.", spelled(rounded(size)))
        }
    }
}

fn lack(gap: Option<&Bounds>, whole: &Bounds) -> String {
    let place = gap.map(|gap| {
        let size = millimetres(roundest(gap.size().max(), gap.diagonal() / 20.0));
        format!(", about {size} across, {}", component::place(&gap.centre(), whole))
    });
    format!("The references show something that the model lacks{}.", place.unwrap_or_default())
}

fn quote(code: &str) -> String {
    let words = code.split_whitespace().collect_vec();
    let shown = words.iter().take(LONGEST_QUOTE).join(" ");
    let end = shown.floor_char_boundary(90);
    format!("`{}{}`", &shown[..end], if words.len() > LONGEST_QUOTE || end < shown.len() { " …" } else { "" })
}

fn linear(part: &Part) -> cadreview_views::Mat3 {
    part.matrix.fixed_view::<3, 3>(0, 0).into_owned()
}

fn by_effect(old: &Part, new: &Part) -> Fault {
    let (a, b) = (linear(old), linear(new));
    if old.node.shape_hash() != new.node.shape_hash() || (a.tr_mul(&a) - b.tr_mul(&b)).norm() > 1e-6 {
        Fault::Size
    } else if (a - b).norm() > 1e-6 {
        Fault::Rotation
    } else {
        Fault::Position
    }
}

/// What is wrong with the old part, as the rest of a sentence.
fn difference(fault: Fault, (old, was): (&Part, &Bounds), (new, is): (&Part, &Bounds)) -> String {
    let by_axis = |excess: Vec3, words: [[&str; 2]; 3]| {
        let clear = (0..3).filter(|&axis| excess[axis].abs() > (excess.amax() / 10.0).max(1e-4));
        let phrase =
            |axis: usize| format!("{} too {}", millimetres(excess[axis]), words[axis][usize::from(excess[axis] > 0.0)]);
        match &clear.map(phrase).collect_vec()[..] {
            [first, second, third] => format!("{first}, {second} and {third}"),
            fewer => fewer.join(" and "),
        }
    };
    let shift =
        by_axis(was.centre() - is.centre(), [["far left", "far right"], ["far forward", "far back"], ["low", "high"]]);
    let growth = by_axis(was.size() - is.size(), [["narrow", "wide"], ["shallow", "deep"], ["short", "tall"]]);
    let turn = linear(new) * linear(old).try_inverse().unwrap_or_default();
    match (fault, by_effect(old, new), &old.node.kind, &new.node.kind) {
        _ if old.cuts != new.cuts => format!("should be {}", if new.cuts { "cut away" } else { "solid" }),
        (Fault::Primitive, _, _, Kind::Cube { .. }) => "should be square-edged".into(),
        (Fault::Primitive, _, _, Kind::Sphere { .. }) => "should be a ball".into(),
        (Fault::Primitive, _, _, Kind::Cylinder { .. }) => "should be cylindrical".into(),
        (Fault::Primitive, ..) => "has the wrong shape".into(),
        (_, Fault::Rotation, ..) if turn.determinant() < 0.0 => "is mirrored".into(),
        (_, Fault::Rotation, ..) => {
            format!("is turned {:.0}° out of line", ((turn.trace() - 1.0) / 2.0).clamp(-1.0, 1.0).acos().to_degrees())
        }
        (
            _,
            _,
            Kind::Cylinder { bottom: a, top: b, height: h, .. },
            Kind::Cylinder { bottom: c, top: d, height: k, .. },
        ) if h == k && a == b && c == d && a != c => {
            let excess = 2.0 * (a - c) * linear(old).column(0).norm();
            format!("is {} too {} in diameter", millimetres(excess), if excess > 0.0 { "large" } else { "small" })
        }
        _ if !growth.is_empty() => format!("is {growth}"),
        _ if !shift.is_empty() => format!("sits {shift}"),
        _ => "has the wrong outline".into(),
    }
}
