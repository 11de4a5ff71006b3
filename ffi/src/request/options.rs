//! The calls that set a job's options. Each comment begins with the jobs that take the option.

use std::ffi::c_char;

use cadreview_protocol::request::{Device, is_brep_file};
use serde_json::{Value, json};

use super::{Argument, array, choice, edit, field, invalid, named, number, push, put, string, text};
use crate::job::Job;

/// A `cadreview_device`, or any other number that C passes as one.
/// cbindgen:ignore
type DeviceCode = u32;

/// `job` is null or alive.
unsafe fn set(job: *mut Job, path: &str, value: Argument) {
    // SAFETY: the caller's promise.
    unsafe { edit(job, |fields| put(fields, path, value)) }
}

/// `job` is null or alive.
unsafe fn add(job: *mut Job, path: &str, value: Argument) {
    // SAFETY: the caller's promise.
    unsafe { edit(job, |fields| push(fields, path, value)) }
}

/// Review: where to write the repaired program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_fix(job: *mut Job, file: *const c_char) {
    // SAFETY: the header's rules.
    unsafe { set(job, "fix", text(file)) }
}

/// Review: whether the fix may also rewrite included files, in place. By default it may not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_fix_includes(job: *mut Job, allowed: bool) {
    // SAFETY: the header's rules.
    unsafe { set(job, "fix_includes", Ok(allowed.into())) }
}

/// Review: where to write the missing and the extra material, for OpenSCAD's preview.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_overlay(job: *mut Job, file: *const c_char) {
    // SAFETY: the header's rules.
    unsafe { set(job, "overlay", text(file)) }
}

/// Review: whether the result has `close_ups`. By default it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_close_ups(job: *mut Job, wanted: bool) {
    // SAFETY: the header's rules.
    unsafe { set(job, "close_ups", Ok(wanted.into())) }
}

/// Review: whether to do without the trained networks. By default they are used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_search_only(job: *mut Job, search_only: bool) {
    // SAFETY: the header's rules.
    unsafe { set(job, "search_only", Ok(search_only.into())) }
}

/// Review: the size below which differences are ignored. Contacts: the widest gap that counts, by default 0.1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_tolerance(job: *mut Job, millimetres: f64) {
    // SAFETY: the header's rules.
    unsafe { set(job, "tolerance", number(millimetres)) }
}

/// Review, knit: where to write the result as an HTML page.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_report(job: *mut Job, file: *const c_char) {
    // SAFETY: the header's rules.
    unsafe { set(job, "report", text(file)) }
}

/// Knit: where to write the best part, which otherwise comes back as text. Faces: where to write a picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_output(job: *mut Job, file: *const c_char) {
    // SAFETY: the header's rules.
    unsafe { set(job, "output", text(file)) }
}

/// Knit, faces: which of the file's solids is the part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_solid(job: *mut Job, solid: usize) {
    // SAFETY: the header's rules.
    unsafe { set(job, "solid", Ok(solid.into())) }
}

/// Knit: a face that the new part must touch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_add_face(job: *mut Job, face: usize) {
    // SAFETY: the header's rules.
    unsafe { add(job, "faces", Ok(face.into())) }
}

/// Knit: a point on a face that the new part must touch.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_add_point(job: *mut Job, point: *const f64) {
    // SAFETY: the header's rules.
    unsafe { add(job, "points", array(point, 3, number)) }
}

/// Knit: a point near the middle of the wanted contact, which settles which hole or which end is meant.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_near(job: *mut Job, point: *const f64) {
    // SAFETY: the header's rules.
    unsafe { set(job, "near", array(point, 3, number)) }
}

/// Knit: the gap between the parts. By default it is the prompt's, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_clearance(job: *mut Job, millimetres: f64) {
    // SAFETY: the header's rules.
    unsafe { set(job, "clearance", number(millimetres)) }
}

/// Knit: how many parts to make. The default is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_count(job: *mut Job, count: usize) {
    // SAFETY: the header's rules.
    unsafe { set(job, "count", Ok(count.into())) }
}

/// Knit: the seed of its random choices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_seed(job: *mut Job, seed: u64) {
    // SAFETY: the header's rules.
    unsafe { set(job, "seed", Ok(seed.into())) }
}

/// Review, knit, doctor: where the networks run. The default is CADREVIEW_DEVICE_AUTO.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_device(job: *mut Job, device: DeviceCode) {
    // SAFETY: the header's rules.
    unsafe { set(job, "inference.device", choice(device, &[Device::Auto, Device::Cpu, Device::Cuda])) }
}

/// Review, knit, doctor: the folder of a trained model, in place of the installed one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_bundle(job: *mut Job, folder: *const c_char) {
    // SAFETY: the header's rules.
    unsafe { set(job, "inference.model", text(folder)) }
}

/// Review, render, faces, contacts, knit: how long it may take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_time_limit(job: *mut Job, seconds: f64) {
    // SAFETY: the header's rules.
    unsafe { set(job, "time_limit", number(seconds)) }
}

/// Review, render, faces, contacts, knit: how much memory the engine may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_memory_limit(job: *mut Job, megabytes: u64) {
    // SAFETY: the header's rules.
    unsafe { set(job, "memory_limit", Ok(megabytes.into())) }
}

/// Any job on a program: an assignment such as "width=20", which overrides the program's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_add_definition(job: *mut Job, assignment: *const c_char) {
    // SAFETY: the header's rules.
    unsafe { add(job, "options.definitions", text(assignment)) }
}

/// Any job on a program: a folder in which `include` and `use` look.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_add_library_path(job: *mut Job, folder: *const c_char) {
    // SAFETY: the header's rules.
    unsafe { add(job, "options.library_path", text(folder)) }
}

/// Any job on a program: the set called `name` in a Customizer file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_parameter_set(job: *mut Job, file: *const c_char, name: *const c_char) {
    // SAFETY: the header's rules.
    unsafe {
        set(job, "options.parameter_set.file", text(file));
        set(job, "options.parameter_set.name", text(name));
    }
}

/// Gives the text to read in place of `file`. That is one of a program's files, or else a part of a knit, faces or
/// contacts job with the name of a STEP or BREP file, which then need not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_set_contents(job: *mut Job, file: *const c_char, contents: *const c_char) {
    // SAFETY: the header's rules.
    let (file, contents) = unsafe { (string(file), text(contents)) };
    let change = |fields: &mut serde_json::Value| {
        let (file, contents) = (named("file", file)?, named("contents", contents)?);
        if !is_brep_file(file.as_ref()) {
            let unsaved = field(fields, "options.unsaved")?;
            if !(unsaved.is_null() || unsaved.is_object()) {
                return Err(invalid("`options.unsaved` is not an object"));
            }
            unsaved[file] = contents;
            return Ok(());
        }
        let parts = match fields.get_mut("parts") {
            Some(Value::Array(parts)) => parts.as_mut_slice(),
            _ => fields.get_mut("part").map(std::slice::from_mut).unwrap_or_default(),
        };
        let mut parts = parts.iter_mut().filter(|part| **part == file || part["name"] == file).peekable();
        parts.peek().ok_or_else(|| invalid(format!("{file} is not a part of this job")))?;
        parts.for_each(|part| *part = json!({"name": file, "text": contents}));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { edit(job, change) }
}
