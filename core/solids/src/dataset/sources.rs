//! Finds and reads assemblies: STEP files, Fusion 360 joint sets and AutoMate's JSON.

use std::path::{Path, PathBuf};

use cadreview_brep::{Solid, read_file};
use cadreview_geometry::{Mat4, Vec3};
use cadreview_task::{Code, Error, Result};
use itertools::Itertools;
use nalgebra::Matrix3;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Step,
    Fusion,
    AutoMate,
}

pub struct Assembly {
    /// Its path from the folder that was given, that folder's name included.
    pub key: String,
    path: PathBuf,
    format: Format,
}

fn format_of(path: &Path) -> Option<Format> {
    let named =
        |path: &Path, start: &str| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start));
    match cadreview_geometry::extension(path).as_str() {
        "step" | "stp" => Some(Format::Step),
        "json" if named(path, "joint_set_") => Some(Format::Fusion),
        "json" if path.parent().is_some_and(|folder| named(folder, "assemblies")) => Some(Format::AutoMate),
        _ => None,
    }
}

/// In an order that is the same on every machine.
pub fn find(roots: &[PathBuf]) -> Result<Vec<Assembly>> {
    let mut all = Vec::new();
    for root in roots {
        let mut found = Vec::new();
        for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
            let path = entry.map_err(|cause| Error::in_file(Code::Io, root, cause))?.into_path();
            let key = path.strip_prefix(root.parent().unwrap_or(root)).unwrap_or(&path).display().to_string();
            found.extend(format_of(&path).filter(|_| path.is_file()).map(|format| Assembly { key, path, format }));
        }
        // Beside JSON, STEP files are the single bodies that it places.
        if found.iter().any(|assembly| assembly.format != Format::Step) {
            found.retain(|assembly| assembly.format != Format::Step);
        }
        if found.is_empty() {
            return Err(Error::in_file(
                Code::Usage,
                root,
                "it holds no STEP assembly, Fusion 360 joint set or AutoMate assembly",
            ));
        }
        all.extend(found);
    }
    Ok(all)
}

#[derive(Deserialize)]
struct JointSet {
    body_one: String,
    body_two: String,
    joints: Vec<Joint>,
}

#[derive(Deserialize)]
struct Joint {
    geometry_or_origin_one: JointEnd,
    geometry_or_origin_two: JointEnd,
}

#[derive(Deserialize)]
struct JointEnd {
    transform: Axes,
}

/// Places a body in the assembly, in centimetres.
#[derive(Deserialize)]
struct Axes {
    origin: Xyz,
    x_axis: Xyz,
    y_axis: Xyz,
    z_axis: Xyz,
}

#[derive(Deserialize)]
struct Xyz {
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Deserialize)]
struct AutoMate {
    parts: Vec<AutoMatePart>,
    occurrences: Vec<Occurrence>,
}

#[derive(Deserialize)]
struct AutoMatePart {
    id: String,
}

#[derive(Deserialize)]
struct Occurrence {
    part: usize,
    /// By rows, in metres.
    transform: [f64; 16],
}

impl Assembly {
    pub fn solids(&self) -> Result<Vec<Solid>> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        let damaged = |cause: &str| Error::new(Code::BadFile, cause);
        let body =
            |folder: &Path, id: &str| folder.join(Path::new(&format!("{id}.step")).file_name().unwrap_or_default());
        let placed: Vec<(PathBuf, Mat4)> = match self.format {
            Format::Step => return read_file(&self.path),
            Format::Fusion => {
                let set: JointSet = self.json()?;
                let joint = set.joints.first().ok_or_else(|| damaged("it has no joint"))?;
                let ends =
                    [(&set.body_one, &joint.geometry_or_origin_one), (&set.body_two, &joint.geometry_or_origin_two)];
                ends.map(|(id, end)| (body(folder, id), end.transform.matrix())).into()
            }
            Format::AutoMate => {
                let assembly: AutoMate = self.json()?;
                let place = |occurrence: &Occurrence| {
                    let part =
                        assembly.parts.get(occurrence.part).ok_or_else(|| damaged("an occurrence names no part"))?;
                    let mut matrix = Mat4::from_row_slice(&occurrence.transform);
                    matrix.fixed_view_mut::<3, 1>(0, 3).scale_mut(1000.0);
                    Ok::<_, Error>((body(&folder.with_file_name("step"), &part.id), matrix))
                };
                assembly.occurrences.iter().map(place).try_collect()?
            }
        };
        let mut solids = Vec::new();
        for (path, matrix) in placed {
            for solid in read_file(&path)? {
                solids.push(Solid::new(solid.name, solid.shape.moved(&matrix)?)?);
            }
        }
        Ok(solids)
    }

    fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let bytes = std::fs::read(&self.path).map_err(|cause| Error::new(Code::Io, cause.to_string()))?;
        serde_json::from_slice(&bytes).map_err(|cause| Error::new(Code::BadFile, cause.to_string()))
    }
}

impl Axes {
    fn matrix(&self) -> Mat4 {
        let [origin, x, y, z] =
            [&self.origin, &self.x_axis, &self.y_axis, &self.z_axis].map(|v| Vec3::new(v.x, v.y, v.z));
        Mat4::new_translation(&(origin * 10.0)) * Matrix3::from_columns(&[x, y, z]).to_homogeneous()
    }
}
