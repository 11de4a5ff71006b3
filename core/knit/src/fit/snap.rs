//! The least change to a program that puts it on the selected faces. For planes and cylinders the optimum of the
//! position and edge costs can be written down, so no gradient is followed.

use cadreview_geometry::{Bounds, SurfaceKind, Vec3};
use itertools::Itertools;

use super::Scene;
use super::matching::{Match, gap, matches};
use crate::{Form, Group, Pieces, Program, Wall};

struct Snap<'a> {
    program: Program,
    scene: &'a Scene,
    /// The axes along which the whole part may no longer move.
    held: [bool; 3],
}

/// Keeps the features in order.
pub fn snapped(program: &Program, scene: &Scene) -> Program {
    let mut snap = Snap { program: program.clone(), scene, held: [false; 3] };
    let selected = &scene.site.selected;
    let mut done = vec![false; selected.len()];
    // Each match moves walls, so the rest are matched again. Round faces hold two axes and go first.
    loop {
        let (pieces, walls) = snap.walls();
        let open = matches(selected, &walls, scene.clearance).into_iter().filter(|found| !done[found.group]);
        let Some(next) = open.min_by_key(|found| found.diameter.is_none()) else { break };
        done[next.group] = true;
        snap.apply(&next, &walls[next.wall], &pieces);
    }
    snap.seat_ball();
    snap.reach_selection();
    snap.centre_on_near();
    snap.line_up_holes();
    snap.program
}

impl Snap<'_> {
    fn walls(&self) -> (Pieces, Vec<Wall>) {
        let pieces = self.program.pieces(&self.scene.borrowed);
        let walls = self.scene.walls(&pieces);
        (pieces, walls)
    }

    /// Moves the whole part as far as it is free to, and returns the rest.
    fn slide(&mut self, by: Vec3) -> Vec3 {
        let free = Vec3::from_fn(|a, _| if self.held[a] { 0.0 } else { by[a] });
        self.program.shift(&free);
        by - free
    }

    fn apply(&mut self, found: &Match, wall: &Wall, pieces: &Pieces) {
        let (group, piece) = (&self.scene.site.selected[found.group], &pieces.0[wall.piece]);
        let flat = wall.surface.kind == SurfaceKind::Plane || group.is(SurfaceKind::Plane);
        let normal = if group.is(SurfaceKind::Plane) { group.surface.axis } else { wall.surface.axis };
        let fixed = [0, 1, 2].map(|a| {
            if flat {
                normal[a].abs() > 0.01
            } else {
                group.is(SurfaceKind::Sphere) || group.surface.axis[a].abs() < 0.99
            }
        });
        let before = self.program.features[piece.feature];
        if before.form == Form::Holes && !flat {
            return found
                .diameter
                .into_iter()
                .for_each(|diameter| self.program.features[piece.feature].set_diameter(diameter));
        }
        let rest = self.slide(found.shift);
        self.held = std::array::from_fn(|a| self.held[a] || fixed[a]);
        if wall.surface.kind == SurfaceKind::Plane {
            let axis = normal.iamax();
            if normal.amax() > 0.9999 && rest[axis].abs() > 1e-9 {
                let from = wall.surface.origin[axis];
                self.move_plane(piece.feature, axis, from, from + rest[axis]);
            }
            return;
        }
        let feature = &mut self.program.features[piece.feature];
        for a in 0..3 {
            // One of a pair moves by itself, and the other stays.
            let side = (piece.centre[a] - before.centre[a]).signum();
            if feature.copies[a] == 2 && feature.span[a] + side * rest[a] > 0.0 {
                (feature.span[a], feature.centre[a]) =
                    (feature.span[a] + side * rest[a], feature.centre[a] + rest[a] / 2.0);
            } else if !feature.circle || rest.norm() < 1e-3 {
                feature.centre[a] += rest[a];
            }
        }
        if let Some(diameter) = found.diameter.filter(|_| feature.is_circular()) {
            // A small stated play is kept, since such faces still touch.
            let play = (feature.width() - diameter) / if group.surface.hollow { -2.0 } else { 2.0 };
            if self.scene.clearance > 0.0 || !(0.0..0.08).contains(&play) || feature.width() * 20.0 % 1.0 > 1e-6 {
                feature.set_diameter(diameter);
            }
        }
    }

    /// Moves a face, with the ends of other features that are flush with it.
    fn move_plane(&mut self, owner: usize, axis: usize, from: f64, to: f64) {
        for (n, feature) in self.program.features.iter_mut().enumerate() {
            let bounds = feature.bounds();
            if let Some(high) = [bounds.min, bounds.max].iter().position(|end| (end[axis] - from).abs() < 1e-4) {
                feature.move_end(axis, high == 1, to);
            } else if n == owner && feature.copies[axis] == 2 {
                // The inner face of one of a pair.
                let side = (from - feature.centre[axis]).signum();
                feature.span[axis] = (feature.span[axis] + side * (to - from)).max(0.0);
                feature.centre[axis] += (to - from) / 2.0;
            }
        }
    }

    /// Rests a ball in a groove, which it fits without sharing a face's shape.
    fn seat_ball(&mut self) {
        let (scene, hollow) = (self.scene, &self.scene.site.selected[0].surface);
        let Ok(ball) = self.program.adds().copied().exactly_one() else { return };
        if ball.form != Form::Ball || hollow.kind != SurfaceKind::Torus || !hollow.hollow {
            return;
        }
        let radius = (ball.width() / 2.0).min(hollow.radius - scene.clearance);
        let centres = scene.seats[0].spots.iter().map(|(spot, normal)| spot + normal * (radius + scene.clearance));
        let Some(centre) = centres.min_by(|a, b| a.norm().total_cmp(&b.norm())).filter(|_| radius > 0.0) else {
            return;
        };
        self.program.shift(&(centre - ball.centre));
        (self.program.features[0].size, self.held) = (Vec3::repeat(2.0 * radius), [true; 3]);
    }

    /// Slides towards selected faces that the part passes by.
    fn reach_selection(&mut self) {
        let (pieces, walls) = self.walls();
        let missed = self.scene.touch(&pieces, &walls).missed;
        let Some(seat) = missed.first().map(|&n| &self.scene.seats[n]) else { return };
        let group = self.scene.site.selected.iter().position(|group| group.members.contains(&seat.face));
        let matched = matches(&self.scene.site.selected, &walls, self.scene.clearance)
            .into_iter()
            .find(|found| Some(found.group) == group);
        let ours = matched.map_or(pieces.bounds(), |found| walls[found.wall].bounds);
        let core = |bounds: &Bounds| {
            let margin = ours.size().inf(&seat.bounds.size()) * 0.4;
            Bounds { min: bounds.min + margin, max: bounds.max - margin }
        };
        let by = if matched.is_some() {
            gap(&core(&ours), &core(&seat.bounds))
        } else {
            let cells = walls.iter().flat_map(|wall| &wall.cells).step_by(3);
            let moves = cells.filter_map(|cell| {
                Some(seat.mesh.tree().find(&cell.point, f64::MAX.sqrt(), |_| true)?.point - cell.point)
            });
            // A little too far, so that cutting out the given part leaves a seat.
            moves
                .min_by(|a, b| a.norm().total_cmp(&b.norm()))
                .map_or(Vec3::zeros(), |by| by + by.try_normalize(1e-9).unwrap_or_default() * 0.2)
        };
        self.slide(by);
    }

    fn centre_on_near(&mut self) {
        let Some(near) = self.scene.site.near.filter(|_| self.held != [true; 3]) else { return };
        let touch = |snap: &Self| {
            let (pieces, walls) = snap.walls();
            snap.scene.touch(&pieces, &walls)
        };
        let mut now = touch(self);
        // A patch that hangs over an edge moves half as far as the part does.
        for gain in [1.0, 2.0] {
            let off = Vec3::from_fn(|a, _| if self.held[a] { 0.0 } else { near[a] - now.bounds.centre()[a] });
            if now.bounds.is_empty() || off.amax() < 0.12 {
                return;
            }
            let by = off.map(|x| if x.abs() < 0.12 { 0.0 } else { x * gain });
            self.slide(by);
            let then = touch(self);
            if then.missed.len() > now.missed.len() {
                self.slide(-by);
                return;
            }
            let no_better =
                Vec3::from_fn(
                    |a, _| if (near[a] - then.bounds.centre()[a]).abs() > 0.9 * off[a].abs() { by[a] } else { 0.0 },
                );
            self.slide(-no_better);
            now = then;
        }
    }

    /// Puts round features on the axes of the given part's holes and bosses that are close to them.
    fn line_up_holes(&mut self) {
        let site = &self.scene.site;
        let round = |group: &&Group| group.is(SurfaceKind::Cylinder) && group.fullness() > 0.7;
        let axes = site.selected.iter().chain(&site.others).filter(round).collect_vec();
        for n in 0..self.program.features.len() {
            let (feature, envelope) = (self.program.features[n], self.program.envelope());
            if !feature.is_circular() || feature.form == Form::Holes {
                continue;
            }
            let copies = self
                .program
                .pieces(&self.scene.borrowed)
                .0
                .into_iter()
                .filter(|piece| piece.feature == n)
                .collect_vec();
            let reach = (0.5 * feature.width()).clamp(1.5, 4.0).min(0.15 * envelope.diagonal());
            let pull = |centre: Vec3| {
                let suits = |group: &&&Group| {
                    group.axis() == Some(feature.axis)
                        && (0.45..2.2).contains(&(group.diameter() / feature.width()))
                        && group.bounds.grown(1.0).meets(&envelope)
                };
                let pulls = axes.iter().filter(suits).map(|group| {
                    (group.surface.origin - centre).component_mul(&(Vec3::repeat(1.0) - Vec3::ith(feature.axis, 1.0)))
                });
                pulls.min_by(|a, b| a.norm().total_cmp(&b.norm())).filter(|pull| pull.norm() < reach)
            };
            let Some(pulls) = copies
                .iter()
                .map(|piece| pull(piece.centre))
                .collect::<Option<Vec<Vec3>>>()
                .filter(|pulls| !pulls.is_empty())
            else {
                continue;
            };
            let mean = pulls.iter().sum::<Vec3>() / pulls.len() as f64;
            let rest = self.slide(mean);
            feature.across().into_iter().for_each(|a| self.held[a] = true);
            let moved = &mut self.program.features[n];
            if moved.cut || !moved.is_single() {
                moved.centre += rest;
            }
            if pulls.iter().any(|pull| (pull - mean).norm() > 1e-3) {
                let targets = copies.iter().zip(&pulls).map(|(piece, pull)| piece.centre + pull).collect_vec();
                let patterned =
                    targets.iter().all(|target| site.holes.iter().any(|hole| (hole - target.xy()).norm() < 0.01));
                if feature.axis == 2 && patterned && feature.copies[2] == 1 {
                    (moved.form, moved.copies, moved.circle, moved.span) = (Form::Holes, [1; 3], false, Vec3::zeros());
                } else if !feature.circle {
                    moved.span = targets.into_iter().collect::<Bounds>().size();
                }
            }
        }
    }
}
