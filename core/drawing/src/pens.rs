//! Which lines are drawn with the bold pen of visible edges.

use itertools::Itertools;

use crate::arrows::Arrow;
use crate::page::{Pattern, median, quantile};
use crate::pieces::{Figure, Piece, Role};

/// The least step from one pen to the next.
const STEP: f64 = 1.33;

/// The width from which a line is bold.
fn least_bold(figure: &Figure, arrows: &[Arrow]) -> f64 {
    let long = figure
        .pieces
        .iter()
        .filter(|piece| piece.role != Role::Note && piece.pattern == Pattern::Solid && piece.length > 3.0);
    let long = long.collect_vec();
    let whole: f64 = long.iter().map(|piece| piece.length).sum();
    let above =
        |least: f64| long.iter().filter(move |piece| piece.width >= least).map(|piece| (piece.width, piece.length));
    // Dimensions are drawn thin, whatever else is.
    let shafts = arrows.iter().filter_map(|arrow| arrow.shaft(figure)).map(|run| figure.pieces[run.pieces[0]].width);
    let Some(thin) = median(shafts) else { return quantile(above(0.0), 0.88).unwrap_or_default() / STEP };
    let has_bold = above(STEP * thin).map(|entry| entry.1).sum::<f64>() > (0.05 * whole).max(25.0);
    match quantile(above(STEP * thin), 0.35).filter(|_| has_bold) {
        Some(bold) => (thin * bold).sqrt(),
        None => thin / STEP,
    }
}

pub fn sort(figure: &mut Figure, arrows: &[Arrow]) {
    let least = least_bold(figure, arrows);
    log::debug!("lines are bold from {least:.2} mm");
    for piece @ &mut Piece { width, pattern, .. } in figure.pieces.iter_mut().filter(|piece| piece.role != Role::Note) {
        piece.thin = width < least;
        piece.role = match pattern {
            Pattern::Solid if !piece.thin => Role::Visible,
            Pattern::Solid => Role::Thin,
            Pattern::Dashed => Role::Hidden,
            Pattern::Chain => Role::Doubtful,
        };
    }
    figure.has_one_pen = figure.pieces.iter().all(|piece| !piece.thin || piece.pattern != Pattern::Solid);
}
