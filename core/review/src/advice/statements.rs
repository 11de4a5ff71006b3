//! A program as the feedback generator reads it: a row of numbers for each statement, on its code and on its lines.

use cadreview_geometry::{Bounds, Span, Vec3};
use cadreview_scad::ast::{ExprKind, StatementKind};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::glance::{Glance, SIDE};
use super::influence::{Influence, words};
use super::{Table, counted, flag, one_hot, share};
use crate::edit::text_of;
use crate::gaps::Gap;
use crate::operands::{Sign, number_in, operands};
use crate::parts::{Instances, instances};
use crate::search::{Sample, Scene, Stake};
use crate::sites::{Site, sites};

/// Of a longer program, the most suspect are read.
const MOST_STATEMENTS: usize = 127;
/// The built-in calls, in groups that go wrong in the same ways.
const CALLS: [&[&str]; 15] = [
    &["translate"],
    &["rotate"],
    &["mirror", "multmatrix"],
    &["scale", "resize"],
    &["cube", "square"],
    &["cylinder"],
    &["sphere", "circle"],
    &["polygon", "polyhedron", "text", "import", "surface"],
    &["linear_extrude"],
    &["rotate_extrude"],
    &["hull", "minkowski", "offset", "projection"],
    &["union", "color", "render", "let", "children"],
    &["difference"],
    &["intersection"],
    &["for", "intersection_for"],
];
/// Those, and then a call of the author's own, `if`, a definition, a top-level variable and a local one.
const KINDS: usize = CALLS.len() + 5;
const CODE: usize = 3 * KINDS + 29;
const LOOKS: usize = 56;
const OVERALL: usize = 12;
/// A row begins with the row of its parent and the number of its block.
const WIDTH: usize = 2 + CODE + LOOKS + OVERALL;

/// What a row stands for.
#[derive(Clone, Default)]
pub struct Row {
    pub head: Span,
    pub whole: Span,
    /// Of its parts, the one that fits worst.
    pub part: Option<usize>,
    /// The regions in which its lines lie.
    pub regions: Vec<usize>,
}

pub struct Reading {
    pub rows: Vec<Row>,
    pub statements: Table,
    pub regions: Table,
    /// For each part.
    pub stakes: Vec<Stake>,
}

struct Reader<'a> {
    scene: &'a Scene<'a, 'a>,
    sites: Vec<Site<'a>>,
    instances: Instances<'a>,
    influence: Influence,
    /// For each site that holds others, those that it holds. The last entry is the top level.
    children: Vec<Vec<usize>>,
    glances: Vec<Glance>,
    /// The view that differs most.
    telling: usize,
    /// Each probe with its view, and the parts on either side of it.
    samples: Vec<(usize, &'a Sample, [Vec<usize>; 2])>,
    stakes: Vec<Stake>,
    gaps: Vec<Bounds>,
    /// How many parts have each shape.
    shapes: FxHashMap<u64, usize>,
}

fn kind_of(site: &Site) -> usize {
    match site.statement.kind {
        StatementKind::Call(_) => CALLS.iter().position(|names| names.contains(&site.name())).unwrap_or(CALLS.len()),
        StatementKind::If { .. } => CALLS.len() + 1,
        StatementKind::Assign { .. } => CALLS.len() + 3 + usize::from(site.parent.is_some()),
        _ => CALLS.len() + 2,
    }
}

fn volume(bounds: &Bounds) -> f64 {
    bounds.size().map(|side| side.max(0.0)).product()
}

fn unfit(stake: Stake) -> f64 {
    stake.unsupported / stake.total().max(1e-9)
}

impl Reading {
    pub fn new(scene: &Scene, gaps: &[Gap]) -> Reading {
        let reader = Reader::new(scene, gaps);
        let (program, lineup) = (&scene.state.program, &scene.state.lineup);
        let suspicion = |&n: &usize| {
            let own = reader.influence.parts[n].iter().map(|&part| reader.stakes[part]);
            let all = own.fold(Stake::default(), |all, it| Stake {
                supported: all.supported + it.supported,
                unsupported: all.unsupported + it.unsupported,
            });
            if all.total() == 0.0 { 0.02 } else { all.suspicion(lineup) }
        };
        let ranked = (0..reader.sites.len()).filter(|&n| reader.matters(n)).map(|n| (suspicion(&n), n));
        let ranked = ranked.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(MOST_STATEMENTS);
        let chosen = ranked.map(|entry| entry.1).sorted().collect_vec();
        let (overall, blocks) = (reader.overall(), program.blocks(0));
        let row = |&n: &usize| {
            let site = &reader.sites[n];
            let parent = site.parent.and_then(|parent| chosen.binary_search(&parent).ok()).map_or(0, |row| row + 1);
            let block = blocks.partition_point(|block| block.span.start <= site.head.start);
            let (looks, regions) = reader.looks(&reader.influence.parts[n]);
            let badness = |&&part: &&usize| (1e3 * reader.stakes[part].unsupported) as i64;
            let part = reader.influence.parts[n].iter().rev().max_by_key(badness).copied();
            let row = [vec![parent as f64, block as f64], reader.code(n), looks, overall.clone()].concat();
            (Row { head: site.head, whole: site.statement.span, part, regions }, row)
        };
        let (everything, _) = reader.looks(&(0..scene.parts.len()).collect_vec());
        let first = (Row::default(), [vec![0.0; 2 + CODE], everything, overall.clone()].concat());
        let others: Vec<_> = chosen.par_iter().map(row).collect();
        let (subjects, rows): (Vec<_>, Vec<_>) = [first].into_iter().chain(others).unzip();
        let regions = reader.glances[reader.telling].regions(&scene.survey.samples[reader.telling]);
        Reading { rows: subjects, statements: Table::new("statements", WIDTH, rows), regions, stakes: reader.stakes }
    }

    /// For each row and region, whether the statement has lines there.
    pub fn ownership(&self) -> Table {
        let row = |subject: &Row| (0..SIDE * SIDE).map(|n| flag(subject.regions.contains(&n))).collect_vec();
        Table::new("ownership", SIDE * SIDE, self.rows.iter().map(row))
    }
}

impl<'a> Reader<'a> {
    fn new(scene: &'a Scene<'a, 'a>, gaps: &[Gap]) -> Self {
        let state = scene.state;
        let (sites, instances) = (sites(&state.program), instances(&state.root));
        let mut children = vec![Vec::new(); sites.len() + 1];
        sites.iter().enumerate().for_each(|(n, site)| children[site.parent.unwrap_or(sites.len())].push(n));
        let owners = |face: u32| scene.anatomy.owners(face).iter().map(|owner| owner.0 as usize).collect();
        let samples = scene.survey.samples.iter().enumerate().flat_map(|(view, samples)| {
            samples.iter().map(move |sample| (view, sample, sample.probe.faces.map(owners)))
        });
        let samples: Vec<(_, _, [Vec<usize>; 2])> = samples.collect();
        let mut stakes = vec![Stake::default(); scene.parts.len()];
        for (_, sample, sides) in &samples {
            sides.iter().flatten().unique().for_each(|&part| stakes[part].add(sample));
        }
        let mut shapes = FxHashMap::default();
        scene.parts.iter().for_each(|part| *shapes.entry(part.node.shape_hash()).or_default() += 1);
        let wrongs = state.lineup.0.iter().map(|sighting| sighting.comparison.wrong());
        Reader {
            scene,
            influence: Influence::new(&state.program, &sites, &instances),
            glances: state.lineup.0.iter().map(|sighting| Glance::new(sighting, &state.model)).collect(),
            telling: wrongs.position_max_by(f64::total_cmp).unwrap_or_default(),
            gaps: gaps.iter().map(|gap| gap.bounds(|point| *point)).collect(),
            sites,
            instances,
            children,
            samples,
            stakes,
            shapes,
        }
    }

    /// Whether it makes parts, or would under another condition.
    fn matters(&self, n: usize) -> bool {
        let (site, has_parts) = (&self.sites[n], |n: usize| !self.influence.parts[n].is_empty());
        let is_logic = |site: &Site| matches!(site.statement.kind, StatementKind::If { .. }) || site.name() == "for";
        has_parts(n)
            || is_logic(site) && site.parent.is_none_or(has_parts)
            || self.influence.users[n].iter().any(|&user| is_logic(&self.sites[user]))
    }

    fn overall(&self) -> Vec<f64> {
        let lineup = &self.scene.state.lineup;
        let agreements = lineup.0.iter().map(|sighting| sighting.comparison.agreement());
        let (least, most) = agreements.minmax().into_option().unwrap_or_default();
        let is_unused = |n: &usize| self.influence.users[*n].is_empty() && self.sites[*n].parent.is_none();
        let unused =
            |kind: usize| (0..self.sites.len()).filter(is_unused).filter(move |&n| kind_of(&self.sites[n]) == kind);
        vec![
            share(1.0 - lineup.agreement(), 1.0),
            share(1.0 - least, 1.0),
            share(1.0 - most, 1.0),
            lineup.missing() / lineup.wrong().max(1.0),
            lineup.wrong().ln_1p() / 6.0,
            flag(lineup.0.len() == 1),
            flag(lineup.has_shape()),
            flag(lineup.has_blind_side()),
            counted(self.scene.parts.len()),
            counted(self.gaps.len()),
            counted(unused(CALLS.len() + 2).count()),
            counted(unused(CALLS.len() + 3).count()),
        ]
    }

    fn code(&self, n: usize) -> Vec<f64> {
        let (site, program) = (&self.sites[n], &self.scene.state.program);
        let (siblings, users) = (&self.children[site.parent.unwrap_or(self.sites.len())], &self.influence.users[n]);
        let place = siblings.binary_search(&n).unwrap_or_default();
        let kind = |n: Option<usize>| one_hot(n.map_or(KINDS, |n| kind_of(&self.sites[n])), KINDS);
        // What a definition is used in tells as much as what a call holds.
        let inner = if users.is_empty() { &self.children[n] } else { users };
        let kinds = inner.iter().map(|&other| kind_of(&self.sites[other])).counts();
        let inner_kinds = (0..KINDS).map(|kind| share(kinds.get(&kind).map_or(0.0, |&n| n as f64), inner.len() as f64));
        let operands = operands(site);
        let count =
            |is: &dyn Fn(&ExprKind, Sign) -> bool| operands.iter().filter(|it| is(&it.expr.kind, it.sign)).count();
        let numbers = operands.iter().filter_map(|it| number_in(it.expr)).filter(|&x| x != 0.0).collect_vec();
        let has_multiples_of = |step: f64| flag(numbers.iter().all(|x| (x / step).fract() == 0.0));
        let text = |n: usize| words(text_of(program, self.sites[n].statement.span)).take(200).collect_vec();
        let own = text(n);
        // A copy that was moved a little, or put under a `translate`.
        let likeness = |other: Option<&usize>| {
            let other = other.map(|&other| text(other)).unwrap_or_default();
            let same = own.iter().rev().zip(other.iter().rev()).filter(|(a, b)| a == b).count() as f64;
            [same / own.len().max(1) as f64, same / other.len().max(1) as f64]
        };
        let loop_variables = site.call().filter(|_| site.name() == "for").into_iter().flat_map(|call| &call.arguments);
        let mut loop_variables = loop_variables.filter_map(|argument| argument.name.as_deref());
        let runs = self.instances.get(&site.head).map_or(&[][..], Vec::as_slice);
        let depth = std::iter::successors(site.parent, |&parent| self.sites[parent].parent).count();
        let facts = [
            flag(site.list.is_some()),
            counted(depth),
            counted(siblings.len()),
            flag(place == 0),
            flag(place + 1 == siblings.len()),
            n as f64 / self.sites.len() as f64,
            counted(self.sites.len()),
            counted(self.children[n].len()),
            counted(users.len()),
            counted(own.len()),
            counted(count(&|kind, _| matches!(kind, ExprKind::Number(_)))),
            counted(numbers.len()),
            counted(count(&|kind, _| matches!(kind, ExprKind::Variable(_)))),
            counted(count(&|_, sign| matches!(sign, Sign::Minus(_) | Sign::Subtracted(_)))),
            counted(count(&|_, sign| matches!(sign, Sign::Divides(_)))),
            counted(count(&|kind, _| matches!(kind, ExprKind::Not(_)))),
            has_multiples_of(90.0),
            has_multiples_of(5.0),
            has_multiples_of(0.5),
            flag(loop_variables.any(|name| own.iter().filter(|word| **word == name).count() < 2)),
            counted(runs.len()),
            flag(runs.iter().any(|run| run.inside_part)),
            flag(words(text_of(program, site.head)).any(|word| word == "$fn")),
            flag(words(text_of(program, site.head)).any(|word| word == "center")),
            flag(site.head.file != 0),
        ];
        let neighbours = [place.wrapping_sub(1), place + 1].into_iter().flat_map(|at| likeness(siblings.get(at)));
        kind(Some(n)).chain(kind(site.parent)).chain(inner_kinds).chain(facts).chain(neighbours).collect()
    }

    /// How these parts stand against the references, and the regions that they have lines in.
    fn looks(&self, parts: &[usize]) -> (Vec<f64>, Vec<usize>) {
        let Scene { state, anatomy, .. } = self.scene;
        let box_of = |part: usize| anatomy.pieces[part].as_ref().map_or(Bounds::EMPTY, |piece| piece.bounds);
        let (bounds, whole) =
            (parts.iter().fold(Bounds::EMPTY, |all, &part| all.union(box_of(part))), &state.model.surface.bounds);
        if bounds.is_empty() {
            return (vec![0.0; LOOKS], Vec::new());
        }
        let is_own = |side: &Vec<usize>| side.iter().any(|part| parts.binary_search(part).is_ok());
        let [mut own, mut shared, mut rest] = [Stake::default(); 3];
        let (mut by_view, mut regions) = (vec![Stake::default(); self.glances.len()], Vec::new());
        // Along each axis: the low end, the high end, and the edges that run that way.
        let mut by_axis = [[Stake::default(); 3]; 3];
        for (view, sample, sides) in &self.samples {
            let count = sides.iter().filter(|side| is_own(side)).count();
            [&mut rest, &mut shared, &mut own][count].add(sample);
            if count == 0 {
                continue;
            }
            by_view[*view].add(sample);
            regions.extend((*view == self.telling).then(|| self.glances[*view].region_of(&sample.probe)));
            for (axis, stakes) in by_axis.iter_mut().enumerate() {
                let along = (sample.probe.point[axis] - bounds.min[axis]) / bounds.size()[axis];
                let holds = [along < 0.1, along > 0.9, sample.probe.direction[axis].abs() > 0.9];
                stakes.iter_mut().zip(holds).filter(|entry| entry.1).for_each(|entry| entry.0.add(sample));
            }
        }
        let lacks_near = |margin: f64| {
            let near = |glance: &Glance| {
                let area = glance.around(&bounds).grown(margin);
                let near = glance.lacks.iter().filter(|lack| area.distance_squared(&lack.0.push(0.0)) == 0.0);
                near.count() as f64 * glance.lack
            };
            self.glances.iter().map(near).sum::<f64>() / state.lineup.missing().max(1.0)
        };
        let (extra, all) = (state.lineup.extra(), own.total() + shared.total() + rest.total());
        let views = by_view.iter().map(|it| unfit(*it)).minmax().into_option().unwrap_or_default();
        let of_parts =
            |is: &dyn Fn(usize) -> bool| parts.iter().filter(|&&it| is(it)).count() as f64 / parts.len() as f64;
        let margin = whole.diagonal() / 500.0;
        let is_other = |other: &usize| parts.binary_search(other).is_err();
        let others = || (0..anatomy.pieces.len()).filter(is_other).map(box_of).filter(|other| !other.is_empty());
        let overlap = |other: &Bounds| volume(&bounds.grown(margin).common(other)) / volume(&bounds.grown(margin));
        let flush = |axis: usize| {
            let meets = |other: Bounds| {
                let ends = |it: &Bounds| [it.min[axis], it.max[axis]];
                ends(&other).iter().any(|a| ends(&bounds).iter().any(|b| (a - b).abs() < margin))
            };
            flag(others().any(meets))
        };
        let most = |of: &dyn Fn(&Bounds) -> f64| self.gaps.iter().map(of).fold(0.0, f64::max);
        let alike = |a: f64, b: f64| (a.min(b) + margin) / (a.max(b) + margin);
        let seen = self.glances[self.telling].around(&bounds);
        let facts = [
            unfit(own),
            unfit(shared),
            share(rest.unsupported, rest.total()),
            own.unsupported / extra.max(1.0),
            shared.unsupported / extra.max(1.0),
            share(own.total(), all),
            share(shared.total(), all),
            (own.unsupported.ln_1p() - state.lineup.missing().ln_1p()) / 4.0,
            flag(own.total() + shared.total() == 0.0),
            views.0,
            views.1,
            lacks_near(0.01),
            lacks_near(0.1),
            lacks_near(0.3),
            counted(parts.len()),
            of_parts(&|part| self.scene.parts[part].cuts),
            of_parts(&|part| unfit(self.stakes[part]) > 0.15),
            of_parts(&|part| unfit(self.stakes[part]) > 0.7),
            of_parts(&|part| self.stakes[part].total() == 0.0),
            of_parts(&|part| self.shapes[&self.scene.parts[part].node.shape_hash()] > parts.len()),
            of_parts(&|part| {
                self.scene.parts[part].matrix.fixed_view::<3, 3>(0, 0).iter().filter(|x| x.abs() > 1e-6).count() > 3
            }),
            others().map(|other| overlap(&other)).fold(0.0, f64::max),
            flag(others().any(|other| other.meets(&bounds.grown(margin)))),
            overlap(whole),
            most(&|gap| overlap(&gap.grown(margin))),
            most(&|gap| alike(gap.diagonal(), bounds.diagonal())),
            most(&|gap| (0..3).map(|axis| alike(gap.size()[axis], bounds.size()[axis])).product()),
            most(&|gap| flag(gap.meets(&bounds.grown(4.0 * margin)))),
        ];
        let limited = |vector: Vec3| <[f64; 3]>::from(vector.map(|x| x.clamp(-2.0, 2.0)));
        let boxes = [
            (bounds.centre() - whole.centre()).component_div(&whole.size()) * 2.0,
            bounds.size().component_div(&whole.size()),
            (bounds.size() / whole.diagonal()).map(f64::sqrt),
            bounds.size() / bounds.size().max(),
        ];
        let row = facts
            .into_iter()
            .chain(by_axis.into_iter().flatten().map(|stake| if stake.total() > 0.0 { unfit(stake) } else { -0.3 }))
            .chain((0..3).map(flush))
            .chain(boxes.into_iter().flat_map(limited))
            .chain([seen.min.x, seen.min.y, seen.max.x, seen.max.y].map(|x| x.clamp(-1.5, 1.5)));
        (row.collect(), regions.into_iter().unique().collect())
    }
}
