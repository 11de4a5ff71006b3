//! Joins the loose line segments of a drawing into paths.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::Vec2;
use crate::flat::Outlines;

pub(super) type Segment = [Vec2; 2];

/// Ends in the same or neighbouring cells of this grid are one point.
const CELLS_PER_MM: f64 = 1024.0;

type Cell = [i64; 2];

/// Open paths come first. A closed path repeats its first point.
pub(super) fn chained(segments: &[Segment]) -> Outlines {
    let mut meeting = FxHashMap::<Cell, VecDeque<usize>>::default();
    let mut ends: Vec<[Cell; 2]> = Vec::with_capacity(segments.len());
    for (index, segment) in segments.iter().enumerate() {
        ends.push(segment.map(|point| {
            let [x, y] = [point.x, point.y].map(|coordinate| (coordinate * CELLS_PER_MM).round() as i64);
            let mut nearby = itertools::iproduct!([0, -1, 1], [0, -1, 1]).map(|(dx, dy)| [x + dx, y + dy]);
            let cell = nearby.find(|cell| meeting.contains_key(cell)).unwrap_or([x, y]);
            meeting.entry(cell).or_default().push_back(index);
            cell
        }));
    }

    let loose_ends: Vec<Cell> = ends.iter().flatten().copied().filter(|cell| meeting[cell].len() == 1).collect();
    let mut used = vec![false; segments.len()];
    let mut paths = Outlines::new();
    for mut cell in loose_ends.into_iter().chain(ends.iter().map(|[start, _]| *start)) {
        let mut path = vec![cell];
        while let Some(segment) = meeting.get_mut(&cell).and_then(VecDeque::pop_front) {
            if !std::mem::replace(&mut used[segment], true) {
                cell = ends[segment][usize::from(ends[segment][0] == cell)];
                path.push(cell);
            }
        }
        if path.len() > 1 {
            paths.push(path.iter().map(|&[x, y]| Vec2::new(x as f64, y as f64) / CELLS_PER_MM).collect());
        }
    }
    paths
}
