//! The pretrained language model.

use cadreview_protocol::request::Device;
use cadreview_task::Result;
use ort::session::Session;
use ort::value::{DynValue, Tensor};
use parking_lot::Mutex;

use crate::runtime::{self, failed};
use crate::{Bundle, Vocabulary};

pub struct Language {
    pub(crate) vocabulary: Vocabulary,
    session: Mutex<Session>,
}

pub(crate) fn row(numbers: Vec<i64>) -> Result<Tensor<i64>> {
    Tensor::from_array(([1, numbers.len()], numbers)).map_err(failed)
}

impl Language {
    pub fn load() -> Result<Self> {
        // Its 8-bit operators have no CUDA kernels.
        let session = runtime::session(&Bundle::text()?.file("model_quantized.onnx")?, Device::Cpu)?;
        Ok(Language { vocabulary: Vocabulary::load()?, session: session.into() })
    }

    /// One vector for each token.
    pub(crate) fn words(&self, tokens: Vec<i64>) -> Result<DynValue> {
        let [ones, zeros] = [1, 0].map(|number| row(vec![number; tokens.len()]));
        let inputs = ort::inputs!["input_ids" => row(tokens)?, "attention_mask" => ones?, "token_type_ids" => zeros?];
        let words = self.session.lock().run(inputs).map_err(failed)?.remove("last_hidden_state");
        words.ok_or_else(|| failed("the language model has no output"))
    }

    /// A vector of length 1 for each token of the text's own.
    pub fn meanings(&self, text: &str) -> Result<Vec<Vec<f32>>> {
        const MOST_TOKENS: usize = 256;
        let words = self.words(self.vocabulary.tokens(text, MOST_TOKENS)?.into_iter().map(i64::from).collect())?;
        let (shape, numbers) = words.try_extract_tensor::<f32>().map_err(failed)?;
        let unit = |vector: &[f32]| {
            let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
            vector.iter().map(|x| x / length).collect()
        };
        Ok(numbers.chunks(shape[2] as usize).take(shape[1] as usize - 1).skip(1).map(unit).collect())
    }
}
