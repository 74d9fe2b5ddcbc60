//! An `f32` among `f64`s. A game's `16.7f32` must mean the 16.7 that a designer writes.

/// The decimal of up to seven digits that an `f32` stands for, or its exact value if there is none.
///
/// Only exact operations are used, so every platform gets the same.
pub(crate) fn widen(single: f32) -> f64 {
    let exact = f64::from(single);
    // Larger ones have no room for a decimal fraction, and smaller ones would need an inexact scale.
    if !(1e-15..1e6).contains(&exact.abs()) {
        return exact;
    }
    let mut scale = 1.0;
    while exact.abs() * scale < 1e5 {
        scale *= 10.0;
    }
    // Six digits always survive the trip through an `f32`, and seven nearly always.
    let rounded = |scale: f64| (exact * scale + 0.5f64.copysign(exact)) as i64 as f64 / scale;
    [scale, scale * 10.0].into_iter().map(rounded).find(|&decimal| decimal as f32 == single).unwrap_or(exact)
}

/// Whether a real is the same as an `f32`, as far as an `f32` can tell.
#[inline]
pub(crate) fn rounds_to(real: f64, single: f32) -> bool {
    real as f32 == single && single.is_normal()
}

/// A real is rounded to the nearest `f32`, or `speed := 0.1` could not feed an `In<f32>`.
#[inline(always)]
pub(super) fn narrow(real: f64) -> Option<f32> {
    Some(real as f32).filter(|narrow| narrow.is_finite() || !real.is_finite())
}
