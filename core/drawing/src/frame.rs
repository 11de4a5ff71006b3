//! The frame of a sheet, with the title block and the tables that hang on it.

use cadreview_geometry::{Bounds, Vec2};
use itertools::Itertools;

use crate::arrows::Arrow;
use crate::page::{Page, bounds, holds};
use crate::pieces::{Figure, Role, Run};

fn is_square(heading: &Vec2) -> bool {
    heading.abs().min() < 0.02
}

/// The length along an axis that at least one of the boxes takes up.
fn covered(boxes: &[Bounds], axis: usize) -> f64 {
    let sorted = boxes.iter().sorted_by(|a, b| a.min[axis].total_cmp(&b.min[axis]));
    let add = |(sum, reach): (f64, f64), area: &Bounds| {
        (sum + (area.max[axis] - area.min[axis].max(reach)).max(0.0), reach.max(area.max[axis]))
    };
    sorted.fold((0.0, f64::MIN), add).0
}

/// The innermost box of lines that run along the whole of what is drawn, if that fills most of the page.
fn inner_frame(size: Vec2, runs: &[Run]) -> Option<Bounds> {
    let long = runs.iter().filter(|run| is_square(&run.heading()) && run.length() > 0.5 * size.min()).collect_vec();
    let drawn = bounds(long.iter().flat_map(|run| &run.ends));
    let sides = [0, 1].map(|axis| {
        let along = runs.iter().filter(|run| run.heading()[axis].abs() < 0.02 && run.length() > 0.05 * size.min());
        let along = along
            .map(|run| bounds(&run.ends))
            .sorted_by(|a, b| a.centre()[axis].total_cmp(&b.centre()[axis]))
            .collect_vec();
        // A fold or a blot may break a scanned side into several.
        let rows = along.chunk_by(|a, b| b.centre()[axis] - a.centre()[axis] < 0.4);
        let whole = rows.filter(|row| covered(row, 1 - axis) > 0.85 * drawn.size()[1 - axis]);
        let places = whole.flatten().map(|area| area.centre()[axis]).collect_vec();
        let margin = (drawn.size()[axis] > 0.6 * size[axis]).then_some(0.1 * drawn.size()[axis])?;
        let low = places.iter().copied().filter(|&place| place < drawn.min[axis] + margin).reduce(f64::max)?;
        Some([low, places.into_iter().filter(|&place| place > drawn.max[axis] - margin).reduce(f64::min)?])
    });
    let [Some(x), Some(y)] = sides else { return None };
    Some(bounds(&[Vec2::new(x[0], y[0]), Vec2::new(x[1], y[1])]))
}

/// Marks them as notes, and says whether the page has a frame.
pub fn remove(page: &Page, figure: &mut Figure, arrows: &[Arrow]) -> bool {
    let Some(frame) = inner_frame(page.size, &figure.runs) else { return false };
    let inside = frame.grown(-0.6 - figure.touch);
    let is_outside = |i: usize| !holds(&inside, &bounds([&figure.pieces[i].middle()]));
    let mut found = (0..figure.pieces.len()).map(is_outside).collect_vec();
    // A table's lines end on the frame or on one another.
    let hangs = |run: &Run, found: &[bool]| {
        let meets = |end: &&Vec2| {
            figure.near(end, 1.5 * figure.touch).into_iter().any(|i| found[i] && !run.pieces.contains(&i))
        };
        run.ends.iter().filter(meets).count()
    };
    let mut waiting = figure
        .runs
        .iter()
        .filter(|run| is_square(&run.heading()) && run.length() > 2.5 && !found[run.pieces[0]])
        .collect_vec();
    let (mut table, mut ends) = (Vec::new(), 1);
    // Only its outer lines may have one end free, so that a view which touches it is not drawn in.
    for round in 0..12 {
        let more = waiting.extract_if(.., |run| hangs(run, &found) >= ends).collect_vec();
        more.iter().flat_map(|run| &run.pieces).for_each(|&i| found[i] = true);
        table.extend(more);
        ends = if round < 2 { 1 } else { 2 };
    }
    // A plate that fills the page has such a box too, but its dimensions lie outside and it has no title.
    let is_inside = |point: &Vec2| holds(&inside, &bounds([point]));
    let (within, outside): (Vec<&Arrow>, Vec<_>) = arrows.iter().partition(|arrow| is_inside(&arrow.tip));
    let is_annotated = page.texts.iter().any(|text| is_inside(&text.centre)) || !within.is_empty();
    let is_all_inside = outside.len() <= within.len() / 4 && (outside.is_empty() || table.len() >= 2);
    let fills_scan = figure.is_scan && frame.size().xy() > 0.88 * page.size;
    let is_frame = table.len() >= 2 && (is_annotated || fills_scan) && (is_all_inside || table.len() > 8)
        || is_all_inside && within.len() > 3;
    log::debug!("a frame with {} lines of tables is {}", table.len(), if is_frame { "taken" } else { "refused" });
    if is_frame {
        figure.demote(&found.into_iter().positions(|found| found).collect_vec(), Role::Note);
    }
    is_frame
}
