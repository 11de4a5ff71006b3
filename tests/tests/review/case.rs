//! A right program, and references of it.

use cadreview_geometry::{Mesh, Vec3, read_mesh, stl_bytes};
use cadreview_tests::Folder;
use cadreview_views::{Camera, Style, Surface, draw};
use image::DynamicImage;
use nalgebra::Rotation3;
use serde_json::Value;

pub const STAND: &str = "\
width = 60;
$fn = 32;

module post() cylinder(h = 30, d = 8);

difference() {
    cube([width, 40, 5]);
    for (i = [0:2]) translate([10 + i * 12, 8, -1]) cylinder(d = 6, h = 7);
}
translate([10, 30, 5]) post();
translate([28, 28, 5]) rotate([0, 0, 30]) cube([14, 4, 16]);
translate([50, 10, 5]) cube([6, 10, 9]);
";

pub const SIZE: (u32, u32) = (640, 500);

#[derive(Clone, Copy, Debug)]
pub enum Look {
    Pen,
    Opaque,
    Shaded,
    /// Turned and moved, as on a print bed.
    Mesh,
}

/// The program with its one `right` text changed to `wrong`.
#[track_caller]
pub fn with(program: &str, right: &str, wrong: &str) -> String {
    assert_eq!(program.matches(right).count(), 1, "{right}");
    program.replace(right, wrong)
}

pub fn solid(program: &str) -> Mesh {
    let folder = Folder::with(&[("model.scad", program)]);
    folder.json(&["render", "model.scad", "-o", "model.stl"], 0);
    read_mesh(&folder.path("model.stl")).unwrap()
}

/// Three views from above.
pub fn pictures(program: &str, look: Look, size: (u32, u32)) -> [DynamicImage; 3] {
    let surface = Surface::new(solid(program));
    [(32.0, 28.0), (140.0, 44.0), (255.0, 21.0)].map(|(azimuth, elevation)| {
        let camera = Camera::orbiting(&surface.bounds, azimuth, elevation, Vec3::z()).filling(size, 0.9);
        match look {
            Look::Shaded => draw::shaded(&surface, &camera, size).into(),
            Look::Opaque => draw::pen(&surface, &camera, size, Style::Opaque).into(),
            _ => draw::pen(&surface, &camera, size, Style::SeeThrough).into(),
        }
    })
}

pub struct Case {
    pub folder: Folder,
    references: Vec<String>,
}

impl Case {
    pub fn of(right: &str, look: Look) -> Case {
        if let Look::Mesh = look {
            let mut mesh = solid(right);
            let turn = Rotation3::from_euler_angles(1.3, -0.4, 2.1);
            mesh.vertices.iter_mut().for_each(|vertex| *vertex = turn * *vertex + Vec3::new(80.0, -35.0, 12.0));
            return Case::of_files("stl", [stl_bytes(&mesh)]);
        }
        Case::of_files("png", pictures(right, look, SIZE).map(png))
    }

    pub fn of_files(extension: &str, files: impl IntoIterator<Item = Vec<u8>>) -> Case {
        let mut case = Case { folder: Folder::with(&[]), references: Vec::new() };
        for (n, bytes) in (1..).zip(files) {
            let name = format!("reference{n}.{extension}");
            case.folder.write(&name, bytes);
            case.references.push(name);
        }
        case
    }

    /// Reviews the program as `model.scad`, into `fixed.scad`. The time limit suits a slow and busy machine.
    #[track_caller]
    pub fn review(&self, program: impl AsRef<[u8]>, options: &[&str]) -> Value {
        self.folder.write("model.scad", &program);
        let mut arguments = vec!["review", "--json", "--fix", "fixed.scad", "--time-limit", "300", "model.scad"];
        arguments.extend(self.references.iter().map(String::as_str).chain(options.iter().copied()));
        let ran = self.folder.run(&arguments);
        let result = ran.json();
        ran.expect(i32::from(result["verdict"] != "match"));
        assert_eq!(self.folder.read("model.scad"), program.as_ref());
        result
    }

    pub fn fixed(&self) -> String {
        String::from_utf8(self.folder.read("fixed.scad")).unwrap()
    }
}

pub fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
