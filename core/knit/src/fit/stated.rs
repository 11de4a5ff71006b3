//! Looks for each of the prompt's numbers in the faces of a solid.

use cadreview_geometry::{Bounds, SurfaceKind, Vec3};
use itertools::{Itertools, iproduct};

use crate::prompt::standards::Thread;
use crate::prompt::{Number, Role, has_word, is_overall};
use crate::{Group, Prompt, Site};

/// What can be measured on a solid.
#[derive(Default)]
struct Measures {
    diameters: Vec<f64>,
    lengths: Vec<f64>,
    counts: Vec<usize>,
}

impl Measures {
    fn of(groups: &[Group]) -> Self {
        let whole = groups.iter().fold(Bounds::EMPTY, |all, group| all.union(group.bounds));
        let mut found = Self::default();
        let mut marks = [0, 1, 2].map(|a| vec![whole.min[a], whole.max[a]]);
        let mut rounds = Vec::new();
        for group in groups {
            let surface = &group.surface;
            match (surface.kind, group.axis()) {
                (SurfaceKind::Plane, Some(a)) => marks[a].push(surface.origin[a]),
                (SurfaceKind::Plane | SurfaceKind::Freeform, _) => {}
                (kind, axis) => {
                    let across = (0..3).filter(|&a| Some(a) != axis).collect_vec();
                    across.iter().for_each(|&a| marks[a].push(surface.origin[a]));
                    found.diameters.push(if kind == SurfaceKind::Cone {
                        group.bounds.size()[across[0]]
                    } else {
                        group.diameter()
                    });
                    found.lengths.extend(&group.bounds.size());
                    if kind == SurfaceKind::Torus {
                        let outer = group.bounds.size()[across[0]];
                        found.diameters.extend([outer, outer - 2.0 * group.diameter()]);
                    }
                    rounds.push(group);
                }
            }
        }
        for mut marks in marks {
            marks.sort_by(f64::total_cmp);
            marks.dedup_by(|a, b| *a - *b < 0.005);
            found.lengths.extend(marks.iter().take(80).array_combinations().map(|[a, b]| b - a));
        }
        let same = |a: &Group, b: &Group| {
            (a.diameter() - b.diameter()).abs() < 0.01 && a.surface.hollow == b.surface.hollow && a.is(b.surface.kind)
        };
        rounds.sort_by(|a, b| {
            (a.surface.hollow, a.surface.kind as u8)
                .cmp(&(b.surface.hollow, b.surface.kind as u8))
                .then(a.diameter().total_cmp(&b.diameter()))
        });
        for equal in rounds.chunk_by(|a, b| same(a, b)) {
            let feet = equal
                .iter()
                .map(|group| group.surface.origin - group.surface.axis * group.surface.origin.dot(&group.surface.axis));
            let axes = feet.unique_by(|foot| foot.map(|x| (x * 50.0).round() as i64)).collect_vec();
            let middle = axes.iter().sum::<Vec3>() / axes.len() as f64;
            found.counts.extend([axes.len(), equal.len()]);
            found.diameters.push(2.0 * (axes[0] - middle).norm());
            found.lengths.extend(axes.iter().take(12).map(|axis| (axis - axes[0]).norm()));
        }
        // Teeth, ribs and slots show as faces of one area.
        let areas = groups
            .iter()
            .filter(|group| group.is(SurfaceKind::Plane))
            .counts_by(|group| (group.area.ln() * 300.0).round() as i64);
        found.counts.extend(areas.into_values().flat_map(|count| [count, count / 2]));
        found.lengths.extend(&found.diameters);
        found.diameters.extend(whole.size().iter().filter(|_| groups.len() > 20));
        found
    }

    fn shows(&self, number: &Number, slack: f64) -> bool {
        let near = |found: &[f64], wanted: f64| found.iter().any(|found| (found - wanted).abs() <= slack + 0.051);
        let value = number.value;
        match number.role {
            Role::Length | Role::AcrossFlats => near(&self.lengths, value),
            Role::Diameter => near(&self.diameters, value),
            Role::Radius => near(&self.diameters, 2.0 * value),
            Role::Thread => {
                let thread = Thread::of(value);
                self.diameters.iter().any(|found| {
                    (thread.tap_drill() - 0.15 - slack..=thread.clearance_hole + 0.3 + slack).contains(found)
                })
            }
            Role::Count => self.counts.contains(&(value as usize)),
            Role::Clearance | Role::Other => true,
            Role::Absurd => false,
        }
    }
}

/// The prompt's numbers that the solid with these faces, in the site's frame, does not show.
pub fn unmet<'a>(prompt: &'a Prompt, faces: &[Group], site: &Site, clearance: f64) -> Vec<&'a Number> {
    let measures = Measures::of(faces);
    let size = faces.iter().fold(Bounds::EMPTY, |all, group| all.union(group.bounds)).size();
    let mut missing = Vec::new();
    for chain in prompt.chains() {
        let in_order =
            |order: Vec<&Number>| (0..3).all(|a| (order[a].value - size[a]).abs() <= 0.051 + 2.0 * clearance);
        if is_overall(chain) && !chain.iter().permutations(3).any(in_order) {
            let absent =
                chain.iter().filter(|number| size.iter().all(|side| (side - number.value).abs() > 0.051)).collect_vec();
            missing.extend(if absent.is_empty() { chain.iter().collect() } else { absent });
            continue;
        }
        // The clearance comes off a size that is stated as the given part's.
        let mates = |number: &Number| {
            iproduct!(&site.selected, 0..3).any(|(group, a)| {
                [group.diameter(), group.bounds.size()[a], site.selection().size()[a]]
                    .iter()
                    .any(|size| (size - number.value).abs() < 0.051)
            })
        };
        missing.extend(
            chain.iter().filter(|number| !measures.shows(number, if mates(number) { 2.0 * clearance } else { 0.0 })),
        );
    }
    missing
}

/// Why no part can meet the prompt, if its sizes contradict the selection: it is to go into a hole or over a shaft, and
/// the one diameter that it states rules that out.
pub fn impossible(prompt: &Prompt, site: &Site) -> Option<String> {
    const SLENDER: [&str; 8] = ["pin", "dowel", "shaft", "rod", "axle", "peg", "screw", "bolt"];
    let round = site
        .selected
        .iter()
        .filter(|group| group.is(SurfaceKind::Cylinder) && group.fullness() > 0.45)
        .exactly_one()
        .ok()?;
    let sized = prompt.numbers.iter().filter(|number| {
        matches!(number.role, Role::Diameter | Role::Thread)
            || number.role == Role::Length && prompt.numbers.len() == 1 && !number.about.contains("long")
    });
    let number = sized.filter(|number| (number.value - round.diameter()).abs() > 0.05).exactly_one().ok()?;
    let opening = prompt.text.split([',', ';']).next().unwrap_or_default();
    let (face, diameter, written) = (round.members[0] + 1, (round.diameter() * 1e3).round() / 1e3, &number.written);
    let stepped = prompt.mentions(&["head", "headed", "flange", "flanged", "shoulder", "collar", "stepped", "knob"])
        && number.role != Role::Thread;
    let first_words = opening.split(" for ").next().unwrap_or_default();
    if round.surface.hollow && number.value > 1.3 * diameter && has_word(first_words, &SLENDER) && !stepped {
        Some(format!("{written} cannot go into face {face}, which is a hole of Ø{diameter}"))
    } else if !round.surface.hollow && number.value < 0.7 * diameter && has_word(&number.about, &["bore", "id"]) {
        Some(format!("a bore of {written} cannot go over face {face}, which is Ø{diameter}"))
    } else {
        None
    }
}
