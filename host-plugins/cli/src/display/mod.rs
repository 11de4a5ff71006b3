//! Results as text for people. Styles are always included, and the output stream strips them where they are unwanted.

mod cases;
mod diagnostic;
mod review;
mod solids;
mod summary;

pub use cases::{cases_built, review_evaluation};
pub use diagnostic::{error, warning};
pub use review::review;
pub use solids::{contacts, dataset, evaluation, faces, knitted};
pub use summary::{blocks, installation, rendered};

/// Characters that would command the terminal or reorder the text around them.
fn is_unsafe(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A user's text with a visible stand-in for each unsafe character. Columns stay where they were.
pub fn printable(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let stand_in = |character| match character {
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(character)),
        _ => None,
    };
    text.chars().map(|c| if is_unsafe(c) { stand_in(c).unwrap_or(char::REPLACEMENT_CHARACTER) } else { c }).collect()
}

/// The same value, with the unsafe characters escaped that JSON allows raw.
pub fn json(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// At most three decimals, and no zeros at their end.
fn number(value: f64) -> String {
    ((value * 1000.0).round() / 1000.0).to_string()
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
