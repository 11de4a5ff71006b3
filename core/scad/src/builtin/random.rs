//! `rands`, with the very numbers that OpenSCAD draws from a seed.

use cadreview_geometry::Span;
use rand_mt::Mt;

use crate::eval::{Interpreter, Run};
use crate::value::Value;

pub fn rands(interpreter: &mut Interpreter, values: &[Value], at: Span) -> Run<Option<Value>> {
    let numbers: Option<Vec<_>> = values.iter().map(Value::number).collect();
    let Some(&[first, second, count, ref seed @ ..]) = numbers.as_deref().filter(|it| it.len() <= 4) else {
        return Ok(None);
    };
    let finite_or = |number: f64, fallback| if number.is_finite() { number } else { fallback };
    let (first, second) = (finite_or(first, f64::MIN / 2.0), finite_or(second, f64::MAX / 2.0));
    let (low, high, count) = (first.min(second), first.max(second), finite_or(count.abs(), 1.0) as usize);
    interpreter.spend(count, at)?;
    interpreter.effects += 1;
    let generator = interpreter.random.get_or_insert_default();
    if let [seed] = *seed {
        generator.reseed(seed_hash(seed));
    }
    Ok(Some((0..count).map(|_| if low < high { unit(generator) * (high - low) + low } else { low }).collect()))
}

/// C++'s `generate_canonical`: two draws, the low half first.
fn unit(generator: &mut Mt) -> f64 {
    let scale = f64::from(u32::MAX) + 1.0;
    let low = f64::from(generator.next_u32());
    ((low + f64::from(generator.next_u32()) * scale) / (scale * scale)).min(1.0_f64.next_down())
}

/// Python's numeric hash on 32 bits: the number as a fraction, modulo the prime 2^31 - 1.
fn seed_hash(seed: f64) -> u32 {
    const BITS: i64 = 31;
    const PRIME: u64 = (1 << BITS) - 1;
    const FRACTION: u64 = (1 << 52) - 1;
    let magnitude = if seed.is_finite() {
        let (bits, biased) = (seed.to_bits(), (seed.abs().to_bits() >> 52) as i64);
        let mantissa = bits & FRACTION | u64::from(biased != 0) << 52;
        // 2^31 is 1 modulo the prime, so the exponent counts only modulo 31.
        (((mantissa % PRIME) << (biased.max(1) - 1075).rem_euclid(BITS)) % PRIME) as u32
    } else if seed.is_nan() {
        0
    } else {
        314_159
    };
    if seed < 0.0 { magnitude.wrapping_neg() } else { magnitude }
}
