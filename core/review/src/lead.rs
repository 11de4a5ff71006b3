//! A guess at what is wrong: an edit with blanks for numbers.

use std::sync::Arc;

use cadreview_geometry::Span;

use crate::edit::Edit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Primitive,
    Rotation,
    Position,
    Size,
    Constant,
    Logic,
    MissingBlock,
    RedundantBlock,
}

impl Fault {
    pub const ALL: [Fault; 8] = {
        use Fault::*;
        [Primitive, Rotation, Position, Size, Constant, Logic, MissingBlock, RedundantBlock]
    };

    /// Whether putting it right comes to giving one part its place.
    pub(crate) fn has_placement(self) -> bool {
        !matches!(self, Fault::Logic | Fault::RedundantBlock)
    }

    pub fn name(self) -> &'static str {
        match self {
            Fault::Primitive => "primitive",
            Fault::Rotation => "rotation",
            Fault::Position => "position",
            Fault::Size => "size",
            Fault::Constant => "constant",
            Fault::Logic => "logic",
            Fault::MissingBlock => "missing_block",
            Fault::RedundantBlock => "redundant_block",
        }
    }
}

/// What in the code is at fault, for the feedback.
#[derive(Clone, Debug)]
pub enum Cause {
    /// The text at `focus` should read otherwise. `role` says what it is, as in "the x of `translate`".
    Value { role: String, focus: Span },
    /// The statement should be moved or turned.
    Lacks,
    /// It should not be there.
    Stray,
    /// A statement should be added.
    Absent,
}

/// One blank.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    pub start: f64,
    pub least: f64,
    /// How far from the start its effect is worth following in a straight line. Zero if the start is a good guess.
    pub reach: f64,
    /// The size of the quantity that it changes: a change by this much doubles it.
    pub magnitude: f64,
}

impl Knob {
    pub fn free(start: f64) -> Knob {
        Knob { start, least: f64::NEG_INFINITY, reach: f64::INFINITY, magnitude: start.abs() }
    }

    pub fn size(start: f64) -> Knob {
        Knob { least: 0.0, ..Knob::free(start) }
    }

    pub fn within(self, reach: f64) -> Knob {
        Knob { reach, ..self }
    }
}

pub type Writer = Arc<dyn Fn(&[f64]) -> Vec<Edit> + Send + Sync>;
pub type Pricer = Arc<dyn Fn(&[f64]) -> f64 + Send + Sync>;
pub type Rule = Arc<dyn Fn(&[f64]) -> bool + Send + Sync>;
/// Edits without blanks, each with the value of the one knob that it amounts to.
pub type Spellings = Arc<dyn Fn() -> Vec<(f64, Lead)> + Send + Sync>;

#[derive(Clone)]
pub struct Lead {
    /// `None` where only the effect can tell, as for an argument of the author's own module.
    pub fault: Option<Fault>,
    /// The code at fault.
    pub site: Span,
    pub cause: Cause,
    pub knobs: Vec<Knob>,
    pub write: Writer,
    /// How unlikely the edit is, in bits.
    pub price: Pricer,
    /// What the values must keep to together, such as a box having some thickness.
    pub rule: Option<Rule>,
    /// Values worth a look, reached in a straight line from the start.
    pub hints: Vec<Vec<f64>>,
    /// Changes of the values that push one end of the part outward, where it may be buried or stand clear.
    pub pushes: Vec<Vec<f64>>,
    /// Leads that take the same values and differ in detail.
    pub cousins: Vec<Lead>,
    pub spellings: Option<Spellings>,
}

impl Lead {
    pub fn fitted(
        (fault, site, cause): (Option<Fault>, Span, Cause),
        bits: f64,
        knobs: Vec<Knob>,
        write: impl Fn(&[f64]) -> Vec<Edit> + Send + Sync + 'static,
    ) -> Lead {
        Lead {
            fault,
            site,
            cause,
            knobs,
            write: Arc::new(write),
            price: Arc::new(move |values| bits + values.iter().map(|&value| crate::numbers::bits(value)).sum::<f64>()),
            rule: None,
            hints: Vec::new(),
            pushes: Vec::new(),
            cousins: Vec::new(),
            spellings: None,
        }
    }

    pub fn fixed(blame: (Option<Fault>, Span, Cause), bits: f64, edits: Vec<Edit>) -> Lead {
        Lead::fitted(blame, bits, Vec::new(), move |_| edits.clone())
    }

    /// With its blanks filled in.
    pub fn at(&self, values: &[f64]) -> Lead {
        Lead::fixed((self.fault, self.site, self.cause.clone()), (self.price)(values), (self.write)(values))
    }

    pub fn admits(&self, values: &[f64]) -> bool {
        values.iter().zip(&self.knobs).all(|(value, knob)| *value >= knob.least)
            && self.rule.as_ref().is_none_or(|rule| rule(values))
    }

    /// Whether it turns one number of the program as it stands.
    pub fn is_knob(&self) -> bool {
        self.knobs.len() == 1 && (self.write)(&self.start()).is_empty()
    }

    /// About what it costs with round values.
    pub fn least_price(&self) -> f64 {
        if self.is_knob() {
            return (self.price)(&self.start());
        }
        (self.price)(
            &self
                .knobs
                .iter()
                .map(|knob| crate::numbers::roundest(knob.start, knob.start.abs() / 4.0))
                .collect::<Vec<_>>(),
        )
    }

    pub fn start(&self) -> Vec<f64> {
        self.knobs.iter().map(|knob| knob.start).collect()
    }
}
