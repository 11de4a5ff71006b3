//! The results of the jobs on B-rep solids. Solids and faces count from 1.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaceList {
    pub name: String,
    pub volume_mm3: f64,
    pub faces: Vec<FaceEntry>,
    pub picture: Option<String>,
    /// The faces whose numbers the picture does not show.
    pub hidden: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaceEntry {
    pub face: usize,
    #[serde(rename = "type")]
    pub kind: String,
    pub area_mm2: f64,
    /// Of its box, along the file's axes.
    pub size: [f64; 3],
    /// A point on the face, and the outward normal there.
    pub point: [f64; 3],
    pub normal: [f64; 3],
    /// Of a cylinder or a sphere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diameter: Option<f64>,
    /// Whether a round face is a hole or a socket.
    pub hollow: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContactList {
    pub solids: Vec<SolidEntry>,
    pub contacts: Vec<Contact>,
    pub interferences: Vec<Interference>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolidEntry {
    pub solid: usize,
    pub file: String,
    pub name: String,
    pub faces: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FaceOfSolid {
    pub solid: usize,
    pub face: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub a: FaceOfSolid,
    pub b: FaceOfSolid,
    pub area_mm2: f64,
    pub gap_mm: f64,
}

/// Two solids that share volume.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interference {
    pub a: usize,
    pub b: usize,
    pub volume_mm3: f64,
}
