//! One page, understood.

use cadreview_geometry::Vec2;
use cadreview_task::{Code, Error, Result};
use cadreview_views::Photo;
use image::{GrayImage, Pixel, imageops};
use itertools::Itertools;

use crate::arrows::{Arrow, arrows};
use crate::circle::rings;
use crate::dimensions::{self, Dimension, Form, Gauge, Kind, Matcher, Shape, Unit};
use crate::lettering::{Lettering, Reader};
use crate::page::{Page, Pattern, Text, bounds, length};
use crate::pieces::{Figure, Piece, Role};
use crate::scan::Scan;
use crate::views::{View, is_level, views};
use crate::{dashes, frame, pens, scan, symbols};

const MOST_CROWDING: f64 = 1.5;
const MOST_TEXTS: f64 = 10_000.0;
const MOST_ARROWS: f64 = 3000.0;

pub struct Sheet {
    pub page: Page,
    pub pieces: Vec<Piece>,
    /// Largest first.
    pub views: Vec<View>,
    pub dimensions: Vec<Dimension>,
    /// Paper millimetres for each unit of the part, as most dimensions have it.
    pub scale: Option<f64>,
    /// `None` if nothing on the sheet names it.
    pub unit: Option<Unit>,
    /// For each arrow of a section: a point of the cutting line, and the way that the section looks.
    pub cuts: Vec<[Vec2; 2]>,
    /// Whether hidden edges, if it has any, may look like visible ones.
    pub has_one_pen: bool,
    /// Whether it has nothing but edges and linear dimensions: no centre lines, sections or leaders.
    pub is_plain: bool,
    pub(crate) has_frame: bool,
}

impl Sheet {
    /// `None` if the picture shows one bare view, and no sheet.
    pub fn in_picture(photo: &Photo, reader: Reader) -> Result<Option<Sheet>> {
        let grey = GrayImage::from_fn(photo.pixels.width(), photo.pixels.height(), |x, y| {
            photo.pixels.get_pixel(x, y).to_luma()
        });
        if !scan::is_ruled(&grey) {
            return Ok(None);
        }
        let sheet = Sheet::new(scan::page(&grey), reader)?;
        // Any short stroke in a thicket of lines can be read as a 1.
        let is_figure = |text: &str| text.contains(|sign: char| sign.is_ascii_digit() && sign != '1');
        let checked = sheet.dimensions.iter().filter(|it| !matches!(it.form, Form::Unchecked(_)));
        let is_dimensioned = checked.filter(|it| is_figure(&it.text)).count() > 1;
        let (count, large) =
            (sheet.views.len(), |n: usize| sheet.views[n].bounds.diagonal() > sheet.page.size.max() / 10.0);
        let beside = |a: usize, axis: usize| (0..count).any(|b| large(b) && sheet.are_projections(a, b, axis));
        let is_projected = (0..count).any(|a| large(a) && beside(a, 0) && beside(a, 1));
        Ok((sheet.has_frame || is_dimensioned || is_projected).then_some(sheet))
    }

    /// Whether two views lie side by side (`axis` 1) or one above the other (0), and are equally large along that axis.
    pub fn are_projections(&self, a: usize, b: usize, axis: usize) -> bool {
        a != b && is_level(&self.views[a].bounds, &self.views[b].bounds, axis, 0.15 + 4.0 * self.page.grain())
    }

    /// Whether a view may be a section although no hatching was found in it.
    pub fn may_hide_sections(&self) -> bool {
        self.page.lacks_hatching
            || (if self.page.scan.is_some() { !self.is_plain } else { !self.cuts.is_empty() })
                && self.views.iter().all(|view| !view.hatched)
    }

    /// A scan whose figures read badly is tried with other sides up too.
    pub(crate) fn new(page: Page, reader: Reader) -> Result<Sheet> {
        let sheet = Sheet::as_it_lies(page, reader)?;
        let is_doubtful = 3 * sheet.legibility() < 5 * sheet.dimensions.len();
        let Some(picture) = sheet.page.scan.as_ref().filter(|_| is_doubtful).map(Scan::picture) else {
            return Ok(sheet);
        };
        let others = match picture.height() > picture.width() {
            true => vec![imageops::rotate90(&picture), imageops::rotate270(&picture)],
            false => vec![imageops::rotate180(&picture)],
        };
        let others: Vec<Sheet> =
            others.iter().map(|other| Sheet::as_it_lies(scan::page(other), reader)).try_collect()?;
        let best = others.into_iter().max_by_key(Sheet::legibility);
        Ok(best.filter(|best| 5 * best.legibility() > 6 * sheet.legibility() + 5).unwrap_or(sheet))
    }

    /// Two for each figure that fits its line, and one if it is in doubt.
    fn legibility(&self) -> usize {
        let fitting = self.dimensions.iter().filter(|it| !it.overridden && !matches!(it.form, Form::Unchecked(_)));
        fitting.map(|it| 2 - usize::from(it.unsure)).sum()
    }

    fn as_it_lies(page: Page, reader: Reader) -> Result<Sheet> {
        let solid = page.lines.iter().filter(|line| line.pattern != Pattern::Chain);
        let crowding = solid.map(|line| length(&line.points)).sum::<f64>() / page.size.product();
        within_limit(crowding, MOST_CROWDING, "mm of line for each mm² of paper")?;
        within_limit(page.texts.len() as f64, MOST_TEXTS, "pieces of text")?;
        let mut figure = Figure::new(&page);
        let mut arrows = arrows(&page, &figure);
        within_limit(arrows.len() as f64, MOST_ARROWS, "arrows")?;
        let has_frame = frame::remove(&page, &mut figure, &arrows);
        arrows.retain(|arrow| arrow.shaft(&figure).is_none_or(|run| figure.pieces[run.pieces[0]].role != Role::Note));
        pens::sort(&mut figure, &arrows);
        dashes::join(&page, &mut figure);
        let heads = arrows.iter().map(|arrow| arrow.pieces(&figure)).collect_vec();
        let rings = rings(&figure);
        let mut gauges = dimensions::gauges(&figure, &rings, &arrows);
        // A stroke of a letter may look like an arrow too, but points at nothing.
        let pointing =
            gauges.iter().filter(|gauge| !matches!(gauge.shape, Shape::Other)).flat_map(|gauge| &gauge.arrows);
        let sure_heads = pointing.flat_map(|&n| heads[n].clone()).collect_vec();
        let lettering = Lettering::new(
            &page,
            &figure,
            |blot| blot.len() < 7 && arrows.iter().any(|arrow| blot.contains(&arrow.tip)),
            &sure_heads,
        );
        let mut texts = dimensions::joined(&page.texts);
        let recognised = recognised(&lettering, &figure, &gauges, &texts, reader)?;
        let first_recognised = texts.len();
        texts.extend(recognised.iter().map(|(text, _)| text.clone()));
        for (shape, text) in page.stated.iter().cloned() {
            gauges.push(Gauge { shape, guides: Vec::new(), pieces: Vec::new(), arrows: Vec::new() });
            texts.push(text);
        }

        let mut matcher = Matcher::new(&gauges, &texts, page.stated.len(), &figure);
        let scale = matcher.take_agreed(|_| true);
        let fitting = matcher.chosen.iter().map(|choice| &gauges[choice.gauge()]).collect_vec();
        let is_spare = |n: &usize| {
            !fitting.iter().any(|gauge| gauge.arrows.contains(n))
                && !gauges.iter().any(|gauge| gauge.arrows.contains(n) && !matches!(gauge.shape, Shape::Other))
        };
        let spare: Vec<Arrow> = (0..arrows.len()).filter(is_spare).map(|n| arrows[n]).collect();
        let cuts = symbols::cutting_planes(&mut figure, &spare);
        figure.demote(&heads.concat(), Role::Doubtful);
        // What only looks like an arrow, in a scan, must not take an edge with it.
        for gauge in gauges.iter().filter(|gauge| texts.iter().any(|text| gauge.distance(text).is_some())) {
            figure.demote(&gauge.pieces, Role::Doubtful);
        }
        for choice in &matcher.chosen {
            let letters = choice.text().checked_sub(first_recognised).and_then(|n| recognised.get(n));
            figure.demote(letters.map_or(&[], |(_, pieces)| pieces), Role::Note);
        }
        recognised
            .iter()
            .filter(|(text, _)| is_writing(text))
            .for_each(|(_, pieces)| figure.demote(pieces, Role::Doubtful));
        symbols::threads(&mut figure, &rings);
        let has_centre_lines = symbols::centre_lines(&mut figure, &rings);
        symbols::specks(&mut figure, &rings);
        symbols::loose_ends(&mut figure);
        let hatching = [symbols::hatching(&mut figure), page.patches.clone()].concat();

        let spans = fitting
            .iter()
            .filter_map(|gauge| if let Shape::Span { tips, feet } = gauge.shape { Some((tips, feet)) } else { None });
        let views = views(&figure, &rings, &spans.collect_vec(), &hatching);
        if page.texts.is_empty() && page.stated.is_empty() {
            let strays = lettering.strays(&figure, &views.iter().map(|view| view.bounds).collect_vec());
            for (_, pieces) in lettering.read(strays, &figure, reader)?.iter().filter(|(text, _)| is_writing(text)) {
                figure.demote(pieces, Role::Doubtful);
            }
        }
        let unit = dimensions::unit_in(page.texts.iter().map(|text| &*text.words));
        let mut sheet = Sheet {
            page: Page::default(),
            pieces: Vec::new(),
            views,
            dimensions: Vec::new(),
            scale,
            unit,
            cuts,
            has_one_pen: figure.has_one_pen,
            is_plain: false,
            has_frame,
        };
        let owners = gauges.iter().map(|gauge| sheet.view_of(&gauge.shape)).collect_vec();
        drop(lettering);
        sheet.page = page;
        sheet.scale_views(&mut matcher, &owners);
        matcher.take_rest(|gauge| sheet.views[owners[gauge]?].scale);
        let dimensions =
            matcher.chosen.iter().map(|choice| matcher.dimension(choice, &figure, &rings, owners[choice.gauge()]));
        sheet.dimensions =
            dimensions.sorted_by_key(|it| (it.view.is_none(), it.view, it.place.y as i64, it.place.x as i64)).collect();
        // A speck behind one recognised figure reads as the sign of inches.
        let named = sheet.dimensions.iter().filter_map(|dimension| dimension.unit).collect_vec();
        let is_chance = !recognised.is_empty() && 3 * named.len() < sheet.dimensions.len();
        sheet.unit = named.into_iter().all_equal_value().ok().filter(|_| !is_chance).or(unit);
        // Where the dashes of several edges overlap they make a solid line. On a plain sheet nothing else does.
        let is_linear =
            |dimension: &Dimension| !matches!(dimension.form, Form::Round(_)) && dimension.kind == Kind::Length;
        sheet.is_plain = !has_centre_lines
            && sheet.cuts.len() < 2
            && sheet.views.iter().all(|view| !view.hatched)
            && sheet.dimensions.iter().all(is_linear);
        let has_dashes = figure.pieces.iter().any(|piece| piece.role == Role::Hidden);
        for piece in figure.pieces.iter_mut().filter(|piece| piece.role == Role::Thin) {
            piece.role = if sheet.is_plain && has_dashes && figure.is_scan && piece.length > 0.6 {
                Role::Hidden
            } else {
                Role::Doubtful
            };
        }
        sheet.pieces = figure.pieces;
        Ok(sheet)
    }

    /// The view that a point of the page lies in, or nearest to.
    pub fn view_at(&self, point: &Vec2) -> Option<usize> {
        let distances = self.views.iter().map(|view| view.bounds.distance_squared(&point.push(0.0)));
        distances.position_min_by(f64::total_cmp)
    }

    fn view_of(&self, shape: &Shape) -> Option<usize> {
        match shape {
            Shape::Span { tips, feet } => {
                let (span, along) = (bounds(tips), (tips[1] - tips[0]).abs().imax());
                // Small gaps are left between extension lines and the part.
                let distance = |view: &View| {
                    let short = (view.bounds.min[along] - span.min[along])
                        .max(span.max[along] - view.bounds.max[along])
                        .max(0.0);
                    let outward = (feet[0] + feet[1] - tips[0] - tips[1]).try_normalize(0.0).unwrap_or_default() * 2.0;
                    feet.iter()
                        .map(|foot| view.bounds.distance_squared(&(foot + outward).push(0.0)).sqrt())
                        .sum::<f64>()
                        + short
                };
                self.views.iter().map(distance).position_min_by(f64::total_cmp)
            }
            Shape::Round(circles) => {
                let is_own = |(own, _): &(crate::Circle, f64)| own.centre == circles[0].centre;
                self.views.iter().position(|view| view.circles.iter().any(is_own)).or(self.view_at(&circles[0].centre))
            }
            Shape::Other => None,
        }
    }

    /// Projections share their scale. A view apart has the sheet's only if its own dimensions say so.
    fn scale_views(&mut self, matcher: &mut Matcher, owners: &[Option<usize>]) {
        let count = self.views.len();
        for view in matcher.chosen.iter().filter_map(|choice| owners[choice.gauge()]) {
            self.views[view].scale = self.scale;
        }
        for view in 0..count {
            for (a, b) in (0..2).flat_map(|_| (0..count).cartesian_product(0..count)) {
                if (0..2).any(|axis| self.are_projections(a, b, axis)) {
                    self.views[a].scale = self.views[a].scale.or(self.views[b].scale);
                }
            }
            if self.views[view].scale.is_none() {
                self.views[view].scale = matcher.take_agreed(|gauge| owners[gauge] == Some(view));
            }
        }
    }
}

fn within_limit(amount: f64, most: f64, what: &str) -> Result<()> {
    let refusal = || Error::new(Code::Limit, format!("a page has more than the limit of {most} {what}"));
    if amount > most { Err(refusal()) } else { Ok(()) }
}

/// Whether recognised marks are surely text. A hole or a slot reads as `0` or `D`.
fn is_writing(text: &Text) -> bool {
    let telling = text
        .words
        .chars()
        .filter(|sign| sign.is_alphanumeric() && !"0OoDIl1C口一二三日目中回十".contains(*sign))
        .count();
    telling > 0 && text.confidence.is_some_and(|sure| sure > 0.93)
}

/// The drawn or scanned texts beside the arrows for which the file has no text of its own.
fn recognised(
    lettering: &Lettering,
    figure: &Figure,
    gauges: &[Gauge],
    texts: &[Text],
    reader: Reader,
) -> Result<Vec<(Text, Vec<usize>)>> {
    let is_labelled = |gauge: &&Gauge| {
        texts.iter().any(|text| text.words.contains(char::is_numeric) && gauge.distance(text).is_some())
    };
    if gauges.iter().filter(is_labelled).count() * 2 > gauges.len() {
        return Ok(Vec::new());
    }
    let guides = gauges.iter().filter(|gauge| !matches!(gauge.shape, Shape::Other)).flat_map(|gauge| &gauge.guides);
    let words = guides.unique_by(|guide| guide.map(|end| end.map(|x| x as i64))).take(600).flat_map(|guide| {
        // Text is read from the bottom or the right of the sheet, or stands level beside its line.
        let heading = (guide[1] - guide[0]).try_normalize(0.0).unwrap_or_else(Vec2::x);
        let along = heading * (heading.x - 0.05 * heading.y).signum();
        [along, Vec2::x()].into_iter().dedup_by(|a, b| a.dot(b) > 0.998).flat_map(|along| lettering.words(guide, along))
    });
    lettering.read(words.collect(), figure, reader)
}
