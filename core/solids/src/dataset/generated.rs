//! Generated pairs as B-reps, in arbitrary poses.

use cadreview_brep::Solid;
use cadreview_brep::contacts::{TOLERANCE, contacts};
use cadreview_engine::jobs::dataset::{Split, Store};
use cadreview_geometry::{Mat4, Vec3};
use cadreview_knit::Program;
use cadreview_samples::generate;
use cadreview_task::Result;
use fastrand::Rng;
use itertools::Itertools;

use crate::case::{CASE, Case};
use crate::knit::build::build;

/// A generated part may come out in several pieces, and is then drawn again.
const TRIES: usize = 16;

pub fn write_pair(number: usize, store: &Store) -> Result<()> {
    let folder = store.folder(Split::Pairs).join(format!("generated-{:x}", store.seed(Split::Pairs, number)));
    if folder.join(CASE).exists() {
        return Ok(());
    }
    if let Some((case, [part, mate])) =
        (0..TRIES).find_map(|attempt| posed(store.seed(Split::Pairs, number * TRIES + attempt)))
    {
        case.write(&folder, [&part.shape, &mate.shape])?;
        store.built.lock().pairs += 1;
    }
    Ok(())
}

fn posed(seed: u64) -> Option<(Case, [Solid; 2])> {
    let (pair, mut rng) = (generate(seed), Rng::with_seed(seed));
    let mut random = |reach: f64| Vec3::from_fn(|_, _| (2.0 * rng.f64() - 1.0) * reach);
    let pose = Mat4::new_translation(&random(100.0)) * Mat4::new_rotation(random(3.0));
    let solid = |program: &Program| {
        let shape =
            build(&program.pieces(&pair.borrowed), &pose).ok()?.solids().ok()?.into_iter().exactly_one().ok()?;
        // Faces are numbered as they will be read.
        cadreview_brep::read("pair".as_ref(), shape.to_step().ok()?.as_bytes())
            .ok()?
            .pop()
            .filter(|solid| solid.shape.is_valid())
    };
    let [part, mate] = [solid(&pair.given)?, solid(&pair.target)?];
    let found = contacts(&[&part, &mate], TOLERANCE, &|_, _| {}).ok().filter(|found| !found.is_empty())?;
    let labels = super::labelled(&found.iter().collect_vec(), 0);
    let (kind, features) = (pair.kind.into(), pair.target.features);
    Some((
        Case { kind, plain: pair.plain, sized: pair.sized, features, placement: pose.transpose().into(), ..labels },
        [part, mate],
    ))
}
