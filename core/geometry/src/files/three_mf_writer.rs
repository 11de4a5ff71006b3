//! Writes one mesh as a 3MF package.

use std::fmt::Write as _;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::Mesh;

const TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"#;
const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"#;

pub fn three_mf_bytes(mesh: &Mesh) -> Vec<u8> {
    let mut model = String::from(
        r#"<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1" type="model"><mesh><vertices>
"#,
    );
    for v in &mesh.vertices {
        let _ = writeln!(model, r#"<vertex x="{:.6}" y="{:.6}" z="{:.6}"/>"#, v.x, v.y, v.z);
    }
    model += "</vertices><triangles>\n";
    for [a, b, c] in &mesh.triangles {
        let _ = writeln!(model, r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#);
    }
    model += r#"</triangles></mesh></object></resources><build><item objectid="1"/></build></model>"#;
    package(&model).expect("writing to memory cannot fail")
}

fn package(model: &str) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [("[Content_Types].xml", TYPES), ("_rels/.rels", RELATIONSHIPS), ("3D/3dmodel.model", model)] {
        zip.start_file(name, SimpleFileOptions::default())?;
        write!(zip, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{xml}\n")?;
    }
    Ok(zip.finish()?.into_inner())
}
