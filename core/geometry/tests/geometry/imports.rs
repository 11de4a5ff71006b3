//! `import`, `surface` and the DXF functions.

use std::path::Path;

use cadreview_geometry::{Kind, Node, Shape, Vec2, dxf_cross, dxf_dimension};
use cadreview_task::Code;
use tempfile::TempPath;

use crate::build::*;

fn file(extension: &str, contents: &str) -> TempPath {
    let path = tempfile::NamedTempFile::with_suffix(extension).unwrap().into_temp_path();
    std::fs::write(&path, contents).unwrap();
    path
}

fn import(file: &Path, layer: Option<&str>) -> Node {
    let (file, layer) = (file.to_owned(), layer.map(str::to_owned));
    node(
        Kind::Import { file, layer, origin: Vec2::zeros(), scale: 1.0, center: false, dpi: 72.0, facets: sides(4) },
        [],
    )
}

#[test]
fn an_imported_mesh_is_a_solid_and_a_missing_one_is_left_out() {
    let stl = file(".stl", &crate::files::ascii_stl());
    assert_near(solid(&node(Kind::Difference, [import(&stl, None), cube([1.0; 3])])).volume(), 35.0);
    assert_eq!(shape(&import(Path::new("no such file.stl"), None)), Ok(Shape::Empty));
    assert_eq!(shape(&import(&file(".stl", "solid\nvertex 1"), None)).unwrap_err().error.code, Code::BadFile);
}

/// Written with spaces for line breaks.
const DRAWING: &str = "0 SECTION 2 BLOCKS 0 BLOCK 2 tile 0 LWPOLYLINE 70 1 10 0 20 0 10 1 20 0 10 1 20 1 10 0 20 1 \
    0 ENDBLK 0 ENDSEC 0 SECTION 2 ENTITIES \
    0 LINE 8 plate 10 0 20 0 11 8 21 0 0 LINE 8 plate 10 0 20 8 11 8.0005 21 0 0 LINE 8 plate 10 0 20 8 11 0 21 0 \
    0 CIRCLE 8 plate 10 2 20 2 40 1 0 INSERT 8 tiles 2 tile 10 20 20 0 41 2 42 3 50 90 \
    0 LINE 8 mark 10 0 20 1 11 6 21 1 0 LINE 8 mark 10 4 20 0 11 4 21 5 \
    0 DIMENSION 8 sizes 1 width 70 1 13 1 23 1 14 4 24 5 0 ENDSEC 0 EOF";

#[test]
fn dxf_lines_join_into_outlines_by_layer() {
    let dxf = file(".dxf", &DRAWING.replace(' ', "\r\n"));
    assert_near(area(&import(&dxf, Some("plate"))), 30.0);
    assert_spans(extent(&import(&dxf, Some("tiles"))), [17.0, 0.0, 0.0], [20.0, 2.0, 0.0]);
    let cut_short = file(".dxf", &DRAWING[..200].replace(' ', "\n"));
    assert_eq!(shape(&import(&cut_short, None)).unwrap_err().error.code, Code::BadFile);
}

#[test]
fn dxf_marks_and_dimensions_are_measured() {
    let dxf = file(".dxf", &DRAWING.replace(' ', "\n"));
    assert_eq!(dxf_cross(&dxf, Some("mark"), Vec2::new(1.0, 0.0), 2.0), Ok(Vec2::new(6.0, 2.0)));
    assert_eq!(dxf_dimension(&dxf, None, Some("width"), Vec2::zeros(), 2.0), Ok(10.0));
    assert!(dxf_dimension(&dxf, None, Some("depth"), Vec2::zeros(), 1.0).is_err());
}

#[test]
fn svg_fills_closed_shapes_and_strokes_open_ones() {
    let page = |body: &str| file(".svg", &format!("<svg width='20mm' height='20mm' viewBox='0 0 10 10'>{body}</svg>"));
    let framed =
        page("<defs><circle r='50'/></defs><g transform='translate(1 2)'><path d='M0 0h4v4H0z m1 1h1v1h-1z'/></g>");
    assert_near(area(&import(&framed, None)), 60.0);
    assert_spans(extent(&import(&framed, None)), [2.0, 8.0, 0.0], [10.0, 16.0, 0.0]);
    assert_near(area(&import(&page("<line x2='5' style='stroke-width:2;stroke-linecap:butt'/>"), None)), 40.0);
    assert_spans(
        extent(&import(&page("<path d='M1 5A2 2 0 0 1 5 5q-2 4-4 0'/>"), None)),
        [2.0, 6.0, 0.0],
        [10.0, 14.0, 0.0],
    );
}

#[test]
fn surfaces_stand_on_a_base_below_their_lowest_point() {
    let surface =
        |file: &Path, center| solid(&node(Kind::Surface { file: file.to_owned(), center, invert: false }, []));
    let table = surface(&file(".dat", "# heights\n1 2 3\n\n-1 2 3\n"), true);
    assert_spans(table.bounds(), [-1.0, -0.5, -2.0], [1.0, 0.5, 3.0]);
    assert_near(table.volume(), 7.5);

    let png = file(".png", "");
    image::GrayImage::from_vec(2, 2, vec![255, 255, 51, 51]).unwrap().save(&png).unwrap();
    let slope = surface(&png, false);
    assert_near(slope.volume(), 60.0);
    assert!(slope.vertices.iter().all(|vertex| vertex.z < 99.0 || vertex.y == 1.0));
}
