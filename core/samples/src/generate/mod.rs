//! Random pairs: a part from one of several families, and a given part made to mate with it.

mod details;
mod draft;
mod fasteners;
mod given;
mod prismatic;
mod turned;

use cadreview_geometry::{Bounds, Vec3};
use cadreview_knit::{Borrowed, Cell, Form, Pieces, Program, Site, Wall};
use fastrand::Rng;
use itertools::Itertools;

use crate::Sample;
use crate::chance::Chance;
use crate::wording::looks;
use draft::Draft;

/// How far off a face its neighbour is looked for.
const TOUCH: f64 = 0.06;

/// Both parts, in the coordinates in which they were drawn.
pub struct Pair {
    pub kind: &'static str,
    pub given: Program,
    pub target: Program,
    pub borrowed: Borrowed,
    pub near: Vec3,
    pub sized: String,
    pub plain: String,
    pub sample: Sample,
}

type Family = (&'static str, fn(&mut Draft));

const FAMILIES: [(f64, Family); 22] = [
    (10.0, ("screw", fasteners::screw)),
    (3.5, ("nut", fasteners::nut)),
    (5.0, ("pin", turned::pin)),
    (10.0, ("spacer", turned::ring)),
    (6.0, ("bushing", turned::stepped)),
    (2.5, ("cap", turned::cup)),
    (1.0, ("ball", turned::ball_or_seal)),
    (6.0, ("flange", turned::flange)),
    (1.5, ("pulley", turned::pulley)),
    (3.0, ("gear", turned::gear)),
    (1.2, ("cam", turned::cam)),
    (11.0, ("plate", prismatic::plate)),
    (3.5, ("plate", prismatic::matching_plate)),
    (1.5, ("mount", prismatic::motor_mount)),
    (9.0, ("block", prismatic::block)),
    (4.0, ("bar", prismatic::bar)),
    (8.0, ("bracket", prismatic::bracket)),
    (1.5, ("clamp", prismatic::clamp)),
    (2.5, ("housing", prismatic::housing)),
    (4.0, ("cover", prismatic::cover)),
    (1.5, ("cap", prismatic::end_cap)),
    (9.0, ("other", prismatic::irregular)),
];

/// The same seed always gives the same pair.
pub fn generate(seed: u64) -> Pair {
    let mut rng = Rng::with_seed(seed);
    loop {
        let family = rng.weighted(&FAMILIES);
        // Several tries, so that families that are hard to seat keep their share.
        if let Some(pair) = (0..6).find_map(|_| attempt(family, &mut rng)) {
            return pair;
        }
    }
}

fn attempt((kind, family): Family, rng: &mut Rng) -> Option<Pair> {
    let mut draft = Draft::new(rng);
    family(&mut draft);
    draft.program.features.sort_by_key(|feature| feature.cut);
    let given = given::mate_for(&mut draft);
    if draft
        .program
        .features
        .iter()
        .chain(&given.features)
        .any(|feature| feature.size.min() < 0.05 || feature.span.min() < 0.0)
    {
        return None;
    }
    let (ours, theirs) = (draft.program.pieces(&draft.borrowed), given.pieces(&draft.borrowed));
    let our_walls = ours.walls(&[]);
    let shows = |n: usize| our_walls.iter().any(|wall| ours.0[wall.piece].feature == n);
    let whole = our_walls.iter().fold(Bounds::EMPTY, |all, wall| all.union(wall.bounds));
    if !(0..draft.program.features.len()).all(shows)
        || (whole.size() - draft.program.envelope().size()).amax() > 0.03 * whole.diagonal()
    {
        return None;
    }
    let walls = theirs.walls(&ours.0.iter().map(|piece| piece.bounds).take(16).collect_vec());
    let buried = |walls: &[Wall], other: &Pieces| {
        walls.iter().flat_map(|wall| &wall.cells).any(|cell| other.contains(&(cell.point - cell.normal * 0.02)))
    };
    if buried(&walls, &ours) || buried(&our_walls, &theirs) {
        return None;
    }
    let touching = |wall: &Wall| {
        wall.cells.iter().filter(|cell| ours.contains(&(cell.point + cell.normal * TOUCH))).copied().collect_vec()
    };
    let mut contacts = walls.iter().map(touching).enumerate().filter(|(_, cells)| !cells.is_empty()).collect_vec();
    // Single faces come up more often here than in real assemblies.
    if contacts.is_empty() || contacts.len() > 12 || contacts.len() == 1 && rng.chance(0.5) {
        return None;
    }
    // People often choose fewer faces than will touch.
    if contacts.len() > 1 && rng.chance(0.2) {
        rng.shuffle(&mut contacts);
        contacts.truncate(rng.usize(1..contacts.len()));
    }
    let cells = contacts.iter().flat_map(|(_, cells)| cells).copied().collect_vec();
    let near = cells.iter().map(|cell| cell.bounds).fold(Bounds::EMPTY, Bounds::union).centre();
    draft.words.looks = looks(&draft.program, theirs.bounds().size().max());
    let (sized, plain) = (draft.writer.sized(&draft.words), draft.writer.plain(&draft.words));
    let (prompt, near_given) = match draft.sized {
        true => (sized.clone(), rng.chance(0.7)),
        false if !draft.words.one_size.is_empty() && rng.chance(0.4) => {
            (draft.writer.half_sized(&draft.words), rng.chance(0.3))
        }
        false => (plain.clone(), rng.chance(0.2)),
    };
    let miss = if rng.chance(0.1) { 0.03 * whole.diagonal() } else { 0.05 };
    let click = near + Vec3::from_fn(|_, _| rng.between(-miss, miss));
    let regions = walls.iter().map(Wall::region).collect_vec();
    let site = Site::new(&regions, &contacts.iter().map(|(n, _)| *n).collect_vec(), near_given.then_some(click));
    let target = seen_from(&site, &draft.program, &ours, &cells)?;
    let sample = Sample { site, target, prompt, addends: draft.addends };
    Some(Pair { kind, given, target: draft.program, borrowed: draft.borrowed, near, sized, plain, sample })
}

fn seen_from(site: &Site, program: &Program, pieces: &Pieces, contacts: &[Cell]) -> Option<Program> {
    let axes = site.frame.as_reordering()?;
    let spots = contacts.iter().map(|cell| (cell.point, cell.normal)).collect_vec();
    let ordered = contact_first(program, pieces, &spots);
    let features = ordered.features.iter().map(|feature| feature.seen_from(&site.frame.origin, axes)).collect_vec();
    let borrowable = |form: Form| {
        form != Form::Holes && form != Form::Outline
            || axes[2].0 == 2 && site.floor().is_some() && (form == Form::Outline || !site.holes.is_empty())
    };
    features.iter().all(|feature| borrowable(feature.form)).then_some(Program { features })
}

/// The features that touch the given part at one of its spots, and then the rest, each from the largest down.
pub(crate) fn contact_first(program: &Program, pieces: &Pieces, spots: &[(Vec3, Vec3)]) -> Program {
    let touches = |n: usize| {
        let own = pieces.0.iter().filter(|piece| piece.feature == n);
        own.cartesian_product(spots).any(|(piece, (point, normal))| {
            piece.contains(&(point + normal * TOUCH)) != piece.cut
                && piece.contains(&(point - normal * TOUCH)) == piece.cut
        })
    };
    let keyed = program
        .features
        .iter()
        .enumerate()
        .map(|(n, feature)| ((feature.cut, !touches(n), -feature.size.product()), *feature));
    Program {
        features: keyed
            .sorted_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal))
            .map(|(_, feature)| feature)
            .collect(),
    }
}
