//! Puts a part into words, from the phrases in `wording.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use cadreview_knit::{Feature, Form, Program};
use fastrand::Rng;

use crate::chance::Chance;

const INCH: f64 = 25.4;
const COUNT_WORDS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

static PHRASES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let sections = include_str!("wording.txt").split("\n[").skip(1).filter_map(|section| section.split_once("]\n"));
    sections.map(|(name, lines)| (name, lines.lines().filter(|line| !line.is_empty()).collect())).collect()
});

/// One writer, whose habits hold for a whole prompt.
pub(crate) struct Writer {
    rng: Rng,
    pub inches: bool,
    /// How often a length has its unit.
    units: f64,
    times: &'static str,
    diameter: &'static str,
}

/// The parts of a prompt.
#[derive(Clone, Default)]
pub(crate) struct Description {
    pub noun: String,
    pub size: String,
    /// One size, for a prompt that leaves the rest to the given part.
    pub one_size: String,
    /// Each with its numbers, and without.
    pub notes: Vec<[String; 2]>,
    /// The section that says how it meets the given part, and what that is called.
    pub fit: &'static str,
    pub given: String,
    /// The sections whose adjectives are true of it.
    pub looks: Vec<&'static str>,
}

/// The sections of adjectives for a part, beside a given part of this size.
pub(crate) fn looks(program: &Program, given: f64) -> Vec<&'static str> {
    let mut sides: [f64; 3] = program.envelope().size().into();
    sides.sort_by(f64::total_cmp);
    let ([least, middle, most], body) = (sides, program.adds().next());
    let boxy = body.is_some_and(|body| matches!(body.form, Form::Box | Form::Outline));
    let looks = [
        ("small", most < 0.3 * given && most < 40.0 || most < 6.0),
        ("large", most > 3.0 * given && most > 60.0 || most > 250.0),
        ("simple", program.features.len() == 1),
        ("slender", most > 3.5 * middle),
        ("thin", least < 0.13 * middle),
        ("round", body.is_some_and(Feature::is_circular)),
        ("square", boxy && most < 1.02 * middle),
        ("rectangular", boxy && most > 1.02 * middle && program.adds().count() == 1),
    ];
    looks.into_iter().filter(|look| look.1).map(|look| look.0).collect()
}

impl Writer {
    pub fn new(rng: &mut Rng, may_use_inches: bool) -> Self {
        Self {
            inches: may_use_inches && rng.chance(0.06),
            units: rng.weighted(&[(4.0, 1.0), (3.0, 0.0), (3.0, 0.4)]),
            times: rng.weighted(&[(7.0, " x "), (1.5, "x"), (1.5, " × "), (0.7, " by ")]),
            diameter: rng.weighted(&[
                (6.0, "Ø{#0|#0|$0}"),
                (2.0, "$0 {diameter|dia|dia.|diameter}"),
                (1.0, "$0"),
                (0.3, "dia #0"),
            ]),
            rng: rng.fork(),
        }
    }

    pub fn say(&mut self, section: &str, numbers: &[f64]) -> String {
        let phrase = self.rng.pick(PHRASES.get(section).unwrap_or_else(|| panic!("wording.txt has no [{section}]")));
        self.expand(phrase, numbers)
    }

    fn expand(&mut self, mut rest: &str, numbers: &[f64]) -> String {
        let mut text = String::new();
        while let Some(start) = rest.find(['{', '<', '*', '$', '#', '@', '%']) {
            text += &rest[..start];
            let (mark, after) = (rest.as_bytes()[start], &rest[start + 1..]);
            let (piece, used) = match mark {
                b'{' => {
                    let options = alternatives(after);
                    let option = self.rng.pick(&options);
                    (self.expand(option, numbers), options.iter().map(|option| option.len() + 1).sum())
                }
                b'<' => {
                    let name = after.split('>').next().unwrap_or_default();
                    (self.say(name, numbers), name.len() + 1)
                }
                b'*' => (self.times.into(), 0),
                _ => (self.number(mark, numbers[usize::from(after.as_bytes()[0] - b'0')]), 1),
            };
            text += &piece;
            rest = &after[used..];
        }
        text + rest
    }

    fn number(&mut self, mark: u8, value: f64) -> String {
        let decimal = |value: f64, scale: f64| ((value * scale).round() / scale).to_string();
        match mark {
            b'@' => self.expand(self.diameter, &[value]),
            b'%' if (2.0..=12.0).contains(&value) && self.rng.chance(0.6) => COUNT_WORDS[value as usize - 2].into(),
            b'%' => value.to_string(),
            _ if self.inches => {
                let (whole, sixteenths) =
                    ((value / INCH + 1e-9).floor(), ((value / INCH + 1e-9).fract() * 16.0).round() as u32);
                let digits = match 16 >> sixteenths.trailing_zeros().min(4) {
                    under if under > 1 && (value / INCH * 16.0 + 1e-6).fract() < 1e-4 && self.units > 0.0 => {
                        format!(
                            "{}{}/{under}",
                            if whole > 0.0 { format!("{whole}-") } else { String::new() },
                            sixteenths * under / 16
                        )
                    }
                    _ => decimal(value / INCH, 1000.0),
                };
                digits + if mark == b'$' { if self.units == 1.0 { " in" } else { "\"" } } else { "" }
            }
            b'$' if self.rng.chance(self.units) => decimal(value, 100.0) + " mm",
            _ => decimal(value, 100.0),
        }
    }

    fn fill(&mut self, section: &str, part: &Description, size: &str, notes: &[String]) -> String {
        let fit = self.say(part.fit, &[]).replace("GIVEN", &part.given);
        // The rest of the size may come after some of the details.
        let (mut notes, (size, later)) = (notes.to_vec(), size.split_once(" LATER ").unwrap_or((size, "")));
        if !later.is_empty() {
            notes.insert(self.rng.usize(..=notes.len().min(2)), later.into());
        }
        // A noun does not always say what shape the part has.
        let noun = if self.rng.chance(if size.is_empty() { 0.03 } else { 0.1 }) {
            self.say("anything", &[])
        } else {
            part.noun.clone()
        };
        let noun = if self.rng.chance(0.3) { format!("{} {noun}", self.say("qualified", &[])) } else { noun };
        let (with, commas) = match &notes[..] {
            [] => (String::new(), String::new()),
            [first @ .., last] => {
                let comma = self.rng.pick(&[", ", ", ", ", ", "; "]);
                let and = if first.is_empty() { "" } else { " and " };
                let lead = self.expand("{, with| with|, with|. It has|. Add|, having|; needs}", &[]);
                (format!("{lead} {}{and}{last}", first.join(", ")), format!("{comma}{}", notes.join(comma)))
            }
        };
        let share = if size.is_empty() { 0.55 } else { 0.2 };
        let said: Vec<_> = part.looks.iter().filter(|_| self.rng.chance(share)).collect();
        let noun = said.iter().map(|look| self.say(look, &[]) + " ").collect::<String>() + &noun;
        let others = [self.rng.scale(10.0, 120.0).round(), self.rng.scale(3.0, 80.0).round()];
        let text = self.say(section, &others);
        let text = [
            ("NOUN", &*noun),
            ("SIZE", size),
            ("WITH", &with),
            ("BARE", &notes.join(", ")),
            ("NOTES", &commas),
            ("FIT", &fit),
            ("GIVEN", &part.given),
        ]
        .iter()
        .fold(text, |text, (name, words)| text.replace(name, words));
        text.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",")
    }

    fn notes(&mut self, part: &Description, numbered: f64, named: f64) -> Vec<String> {
        let mut said = |[full, bare]: &[String; 2]| {
            if self.rng.chance(numbered) { Some(full.clone()) } else { self.rng.chance(named).then(|| bare.clone()) }
        };
        let mut notes: Vec<String> = part.notes.iter().filter_map(&mut said).filter(|note| !note.is_empty()).collect();
        for note in &mut notes {
            if self.rng.chance(0.12) {
                *note += &format!(" {}", self.say("place", &[]));
            }
        }
        if self.rng.chance(0.25) {
            self.rng.shuffle(&mut notes);
        }
        notes
    }

    pub fn sized(&mut self, part: &Description) -> String {
        let mut notes = self.notes(part, 0.8, 0.6);
        for _ in 0..self.rng.pick(&[0, 0, 0, 1, 1, 2]) {
            let numbers = [self.rng.pick(&[0.2, 0.25, 0.3, 0.5, 1.0]), (self.rng.scale(1.0, 9.0) * 5.0).round() / 5.0];
            let aside = self.say("aside", &numbers);
            notes.insert(self.rng.usize(notes.len() / 2..=notes.len()), aside);
        }
        self.fill("sized", part, &part.size, &notes)
    }

    pub fn half_sized(&mut self, part: &Description) -> String {
        let notes = self.notes(part, 0.3, 0.8);
        self.fill("half sized", part, &part.one_size, &notes)
    }

    pub fn plain(&mut self, part: &Description) -> String {
        let named = self.rng.pick(&[0.0, 0.5, 0.9, 0.9]);
        let mut notes = self.notes(part, 0.0, named);
        for _ in 0..self.rng.pick(&[0, 0, 0, 1, 1, 2]) {
            let aside = self.say("vague", &[]);
            notes.insert(self.rng.usize(..=notes.len()), aside);
        }
        self.fill("plain", part, "", &notes)
    }
}

/// The options up to the brace that closes them.
fn alternatives(text: &str) -> Vec<&str> {
    let (mut options, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        match (character, depth) {
            ('{', _) => depth += 1,
            ('|' | '}', 0) => {
                options.push(&text[start..at]);
                start = at + 1;
                if character == '}' {
                    break;
                }
            }
            ('}', _) => depth -= 1,
            _ => {}
        }
    }
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_expands_completely() {
        let mut rng = Rng::with_seed(1);
        for phrase in PHRASES.values().flatten().flat_map(|phrase| [phrase; 8]) {
            let text = Writer::new(&mut rng, true).expand(phrase, &[4.0, 12.7, 3.0, 8.0, 2.5]);
            assert!(!text.contains(['{', '}', '|', '<', '>', '$', '@']), "{phrase} gives {text}");
        }
    }
}
