//! The networks of review: the feedback generator, the code editor and the line classifier.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use cadreview_protocol::request::Device;
use cadreview_task::{Code, Error, Result};
use ort::session::{Session, SessionInputValue};
use ort::value::TensorRef;
use parking_lot::Mutex;

use crate::Bundle;
use crate::runtime::{self, failed};

/// The name of an input, the length of its rows, and those rows.
pub type Input<'a> = (&'a str, usize, &'a [f32]);

#[derive(Clone, Copy)]
pub enum Role {
    Generator,
    Editor,
    Classifier,
}

const FILES: [&str; 3] = ["generator.onnx", "editor.onnx", "classifier.onnx"];

pub struct Reviewer {
    bundle: Bundle,
    device: Device,
    /// Each is opened when it is first needed, since a model that matches a mesh needs none.
    sessions: [OnceLock<Result<Mutex<Session>>>; 3],
}

impl Reviewer {
    /// The last one loaded is kept, so that a host's later jobs start at once.
    pub fn load(folder: Option<&Path>, encoding: u32, device: Device) -> Result<Arc<Self>> {
        static KEPT: Mutex<Option<Arc<Reviewer>>> = Mutex::new(None);
        let bundle = Bundle::review(folder, encoding)?;
        // These networks take less time on the CPU than CUDA takes to start.
        let device = if device == Device::Auto { Device::Cpu } else { device };
        let mut kept = KEPT.lock();
        kept.take_if(|kept| kept.identity() != bundle.identity() || kept.device != device);
        Ok(kept.get_or_insert_with(|| Arc::new(Reviewer { bundle, device, sessions: Default::default() })).clone())
    }

    /// Differs whenever the answers should.
    pub fn identity(&self) -> String {
        self.bundle.identity()
    }

    /// Opens every network now.
    pub fn check(&self) -> Result<()> {
        [Role::Generator, Role::Editor, Role::Classifier].into_iter().try_for_each(|role| self.session(role).map(drop))
    }

    fn session(&self, role: Role) -> Result<&Mutex<Session>> {
        let open = || Ok(runtime::small_session(&self.bundle.file(FILES[role as usize])?, self.device)?.into());
        self.sessions[role as usize].get_or_init(open).as_ref().map_err(Error::clone)
    }

    pub fn run(&self, role: Role, inputs: &[Input]) -> Result<Vec<Vec<f32>>> {
        // First, since it loads the runtime that tensors need.
        let mut session = self.session(role)?.lock();
        let inputs = inputs.iter().map(|&(name, width, values)| {
            let view = TensorRef::from_array_view(([1, values.len() / width, width], values)).map_err(failed)?;
            Ok((name.to_owned(), SessionInputValue::from(view)))
        });
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let outputs = session.run(inputs).map_err(failed)?;
        let numbers = outputs.values().map(|value| Ok(value.try_extract_tensor::<f32>().map_err(failed)?.1.to_vec()));
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        if !numbers.iter().flatten().all(|number| number.is_finite()) {
            return Err(Error::in_file(
                Code::BadFile,
                &self.bundle.folder,
                "the model gives numbers that are not finite",
            ));
        }
        Ok(numbers)
    }
}
