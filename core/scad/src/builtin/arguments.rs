//! Reads a built-in's arguments. As in OpenSCAD, one of the wrong type counts as not given.

use cadreview_geometry::{Facets, Span, Vec2};

use crate::eval::{Bindings, Interpreter, Run};
use crate::name::Symbol;
use crate::value::Value;

/// OpenSCAD raises a smaller `$fa` or `$fs` to this.
const SMALLEST_FACET: f64 = 0.01;

pub struct Arguments {
    pub bindings: Bindings,
    pub at: Span,
}

impl Arguments {
    /// Inlined so that the name is hashed at compile time.
    #[inline(always)]
    pub fn given(&self, name: &str) -> Option<&Value> {
        self.find(Symbol::of(name))
    }

    fn find(&self, name: Symbol) -> Option<&Value> {
        self.bindings.iter().rfind(|binding| binding.0 == name).map(|binding| &binding.1).filter(|it| !it.is_undef())
    }

    #[inline(always)]
    pub fn number(&self, name: &str) -> Option<f64> {
        self.given(name)?.number()
    }

    pub fn finite(&self, name: &str) -> Option<f64> {
        self.given(name)?.finite()
    }

    pub fn items(&self, name: &str) -> &[Value] {
        self.given(name).map(Value::items).unwrap_or_default()
    }

    /// Only `true` itself is true: `center = 1` does not centre.
    #[inline(always)]
    pub fn flag(&self, name: &str) -> bool {
        self.given(name).is_some_and(|value| matches!(value, Value::Bool(_)) && value.is_true())
    }

    pub fn finite_pair(&self, name: &str) -> Option<Vec2> {
        self.given(name)?.numbers().filter(|pair: &[f64; 2]| pair.iter().all(|it| it.is_finite())).map(Vec2::from)
    }

    /// The first of `names` that is given, as `str` would show it.
    pub fn printed(&self, interpreter: &mut Interpreter, names: &[&str]) -> Run<Option<String>> {
        let value = names.iter().find_map(|name| self.given(name));
        value.map(|value| interpreter.print(self.at, |printer| printer.bare(value))).transpose()
    }
}

/// Facets that stay within a hundredth of a millimetre of any circle up to 60 across, and the most sides they give.
const ROUND: Facets = Facets { count: 128.0, angle: 360.0 / 128.0, size: 0.22 };

pub fn facets(interpreter: &Interpreter) -> Facets {
    let read = |name| interpreter.variables.special(name).map_or(0.0, Value::number_or_zero);
    let own = Facets {
        count: read(const { Symbol::of("$fn") }),
        angle: read(const { Symbol::of("$fa") }).max(SMALLEST_FACET),
        size: read(const { Symbol::of("$fs") }).max(SMALLEST_FACET),
    };
    let is_coarse = own.count <= 0.0 || (12.0..ROUND.count).contains(&own.count);
    if interpreter.program.smooth && is_coarse { Facets { count: 0.0, ..ROUND } } else { own }
}

/// Copies numbers from a list as long as `into`, up to the first element that is none, and says if all were.
/// Programs come to depend on what a faulty vector leaves behind, so that is as in OpenSCAD.
pub fn read_numbers(value: &Value, into: &mut [f64]) -> bool {
    let items = value.items();
    items.len() == into.len() && items.iter().zip(into).all(|(item, slot)| item.number().map(|it| *slot = it).is_some())
}

/// Reads three numbers, or two and `third`.
pub fn read_vector(value: &Value, into: &mut [f64; 3], third: f64) -> bool {
    if value.items().len() != 2 {
        return read_numbers(value, into);
    }
    let [x, y] = value.numbers().unwrap_or([into[0], into[1]]);
    *into = [x, y, third];
    true
}
