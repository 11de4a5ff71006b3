//! The calls that describe a design which the host can rebuild.

use std::ffi::c_char;

use cadreview_protocol::request::Unit;
use cadreview_task::Result;
use serde_json::{Value, json};

use super::{array, choice, edit, invalid, list, named, number, push, put, text};
use crate::job::Job;

/// What a design's parameter measures.
#[repr(C)]
#[allow(dead_code, non_camel_case_types, reason = "it is for the header")]
pub enum cadreview_unit {
    Mm = 0,
    Degree = 1,
    Number = 2,
    /// A whole number.
    Count = 3,
    /// 0 or 1.
    Switch = 4,
}

const UNITS: [Unit; 5] = [Unit::Mm, Unit::Degree, Unit::Number, Unit::Count, Unit::Switch];

/// A `cadreview_unit`, or any other number that C passes as one.
/// cbindgen:ignore
type UnitCode = u32;

/// `job` is null or alive, and `name` is null or a string.
unsafe fn edit_parameter(job: *mut Job, name: *const c_char, change: impl FnOnce(&mut Value) -> Result<()>) {
    // SAFETY: the caller's promise.
    unsafe {
        edit(job, |fields| {
            let name = named("name", text(name))?;
            let parameter = list(fields, "parameters")?.iter_mut().rfind(|parameter| parameter["name"] == name);
            change(parameter.ok_or_else(|| invalid(format!("the job has no parameter {name}")))?)
        });
    }
}

/// Review of a solid: a parameter that it was built from. The job then needs a rebuild callback. For no limits, pass
/// -INFINITY as `least` and INFINITY as `most`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_add_parameter(
    job: *mut Job,
    name: *const c_char,
    value: f64,
    unit: UnitCode,
    least: f64,
    most: f64,
) {
    let limit = |limit: f64, none: f64| if limit == none { Ok(Value::Null) } else { number(limit) };
    // SAFETY: the header's rules.
    unsafe {
        edit(job, |fields| {
            let parameter = json!({
                "name": named("name", text(name))?,
                "value": named("value", number(value))?,
                "unit": named("unit", choice(unit, &UNITS))?,
                "least": named("least", limit(least, f64::NEG_INFINITY))?,
                "most": named("most", limit(most, f64::INFINITY))?,
            });
            push(fields, "parameters", Ok(parameter))
        });
    }
}

/// Gives a parameter the `feature` and the `type_name` of its findings. Either may be null, for no change. The
/// parameters of one feature are first tried together.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_describe_parameter(
    job: *mut Job,
    name: *const c_char,
    feature: *const c_char,
    type_name: *const c_char,
) {
    let mut given = [("feature", feature), ("type", type_name)].into_iter().filter(|(_, value)| !value.is_null());
    // SAFETY: the header's rules.
    unsafe {
        edit_parameter(job, name, |parameter| given.try_for_each(|(key, value)| put(parameter, key, text(value))))
    }
}

/// Gives a parameter a box around what it shapes. Boxes only decide which parameters are tried first.
/// cbindgen:ptrs-as-arrays=[[low; 3], [high; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_add_parameter_box(
    job: *mut Job,
    name: *const c_char,
    low: *const f64,
    high: *const f64,
) {
    // SAFETY: the header's rules.
    unsafe {
        let corners = [low, high].into_iter().map(|corner| array(corner, 3, number)).collect();
        edit_parameter(job, name, |parameter| push(parameter, "boxes", corners));
    }
}
