//! What the text of a dimension says.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Length,
    Diameter,
    Radius,
    /// The nominal diameter of a metric thread.
    Thread,
    /// An angle or a chamfer, which is listed and not checked.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Millimetre,
    Inch,
}

impl Unit {
    pub fn millimetres(self) -> f64 {
        if self == Unit::Inch { 25.4 } else { 1.0 }
    }
}

/// In the drawing's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub kind: Kind,
    pub count: usize,
    pub value: f64,
    pub decimals: i32,
    /// How far below and above the value its tolerance reaches.
    pub limits: [f64; 2],
    pub unit: Option<Unit>,
    /// Whether it supposes that the text was misread.
    pub mended: bool,
}

const NUMBER: &str = r"(?:\d+\.\d+|\.\d+|\d+)";

fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace('N', NUMBER)).expect("the pattern is fixed")
}

static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:(\d{1,3}) ?x ?|(\d{1,3}) ?- ?)?(S?Ø|S?R|M|C|□)? ?(\d+ \d+/\d+|\d{1,2}/\d{1,2}\b|N)(.*)$")
});
static TOLERANCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[A-Za-z]\d{1,2} ?)?(?:± ?(N)|([+-] ?N|0) ?/? ?([+-] ?N|0(?:\.0+)?)|/ ?Ø?(N))"));
static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\d{4}[-/]\d\d[-/]\d\d|\d\d?/\d\d?/\d{2,4})$"));
static COMMA: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d) ?[,.] ?(\d)"));
static INCHES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\binch(es)?\b|\bunits?:? ?in\b|\bzoll\b|英寸").expect("the pattern is fixed"));
static MILLIMETRES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\bmm\b|millimet|毫米").expect("the pattern is fixed"));

/// With one sign for each meaning, and single spaces.
pub fn tidied(text: &str) -> String {
    let signs = text
        .replace("+/-", "±")
        .replace("''", "\"")
        .chars()
        .filter_map(|sign| match sign {
            '⌀' | 'ø' | '∅' | 'φ' | 'Φ' | 'ϕ' | 'Ф' | 'ф' | '⊘' => Some('Ø'),
            '−' | '–' | '—' => Some('-'),
            '″' | '”' => Some('"'),
            '×' | 'X' | '*' => Some('x'),
            '(' | ')' | '（' | '）' | '⌴' | '⌵' => None,
            _ => Some(sign),
        })
        .collect::<String>();
    COMMA.replace_all(&signs.split_whitespace().join(" "), "$1.$2").into_owned()
}

/// The unit that a sheet's notes name, if they name only one.
pub fn unit_in<'a>(notes: impl Iterator<Item = &'a str> + Clone) -> Option<Unit> {
    match [&INCHES, &MILLIMETRES].map(|name| notes.clone().any(|note| name.is_match(note))) {
        [true, false] => Some(Unit::Inch),
        [false, true] => Some(Unit::Millimetre),
        _ => None,
    }
}

fn number(text: &str) -> Option<f64> {
    text.replace(' ', "").parse().ok()
}

/// The value and its decimals.
fn figure(text: &str) -> Option<(f64, i32)> {
    let Some((start, below)) = text.split_once('/') else {
        return Some((number(text)?, text.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32)));
    };
    let (whole, above) = start.split_once(' ').unwrap_or(("0", start));
    let below = number(below).filter(|below| [2.0, 4.0, 8.0, 16.0, 32.0, 64.0].contains(below))?;
    Some((number(whole)? + number(above)? / below, 3))
}

fn reading(text: &str) -> Option<Reading> {
    let head = HEAD.captures(text).filter(|_| !DATE.is_match(text))?;
    let (sign, rest) = (head.get(3).map_or("", |sign| sign.as_str()), head[5].trim_start());
    // Without a sign, a dash joins the parts of a name or of an inch thread.
    if head.get(2).is_some() && sign.is_empty() || rest.starts_with([':', '.']) {
        return None;
    }
    let kind = match sign {
        _ if rest.starts_with('°') || rest.contains("UN") || rest.contains("NPT") => Kind::Other,
        "Ø" | "SØ" => Kind::Diameter,
        "R" | "SR" => Kind::Radius,
        "M" => Kind::Thread,
        "C" => Kind::Other,
        _ => Kind::Length,
    };
    let count = head.get(1).or(head.get(2)).and_then(|count| count.as_str().parse().ok()).unwrap_or(1);
    let (mut value, decimals) = figure(&head[4])?;
    let units = [("\"", Unit::Inch), ("in", Unit::Inch), ("mm", Unit::Millimetre)];
    let named = units.into_iter().find_map(|(name, unit)| Some((rest.strip_prefix(name)?.trim_start(), Some(unit))));
    let (rest, unit) = named.unwrap_or((rest, head[4].contains('/').then_some(Unit::Inch)));
    let found = TOLERANCE.captures(rest).filter(|_| kind != Kind::Thread);
    let limits = match [1, 2, 3, 4].map(|n| number(found.as_ref()?.get(n)?.as_str())) {
        [Some(both), ..] => [-both, both],
        [_, Some(a), Some(b), _] => [a.min(b), a.max(b)],
        [.., Some(other)] if (other - value).abs() < 0.1 * value => {
            let half = (other - value).abs() / 2.0;
            value = (value + other) / 2.0;
            [-half, half]
        }
        _ => [0.0; 2],
    };
    (value > 0.0 && count > 0).then_some(Reading { kind, count, value, decimals, limits, unit, mended: false })
}

/// What a tidied text may mean, likeliest first. Only the length of its line can tell `10x6` from `4x10`.
pub fn readings(text: &str, recognised: bool) -> Vec<Reading> {
    // Two figures that were recognised as one word are neither.
    let is_two = recognised
        && text.as_bytes().array_windows().any(|[a, b, c]| a.is_ascii_digit() && *b == b' ' && c.is_ascii_digit());
    let own = reading(text).filter(|_| !is_two || text.contains(['/', 'M', '±', '+', '-']));
    let swapped = own
        .filter(|own| own.kind == Kind::Length)
        .and_then(|_| text.split_once('x'))
        .and_then(|(size, count)| Some(Reading { count: count.trim().parse().ok()?, ..reading(size.trim())? }));
    let mut all = own.into_iter().chain(swapped).collect_vec();
    if recognised {
        // The sign of a diameter is easily taken for a digit or a letter, and a decimal point is easily lost.
        let (count, rest) = text.split_once('x').filter(|parts| parts.0.trim().len() < 3).unwrap_or(("1", text));
        let signed = reading(&format!("{}x Ø{}", count.trim(), rest.trim().chars().skip(1).collect::<String>()));
        let pointed = own.into_iter().chain(signed).filter(|own| own.decimals == 0).cartesian_product(1..=3);
        let pointed =
            pointed.map(|(own, decimals)| Reading { value: own.value / 10f64.powi(decimals), decimals, ..own });
        all.extend(signed.into_iter().chain(pointed).map(|reading| Reading { mended: true, ..reading }));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ways_of_writing_a_dimension_are_read() {
        use Kind::*;
        for (text, kind, count, value, limits, unit) in [
            ("42,91", Length, 1, 42.91, [0.0, 0.0], None),
            ("4× ⌀5.5 THRU", Diameter, 4, 5.5, [0.0, 0.0], None),
            ("4-Φ5", Diameter, 4, 5.0, [0.0, 0.0], None),
            ("2 x  M3 - 6H 6", Thread, 2, 3.0, [0.0, 0.0], None),
            ("R28.50", Radius, 1, 28.5, [0.0, 0.0], None),
            ("10 ± 0,1", Length, 1, 10.0, [-0.1, 0.1], None),
            ("Ø20 +0.2/−0.1", Diameter, 1, 20.0, [-0.1, 0.2], None),
            ("8 0 -0.25", Length, 1, 8.0, [-0.25, 0.0], None),
            ("10.25/9.75", Length, 1, 10.0, [-0.25, 0.25], None),
            (".250\" ±.005", Length, 1, 0.25, [-0.005, 0.005], Some(Unit::Inch)),
            ("1 1/4", Length, 1, 1.25, [0.0, 0.0], Some(Unit::Inch)),
            ("(12 mm)", Length, 1, 12.0, [0.0, 0.0], Some(Unit::Millimetre)),
            ("30°", Other, 1, 30.0, [0.0, 0.0], None),
            ("2 x 45°", Other, 2, 45.0, [0.0, 0.0], None),
        ] {
            let found = readings(&tidied(text), false)[0];
            assert_eq!(
                (found.kind, found.count, found.value, found.limits, found.unit),
                (kind, count, value, limits, unit),
                "{text}"
            );
        }
    }

    #[test]
    fn other_text_is_no_dimension() {
        for text in ["A-A", "1:2", "2024-05-01", "3/4/2024", "SHEET 1", ""] {
            assert_eq!(readings(&tidied(text), false), [], "{text}");
        }
    }
}
