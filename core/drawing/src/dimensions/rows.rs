//! Putting together the texts that one dimension is written in.

use itertools::Itertools;

use crate::page::Text;

fn is_number(text: &Text) -> Option<f64> {
    super::notation::tidied(&text.words).trim_start_matches('Ø').parse().ok()
}

/// How `other` carries `text` on, as the sign to put between them.
fn separator(text: &Text, other: &Text) -> Option<&'static str> {
    let (lead, words) = (text.lead_to(other)? / text.height, other.words.trim());
    let is_spaced = text.words.ends_with(' ') || other.words.starts_with(' ');
    let is_digits = text.words.trim_end().ends_with(|c: char| c.is_ascii_digit())
        && words.starts_with(|c: char| c.is_ascii_digit());
    let is_deviation = words.starts_with(['+', '-', '−', '±']) || is_number(other) == Some(0.0);
    // The two limits of a size stand one above the other.
    let are_limits = is_number(text).zip(is_number(other)).is_some_and(|(a, b)| a != b && (a - b).abs() < 0.04 * a);
    let below = text.local(&other.centre) / text.height;
    if lead.y.abs() < 0.3 && (-0.4..1.7).contains(&lead.x) && !is_digits {
        Some(if is_spaced || lead.x > 0.3 { " " } else { "" })
    } else if is_deviation
        && lead.y.abs() < 1.6
        && lead.x < 1.2
        && below.x > 0.0
        && text.words.contains(char::is_numeric)
    {
        Some(" ")
    } else {
        (are_limits && below.x.abs() < 0.7 && (1.0..1.9).contains(&below.y) && words.contains(['.', ',']))
            .then_some("/")
    }
}

/// Joins what a symbol drawn as lines has split, and a size with its tolerances.
pub fn joined(texts: &[Text]) -> Vec<Text> {
    let order = |text: &&Text| text.centre.dot(&text.along) - text.length / 2.0 + 1e-3 * text.along.perp(&text.centre);
    let sorted =
        texts.iter().filter(|text| !text.words.trim().is_empty()).sorted_by(|a, b| order(a).total_cmp(&order(b)));
    let mut rows: Vec<Text> = Vec::new();
    for text in sorted {
        match rows.iter_mut().rev().take(400).find_map(|row| Some((separator(row, text)?, row))) {
            Some((separator, row)) => row.append(separator, text),
            None => rows.push(text.clone()),
        }
    }
    rows
}
