//! The three networks of knitting: the language model, the encoder of the condition, and the denoiser.

use std::path::Path;
use std::sync::Arc;

use cadreview_knit::encoding::{FACE_WIDTH, FACES, OUTPUT_WIDTH, SLOTS, VALUE_WIDTH, VALUES, Value, WIDTH};
use cadreview_knit::sampling::Denoiser;
use cadreview_knit::{Prompt, Site};
use cadreview_protocol::request::Device;
use cadreview_task::{Code, Error, Result};
use ort::session::{Session, SessionInputValue};
use ort::value::{DynValue, Tensor, TensorRef};
use parking_lot::Mutex;

use crate::language::row;
use crate::runtime::{self, failed};
use crate::{Bundle, Language, Placement};

pub struct Knitter {
    pub placement: Placement,
    language: Language,
    encoder: Mutex<Session>,
    denoiser: Mutex<Session>,
}

/// The denoiser, with what the encoder made of one condition.
struct Conditioned<'a> {
    session: &'a Mutex<Session>,
    memory: Vec<(String, DynValue)>,
}

fn wide(numbers: &[i32]) -> Vec<i64> {
    numbers.iter().map(|&number| i64::from(number)).collect()
}

impl Knitter {
    /// The last one loaded is kept, so that a host's later jobs start at once.
    pub fn load(folder: Option<&Path>, device: Device) -> Result<Arc<Self>> {
        type Kept = (String, Device, Arc<Knitter>);
        static KEPT: Mutex<Option<Kept>> = Mutex::new(None);
        let bundle = Bundle::knit(folder)?;
        let identity = format!("{} {}", bundle.folder.display(), bundle.identity());
        if let Some((_, _, knitter)) = KEPT.lock().as_ref().filter(|kept| kept.0 == identity && kept.1 == device) {
            return Ok(knitter.clone());
        }
        let (encoder, denoiser) = (bundle.file("encoder.onnx")?, bundle.file("denoiser.onnx")?);
        let ours = || {
            let (denoiser, placement) = runtime::place(&denoiser, device)?;
            Ok::<_, Error>((runtime::session(&encoder, placement.device)?, denoiser, placement))
        };
        let (text, ours) = rayon::join(Language::load, ours);
        let ((encoder, denoiser, placement), language) = (ours?, text?);
        let knitter = Arc::new(Self { placement, language, encoder: encoder.into(), denoiser: denoiser.into() });
        *KEPT.lock() = Some((identity, device, knitter.clone()));
        Ok(knitter)
    }

    pub fn read(&self, site: &Site, prompt: &Prompt, values: &[Value]) -> Result<impl Denoiser + '_> {
        let condition = self.language.vocabulary.condition(site, prompt, values)?;
        let length = condition.tokens.iter().take_while(|&&token| token != 0).count();
        let tokens = wide(&condition.tokens[..length]);
        let inputs = ort::inputs![
            "words" => self.language.words(tokens.clone())?,
            "tokens" => row(tokens)?,
            "faces" => Tensor::from_array(([1, FACES, FACE_WIDTH], condition.faces.clone())).map_err(failed)?,
            "values" => Tensor::from_array(([1, VALUES, VALUE_WIDTH], condition.values.clone())).map_err(failed)?,
            "sources" => row(wide(&condition.sources))?,
            "positions" => row(wide(&condition.positions))?,
        ];
        let mut encoder = self.encoder.lock();
        let memory =
            encoder.run(inputs).map_err(failed)?.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Ok(Conditioned { session: &self.denoiser, memory })
    }
}

impl Denoiser for Conditioned<'_> {
    fn denoise(&self, states: &[f32], level: f32) -> Result<Vec<f32>> {
        let samples = states.len() / (SLOTS * WIDTH);
        let mut inputs = ort::inputs![
            "state" => TensorRef::from_array_view(([1, samples, SLOTS, WIDTH], states)).map_err(failed)?,
            "level" => Tensor::from_array(([1, 1], vec![level])).map_err(failed)?,
        ];
        inputs.extend(self.memory.iter().map(|(name, value)| (name.as_str().into(), SessionInputValue::from(value))));
        let mut session = self.session.lock();
        let outputs = session.run(inputs).map_err(failed)?;
        let (_, output) = outputs[0].try_extract_tensor::<f32>().map_err(failed)?;
        if output.len() != samples * SLOTS * OUTPUT_WIDTH || !output.iter().all(|logit| logit.is_finite()) {
            return Err(Error::new(
                Code::BadFile,
                "the knitting model gives an output of the wrong size, or one that is not finite",
            ));
        }
        Ok(output.to_vec())
    }
}
