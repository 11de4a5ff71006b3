//! One object's samples as a safetensors file.

use std::collections::{BTreeMap, HashMap};

use cadreview_review::{CAPTIONS, ENCODING, Table};
use half::f16;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use crate::FORMAT;

/// Each table's rows from all samples, and as `NAME.rows` how many of them each sample has.
pub fn packed(samples: &[Vec<Table>]) -> Vec<u8> {
    let mut columns = BTreeMap::<&str, (usize, Vec<u8>, Vec<i32>)>::new();
    for (n, table) in samples.iter().enumerate().flat_map(|(n, tables)| tables.iter().map(move |table| (n, table))) {
        let (_, bytes, rows) = columns.entry(table.name).or_insert((table.width, Vec::new(), vec![0; samples.len()]));
        bytes.extend(table.values.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()));
        rows[n] = (table.values.len() / table.width) as i32;
    }
    let tensors = columns.into_iter().flat_map(|(name, (width, bytes, rows))| {
        let counts = rows.iter().flat_map(|count| count.to_le_bytes()).collect();
        let values = (name.to_owned(), Dtype::F16, vec![bytes.len() / 2 / width, width], bytes);
        [values, (format!("{name}.rows"), Dtype::I32, vec![rows.len()], counts)]
    });
    let tensors: Vec<_> = tensors.collect();
    let views = tensors.iter().map(|(name, kind, shape, bytes)| {
        (name, TensorView::new(*kind, shape.clone(), bytes).expect("the shapes are those of the bytes"))
    });
    let about = serde_json::json!({"format": FORMAT, "encoding": ENCODING, "captions": CAPTIONS}).to_string();
    safetensors::serialize(views, Some(HashMap::from([("cadreview".into(), about)]))).expect("the names are distinct")
}
