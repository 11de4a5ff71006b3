//! The results of the commands that have nothing to diagnose.

use cadreview_protocol::result::{BlockList, Installation, Measures, Rendered};

use super::diagnostic::{BOLD, GREEN, YELLOW};
use super::{count, number, printable};

pub fn rendered(rendered: &Rendered) -> String {
    let size = |min: &[f64], max: &[f64]| {
        min.iter().zip(max).map(|(min, max)| number(max - min)).collect::<Vec<_>>().join(" × ")
    };
    let (size, parts) = match &rendered.measures {
        Measures::Solid { min, max, triangles, .. } => (size(min, max), count(*triangles, "triangle")),
        Measures::Flat { min, max, outlines, .. } => (size(min, max), count(*outlines, "outline")),
    };
    format!("{GREEN}wrote{GREEN:#} {}: {size} mm, {parts}", printable(&rendered.file))
}

pub fn blocks(list: &BlockList) -> String {
    let mut table = format!("{BOLD}block  {:<11}  {:<11}  name{BOLD:#}", "lines", "kind");
    for block in &list.blocks {
        let (first, last) = (block.line, block.end_line);
        let lines = if first == last { first.to_string() } else { format!("{first}-{last}") };
        table +=
            format!("\n{:>5}  {lines:<11}  {:<11}  {}", block.block, block.kind, printable(&block.name)).trim_end();
    }
    table
}

pub fn installation(found: &Installation) -> String {
    let placed = found.device.zip(found.device_reason.as_ref());
    let device =
        placed.map(|(device, reason)| format!("{}, since {}", format!("{device:?}").to_uppercase(), printable(reason)));
    let rows = [
        ("version", found.version.clone()),
        ("engine", printable(&found.engine)),
        ("threads", found.threads.to_string()),
        ("kernel", found.kernel.as_ref().map_or("missing".into(), |version| format!("OpenCASCADE {version}"))),
        ("networks", device.unwrap_or("missing".into())),
    ];
    let table: String = rows.iter().map(|(name, value)| format!("{BOLD}{name:<10}{BOLD:#} {value}\n")).collect();
    let problems: String = found
        .problems
        .iter()
        .map(|problem| format!("{YELLOW}knitting will not work{YELLOW:#}: {}\n", printable(problem)))
        .collect();
    format!("{table}{problems}{GREEN}ok{GREEN:#}: the engine starts and builds a test model correctly")
}
