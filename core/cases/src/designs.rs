//! Programs from the designs in `designs.txt`: as a person would write them, or as a list of primitives.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use cadreview_geometry::{Bounds, Kind, Vec3};
use cadreview_review::code::{parts, spelled};
use cadreview_review::written_captions;
use cadreview_samples::chance::Chance;
use cadreview_scad::{Options, Program};
use cadreview_task::Deadline;
use fastrand::Rng;
use itertools::Itertools;
use regex_lite::{Captures, Regex};

use crate::DataType;

const COLOURS: [&str; 6] = ["tan", "gray", "steelblue", "darkred", "white", "green"];
static BLANK: LazyLock<Regex> = LazyLock::new(|| Regex::new("«([^»]*)»").expect("the pattern is sound"));

/// The same seed gives the same program.
pub fn generate(seed: u64) -> (String, DataType) {
    let rng = &mut Rng::with_seed(seed);
    let designs = include_str!("designs.txt").split("\n== ").skip(1).filter_map(|design| design.split_once('\n'));
    let (furniture, others): (Vec<_>, Vec<_>) = designs.partition(|design| design.0 == "furniture");
    if rng.chance(0.3) {
        let text = filled(rng.pick(&furniture).1, rng);
        return (abstracted(text, rng), DataType::Cube);
    }
    let text = filled(rng.pick(&[furniture, others].concat()).1, rng);
    (inlined(text, rng), DataType::Real)
}

fn filled(design: &str, rng: &mut Rng) -> String {
    let is_coloured = rng.chance(0.35);
    let lines = design.lines().filter_map(|line| {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        let rest = rest.strip_prefix('?').map_or(Some(rest), |rest| rng.bool().then_some(rest))?;
        let colour = if is_coloured { format!("color(\"{}\") ", rng.pick(&COLOURS)) } else { String::new() };
        Some(format!("{indent}{}\n", rest.replace('~', &colour)))
    });
    let text: String = lines.collect();
    let fill = |blank: &Captures| match blank[1].split_once("..") {
        Some(ends) => {
            let [low, high] = <[&str; 2]>::from(ends).map(|end| end.parse::<f64>().expect("a range has two numbers"));
            let step = if blank[1].matches('.').count() > 2 { 0.5 } else { 1.0 };
            spelled((rng.between(low, high) / step).round() * step)
        }
        None => rng.pick(&blank[1].split('|').collect_vec()).to_owned(),
    };
    BLANK.replace_all(&text, fill).into_owned()
}

/// Many authors write their numbers where they are used.
fn inlined(mut text: String, rng: &mut Rng) -> String {
    let share = rng.pick(&[0.0, 0.0, 0.4, 1.0]);
    for line in text.clone().lines() {
        let Some((name, value)) = line.strip_suffix(';').and_then(|line| line.split_once(" = ")) else { continue };
        if value.parse::<f64>().is_ok() && name.chars().all(|c| c.is_alphanumeric() || c == '_') && rng.chance(share) {
            // Not an argument's name, a module's or a caption.
            let uses = Regex::new(&format!(r"\b{name}\b( = |\(|\*/)?")).expect("a name is a sound pattern");
            let put = |found: &Captures| if found.get(1).is_some() { &found[0] } else { value }.to_owned();
            text = uses.replace_all(&text.replacen(&format!("{line}\n"), "", 1), put).into_owned();
        }
    }
    text
}

/// One block for each part: its box, or now and then the cylinder or the ellipsoid in that box.
fn abstracted(text: String, rng: &mut Rng) -> String {
    let program = Program::from_text(Path::new("design.scad"), text, &Options::default()).expect("designs parse");
    let root = program.evaluate(Deadline::after(Duration::from_secs(60))).expect("designs run").root;
    let (captions, unit, jitter) =
        (written_captions(&program), rng.pick(&[1.0, 1.0, 0.1, 2.0]), rng.pick(&[0.0, 0.02]));
    let (style, rounds) = (rng.u64(..), rng.pick(&[0.0, 0.25, 0.5]));
    let vector = |v: Vec3| format!("[{}]", v.iter().map(|x| spelled((x * 100.0).round() / 100.0)).join(", "));
    let block = |part: cadreview_review::code::Part| {
        let (size, start) = match part.node.kind {
            Kind::Cube { size, center } => (size, -size * 0.5 * f64::from(center)),
            Kind::Cylinder { height, bottom: r, .. } => (Vec3::new(2.0 * r, 2.0 * r, height), Vec3::new(-r, -r, 0.0)),
            _ => unreachable!("furniture is made of boxes and cylinders"),
        };
        let corners = Bounds { min: start, max: start + size }.corners();
        let bounds: Bounds = corners.iter().map(|&it| part.matrix.transform_point(&it.into()).coords * unit).collect();
        let size = bounds.size().map(|side| side * (1.0 + rng.between(-jitter, jitter)));
        // Parts from one statement get one form.
        let mut choice = Rng::with_seed(style ^ u64::from(part.node.origin.start));
        let (along, facets) = (size.imax(), choice.pick(&[16, 24, 40]));
        let shape = match choice.chance(rounds) {
            true if choice.chance(0.3) => format!("scale({}) sphere(r = 1, $fn = {facets})", vector(size / 2.0)),
            true if size.sum() - size.max() < 3.0 * size.min() => {
                let turn = ["rotate([0, 90, 0]) ", "rotate([90, 0, 0]) ", ""][along];
                let (height, radius) = (size.max(), size.min() / 2.0);
                format!("{turn}cylinder(h = {height:.2}, r = {radius:.2}, center = true, $fn = {facets})")
            }
            _ => format!("cube({}, center = true)", vector(size)),
        };
        let caption = captions.get(&part.node.origin).map(|it| format!("/*{it}*/ ")).unwrap_or_default();
        format!("{caption}translate({}) {shape};\n", vector(bounds.centre()))
    };
    parts(&root).into_iter().map(block).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_program_runs_without_a_warning() {
        for seed in 0..300 {
            let (text, _) = generate(seed);
            let program = Program::from_text(Path::new("a.scad"), text.clone(), &Options::default()).unwrap();
            let run = program.evaluate(Deadline::after(Duration::from_secs(60))).unwrap();
            assert!(run.messages.is_empty() && parts(&run.root).len() > 1, "{:?} in\n{text}", run.messages);
        }
    }
}
