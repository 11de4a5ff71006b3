//! Naming a part of the model as its author would.

use cadreview_geometry::{Bounds, Kind, Span, Vec3};
use cadreview_scad::Program;
use cadreview_scad::ast::StatementKind;
use itertools::Itertools;

use crate::parts::Part;
use crate::sites::{Site, sites};
use crate::style::around;

/// As seen from the front, with z up: the words for less and for more along each axis.
const SIDES: [[&str; 2]; 3] = [["left", "right"], ["front", "back"], ["bottom", "top"]];

/// Such as "at the top left".
pub fn place(point: &Vec3, whole: &Bounds) -> String {
    let side = |axis: usize| {
        let share = (point[axis] - whole.centre()[axis]) / whole.size()[axis];
        // Across a thin plate, front and back say little.
        (share.abs() > 0.17 && whole.size()[axis] > whole.diagonal() / 8.0)
            .then(|| SIDES[axis][usize::from(share > 0.0)])
    };
    match [2, 1, 0].into_iter().filter_map(side).join(" ") {
        sides if sides.is_empty() => "in the middle".into(),
        sides => format!("at the {sides}"),
    }
}

/// Whether a caption is of material where the part is, or of its absence where the part cuts.
pub fn suits(caption: &str, part: &Part) -> bool {
    matches!(caption, "hole" | "slot" | "pocket") == part.cuts
}

pub fn noun(part: &Part, size: &Vec3) -> &'static str {
    let [least, middle, most] =
        <[f64; 3]>::try_from(size.iter().copied().sorted_by(f64::total_cmp).collect_vec()).expect("three axes");
    let (is_long, is_flat) = (most > 3.0 * middle, middle > 3.0 * least);
    match (&part.node.kind, part.cuts) {
        (Kind::Cylinder { .. }, true) => "hole",
        (Kind::Sphere { .. }, true) => "hollow",
        (_, true) => "cut-out",
        (Kind::Cylinder { bottom, top, .. }, _) if bottom != top => "cone",
        (Kind::Cylinder { .. }, _) if is_flat => "disc",
        (Kind::Cylinder { .. }, _) if is_long => "rod",
        (Kind::Cylinder { .. }, _) => "cylinder",
        (Kind::Sphere { .. }, _) => "ball",
        (Kind::RotateExtrude { .. }, _) => "ring",
        _ if is_flat => "plate",
        _ if is_long => "bar",
        (Kind::Cube { .. }, _) => "box",
        _ => "shape",
    }
}

/// The innermost of the author's own names along a path of statements: a module's, or a short comment.
pub fn name(program: &Program, path: &[Span]) -> Option<String> {
    let sites = sites(program);
    let is_module = |called: &str| {
        sites.iter().any(|site| matches!(&site.statement.kind, StatementKind::Module { name, .. } if &**name == called))
    };
    let own_name = |site: &Site| {
        comment(program, site)
            .map(|label| format!("“{label}”"))
            .or_else(|| is_module(site.name()).then(|| format!("`{}`", site.name())))
    };
    path.iter().rev().filter_map(|head| sites.iter().find(|site| site.head == *head)).find_map(own_name)
}

/// A label of a few words, after the statement or on the line above.
pub fn comment<'p>(program: &'p Program, site: &Site) -> Option<&'p str> {
    let span = site.list.is_some().then_some(site.statement.span)?;
    let (before, after) = around(program, span);
    let above = program.source(span.file).text[..span.start as usize - before.len()].lines().next_back();
    let lines = [Some(after), above.filter(|_| before.trim().is_empty())];
    let label = lines
        .into_iter()
        .flatten()
        .find_map(|line| line.trim().strip_prefix("//"))?
        .trim()
        .trim_end_matches(['.', ':']);
    let is_words = label.chars().all(|c| c.is_alphanumeric() || " -_'".contains(c));
    (is_words && (1..=4).contains(&label.split_whitespace().count())).then_some(label)
}
