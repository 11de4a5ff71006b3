//! Samples as one safetensors file.

use std::collections::HashMap;

use cadreview_inference::Vocabulary;
use cadreview_knit::Prompt;
use cadreview_knit::encoding::*;
use cadreview_task::{Code, Error, Result};
use half::f16;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use crate::Sample;

/// Of the file. The layout has its own version.
const FORMAT: u32 = 1;

fn halves(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()).collect()
}

fn shorts(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&x| (x as i16).to_le_bytes()).collect()
}

/// The file, and how many samples are in it. One whose features do not fit in the slots is left out.
pub fn shard_bytes(samples: impl Iterator<Item = Sample>, vocabulary: &Vocabulary) -> Result<(Vec<u8>, usize)> {
    let columns: [(&str, Dtype, &[usize]); 8] = [
        ("tokens", Dtype::I16, &[TOKENS]),
        ("faces", Dtype::F16, &[FACES, FACE_WIDTH]),
        ("values", Dtype::F16, &[VALUES, VALUE_WIDTH]),
        ("sources", Dtype::I16, &[VALUES]),
        ("positions", Dtype::I16, &[VALUES]),
        ("state", Dtype::F16, &[SLOTS, WIDTH]),
        ("pointers", Dtype::I64, &[SLOTS, MEASURES]),
        ("extras", Dtype::U8, &[SLOTS, 3]),
    ];
    let (mut data, mut count) = (columns.map(|_| Vec::new()), 0);
    for sample in samples {
        let Some(sketch) = Sketch::of(&sample.target) else { continue };
        let prompt = Prompt::parse(&sample.prompt);
        let values = values(&prompt, &sample.site);
        let (given, labels) =
            (vocabulary.condition(&sample.site, &prompt, &values)?, sketch.labels(&values, &sample.addends));
        let state = sketch.state();
        if !state.iter().chain(&given.faces).chain(&given.values).all(|x| x.is_finite()) {
            continue;
        }
        let pointers = labels.pointers.iter().flat_map(|bits| bits.to_le_bytes()).collect();
        let row = [
            shorts(&given.tokens),
            halves(&given.faces),
            halves(&given.values),
            shorts(&given.sources),
            shorts(&given.positions),
            halves(&state),
            pointers,
            labels.extras,
        ];
        data.iter_mut().zip(row).for_each(|(column, bytes)| column.extend(bytes));
        count += 1;
    }
    let failed = |cause| Error::new(Code::Engine, format!("cannot pack the samples: {cause}"));
    let views = columns
        .iter()
        .zip(&data)
        .map(|((name, kind, shape), bytes)| Ok((*name, TensorView::new(*kind, [&[count], *shape].concat(), bytes)?)));
    let views = views.collect::<std::result::Result<Vec<_>, _>>().map_err(failed)?;
    // One entry, since several would be written in no fixed order.
    let about = serde_json::json!({"format": FORMAT, "layout": Layout::current()}).to_string();
    Ok((safetensors::serialize(views, Some(HashMap::from([("cadreview".into(), about)]))).map_err(failed)?, count))
}
