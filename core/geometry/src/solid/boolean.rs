//! Booleans of many solids, arranged so that a small change redoes little.

use std::collections::BTreeMap;
use std::sync::Arc;

use cadreview_task::{Code, Error, Result};
use itertools::{Either, Itertools};
use manifold_rust::boolean3::boolean_with_token;
use manifold_rust::disjoint_sets::DisjointSets;
use manifold_rust::types::{self, OpType};

use super::Solid;
use super::kernel::{self, Body};
use super::part::{Part, bodies};
use crate::geometry::Operation;
use crate::job::Job;
use crate::key::Key;
use crate::{Bounds, limits};

/// Smaller booleans end within milliseconds, and are not worth a timer.
const TRIANGLES_FOR_A_TIMER: usize = 5000;
/// With fewer, the order of a union matters little.
const MANY: usize = 8;

impl Job<'_> {
    /// A union or intersection. The unchanged solids are combined first, since the next variant will share them.
    pub fn combine(&self, operation: Operation, solids: Vec<Solid>) -> Result<Option<Solid>> {
        let groups = self.unchanged_and_changed(operation, solids)?;
        (!groups.is_empty()).then(|| self.fold(operation, &groups)).transpose()
    }

    pub fn subtract(&self, body: Solid, cutters: Vec<Solid>) -> Result<Solid> {
        let cutters = self.unchanged_and_changed(Operation::Union, cutters)?;
        cutters.iter().try_fold(body.snapped(), |body, cutter| self.pair(Operation::Difference, &body, cutter))
    }

    fn unchanged_and_changed(&self, operation: Operation, solids: Vec<Solid>) -> Result<Vec<Solid>> {
        let distinct = solids.into_iter().map(Solid::snapped).unique_by(|solid| solid.key);
        let (changed, unchanged): (Vec<_>, Vec<_>) = distinct.partition(|solid| solid.changed);
        limits::triangles(changed.iter().chain(&unchanged).map(Solid::triangle_count).sum::<usize>() as f64 / 2.0)?;
        let groups = [unchanged, changed].into_iter().filter(|group| !group.is_empty());
        groups.map(|group| self.small_ones_first(operation, &group)).collect()
    }

    /// Each boolean on a plate leaves its faces in more and longer slivers, which the next must test against everything.
    /// So the many things that stand on a few large ones are joined first, which is free where they stand apart.
    fn small_ones_first(&self, operation: Operation, solids: &[Solid]) -> Result<Solid> {
        if operation != Operation::Union || solids.len() < MANY {
            return self.fold(operation, solids);
        }
        let key = Key::new("small first").keys(solids.iter().map(|solid| solid.key));
        self.cached_solid(key, solids.iter().any(|solid| solid.changed), true, || {
            let all = |boxes: &mut dyn Iterator<Item = Bounds>| boxes.fold(Bounds::EMPTY, Bounds::union);
            let bounds = |solid: &Solid| Ok(all(&mut bodies(&self.placed(solid)?).into_iter().map(kernel::bounds)));
            let boxes: Vec<Bounds> = self.map(solids, |solid| bounds(solid) as Result<_>)?;
            let half = all(&mut boxes.iter().copied()).diagonal() / 2.0;
            let (large, small): (Vec<_>, Vec<_>) =
                solids.iter().cloned().zip(boxes).partition_map(|(solid, bounds)| {
                    if bounds.diagonal() > half { Either::Left(solid) } else { Either::Right(solid) }
                });
            if large.is_empty() || small.len() < 2 * large.len() {
                return Ok(self.placed(&self.fold(operation, solids)?)?.to_vec());
            }
            self.boolean(operation, &self.fold(operation, &large)?, &self.fold(operation, &small)?)
        })
    }

    /// Splits near the middle, at a place chosen by key and not by position: with one solid more or less, all but a
    /// logarithmic number of the partial results are the same, and come from the cache.
    fn fold(&self, operation: Operation, solids: &[Solid]) -> Result<Solid> {
        if let [solid] = solids {
            return Ok(solid.clone());
        }
        let margin = solids.len().div_ceil(4);
        let middle = (margin..=solids.len() - margin).max_by_key(|&i| solids[i].key).unwrap_or(1);
        let key = Key::new("fold").word(operation as u64).keys(solids.iter().map(|solid| solid.key));
        self.cached_solid(key, solids.iter().any(|solid| solid.changed), true, || {
            let halves = self.map(&[&solids[..middle], &solids[middle..]], |half| self.fold(operation, half))?;
            self.boolean(operation, &halves[0], &halves[1])
        })
    }

    fn pair(&self, operation: Operation, a: &Solid, b: &Solid) -> Result<Solid> {
        let key = Key::new("pair").word(operation as u64).keys([a.key, b.key]);
        self.cached_solid(key, a.changed || b.changed, true, || self.boolean(operation, a, b))
    }

    /// Runs the kernel on each cluster of parts whose bounds meet, and passes the other parts by.
    fn boolean(&self, operation: Operation, a: &Solid, b: &Solid) -> Result<Vec<Arc<Part>>> {
        let (a, b) = (self.placed(a)?, self.placed(b)?);
        let parts: Vec<_> = a.iter().chain(b.iter()).cloned().collect();
        let bodies = bodies(&parts);
        let results = self.map(&self.clusters(&bodies, a.len())?, |cluster| {
            let (from_a, from_b) = cluster.split_at(cluster.partition_point(|&i| i < a.len()));
            if let [alone] = cluster[..] {
                let kept = operation == Operation::Union || (operation == Operation::Difference && from_b.is_empty());
                return Ok(kept.then(|| parts[alone].clone()));
            }
            let join = |side: &[usize]| kernel::side_by_side(&side.iter().map(|&i| bodies[i]).collect_vec());
            self.run_kernel(operation, &join(from_a), &join(from_b)).map(Part::solid)
        })?;
        Ok(results.into_iter().flatten().collect())
    }

    /// Groups the bodies that are linked by bounds that meet across the divide.
    fn clusters(&self, bodies: &[&Body], divide: usize) -> Result<Vec<Vec<usize>>> {
        let bounds = bodies.iter().map(|body| kernel::bounds(body)).collect_vec();
        let near = |side: std::ops::Range<usize>, other: &[Bounds]| {
            let other = other.iter().copied().fold(Bounds::EMPTY, Bounds::union);
            side.filter(|&i| bounds[i].meets(&other)).collect_vec()
        };
        let (near_a, near_b) = (near(0..divide, &bounds[divide..]), near(divide..bodies.len(), &bounds[..divide]));
        let linked = DisjointSets::new(bodies.len() as u32);
        for &i in &near_a {
            self.check_time()?;
            for &j in near_b.iter().filter(|&&j| bounds[i].meets(&bounds[j])) {
                linked.unite(i as u32, j as u32);
            }
        }
        let mut clusters = BTreeMap::<u32, Vec<usize>>::new();
        for i in 0..bodies.len() {
            clusters.entry(linked.find(i as u32)).or_default().push(i);
        }
        Ok(clusters.into_values().collect())
    }

    fn run_kernel(&self, operation: Operation, a: &Body, b: &Body) -> Result<Body> {
        let kind = match operation {
            Operation::Union => OpType::Add,
            Operation::Difference => OpType::Subtract,
            Operation::Intersection => OpType::Intersect,
        };
        let alarm = (a.num_tri() + b.num_tri() > TRIANGLES_FOR_A_TIMER).then(|| self.alarm());
        let result = boolean_with_token(a, b, kind, alarm);
        self.check_time()?;
        match result.status {
            types::Error::NoError => Ok(result),
            status => Err(Error::new(Code::Engine, format!("a boolean failed: {status:?}"))),
        }
    }
}
