//! A flaw of a solid in the form that hosts receive.

use cadreview_geometry::{SurfaceKind, Vec3};
use cadreview_protocol::result::SolidFinding;
use itertools::Itertools;

use super::{Brep, Change, Flaw};
use crate::drawing::Check;
use crate::evidence::{Evidence, rounded};
use crate::feedback::contradiction;
use crate::numbers::{roundest, spelled};

fn listed(point: &Vec3, precision: f64) -> String {
    point.iter().map(|&x| spelled(roundest(x, precision))).join(", ")
}

/// `resolution` is how closely the references are read, in millimetres.
pub fn finding(flaw: &Flaw, brep: &Brep, evidence: &Evidence, checks: &[Check], resolution: f64) -> SolidFinding {
    let faces =
        brep.feature_of.iter().positions(|feature| flaw.features.contains(feature)).map(|face| face + 1).collect_vec();
    let surface = flaw.features.first().map(|&feature| *brep.surface(feature));
    let (is_round, is_hollow) = surface.map_or((false, false), |it| (it.kind == SurfaceKind::Cylinder, it.hollow));
    let noun = if is_round { ["round face", "hole"][usize::from(is_hollow)] } else { "face" };
    // A hole is named by its axis, and not by the point of its wall that the finding gives.
    let middle = match flaw.change {
        Change::Missing { middle, .. } => middle,
        _ if is_round => brep.bounds(flaw.features[0]).centre(),
        _ => flaw.point,
    };
    let place = format!("({})", listed(&middle, resolution / 4.0));
    let (subject, read) = (format!("The {noun} at {place}"), |length: f64| roundest(length, resolution / 4.0));
    let (text, values, confidence) = match flaw.change {
        Change::Radius(gain) => {
            let own = 2.0 * surface.map_or(0.0, |it| it.radius);
            let (wanted, others) = (read(own + 2.0 * gain), flaw.features.len() - 1);
            let more = if others > 0 { format!(", like {others} more,") } else { String::new() };
            let how = if gain > 0.0 { "narrow" } else { "wide" };
            let sizes = format!(": it is Ø{}, and the reference shows Ø{}", spelled(rounded(own)), spelled(wanted));
            (
                format!("{subject}{more} is too {how}{}.", if flaw.callout.is_some() { "" } else { &sizes }),
                Some((own, wanted)),
                0.95,
            )
        }
        Change::Shift(by) => {
            let (axis, own) = (by.iamax(), middle);
            let (name, steps) = (["x", "y", "z"][axis], listed(&by, resolution / 4.0));
            let is_along = by.amax() > 0.999 * by.norm();
            let way = if is_along {
                format!("toward {}{name}", if by[axis] > 0.0 { "+" } else { "-" })
            } else {
                format!("by ({steps})")
            };
            let values = if is_along { (own[axis], own[axis] + read(by[axis])) } else { (read(by.norm()), 0.0) };
            (
                format!("{subject} is {} mm out of place: it should move {way}.", spelled(read(by.norm()))),
                Some(values),
                0.9,
            )
        }
        Change::Extra => (format!("{subject} is not in the reference."), None, 0.6),
        Change::Missing { diameter: Some(diameter), .. } => (
            format!(
                "The reference has a round feature of Ø{} at {place} that the model lacks.",
                spelled(read(diameter))
            ),
            Some((0.0, read(diameter))),
            0.85,
        ),
        Change::Missing { size, .. } => (
            format!(
                "The reference has something about {} mm across near {place} that the model lacks.",
                spelled(roundest(size, size / 20.0))
            ),
            None,
            0.55,
        ),
        Change::Size => (format!("{subject} breaks a dimension."), None, 0.85),
        Change::Scale(ratio) => (
            format!("The whole model is {} times the size of the drawn part.", spelled(roundest(ratio, 5e-4 * ratio))),
            None,
            0.95,
        ),
    };
    let broken = flaw.callout.map(|n| (&evidence.callouts[n], &checks[n]));
    let written = broken
        .filter(|(_, check)| check.count.is_none())
        .and_then(|(callout, check)| Some((check.measured()?, callout.expected())));
    let (measured, expected) =
        written.or(values).map(|(measured, expected)| (rounded(measured), rounded(expected))).unzip();
    SolidFinding {
        kind: "geometry".into(),
        faces,
        point: flaw.point.map(rounded).into(),
        measured,
        expected,
        feedback: [text].into_iter().chain(broken.map(|(callout, check)| contradiction(callout, check))).join(" "),
        confidence,
    }
}
