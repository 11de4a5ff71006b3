//! Finding arrowheads, filled or open.

use cadreview_geometry::Vec2;
use itertools::Itertools;
use rayon::prelude::*;

use crate::page::{Page, across, median};
use crate::pieces::{Figure, Run};
use crate::scan::Scan;

const LENGTHS: std::ops::Range<f64> = 0.8..10.0;
/// Half the width of a head, over its length.
const SLOPES: std::ops::Range<f64> = 0.06..0.6;

#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    pub tip: Vec2,
    /// The way that it points.
    pub toward: Vec2,
    pub length: f64,
    pub slope: f64,
}

impl Arrow {
    fn with_barbs(tip: Vec2, barbs: [Vec2; 2], grain: f64) -> Option<Arrow> {
        let axis = tip - (barbs[0] + barbs[1]) / 2.0;
        let (length, slope) = (axis.norm(), (barbs[1] - barbs[0]).norm() / 2.0 / axis.norm());
        let is_even = ((barbs[0] - tip).norm() - (barbs[1] - tip).norm()).abs() < 2.0 * grain + 0.02 * length;
        (is_even && LENGTHS.contains(&length) && SLOPES.contains(&slope)).then(|| Arrow {
            tip,
            toward: axis / length,
            length,
            slope,
        })
    }

    /// The straight line that it sits on.
    pub fn shaft<'f>(&self, figure: &'f Figure) -> Option<&'f Run> {
        let runs = [0.9, 1.3, -0.3].into_iter().flat_map(|back| {
            let at = self.tip - self.toward * self.length * back;
            figure.runs_near(&at, 2.0 * figure.grain + 0.03 * self.length).collect_vec()
        });
        runs.filter(|run| run.heading().perp(&self.toward).abs() < 0.055)
            .max_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// The pieces that make up the head.
    pub fn pieces(&self, figure: &Figure) -> Vec<usize> {
        let slack = if figure.is_scan { figure.touch } else { 3.0 * figure.grain };
        let inside = |point: &Vec2| {
            let back = (self.tip - point).dot(&self.toward);
            (-slack..self.length + slack).contains(&back)
                && (point - self.tip).perp(&self.toward).abs() < back * self.slope + slack
        };
        let near = figure.near(&(self.tip - self.toward * self.length / 2.0), self.length);
        near.into_iter().filter(|&i| figure.pieces[i].points.iter().all(inside)).collect()
    }
}

pub fn arrows(page: &Page, figure: &Figure) -> Vec<Arrow> {
    let mut found = match &page.scan {
        Some(scan) => {
            let heads = |run: &Run| {
                // Those of a section are large, on a short stalk.
                let large = (3.0..22.0).contains(&run.length()).then(|| in_ink(run, scan, 3.2, 10.0));
                let is_large = |arrow: &Arrow| arrow.length > 5.0 && arrow.length * arrow.slope > 1.3;
                in_ink(run, scan, 1.7, 3.0).into_iter().chain(large.into_iter().flatten().filter(is_large))
            };
            figure.runs.par_iter().flat_map_iter(heads).collect()
        }
        None => in_paths(page, figure),
    };
    // A head is often both filled and outlined.
    found.sort_by(|a, b| a.tip.x.total_cmp(&b.tip.x));
    let mut kept: Vec<Arrow> = Vec::new();
    for arrow in found {
        let mut near = kept.iter().rev().take_while(|other| arrow.tip.x - other.tip.x < figure.touch);
        if !near.any(|other| (other.tip - arrow.tip).norm() < figure.touch && other.toward.dot(&arrow.toward) > 0.9) {
            kept.push(arrow);
        }
    }
    kept
}

fn in_paths(page: &Page, figure: &Figure) -> Vec<Arrow> {
    let filled = page.blots.iter().filter(|outline| outline.len() <= 6).filter_map(|outline| {
        let mut corners = outline.iter().copied().array_combinations();
        corners.find_map(|[a, b, c]| {
            let whole = (b - a).perp(&(c - a)).abs() > 0.95 * area(outline);
            [(a, [b, c]), (b, [a, c]), (c, [a, b])]
                .into_iter()
                .filter(|_| whole)
                .find_map(|(tip, barbs)| Arrow::with_barbs(tip, barbs, figure.grain))
        })
    });
    let is_barb = |&i: &usize| figure.pieces[i].arc.is_none() && LENGTHS.contains(&figure.pieces[i].length);
    let open = (0..figure.pieces.len()).into_par_iter().filter(is_barb).flat_map_iter(|i| {
        let [a, b] = figure.pieces[i].ends();
        [(a, b), (b, a)].into_iter().flat_map(move |(tip, barb)| {
            let others = figure.near(&tip, figure.grain).into_iter().filter(move |other| *other > i && is_barb(other));
            others.filter_map(move |other| {
                let [c, d] = figure.pieces[other].ends();
                let second = [(c, d), (d, c)].into_iter().find(|ends| (ends.0 - tip).norm() < figure.grain)?.1;
                let arrow = Arrow::with_barbs(tip, [barb, second], figure.grain)?;
                // The point of a cone has a thin centre line for a shaft, or none.
                let shaft = &figure.pieces[arrow.shaft(figure)?.pieces[0]];
                (figure.pieces[i].width <= 1.3 * shaft.width).then_some(arrow)
            })
        })
    });
    filled.chain(open.collect::<Vec<_>>()).collect()
}

/// Twice the area.
fn area(outline: &[Vec2]) -> f64 {
    outline.iter().circular_tuple_windows().map(|(a, b)| a.perp(b)).sum::<f64>().abs()
}

/// A head is where the ink on both sides of a line spreads evenly, and then stops.
/// It is looked for up to `aside` from the line, and `beyond` its ends.
fn in_ink(run: &Run, scan: &Scan, aside: f64, beyond: f64) -> Vec<Arrow> {
    if run.length() < 1.6 {
        return Vec::new();
    }
    let (step, heading) = (scan.traced_pixel.min(0.17), run.heading());
    let count = ((run.length() + 2.0 * beyond) / step) as usize;
    let place = |n: f64| run.ends[0] + heading * (n * step - beyond);
    let fine = scan.pixel.max(step / 1.5) / 2.0;
    let spread = (0..count).map(|n| {
        let at = place(n as f64);
        let ink = |offset: f64| {
            let side = scan.ink(&(at + across(&heading) * offset));
            if side < 0.1 { side } else { side.min(scan.ink(&(at - across(&heading) * offset))) }
        };
        let outer = (0..=(aside / fine) as usize).rev().map(|n| n as f64 * fine).find(|&offset| ink(offset) > 0.33);
        outer.map_or(0.0, |offset| {
            offset + fine * ((ink(offset) - 0.33) / (ink(offset) - ink(offset + fine))).clamp(0.0, 1.0)
        })
    });
    let spread = spread.collect_vec();
    let head = |base: usize, sign: isize| {
        let at = |n: isize| base.checked_add_signed(n * sign).and_then(|n| spread.get(n)).copied();
        let (widest, behind) = (at(0)?, at(-2)?.min(at(-3)?));
        if widest > aside - fine || widest - behind < 0.17_f64.max(scan.pixel) || at(-1)? >= widest || at(1)? > widest {
            return None;
        }
        // Up to where it is as narrow as the line, or meets what it points at.
        let narrows = |&n: &isize| {
            at(n).zip(at(n - 1)).is_some_and(|(now, last)| now < last + 0.6 * scan.pixel && now > last - 1.5 * step)
        };
        let flank = (1..).take_while(narrows).map(|n| (n as f64 * step, at(n).unwrap_or_default()));
        let flank = flank.take_while(|&(_, spread)| spread > behind + 0.25 * scan.pixel).collect_vec();
        let half = flank.len() / 2;
        let slope =
            median(flank.iter().zip(&flank[half..]).filter(|_| half > 1).map(|(a, b)| (a.1 - b.1) / (b.0 - a.0)))?;
        let width = median(flank.iter().map(|(along, spread)| spread + along * slope))?;
        let is_even =
            flank.iter().all(|(along, spread)| (spread + along * slope - width).abs() < 0.7 * scan.pixel + 0.02);
        let length = (width - 0.6 * behind) / slope;
        let is_head = is_even
            && SLOPES.contains(&slope)
            && LENGTHS.contains(&length)
            && flank.len() as f64 * step > (0.4 * length).max(0.7);
        let toward = heading * sign as f64;
        is_head.then(|| Arrow { tip: place(base as f64) + toward * length, toward, length, slope })
    };
    (0..count).cartesian_product([1, -1]).filter_map(|(base, sign)| head(base, sign)).collect()
}
