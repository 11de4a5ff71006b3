//! Takes the numbers out of a prompt. What each number is for is left to the network.

pub mod standards;

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use standards::{BEARINGS, MOTORS, Thread};

/// What the language model reads in place of every number.
pub const PLACEHOLDER: &str = "7";
const INCH: f64 = 25.4;
const COUNT_WORDS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Length,
    Diameter,
    Radius,
    Thread,
    AcrossFlats,
    Count,
    Clearance,
    /// An angle, a tolerance, a thread's pitch or a code, which gives no size.
    Other,
    /// A size of nothing, or of more than any part.
    Absurd,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// In millimetres, unless it is a count.
    pub value: f64,
    pub role: Role,
    /// Its place in a chain such as `40 x 20 x 3`, and the length of that chain.
    pub link: [usize; 2],
    /// As the user wrote it.
    pub written: String,
    /// The words that follow, up to the next number or punctuation.
    pub about: String,
}

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// In lower case, with the placeholder for each of `numbers`.
    pub text: String,
    pub numbers: Vec<Number>,
    pub bearing: Option<[f64; 3]>,
    pub motor: Option<[f64; 4]>,
}

macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).expect("the pattern is sound"));
        &*PATTERN
    }};
}

/// A number as it is found, before its neighbours are looked at.
struct Found {
    digits: Range<usize>,
    whole: Range<usize>,
    value: f64,
    unit: Option<f64>,
    role: Role,
}

impl Prompt {
    pub fn parse(written: &str) -> Self {
        let text = normalised(written);
        let mut prompt = Self::default();
        let mut found = find(&text);
        for number in &mut found {
            prompt.classify(number, &text);
        }
        let joined = |a: &Found, b: &Found| {
            let between = &text[a.whole.end..b.whole.start];
            a.role != Role::Count
                && b.role != Role::Count
                && pattern!(
                    r"^ ?((od|id|dia|diameter|long|wide|thick|high|tall|deep|square|af|[lwhdt])\.? ?)?(x|by) ?$"
                )
                .is_match(between)
        };
        let metric = found
            .iter()
            .any(|number| number.unit.is_some_and(|unit| unit != INCH) || text[number.whole.clone()].starts_with('m'));
        let usual_unit = if !metric && found.iter().any(|number| number.unit == Some(INCH)) { INCH } else { 1.0 };
        let mut written_to = 0;
        let starts: Vec<usize> = found.iter().skip(1).map(|number| number.whole.start).chain([text.len()]).collect();
        for chain in found.chunk_by(joined) {
            let shared_unit = chain.iter().rev().find_map(|number| number.unit.filter(|_| number.role != Role::Thread));
            for (place, number) in chain.iter().enumerate() {
                let coarse = Thread::of(chain[0].value.max(0.1)).pitch;
                let is_pitch = place == 1 && chain[0].role == Role::Thread && number.value <= coarse;
                let role = if is_pitch { Role::Other } else { number.role };
                let unit = if role == Role::Count { 1.0 } else { number.unit.or(shared_unit).unwrap_or(usual_unit) };
                let rest = &text[number.whole.end..starts[prompt.numbers.len()]];
                let about = rest
                    .split([',', ';', ':', '(', ')'])
                    .next()
                    .unwrap_or_default()
                    .trim()
                    .trim_end_matches('.')
                    .into();
                let written = text[number.whole.clone()].trim().replace('ø', "Ø");
                let written = if matches!(role, Role::Thread | Role::Radius) {
                    written.replacen('m', "M", 1).replacen('r', "R", 1)
                } else {
                    written
                };
                prompt.numbers.push(Number {
                    value: number.value * unit,
                    role,
                    link: [place, chain.len()],
                    written,
                    about,
                });
                prompt.text += &format!("{} {PLACEHOLDER} ", &text[written_to..number.digits.start]);
                written_to = number.digits.end;
            }
        }
        prompt.text = (prompt.text + &text[written_to..]).replace('ø', " diameter ");
        prompt
    }

    /// Settles a number's role from the words beside it.
    fn classify(&mut self, number: &mut Found, text: &str) {
        let (before, after) = (&text[..number.whole.start], &text[number.whole.end..]);
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(24))..];
        let digits = &text[number.digits.clone()];
        let bare = number.role == Role::Length && number.unit.is_none();
        let chained = pattern!(r"[0-9] ?(x|by) ?$").is_match(before);
        let bearing = BEARINGS.iter().find(|(name, _)| bare && *name == digits && text.contains("bearing"));
        number.role = if let Some((_, sizes)) = bearing {
            self.bearing.get_or_insert(*sizes);
            Role::Other
        } else if pattern!(r"nema[ -]?$").is_match(before) {
            self.motor = MOTORS.iter().find(|(name, _)| *name == digits).map(|(_, sizes)| *sizes);
            Role::Other
        } else if pattern!(r"(\b(iso|din|grade|class|series|type|module|no\.|pi) ?|±|\+/- ?|[a-wyz]|[^0-9 m\x22]x)$")
            .is_match(before)
            && !pattern!(r"(by|(long|wide|thick|high|tall|od|id|in|bore|dia|[0-9] ?[lwht])x)$").is_match(before)
            || pattern!(r"^ ?(°|deg|%|tpi|-? ?(series|axis)|[dv]\b|(zz|rs|uu)\b)").is_match(after) && !chained
            || bare
                && pattern!(r"^([1-8]0[1-8]0|1515|6061|6063|6082|7075|304|316)$").is_match(digits)
                && !chained
                && !pattern!(r"^ ?(x|long|wide)").is_match(after)
        {
            Role::Other
        } else if number.role != Role::Length {
            number.role
        } else if bare && number.value.fract() == 0.0 && is_count(after, chained) {
            Role::Count
        } else if number.value <= 1.5
            && (pattern!(r"^ (of |radial |running |all.round )?(clearance|gap|play)\b").is_match(after)
                && !pattern!(r"^ clearance (hole|bore)").is_match(after)
                || pattern!(r"(clearance|gap|play)( of|:| =)? $").is_match(before))
        {
            Role::Clearance
        } else if pattern!(r"^ ?(af\b|a/f|across (the )?flats|hex\b)").is_match(after) {
            Role::AcrossFlats
        } else if pattern!(r"^ ?(in )?(dia\b|diameter|od\b|id\b|bore\b|(outer|inner|outside|inside) diameter)")
            .is_match(after)
            && !pattern!(r"^ ?\w+ ?[0-9]").is_match(after)
            || pattern!(r"(^|[a-z,;:] )(dia\.?|diameter|od|id)( of|:| =)? ?$").is_match(before)
        {
            Role::Diameter
        } else {
            Role::Length
        };
        if !(1e-3..1e5).contains(&number.value) {
            number.role = if matches!(number.role, Role::Other | Role::Clearance) { Role::Other } else { Role::Absurd };
        }
    }

    /// The numbers, in runs such as `40 x 20 x 3`.
    pub fn chains(&self) -> impl Iterator<Item = &[Number]> {
        self.numbers.chunk_by(|_, next| next.link[0] > 0)
    }

    pub fn mentions(&self, words: &[&str]) -> bool {
        has_word(&self.text, words)
    }

    pub fn first(&self, role: Role) -> Option<&Number> {
        self.numbers.iter().find(|number| number.role == role)
    }
}

pub fn has_word(text: &str, words: &[&str]) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}

pub fn is_triple(chain: &[Number]) -> bool {
    chain.len() == 3 && chain.iter().all(|number| number.role == Role::Length)
}

/// Whether the chain is said to be the part's envelope.
pub fn is_overall(chain: &[Number]) -> bool {
    is_triple(chain) && chain[2].about.split(' ').take(2).any(|word| word.starts_with("overall"))
}

fn is_count(after: &str, chained: bool) -> bool {
    let multiplies =
        pattern!(r"^x ( ?[ømr]? ?[0-9.]|[a-z]{3})|^x[øm]|^ x [øm] ?[0-9.]+ ?(mm )?([a-z-]+ ){0,2}[a-z]+s\b|^ off\b")
            .is_match(after)
            && !chained;
    let counts = pattern!(
        r"^(t\b|[ -](tooth|teeth|lobe|hole|bolt|spoke|pin)\b| ([øm][0-9.]+ )?([a-z-]+ ){0,2}(teeth|(lobe|hole|slot|screw|bolt|spoke|rib|pocket|pin|tab|fin|ear|post|arm|leg|bore|window|groove)s|bosses)\b)"
    );
    let measures = pattern!(
        r"^ (x|by|long|wide|thick|deep|high|tall|dia|diameter|square|overall|apart|with|and|pitch|od|id|from|between|bolt circle|hole (pattern|pitch|spacing))\b"
    );
    multiplies || counts.is_match(after) && !measures.is_match(after) && !chained
}

fn normalised(written: &str) -> String {
    let mut text = String::new();
    for character in written.to_lowercase().chars() {
        match character {
            '⌀' | '∅' | 'φ' | 'ϕ' => text.push('ø'),
            '×' | '*' => text.push('x'),
            '”' | '″' | '“' => text.push('"'),
            '–' | '—' => text.push_str(" - "),
            '¼' => text.push_str(" 1/4"),
            '½' => text.push_str(" 1/2"),
            '¾' => text.push_str(" 3/4"),
            _ => text.push(character),
        }
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // Between digits, a comma before one or two more is a decimal comma, unless it is one of a list.
    let decimal = |found: &Captures| {
        if pattern!(r"^[0-9]+,[0-9]{1,2}$").is_match(&found[0]) {
            found[0].replace(',', ".")
        } else {
            found[0].replace(',', ", ")
        }
    };
    pattern!(r"[0-9]+(,[0-9]+)+").replace_all(&text, decimal).into_owned()
}

fn find(text: &str) -> Vec<Found> {
    let number = pattern!(concat!(
        r"(?:(?<prefix>ø ?|\bm|\br|#)?(?<digits>(?:(?:(?<whole>[0-9]+)[ -])?(?<over>[0-9]+)/(?<under>2|4|8|16|32|64)\b|(?<decimal>[0-9]*\.?[0-9]+))",
        r"(?<tpi>-(?:13|16|18|20|24|28|32|40|56)\b)?)",
        r#"(?:[ -]?(?<unit>mm|millimet(?:er|re)s?|cm|centimet(?:er|re)s?|inch(?:es)?|in\b|"|''|m\b))?)"#,
        r"|\b(?<word>two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b"
    ));
    let preposition = pattern!(r"^ (the|an?|each|this|its|one|diameter|length|all|both|total|line|from|it)\b");
    let read = |found: Captures| {
        let mut whole = found.get(0)?.range();
        if let Some(word) = found.name("word") {
            let value = 2.0 + COUNT_WORDS.iter().position(|count| *count == word.as_str())? as f64;
            return Some(Found { digits: word.range(), whole, value, unit: None, role: Role::Count });
        }
        let part = |name: &str| found.name(name).and_then(|digits| digits.as_str().parse::<f64>().ok());
        let digits = found.name("digits")?.range();
        let mut value =
            part("decimal").or_else(|| Some(part("whole").unwrap_or(0.0) + part("over")? / part("under")?))?;
        let mut unit = match found.name("unit").map(|unit| unit.as_str()) {
            Some("in") if preposition.is_match(&text[whole.end..]) => {
                whole.end = digits.end;
                None
            }
            Some("m") => Some(1000.0),
            Some(name) => Some(if name.starts_with('m') {
                1.0
            } else if name.starts_with('c') {
                10.0
            } else {
                INCH
            }),
            None => found.name("over").map(|_| INCH),
        };
        let role = match found.name("prefix").map(|prefix| prefix.as_str().trim()) {
            Some("ø") => Role::Diameter,
            Some("r") => Role::Radius,
            Some("m") => {
                unit = Some(1.0);
                Role::Thread
            }
            Some(_) => {
                (value, unit) = (0.06 + 0.013 * value, Some(INCH));
                Role::Thread
            }
            None if found.name("tpi").is_some() && found.name("over").is_some() => Role::Thread,
            None => Role::Length,
        };
        Some(Found { digits, whole, value, unit, role })
    };
    number.captures_iter(text).filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use super::*;

    #[test]
    fn numbers_are_read_as_a_machinist_would() {
        for (text, expected) in [
            (
                "plate 40x20x3, 4x Ø3.2",
                &[(40.0, Length), (20.0, Length), (3.0, Length), (4.0, Count), (3.2, Diameter)][..],
            ),
            ("4 × 2 cm, 2,5 mm thick", &[(40.0, Length), (20.0, Length), (2.5, Length)]),
            ("1-1/2 x 3/4 in bar, .25 thick", &[(38.1, Length), (19.05, Length), (6.35, Length)]),
            ("M5x0.8x20 DIN 912", &[(5.0, Thread), (0.8, Other), (20.0, Length), (912.0, Other)]),
            ("1/4-20 bolt", &[(6.35, Thread)]),
            ("four M3 holes, 0.2 mm clearance", &[(4.0, Count), (3.0, Thread), (0.2, Clearance)]),
            ("GT2 pulley, 20T, 5 mm bore", &[(2.0, Other), (20.0, Count), (5.0, Diameter)]),
            ("2020 extrusion cap, R2, 45° edge", &[(2020.0, Other), (2.0, Radius), (45.0, Other)]),
            ("608 bearing seat, 4 in the corners, 8 AF", &[(608.0, Other), (4.0, Length), (8.0, AcrossFlats)]),
            (
                "22 OD x 8 ID x 7 wide with 6 mounting holes",
                &[(22.0, Diameter), (8.0, Diameter), (7.0, Length), (6.0, Count)],
            ),
            ("30 mmx20 mm, 10 thick with holes", &[(30.0, Length), (20.0, Length), (10.0, Length)]),
        ] {
            let read: Vec<_> =
                Prompt::parse(text).numbers.iter().map(|n| ((n.value * 1e6).round() / 1e6, n.role)).collect();
            assert_eq!(read, expected, "{text}");
        }
    }

    #[test]
    fn standard_parts_bring_their_sizes() {
        assert_eq!(Prompt::parse("housing for a 608ZZ bearing").bearing, Some([8.0, 22.0, 7.0]));
        assert_eq!(Prompt::parse("NEMA17 mount").motor.map(|sizes| sizes[1]), Some(31.0));
    }
}
