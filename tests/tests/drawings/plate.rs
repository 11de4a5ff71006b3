//! A plate with two holes: its program, and an SVG drawing of it whose figures can be chosen.

use serde_json::Value;

pub const PROGRAM: &str = "\
width = 60;
pitch = 30;
hole = 5;
difference() {
    cube([width, 40, 8]);
    translate([15, 12, -1]) cylinder(d = hole, h = 10);
    translate([15 + pitch, 12, -1]) cylinder(d = hole, h = 10);
}
";

/// The width, the depth, the thickness, the pitch and the holes.
pub const FIGURES: [&str; 5] = ["60", "40", "8", "30", "2× Ø5"];

fn arrow((x, y): (f64, f64), turn: f64) -> String {
    format!(r#"<path d="M0 0L-3 .5V-.5Z" transform="translate({x} {y}) rotate({turn})" fill="black" stroke="none"/>"#)
}

fn text((x, y): (f64, f64), turn: f64, words: &str) -> String {
    format!(r#"<text transform="translate({x} {y}) rotate({turn})" fill="black" stroke="none">{words}</text>"#)
}

/// From `from` to `to` along x, or along y if `turn` is -90, with extension lines from `foot` to `line`.
pub fn linear([from, to]: [f64; 2], [foot, line]: [f64; 2], turn: f64, words: &str) -> String {
    let at = |along: f64, across: f64| if turn == 0.0 { (along, across) } else { (across, along) };
    let beyond = line + 2.0 * (line - foot).signum();
    let lines = [(from, foot, from, beyond), (to, foot, to, beyond), (from, line, to, line)].map(|(a, b, c, d)| {
        let ((x1, y1), (x2, y2)) = (at(a, b), at(c, d));
        format!(r#"<path d="M{x1} {y1}L{x2} {y2}"/>"#)
    });
    let arrows = arrow(at(from, line), 180.0 - turn) + &arrow(at(to, line), -turn);
    lines.concat() + &arrows + &text(at((from + to) / 2.0, line - 1.0), turn, words)
}

/// At 2:1 in third angle, with no hidden lines. Its note claims a scale of 1:1.
pub fn drawing([width, depth, thickness, pitch, holes]: [&str; 5]) -> String {
    let dimensions = [
        linear([50.0, 170.0], [39.0, 28.0], 0.0, width),
        linear([40.0, 120.0], [49.0, 38.0], -90.0, depth),
        linear([150.0, 166.0], [49.0, 38.0], -90.0, thickness),
        linear([80.0, 140.0], [96.0, 134.0], 0.0, pitch),
        r#"<path d="M143 92L176 48H210"/>"#.to_owned()
            + &arrow((143.0, 92.0), 126.87)
            + &text((193.0, 47.0), 0.0, holes),
    ];
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="297mm" height="210mm" viewBox="0 0 297 210">
<g fill="none" stroke="black" stroke-width=".5"><rect x="50" y="40" width="120" height="80"/>
<circle cx="80" cy="96" r="5"/><circle cx="140" cy="96" r="5"/><rect x="50" y="150" width="120" height="16"/></g>
<g fill="none" stroke="black" stroke-width=".25" font-size="5" text-anchor="middle">{}{}</g></svg>"#,
        dimensions.concat(),
        text((250.0, 195.0), 0.0, "SCALE 1:1"),
    )
}

/// The texts of the dimensions that have this status, sorted.
pub fn with_status(review: &Value, status: &str) -> Vec<String> {
    let all = review["dimensions"].as_array().unwrap().iter().filter(|dimension| dimension["status"] == status);
    let mut texts: Vec<String> = all.map(|dimension| dimension["text"].as_str().unwrap().into()).collect();
    texts.sort();
    texts
}
