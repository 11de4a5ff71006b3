//! The results of the commands on B-rep solids.

use cadreview_protocol::result::{ContactList, FaceList};

use super::diagnostic::{BOLD, GREEN, RED};
use super::{count, number, printable};

fn joined(values: &[f64], between: &str) -> String {
    values.iter().map(|&value| number(value)).collect::<Vec<_>>().join(between)
}

pub fn faces(list: &FaceList) -> String {
    let mut table = format!("{BOLD}face  {:<22}  {:<26}  {:>10}  point{BOLD:#}", "type", "size, mm", "area, mm²");
    for face in &list.faces {
        let diameter = face.diameter.map(|diameter| format!(" Ø{}", number(diameter))).unwrap_or_default();
        let kind = format!("{}{diameter}{}", face.kind, if face.hollow { " hollow" } else { "" });
        let (size, point) = (joined(&face.size, " × "), joined(&face.point, ","));
        table += &format!("\n{:>4}  {kind:<22}  {size:<26}  {:>10.2}  {point}", face.face, face.area_mm2);
    }
    if let Some(picture) = &list.picture {
        table += &format!("\n{GREEN}wrote{GREEN:#} {}", printable(picture));
    }
    if !list.hidden.is_empty() {
        table += &format!("; {} hidden or too small to number", count(list.hidden.len(), "face"));
    }
    table
}

pub fn contacts(list: &ContactList) -> String {
    let solid = |number: usize| {
        let entry = &list.solids[number - 1];
        format!("solid {number} ({})", printable(if entry.name.is_empty() { &entry.file } else { &entry.name }))
    };
    let mut text = String::new();
    for pair in list.contacts.chunk_by(|x, y| (x.a.solid, x.b.solid) == (y.a.solid, y.b.solid)) {
        text += &format!("{BOLD}{} and {}{BOLD:#}\n", solid(pair[0].a.solid), solid(pair[0].b.solid));
        for contact in pair {
            let (a, b, area, gap) = (contact.a.face, contact.b.face, contact.area_mm2, number(contact.gap_mm));
            text += &format!("  face {a:<4} on face {b:<4} {area:>10.2} mm²  gap {gap} mm\n");
        }
    }
    for found in &list.interferences {
        let (a, b, volume) = (solid(found.a), solid(found.b), number(found.volume_mm3));
        text += &format!("{RED}interference{RED:#}: {a} and {b} share {volume} mm³\n");
    }
    let totals = [count(list.contacts.len(), "contact"), count(list.interferences.len(), "interference")];
    format!("{text}{} among {}", totals.join(" and "), count(list.solids.len(), "solid"))
}
