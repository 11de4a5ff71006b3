//! A request in the making. It is only JSON here: which fields a job takes is for the engine to say.

mod jobs;
mod options;
mod parameters;

use std::ffi::{CStr, c_char};

use cadreview_task::{Code, Error, Result};
use serde_json::{Map, Value};

use crate::job::Job;

pub(crate) enum Request {
    /// As the host wrote it.
    Text(String),
    Fields(Value),
}

/// An argument as JSON, or the rest of a sentence on what is wrong with it.
type Argument<T = Value> = std::result::Result<T, String>;

pub(crate) fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Usage, format!("invalid request: {cause}"))
}

impl Request {
    pub(crate) fn to_json(&self) -> String {
        match self {
            Self::Text(json) => json.clone(),
            Self::Fields(fields) => fields.to_string(),
        }
    }

    fn into_fields(self) -> Result<Value> {
        match self {
            Self::Text(json) => serde_json::from_str(&json).map_err(invalid),
            Self::Fields(fields) => Ok(fields),
        }
    }
}

/// Changes the request of `job`, which is null or alive. The first error takes the request's place for good.
unsafe fn edit(job: *mut Job, change: impl FnOnce(&mut Value) -> Result<()>) {
    // SAFETY: the caller's promise.
    let Some(job) = (unsafe { job.as_ref() }) else { return };
    let mut request = job.request.lock();
    let fields = std::mem::replace(&mut *request, Ok(Request::Fields(Value::Null))).and_then(Request::into_fields);
    *request = fields.and_then(|mut fields| change(&mut fields).map(|()| Request::Fields(fields)));
}

fn named<T>(name: &str, argument: Argument<T>) -> Result<T> {
    argument.map_err(|fault| invalid(format!("`{name}` {fault}")))
}

/// The field at a path such as `inference.device`, which is made if need be.
fn field<'a>(fields: &'a mut Value, path: &str) -> Result<&'a mut Value> {
    path.split('.').try_fold(fields, |parent, key| {
        if parent.is_null() {
            *parent = Map::new().into();
        }
        let parent = parent.as_object_mut().ok_or_else(|| invalid(format!("`{path}` is not in an object")))?;
        Ok(parent.entry(key).or_insert(Value::Null))
    })
}

fn list<'a>(fields: &'a mut Value, path: &str) -> Result<&'a mut Vec<Value>> {
    let list = field(fields, path)?;
    if list.is_null() {
        *list = Value::Array(Vec::new());
    }
    list.as_array_mut().ok_or_else(|| invalid(format!("`{path}` is not a list")))
}

fn put(fields: &mut Value, path: &str, value: Argument) -> Result<()> {
    *field(fields, path)? = named(path, value)?;
    Ok(())
}

fn push(fields: &mut Value, path: &str, value: Argument) -> Result<()> {
    list(fields, path)?.push(named(path, value)?);
    Ok(())
}

/// `text` is null or a string.
pub(crate) unsafe fn string(text: *const c_char) -> Argument<String> {
    if text.is_null() {
        return Err("is null".into());
    }
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map(Into::into).map_err(|_| format!("is not UTF-8: {:.200}", format!("{text:?}")))
}

/// `text` is null or a string.
unsafe fn text(text: *const c_char) -> Argument {
    // SAFETY: the caller's promise.
    unsafe { string(text) }.map(Value::String)
}

/// `items` is null or an array of `count`.
unsafe fn array<T: Copy>(items: *const T, count: usize, convert: impl Fn(T) -> Argument) -> Argument {
    if items.is_null() && count > 0 {
        return Err("is null".into());
    }
    // SAFETY: the caller's promise.
    (0..count).map(|index| convert(unsafe { items.add(index).read() })).collect()
}

/// JSON would turn any other number into null, which means "not given".
fn number(number: f64) -> Argument {
    if number.is_finite() { Ok(number.into()) } else { Err(format!("is {number}, and must be a finite number")) }
}

/// The one of `choices` that a C enum, counted from 0, stands for. C may pass any number as an enum.
fn choice(code: u32, choices: &[impl serde::Serialize]) -> Argument {
    let choice = choices.get(code as usize).ok_or_else(|| format!("has no choice {code}"))?;
    serde_json::to_value(choice).map_err(|cause| cause.to_string())
}
