//! Finding a picture's line points by place and by heading.

use std::f64::consts::PI;

use cadreview_geometry::{Vec2, Vec3};
use cadreview_views::{LinePoint, Tracing};
use rayon::prelude::*;

const HEADINGS: usize = 8;
/// The cosine of 24°: a point counts for every heading this near its own.
const ALIKE: f64 = 0.913;
const CELL: f64 = 2.0;
const MARGIN: f64 = 24.0;
const BUCKET: f64 = 6.0;
const NONE: u32 = u32::MAX;

pub struct LineMap {
    origin: Vec2,
    width: usize,
    height: usize,
    /// For each heading and cell, the nearest point that runs that way.
    nearest: Vec<Vec<u32>>,
    /// Each point's pixel and heading, packed small, since looking them up is most of a review's work.
    pieces: Vec<[f32; 4]>,
    /// The clear points, by rows of buckets, and where each bucket's begin.
    clear: Vec<u32>,
    bucket_starts: Vec<u32>,
    buckets: [usize; 2],
}

impl LineMap {
    pub fn new(tracing: &Tracing) -> LineMap {
        let bounds =
            Some(tracing.bounds()).filter(|bounds| !bounds.is_empty()).unwrap_or([Vec3::zeros()].into_iter().collect());
        let (origin, size) = (bounds.min.xy().add_scalar(-MARGIN), bounds.size().xy().add_scalar(2.0 * MARGIN));
        let [width, height] = [size.x, size.y].map(|side| (side / CELL) as usize + 2);
        let in_cells: Vec<[f32; 2]> =
            tracing.points.iter().map(|p| ((p.pixel - origin) / CELL).cast().into()).collect();
        let nearest = (0..HEADINGS).into_par_iter().map(|bin| {
            let (sin, cos) = (PI * bin as f64 / HEADINGS as f64).sin_cos();
            let runs_so = |&i: &usize| tracing.points[i].heading.dot(&Vec2::new(cos, sin)).abs() > ALIKE;
            spread((0..in_cells.len()).filter(runs_so), &in_cells, width, height)
        });
        let buckets = [size.x, size.y].map(|side| (side / BUCKET) as usize + 1);
        let pieces =
            tracing.points.iter().map(|p| [p.pixel.x, p.pixel.y, p.heading.x, p.heading.y].map(|x| x as f32)).collect();
        let (clear, bucket_starts) = Default::default();
        let mut map =
            LineMap { pieces, origin, width, height, nearest: nearest.collect(), clear, bucket_starts, buckets };
        map.list_clear(tracing);
        map
    }

    /// Takes note of which points are clear now.
    pub fn list_clear(&mut self, tracing: &Tracing) {
        let (origin, buckets) = (self.origin, self.buckets);
        let bucket_of = |&i: &u32| {
            let at = (tracing.points[i as usize].pixel - origin) / BUCKET;
            at.y as usize * buckets[0] + at.x as usize
        };
        self.clear = (0..).zip(&tracing.points).filter(|(_, p)| p.clear).map(|(i, _)| i).collect();
        self.clear.sort_by_key(bucket_of);
        self.bucket_starts = vec![0; buckets[0] * buckets[1] + 1];
        self.clear.iter().for_each(|i| self.bucket_starts[bucket_of(i) + 1] += 1);
        (1..self.bucket_starts.len()).for_each(|bucket| self.bucket_starts[bucket] += self.bucket_starts[bucket - 1]);
    }

    /// The nearest point that runs about the same way, and the distance to its piece of line.
    #[inline]
    pub fn nearest(&self, pixel: &Vec2, heading: &Vec2) -> Option<(usize, f64)> {
        let at = (pixel - self.origin) / CELL;
        let [column, row] =
            [(at.x, self.width), (at.y, self.height)].map(|(at, size)| (at as i32).clamp(0, size as i32 - 2) as usize);
        let cells = &self.nearest[bin_of(heading)][row * self.width + column..];
        let around = [cells[0], cells[1], cells[self.width], cells[self.width + 1]];
        let (x, y) = (pixel.x as f32, pixel.y as f32);
        let squared = |i: u32| {
            let [u, v, cos, sin] = *self.pieces.get(i as usize)?;
            let beyond = ((x - u) * cos + (y - v) * sin).abs() - LinePoint::LENGTH as f32;
            Some(((x - u) * sin - (y - v) * cos).powi(2) + (0.5 * (beyond + beyond.abs())).powi(2))
        };
        // Numbers that are not negative order as their bits do, which spares a branch that cannot be foreseen.
        let keyed = |i: u32| Some(u64::from(squared(i)?.to_bits()) << 32 | u64::from(i));
        let least = keyed(around[0])?.min(keyed(around[1])?).min(keyed(around[2])?.min(keyed(around[3])?));
        Some((least as u32 as usize, f64::from(f32::from_bits((least >> 32) as u32).sqrt())))
    }

    pub fn clear(&self) -> &[u32] {
        &self.clear
    }

    /// At least the clear points within `reach` of a pixel.
    #[inline]
    pub fn around(&self, pixel: &Vec2, reach: f64) -> impl Iterator<Item = usize> {
        let at = pixel - self.origin;
        let range = |axis: usize| {
            [at[axis] - reach, at[axis] + reach + BUCKET].map(|end| ((end / BUCKET) as usize).min(self.buckets[axis]))
        };
        let ([left, right], [top, bottom]) = (range(0), range(1));
        (top..bottom).flat_map(move |row| {
            let [from, to] = [left, right].map(|column| self.bucket_starts[row * self.buckets[0] + column] as usize);
            self.clear[from..to].iter().map(|&i| i as usize)
        })
    }
}

/// From a piece of line that reaches `half` each way along `heading`, to a point at `offset` from its middle.
#[inline]
pub fn squared_distance(offset: &Vec2, heading: &Vec2, half: f64) -> f64 {
    offset.perp(heading).powi(2) + (offset.dot(heading).abs() - half).max(0.0).powi(2)
}

#[inline]
fn bin_of(heading: &Vec2) -> usize {
    const TANGENTS: [f64; 4] = [0.1989, 0.6682, 1.4966, 5.0273];
    let steepness = TANGENTS.iter().filter(|&&tangent| heading.y.abs() > tangent * heading.x.abs()).count();
    if heading.x * heading.y < 0.0 { (HEADINGS - steepness) % HEADINGS } else { steepness }
}

/// Hands each cell the nearest seed, in one sweep down and one back up.
fn spread(seeds: impl Iterator<Item = usize>, places: &[[f32; 2]], width: usize, height: usize) -> Vec<u32> {
    let mut cells = vec![(NONE, f32::MAX); width * height];
    let offer = |cell: &mut (u32, f32), x: usize, y: usize, seed: u32| {
        if seed != cell.0 && seed != NONE {
            let [u, v] = places[seed as usize];
            let squared = (u - x as f32).powi(2) + (v - y as f32).powi(2);
            if squared < cell.1 {
                *cell = (seed, squared);
            }
        }
    };
    for seed in seeds {
        let [x, y] = places[seed].map(|place| (place + 0.5) as usize);
        let (x, y) = (x.min(width - 1), y.min(height - 1));
        offer(&mut cells[y * width + x], x, y, seed as u32);
    }
    for (y, from_row) in (0..height).map(|y| (y, y.saturating_sub(1))).chain((0..height - 1).rev().map(|y| (y, y + 1)))
    {
        for x in 0..width {
            let seeds = [cells[from_row * width + x].0, cells[y * width + x.saturating_sub(1)].0];
            seeds.into_iter().for_each(|seed| offer(&mut cells[y * width + x], x, y, seed));
        }
        for x in (0..width - 1).rev() {
            let seed = cells[y * width + x + 1].0;
            offer(&mut cells[y * width + x], x, y, seed);
        }
    }
    cells.into_iter().map(|(seed, _)| seed).collect()
}
