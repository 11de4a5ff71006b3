//! The numbers at which a size can point: stated in the prompt, implied by a standard, or measured on the given part.

use cadreview_geometry::{Bounds, SurfaceKind};

use super::VALUES;
use crate::prompt::standards::Thread;
use crate::prompt::{Prompt, Role};
use crate::{CORNERS_PER_FLATS, Site};

const MOST_STATED: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Stated(Role),
    /// Each kind of implied or measured value has its own number.
    Implied(usize),
    Measured(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub value: f64,
    pub source: Source,
    /// The number in the prompt that it comes from.
    pub number: Option<usize>,
}

impl Value {
    pub fn is_count(&self) -> bool {
        self.source == Source::Stated(Role::Count)
    }

    /// From 1, since 0 pads.
    pub(super) fn source_id(&self) -> usize {
        match self.source {
            Source::Stated(role) => 1 + role as usize,
            Source::Implied(kind) => 10 + kind,
            Source::Measured(kind) => 42 + kind,
        }
    }
}

pub fn values(prompt: &Prompt, site: &Site) -> Vec<Value> {
    let numbers = || {
        prompt
            .numbers
            .iter()
            .enumerate()
            .filter(|(_, number)| !matches!(number.role, Role::Other | Role::Absurd))
            .take(MOST_STATED)
    };
    let mut values: Vec<Value> = numbers()
        .map(|(n, number)| Value { value: number.value, source: Source::Stated(number.role), number: Some(n) })
        .collect();
    for (kind, value) in measured(site).into_iter().enumerate() {
        // A mesh's box falls just short of a round face's.
        let tidy = |value: f64| {
            if (value - (value * 10.0).round() / 10.0).abs() < 0.025 { (value * 10.0).round() / 10.0 } else { value }
        };
        values.extend(value.filter(|&value| value > 0.05).map(|value| Value {
            value: tidy(value),
            source: Source::Measured(kind),
            number: None,
        }));
    }
    let mut imply = |first: usize, sizes: &[f64], number: Option<usize>| {
        values.extend(sizes.iter().zip(first..).map(|(&value, kind)| Value {
            value,
            source: Source::Implied(kind),
            number,
        }));
    };
    prompt.bearing.iter().for_each(|sizes| imply(0, sizes, None));
    prompt.motor.iter().for_each(|[width, pitch, pilot, screw]| {
        imply(3, &[*width, *pitch, *pilot, Thread::of(*screw).clearance_hole], None)
    });
    for (n, number) in numbers() {
        match number.role {
            Role::Radius => imply(7, &[2.0 * number.value], Some(n)),
            Role::AcrossFlats => imply(8, &[CORNERS_PER_FLATS * number.value], Some(n)),
            Role::Thread => imply(9, &[Thread::of(number.value).clearance_hole], Some(n)),
            _ => {}
        }
    }
    if let Some((n, number)) = numbers().find(|(_, number)| number.role == Role::Thread) {
        let thread = Thread::of(number.value);
        let hexagon =
            [thread.hexagon, thread.hexagon * CORNERS_PER_FLATS, thread.hexagon_head_height, thread.nut_height];
        let others = [thread.cap_head, thread.socket, thread.washer, thread.washer_thickness, thread.counterbore()];
        imply(10, &[&hexagon[..], &others, &thread.button_head(), &thread.countersunk_head()].concat(), Some(n));
    }
    values.truncate(VALUES);
    values
}

fn measured(site: &Site) -> Vec<Option<f64>> {
    let mut round =
        site.selected.iter().filter(|group| group.is(SurfaceKind::Cylinder) || group.is(SurfaceKind::Sphere));
    let (first, second) = (round.next(), round.next());
    let holes = site.holes.iter().map(|hole| hole.push(0.0)).collect::<Bounds>().size();
    let coaxial = site.others.iter().find(|group| {
        group.is(SurfaceKind::Cylinder) && group.axis() == Some(2) && group.reach_of(&Default::default()) < 0.1
    });
    let mut sizes = vec![
        first.map(|group| group.diameter()),
        first.map(|group| group.bounds.size().dot(&group.surface.axis.abs())),
        second.map(|group| group.diameter()),
        coaxial.map(|group| group.diameter()),
        site.hole_diameter,
        site.hole_diameter.and_then(Thread::for_hole).map(|thread| thread.clearance_hole),
    ];
    sizes.extend([holes.x, holes.y].map(Some));
    sizes.extend(site.selection().size().iter().chain(&site.whole.size()).map(|&size| Some(size)));
    sizes
}
