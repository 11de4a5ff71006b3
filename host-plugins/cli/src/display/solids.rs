//! The results of the commands on B-rep solids.

use cadreview_protocol::result::{ContactList, DatasetBuilt, Evaluation, FaceList, Knitted};

use super::diagnostic::{BOLD, GREEN, RED, YELLOW};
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

pub fn knitted(knitted: &Knitted) -> String {
    let mut lines = Vec::new();
    for part in &knitted.parts {
        let (file, size) = (printable(part.file.as_deref().unwrap_or_default()), joined(&part.size, " × "));
        lines.push(format!("{GREEN}wrote{GREEN:#} {file}: {size} mm, {:.1} mm³", part.volume_mm3));
        for contact in &part.contacts {
            lines.push(format!(
                "  face {:<4} {:>10.2} mm²  gap {} mm",
                contact.face,
                contact.area_mm2,
                number(contact.gap_mm)
            ));
        }
        lines.extend(part.unmet.iter().map(|asked| format!("  {YELLOW}unmet{YELLOW:#}: {}", printable(asked))));
        if part.captive {
            lines.push(format!("  {YELLOW}captive{YELLOW:#}: it cannot be slid on or off the given part"));
        }
    }
    let (style, title) = if knitted.parts.is_empty() { (RED, "no part") } else { (YELLOW, "note") };
    lines.extend(knitted.reason.iter().map(|reason| format!("{style}{title}{style:#}: {}", printable(reason))));
    if knitted.timed_out {
        lines.push(format!("{YELLOW}note{YELLOW:#}: the time limit cut the search short, so another run may differ"));
    }
    lines.join("\n")
}

pub fn dataset(built: &DatasetBuilt) -> String {
    let skipped: String =
        built.skipped.iter().map(|cause| format!("{YELLOW}skipped{YELLOW:#} {}\n", printable(cause))).collect();
    let [samples, written, pairs, kept] =
        [(built.samples, "sample"), (built.written, "file"), (built.pairs, "pair"), (built.kept, "file")]
            .map(|(number, noun)| count(number, noun));
    format!("{skipped}{GREEN}wrote{GREEN:#} {samples} in {written}, and {pairs}; kept {kept}")
}

pub fn evaluation(evaluation: &Evaluation) -> String {
    let mut table = format!(
        "{BOLD}{:<16}{:>9}{:>9}{:>9}{:>7}{:>9}{BOLD:#}",
        count(evaluation.cases, "case"),
        "CD",
        "PR",
        "IV",
        "VR",
        "contact"
    );
    for (name, metrics) in [("before snapping", &evaluation.sampled), ("after snapping", &evaluation.snapped)] {
        let [cd, pr, iv] = [metrics.chamfer_distance, metrics.proximity, metrics.intersection_volume]
            .map(|mean| mean.map_or("-".into(), |mean| format!("{mean:.4}")));
        table +=
            &format!("\n{name:<16}{cd:>9}{pr:>9}{iv:>9}{:>7.2}{:>9.2}", metrics.valid_ratio, metrics.contact_ratio);
    }
    format!("{table}\nsampling takes {:.2} s for the median case", evaluation.sampling_seconds)
}
