//! The sizes of standard parts, in millimetres.

/// An ISO metric coarse thread, and the parts that go with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thread {
    pub nominal: f64,
    pub pitch: f64,
    /// ISO 273, medium.
    pub clearance_hole: f64,
    /// ISO 4762. The head is as high as the thread is wide.
    pub cap_head: f64,
    pub socket: f64,
    /// ISO 4017 and 4032, across flats.
    pub hexagon: f64,
    pub hexagon_head_height: f64,
    pub nut_height: f64,
    /// ISO 7089.
    pub washer: f64,
    pub washer_thickness: f64,
}

pub const THREADS: [[f64; 10]; 14] = [
    [1.6, 0.35, 1.8, 3.0, 1.5, 3.2, 1.1, 1.3, 4.0, 0.3],
    [2.0, 0.4, 2.4, 3.8, 1.5, 4.0, 1.4, 1.6, 5.0, 0.3],
    [2.5, 0.45, 2.9, 4.5, 2.0, 5.0, 1.7, 2.0, 6.0, 0.5],
    [3.0, 0.5, 3.4, 5.5, 2.5, 5.5, 2.0, 2.4, 7.0, 0.5],
    [4.0, 0.7, 4.5, 7.0, 3.0, 7.0, 2.8, 3.2, 9.0, 0.8],
    [5.0, 0.8, 5.5, 8.5, 4.0, 8.0, 3.5, 4.7, 10.0, 1.0],
    [6.0, 1.0, 6.6, 10.0, 5.0, 10.0, 4.0, 5.2, 12.0, 1.6],
    [8.0, 1.25, 9.0, 13.0, 6.0, 13.0, 5.3, 6.8, 16.0, 1.6],
    [10.0, 1.5, 11.0, 16.0, 8.0, 16.0, 6.4, 8.4, 20.0, 2.0],
    [12.0, 1.75, 13.5, 18.0, 10.0, 18.0, 7.5, 10.8, 24.0, 2.5],
    [14.0, 2.0, 15.5, 21.0, 12.0, 21.0, 8.8, 12.8, 28.0, 2.5],
    [16.0, 2.0, 17.5, 24.0, 14.0, 24.0, 10.0, 14.8, 30.0, 3.0],
    [20.0, 2.5, 22.0, 30.0, 17.0, 30.0, 12.5, 18.0, 37.0, 3.0],
    [24.0, 3.0, 26.0, 36.0, 19.0, 36.0, 15.0, 21.5, 44.0, 4.0],
];

impl Thread {
    /// A size that is not in the table takes the proportions of the nearest that is.
    pub fn of(nominal: f64) -> Self {
        let off = |row: &[f64; 10]| (row[0] / nominal).ln().abs();
        let row = THREADS.into_iter().min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(THREADS[0]);
        let [
            _,
            pitch,
            clearance_hole,
            cap_head,
            socket,
            hexagon,
            hexagon_head_height,
            nut_height,
            washer,
            washer_thickness,
        ] = row.map(|size| (size * nominal / row[0] * 100.0).round() / 100.0);
        Self {
            nominal,
            pitch,
            clearance_hole,
            cap_head,
            socket,
            hexagon,
            hexagon_head_height,
            nut_height,
            washer,
            washer_thickness,
        }
    }

    /// The thread that a hole is drilled, tapped or cleared for.
    pub fn for_hole(diameter: f64) -> Option<Self> {
        let threads = || THREADS.iter().map(|row| Self::of(row[0]));
        let tapped = threads()
            .find(|thread| (thread.tap_drill() - diameter).abs() < 0.02 || (thread.nominal - diameter).abs() < 0.02);
        tapped.or_else(|| threads().find(|thread| (thread.nominal..=thread.clearance_hole + 0.1).contains(&diameter)))
    }

    pub fn tap_drill(&self) -> f64 {
        self.nominal - self.pitch
    }

    /// ISO 7380: diameter and height.
    pub fn button_head(&self) -> [f64; 2] {
        [self.nominal * if self.nominal <= 5.0 { 1.9 } else { 1.75 }, 0.55 * self.nominal]
    }

    /// ISO 10642: diameter and height.
    pub fn countersunk_head(&self) -> [f64; 2] {
        [2.0 * self.nominal, 0.56 * self.nominal]
    }

    pub fn counterbore(&self) -> f64 {
        self.cap_head + 1.0
    }
}

/// Ball bearings: the number, the bore, the outside diameter and the width.
pub const BEARINGS: [(&str, [f64; 3]); 27] = [
    ("603", [3.0, 9.0, 5.0]),
    ("604", [4.0, 12.0, 4.0]),
    ("605", [5.0, 14.0, 5.0]),
    ("606", [6.0, 17.0, 6.0]),
    ("607", [7.0, 19.0, 6.0]),
    ("608", [8.0, 22.0, 7.0]),
    ("623", [3.0, 10.0, 4.0]),
    ("624", [4.0, 13.0, 5.0]),
    ("625", [5.0, 16.0, 5.0]),
    ("626", [6.0, 19.0, 6.0]),
    ("685", [5.0, 11.0, 5.0]),
    ("688", [8.0, 16.0, 5.0]),
    ("695", [5.0, 13.0, 4.0]),
    ("6000", [10.0, 26.0, 8.0]),
    ("6001", [12.0, 28.0, 8.0]),
    ("6002", [15.0, 32.0, 9.0]),
    ("6003", [17.0, 35.0, 10.0]),
    ("6004", [20.0, 42.0, 12.0]),
    ("6200", [10.0, 30.0, 9.0]),
    ("6201", [12.0, 32.0, 10.0]),
    ("6202", [15.0, 35.0, 11.0]),
    ("6203", [17.0, 40.0, 12.0]),
    ("6204", [20.0, 47.0, 14.0]),
    ("6205", [25.0, 52.0, 15.0]),
    ("6800", [10.0, 19.0, 5.0]),
    ("6804", [20.0, 32.0, 7.0]),
    ("6806", [30.0, 42.0, 7.0]),
];

/// NEMA motors: the frame number, the width, the pitch of the screws, the pilot's diameter and the screws' size.
pub const MOTORS: [(&str, [f64; 4]); 5] = [
    ("8", [20.3, 16.0, 15.0, 2.0]),
    ("11", [28.2, 23.0, 22.0, 2.5]),
    ("14", [35.2, 26.0, 22.0, 3.0]),
    ("17", [42.3, 31.0, 22.0, 3.0]),
    ("23", [56.4, 47.14, 38.1, 5.0]),
];
