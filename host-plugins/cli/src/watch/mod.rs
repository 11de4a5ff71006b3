//! `cadreview watch`: a review at every save.

mod overlay;

use std::ffi::c_int;
use std::time::Duration;
use std::{fs, thread};

use cadreview_protocol::request::{LIBRARY_OVERLAY, OVERLAY_LIBRARY, Request, Review, is_brep_file};
use cadreview_protocol::result::Reviewed;
use cadreview_task::{Code, Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

use self::overlay::Overlay;
use crate::console::{self, Console};
use crate::display;
use crate::follow::{Pass, Stamps};
use crate::interrupt::Interrupt;
use crate::library::{Library, Listener};

/// How often to look at the files.
const TICK: Duration = Duration::from_millis(8);

/// Returns the signal that ended it, once the overlay is empty and the engine has stopped.
pub fn run(library: Library, request: &Review, as_json: bool) -> Result<c_int> {
    fs::metadata(&request.model).map_err(|cause| Error::in_file(Code::Io, &request.model, cause))?;
    let interrupt = Interrupt::by(&[SIGINT, SIGTERM]);
    let is_interrupted = || interrupt.signal().is_some();
    let mut overlay = Overlay::default();
    let mut is_first = true;
    loop {
        let console = Console::new();
        let mut pass = Pass::new(&library, request.clone(), &console, &is_interrupted);
        let result = pass.survey().and_then(|()| review(&mut pass, &mut overlay));
        let Pass { request, inputs, stamps, .. } = pass;
        if is_first && request.overlay.is_some() && inputs.overlay.is_none() {
            console.log(false, &format!("To see the differences in OpenSCAD, add: include <{OVERLAY_LIBRARY}>"));
        }
        drop(console);
        match result {
            Ok(json) if as_json => crate::print(&display::json(&json))?,
            Ok(json) => crate::print(&(shown(crate::parse(&json)?) + "\n"))?,
            Err(error) if error.code == Code::Cancelled => {}
            Err(error) if is_first && request.references.is_empty() => return Err(error),
            Err(error) => {
                overlay.clear();
                crate::report(error, as_json);
            }
        }
        wait_for_save(&stamps, is_interrupted);
        if let Some(signal) = interrupt.signal() {
            return Ok(signal);
        }
        is_first = false;
    }
}

fn review(pass: &mut Pass, overlay: &mut Overlay) -> Result<String> {
    let model = &pass.request.model;
    if pass.request.references.is_empty() {
        fs::metadata(model).map_err(|cause| Error::in_file(Code::Io, model, cause))?;
        let cause = "no references: name them after the model, or in a comment such as `// cadreview: front.png`";
        return Err(Error::in_file(Code::Usage, model, cause));
    }
    let path = || pass.inputs.overlay.clone().unwrap_or_else(|| model.with_file_name(LIBRARY_OVERLAY));
    pass.request.overlay = (!is_brep_file(model)).then(path);
    let json = pass.run(&Request::Review(pass.request.clone()))?;
    if let Some(path) = &pass.request.overlay {
        overlay.show(path)?;
    }
    Ok(json)
}

fn shown(reviewed: Reviewed) -> String {
    // Every review writes the overlay, so that is no news.
    display::review(&Reviewed { written: Vec::new(), ..reviewed }, false, console::width())
}

/// A save can take several steps, so this waits until the files have changed and then rest.
fn wait_for_save(reviewed: &Stamps, is_interrupted: impl Fn() -> bool) {
    let mut saved: Option<Stamps> = None;
    while !is_interrupted() {
        if saved.as_ref().unwrap_or(reviewed).changed().next().is_some() {
            saved = Some(reviewed.renewed());
        } else if saved.is_some() {
            return;
        }
        thread::sleep(TICK);
    }
}
