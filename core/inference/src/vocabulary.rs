//! Turns a prompt into the language model's tokens.

use cadreview_knit::encoding::{Condition, TOKENS, Value};
use cadreview_knit::prompt::PLACEHOLDER;
use cadreview_knit::{Prompt, Site};
use cadreview_task::{Code, Error, Result};
use tokenizers::{EncodeOptions, Override};

use crate::Bundle;

pub struct Vocabulary {
    tokenizer: tokenizers::Tokenizer,
    placeholder: u32,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Engine, format!("the tokenizer failed: {cause}"))
}

impl Vocabulary {
    pub fn load() -> Result<Self> {
        let tokenizer = tokenizers::from_bytes(&Bundle::text()?.file("tokenizer.json")?).map_err(failed)?;
        let mut vocabulary = Self { tokenizer, placeholder: 0 };
        vocabulary.placeholder = vocabulary.tokens(PLACEHOLDER, TOKENS)?[1];
        Ok(vocabulary)
    }

    /// Between the opening and the closing token, which a long text keeps.
    pub(crate) fn tokens(&self, text: &str, most: usize) -> Result<Vec<u32>> {
        let mut options = EncodeOptions::default();
        (options.padding, options.truncation) = (Override::Off, Override::Off);
        let mut tokens = self.tokenizer.encode(text, &options).wait().map_err(failed)?[0].ids().to_vec();
        if tokens.len() > most {
            tokens.drain(most - 1..tokens.len() - 1);
        }
        Ok(tokens)
    }

    pub fn condition(&self, site: &Site, prompt: &Prompt, values: &[Value]) -> Result<Condition> {
        // Brackets would let a prompt spell the tokenizer's own markers.
        let text = prompt.text.replace('[', "(").replace(']', ")");
        Ok(Condition::new(site, prompt, values, &self.tokens(&text, TOKENS)?, self.placeholder))
    }
}
