//! Dimensions: which text goes with which arrows, and what scale follows from them.

mod anchor;
mod gauges;
mod notation;
mod rows;
mod scale;

use cadreview_geometry::Vec2;
use itertools::Itertools;

pub use self::anchor::Anchor;
pub(crate) use self::gauges::{Gauge, Shape, gauges};
use self::notation::Reading;
pub(crate) use self::notation::unit_in;
pub use self::notation::{Kind, Unit};
pub(crate) use self::rows::joined;
use self::scale::Pairing;
use crate::circle::{Circle, Ring};
use crate::page::Text;
use crate::pieces::Figure;

/// A text that differs from its line by more than this share is more likely misread, or another line's.
const FURTHEST_OVERRIDE: f64 = 0.25;

#[derive(Clone, Debug)]
pub enum Form {
    Linear {
        ends: [Anchor; 2],
        along: Vec2,
    },
    Round(Circle),
    /// It cannot be checked, for this reason.
    Unchecked(&'static str),
}

/// Sizes are in the drawing's unit.
#[derive(Clone, Debug)]
pub struct Dimension {
    pub text: String,
    pub place: Vec2,
    pub kind: Kind,
    pub count: usize,
    pub value: f64,
    pub decimals: i32,
    /// How far below and above the value its tolerance reaches.
    pub limits: [f64; 2],
    pub unit: Option<Unit>,
    /// What its line measures at the view's scale.
    pub drawn: f64,
    /// Whether the line is not as long as the text says.
    pub overridden: bool,
    /// Whether the line shows that the figure is a rounded one.
    pub rounded: bool,
    /// Whether its text was recognised in a picture, and not beyond doubt.
    pub unsure: bool,
    pub form: Form,
    pub view: Option<usize>,
}

fn overlap(a: &Text, b: &Text) -> bool {
    a.gap_to(&[-0.45, 0.45].map(|share| b.centre + b.along * b.length * share)) == 0.0
}

/// A text that has found its gauge.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pairing: Pairing,
    /// `None` if it fits no scale.
    pub scale: Option<f64>,
}

impl Choice {
    pub fn gauge(&self) -> usize {
        self.pairing.gauge
    }

    pub fn text(&self) -> usize {
        self.pairing.text
    }
}

pub(crate) struct Matcher<'a> {
    gauges: &'a [Gauge],
    texts: &'a [Text],
    /// Those whose texts are still free, best first.
    open: Vec<Pairing>,
    exact: bool,
    pub chosen: Vec<Choice>,
}

impl<'a> Matcher<'a> {
    /// The last `stated` gauges and texts are known to go together.
    pub fn new(gauges: &'a [Gauge], texts: &'a [Text], stated: usize, figure: &Figure) -> Self {
        let mut open = Vec::new();
        for (text, found) in texts.iter().enumerate() {
            let readings = notation::readings(&notation::tidied(&found.words), found.confidence.is_some());
            // Of two readings of one place, the longer has more of it.
            let is_part = |other: &Text| {
                other.length > 1.2 * found.length && other.confidence > Some(0.85) && overlap(found, other)
            };
            let doubt =
                found.confidence.map_or(0.0, |sure| 3.0 * (1.0 - sure) + 1.2 * f64::from(texts.iter().any(is_part)));
            for (gauge, own) in gauges.iter().enumerate().filter(|_| !readings.is_empty()) {
                let is_stated = texts.len() - text <= stated || gauges.len() - gauge <= stated;
                let known = (texts.len() - text == gauges.len() - gauge).then_some(0.0);
                let Some(distance) = (if is_stated { known } else { own.distance(found) }) else { continue };
                for (&reading, rank) in readings.iter().zip(0..) {
                    let radial = reading.kind == Kind::Radius;
                    let sizes = match &own.shape {
                        Shape::Round(circles) => {
                            circles.iter().map(|it| it.radius * if radial { 1.0 } else { 2.0 }).collect()
                        }
                        Shape::Span { .. } if reading.kind == Kind::Other => vec![0.0],
                        shape => vec![shape.size(radial)],
                    };
                    for (circle, drawn) in sizes.into_iter().enumerate() {
                        let unlikely = match own.shape {
                            Shape::Span { .. } => 1.5 * f64::from(radial),
                            Shape::Round(_) => {
                                0.3 * circle.min(2) as f64 + 0.4 * f64::from(reading.kind == Kind::Length)
                            }
                            Shape::Other => 1.0,
                        };
                        let cost = distance + doubt + unlikely + 0.6 * f64::from(rank.min(2));
                        // The radius of a short arc is poorly known.
                        let play = 2.2 * figure.grain + if radial { 0.02 * drawn } else { 0.0 };
                        open.push(Pairing { gauge, text, circle, reading, drawn, play, cost });
                    }
                }
            }
        }
        open.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Matcher { gauges, texts, open, exact: !figure.is_scan, chosen: Vec::new() }
    }

    /// Takes the pairings that `accept` gives an answer for, best first, each text and each line once.
    fn take(&mut self, accept: impl Fn(&Self, &Pairing) -> Option<Option<f64>>) {
        while let Some((pairing, scale)) = self.open.iter().find_map(|pairing| Some((*pairing, accept(self, pairing)?)))
        {
            let (own, text) = (&self.gauges[pairing.gauge], &self.texts[pairing.text]);
            self.open.retain(|other| {
                let theirs = &self.gauges[other.gauge];
                // One text may have been recognised in two directions, and one leader may carry several rows.
                let same_text =
                    other.text == pairing.text || text.confidence.is_some() && overlap(text, &self.texts[other.text]);
                let same_line = match (&own.shape, &theirs.shape) {
                    (Shape::Round(_), Shape::Round(_)) => false,
                    (Shape::Span { .. }, Shape::Span { .. }) => other.gauge == pairing.gauge,
                    _ => theirs.arrows.iter().any(|arrow| own.arrows.contains(arrow)),
                };
                !same_text && !same_line
            });
            self.chosen.push(Choice { pairing, scale });
        }
    }

    /// The scale that the free texts on these gauges agree on. Takes those that fit it.
    pub fn take_agreed(&mut self, among: impl Fn(usize) -> bool) -> Option<f64> {
        let open =
            self.open.iter().filter(|pairing| pairing.drawn > 0.0 && among(pairing.gauge)).copied().collect_vec();
        let scale = scale::agreed(&open, self.exact)?;
        self.take(|_, pairing| (among(pairing.gauge) && pairing.fits(scale)).then_some(Some(scale)));
        Some(scale)
    }

    /// Takes the texts that outrank their lines, at the scale of each gauge's view, and then those that fit nothing.
    pub fn take_rest(&mut self, scale_of: impl Fn(usize) -> Option<f64>) {
        self.take(|matcher, pairing| {
            let (scale, reading) = (scale_of(pairing.gauge)?, pairing.reading);
            let is_sure = matcher.texts[pairing.text].confidence.is_none_or(|sure| sure > 0.97)
                && !reading.mended
                && pairing.cost < 1.6;
            let is_near = (pairing.scale() / scale - 1.0).abs() < FURTHEST_OVERRIDE
                && !matches!(reading.kind, Kind::Other | Kind::Thread);
            // The depth of a hole stands beside its diameter.
            let is_spare = |other: &Choice| {
                let rivals = other.pairing.circle == pairing.circle || reading.kind == Kind::Length;
                other.gauge() == pairing.gauge && other.pairing.reading.kind != Kind::Thread && rivals
            };
            // A figure that has lost its last digits in reading is a little less than its line.
            let shortfall = (pairing.drawn / scale - reading.value) * 10f64.powi(reading.decimals);
            // One that has lost all before its decimal point is the fraction of that length.
            let fraction = reading.value / 10f64.powi(reading.value.log10() as i32 + 1);
            let is_fraction = reading.decimals == 0
                && ((pairing.drawn / scale).fract() - fraction).abs() < (pairing.play / scale).min(0.15);
            let is_whole =
                matcher.texts[pairing.text].confidence.is_none() || !(0.0..1.0).contains(&shortfall) && !is_fraction;
            (is_sure && is_whole && is_near && !matcher.chosen.iter().any(is_spare)).then_some(Some(scale))
        });
        self.take(|matcher, pairing| {
            let is_sure =
                matcher.texts[pairing.text].confidence.is_none_or(|sure| sure > 0.9) && !pairing.reading.mended;
            let is_spare = pairing.reading.kind == Kind::Length
                && matcher.chosen.iter().any(|other| other.gauge() == pairing.gauge);
            (is_sure && !is_spare && pairing.cost < 2.6).then_some(None)
        });
    }

    pub fn dimension(&self, choice: &Choice, figure: &Figure, rings: &[Ring], view: Option<usize>) -> Dimension {
        let (pairing, text) = (choice.pairing, &self.texts[choice.text()]);
        let Reading { mut kind, count, value, decimals, limits, unit, mended } = pairing.reading;
        let form = match (&self.gauges[pairing.gauge].shape, choice.scale) {
            _ if kind == Kind::Other => {
                Form::Unchecked("angles, chamfers and inch threads are compared by their lines alone")
            }
            (Shape::Other, _) => Form::Unchecked("what it points at was not made out"),
            (_, None) => Form::Unchecked("its figure is far from the length of the line beside it"),
            (Shape::Round(circles), _) => Form::Round(circles[pairing.circle]),
            (Shape::Span { tips, feet }, _) => {
                // The slightest tilt would add a share of how far apart its ends lie sideways.
                let along = (tips[1] - tips[0]).normalize().map(|x| if x.abs() < 0.005 { 0.0 } else { x }).normalize();
                Form::Linear { ends: feet.map(|foot| Anchor::find(figure, rings, foot, &along)), along }
            }
        };
        let is_unsigned = matches!(form, Form::Round(_)) && kind == Kind::Length;
        kind = if is_unsigned { Kind::Diameter } else { kind };
        // The sign of a diameter is often drawn and not written.
        let words = if is_unsigned && limits == [0.0; 2] || mended {
            let sign = [(Kind::Diameter, "Ø"), (Kind::Radius, "R"), (Kind::Thread, "M")]
                .into_iter()
                .find(|sign| sign.0 == kind);
            let times = if count > 1 { format!("{count}× ") } else { String::new() };
            format!("{times}{}{value:.*}", sign.map_or("", |sign| sign.1), decimals as usize)
        } else {
            text.words.split_whitespace().join(" ")
        };
        let drawn = choice.scale.map_or(value, |scale| pairing.drawn / scale);
        let rounded = choice
            .scale
            .filter(|_| kind != Kind::Thread)
            .is_some_and(|scale| pairing.fits(scale) && (pairing.drawn - value * scale).abs() > pairing.play / 2.0);
        let overridden = choice.scale.is_some_and(|scale| !pairing.fits(scale));
        Dimension {
            text: words,
            place: text.centre,
            kind,
            count,
            value,
            decimals,
            limits,
            unit,
            drawn,
            overridden,
            rounded,
            unsure: mended || text.confidence.is_some_and(|sure| sure < 0.995),
            form,
            view,
        }
    }
}
