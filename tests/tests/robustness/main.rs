//! What must hold for any input: careless, huge, damaged or hostile.

mod fuzzed;
mod limits;
mod properties;
mod strangers;
mod variations;
mod writing;

#[expect(dead_code)]
#[path = "../solids/parts.rs"]
mod parts;
#[expect(dead_code)]
#[path = "../editors/plate.rs"]
mod plate;
#[expect(dead_code)]
#[path = "../editors/watcher.rs"]
mod watcher;

/// A DXF file from the codes and values of its blocks and its entities, with spaces between them.
fn dxf(blocks: &str, entities: &str) -> String {
    format!("0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF")
        .split_whitespace()
        .flat_map(|word| [word, "\n"])
        .collect()
}

fn svg(body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="200mm" height="200mm" viewBox="0 0 200 200">{body}</svg>"#
    )
}
