//! Reads lines of text from pictures.

use std::sync::OnceLock;

use cadreview_protocol::request::Device;
use cadreview_task::Result;
use image::GrayImage;
use ort::session::Session;
use ort::value::Tensor;
use parking_lot::Mutex;

use crate::Bundle;
use crate::runtime::{self, failed};

/// Every sign of a dimension, in the shapes that the network knows it by, and the letters of its notes.
const SIGNS: &str = " .,+-±°×/()\"'ØøφΦ∅⌀";

struct Recogniser {
    session: Mutex<Session>,
    /// The outputs that stand for a wanted sign. Output 0 stands for none.
    signs: Vec<(usize, char)>,
}

fn load() -> Result<Recogniser> {
    // A few short words do not repay starting a GPU.
    let session = runtime::session(&Bundle::ocr()?.file("PP-OCRv6_rec_small.onnx")?, Device::Cpu)?;
    let listed =
        session.metadata().map_err(failed)?.custom("character").ok_or_else(|| failed("the model lists no signs"))?;
    let all = (1..).zip(listed.lines().chain([" "]).map(|sign| sign.chars().next().unwrap_or_default()));
    let signs = all.filter(|(_, sign)| sign.is_ascii_alphanumeric() || SIGNS.contains(*sign)).collect();
    Ok(Recogniser { session: session.into(), signs })
}

/// Each picture's text, and the likelihood of its least sure sign. Pictures are 48 pixels high.
pub fn recognise(pictures: &[GrayImage]) -> Result<Vec<(String, f64)>> {
    static KEPT: OnceLock<Recogniser> = OnceLock::new();
    let recogniser = match KEPT.get() {
        Some(kept) => kept,
        None => load().map(|loaded| KEPT.get_or_init(|| loaded))?,
    };
    pictures.iter().map(|picture| recogniser.read(picture)).collect()
}

impl Recogniser {
    fn read(&self, picture: &GrayImage) -> Result<(String, f64)> {
        let levels: Vec<f32> = picture.iter().map(|&level| f32::from(level) / 127.5 - 1.0).collect();
        let shape = [1, 3, picture.height() as usize, picture.width() as usize];
        let mut session = self.session.lock();
        let outputs = session
            .run(ort::inputs![Tensor::from_array((shape, levels.repeat(3))).map_err(failed)?])
            .map_err(failed)?;
        let (shape, likelihoods) = outputs[0].try_extract_tensor::<f32>().map_err(failed)?;
        let likeliest = |step: &[f32]| {
            let signs = self.signs.iter().map(|&(output, sign)| (Some(sign), step[output]));
            signs.fold((None, step[0]), |best, other| if other.1 > best.1 { other } else { best })
        };
        // A sign spans several steps, and a blank parts two that are equal.
        let steps: Vec<_> = likelihoods.chunks(shape[2] as usize).map(likeliest).collect();
        let runs = steps.chunk_by(|a, b| a.0 == b.0);
        let signs: Vec<(char, f32)> =
            runs.filter_map(|run| Some((run[0].0?, run.iter().map(|step| step.1).fold(0.0, f32::max)))).collect();
        let telling = signs.iter().filter(|sign| sign.0.is_ascii_alphanumeric()).map(|sign| sign.1);
        Ok((signs.iter().map(|sign| sign.0).collect(), telling.reduce(f32::min).unwrap_or_default().into()))
    }
}
