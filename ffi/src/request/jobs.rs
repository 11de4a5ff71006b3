//! The calls that make a job from what it cannot do without.

use std::ffi::c_char;

use serde_json::json;

use super::{Argument, Request, array, put, text};
use crate::into_handle;
use crate::job::Job;

fn new<const N: usize>(job: &str, required: [(&str, Argument); N]) -> *mut Job {
    let mut fields = json!({"job": job});
    let checked = required.into_iter().try_for_each(|(name, value)| put(&mut fields, name, value));
    into_handle(Job::new(checked.map(|()| Request::Fields(fields))))
}

/// Makes a job that holds a program or a solid against pictures, drawings or shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_new_review(
    model: *const c_char,
    references: *const *const c_char,
    count: usize,
) -> *mut Job {
    // SAFETY: the header's rules.
    new("review", unsafe { [("model", text(model)), ("references", array(references, count, |file| text(file)))] })
}

/// Makes a job that builds a program. The extension of `output` chooses the format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_new_render(model: *const c_char, output: *const c_char) -> *mut Job {
    // SAFETY: the header's rules.
    new("render", unsafe { [("model", text(model)), ("output", text(output))] })
}

/// Makes a job that lists a program's top-level statements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_new_blocks(model: *const c_char) -> *mut Job {
    // SAFETY: the header's rules.
    new("blocks", unsafe { [("model", text(model))] })
}

/// Makes a job that lists the files that a program names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_new_inputs(model: *const c_char) -> *mut Job {
    // SAFETY: the header's rules.
    new("inputs", unsafe { [("model", text(model))] })
}

/// Makes a job that lists a part's faces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_new_faces(part: *const c_char) -> *mut Job {
    // SAFETY: the header's rules.
    new("faces", unsafe { [("part", text(part))] })
}

/// Makes a job that finds the faces at which the solids in these files touch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_new_contacts(parts: *const *const c_char, count: usize) -> *mut Job {
    // SAFETY: the header's rules.
    new("contacts", unsafe { [("parts", array(parts, count, |file| text(file)))] })
}

/// Makes a job that designs a mate for `part`. It also needs `cadreview_job_add_face` or `cadreview_job_add_point`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_new_knit(part: *const c_char, prompt: *const c_char) -> *mut Job {
    // SAFETY: the header's rules.
    new("knit", unsafe { [("part", text(part)), ("prompt", text(prompt))] })
}

/// Makes a job that checks the installation.
#[unsafe(no_mangle)]
pub extern "C" fn cadreview_job_new_doctor() -> *mut Job {
    new("doctor", [])
}
