//! The index of one object's folder.

use cadreview_geometry::decode_text;
use cadreview_task::{Code, Error, Result};
use serde::{Deserialize, Serialize};

/// Of the index and of the samples beside it.
pub const FORMAT: u32 = 1;
pub const INDEX: &str = "cases.json";

/// The paper's words for machine-made and human-made programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DataType {
    Cube,
    Real,
}

/// Files are named from the index's own folder.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub data_type: DataType,
    /// The right program.
    pub correct_code: String,
    pub cases: Vec<Case>,
}

#[derive(Serialize, Deserialize)]
pub struct Case {
    pub program: String,
    pub references: Vec<String>,
    /// The type of error, or `none`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The one at fault.
    pub block: Option<usize>,
    /// The first and last line of each block of the program, for other readers.
    #[serde(default)]
    pub blocks: Vec<[usize; 2]>,
    pub feedback: String,
}

impl Record {
    pub fn parse(bytes: &[u8]) -> Result<Record> {
        #[derive(Deserialize)]
        struct Format {
            format: u32,
        }
        let text = decode_text(bytes);
        let damaged = |cause| Error::new(Code::BadFile, format!("it is not an index of cases: {cause}"));
        let Format { format } = serde_json::from_str(&text).map_err(damaged)?;
        if format > FORMAT {
            return Err(Error::new(Code::BadFile, format!("it has format {format}, and needs a newer libcadreview")));
        }
        serde_json::from_str(&text).map_err(damaged)
    }
}
