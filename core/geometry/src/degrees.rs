//! Trigonometry in degrees, exact at multiples of 30 and 45 so that `sin(180) == 0`.

use std::f64::consts::FRAC_1_SQRT_2;

/// Beyond 2^52 turns, an angle says nothing of its direction.
const LARGEST_ANGLE: f64 = 360.0 * (1_u64 << 52) as f64;

/// The angle within a half turn, and whether an odd number of half turns was taken off.
fn reduce(angle: f64) -> (f64, bool) {
    let within_turn = if angle.abs() < LARGEST_ANGLE { angle - 360.0 * (angle / 360.0).floor() } else { f64::NAN };
    if within_turn >= 180.0 { (within_turn - 180.0, true) } else { (within_turn, false) }
}

/// The sine of an acute angle, given its complement too: the smaller of them is the more precise.
fn acute_sine(angle: f64, complement: f64) -> f64 {
    if angle == 30.0 {
        0.5
    } else if angle == 45.0 {
        FRAC_1_SQRT_2
    } else if angle == 60.0 {
        0.75_f64.sqrt()
    } else if angle < 45.0 {
        angle.to_radians().sin()
    } else {
        complement.to_radians().cos()
    }
}

fn negate_if(negative: bool, value: f64) -> f64 {
    if negative { -value } else { value }
}

pub fn sin(angle: f64) -> f64 {
    let (half, odd) = reduce(angle);
    let acute = half.min(180.0 - half);
    negate_if(odd, acute_sine(acute, 90.0 - acute))
}

pub fn cos(angle: f64) -> f64 {
    let (half, odd) = reduce(angle);
    let acute = half.min(180.0 - half);
    negate_if(odd != (half > 90.0), acute_sine(90.0 - acute, acute))
}

pub fn tan(angle: f64) -> f64 {
    let half_turns = (angle / 180.0).floor();
    let half = if angle.abs() < LARGEST_ANGLE { angle - 180.0 * half_turns } else { f64::NAN };
    let odd = half_turns % 2.0 != 0.0;
    let tangent = match half.min(180.0 - half) {
        0.0 => negate_if(odd, 0.0),
        30.0 => (1.0_f64 / 3.0).sqrt(),
        45.0 => 1.0,
        60.0 => 3.0_f64.sqrt(),
        90.0 => negate_if(odd, f64::INFINITY),
        acute => acute.to_radians().tan(),
    };
    negate_if(half > 90.0, tangent)
}

/// An inverse function's result in degrees: the nearest whole angle if `forward` maps that back to `ratio`.
pub fn inverse(ratio: f64, in_radians: fn(f64) -> f64, forward: fn(f64) -> f64) -> f64 {
    let angle = in_radians(ratio).to_degrees();
    if forward(angle.round()) == ratio { angle.round() } else { angle }
}

pub fn atan2(y: f64, x: f64) -> f64 {
    /// One unit in the last place of 180.
    const ROUNDING: f64 = 3e-14;
    let angle = y.atan2(x).to_degrees();
    if (angle - angle.round()).abs() < ROUNDING { angle.round() } else { angle }
}
