//! Cuts pairs from a real assembly, fits one part of each with features, and words it.

use cadreview_brep::Solid;
use cadreview_brep::contacts::{Contact, TOLERANCE, contacts, interferences};
use cadreview_engine::jobs::dataset::{Split, Store, create_folder};
use cadreview_engine::output::write_atomically;
use cadreview_geometry::Body;
use cadreview_knit::Site;
use cadreview_samples::{Sample, described, fitted};
use cadreview_task::{Error, Result};
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::sources::Assembly;
use crate::case::Case;
use crate::knit::given::{DEFLECTION, groups, regions, scene};

const MOST_MATE_FACES: usize = 150;
const MOST_SELECTED: usize = 12;
const LEAST_FIT: f64 = 0.8;
const MOST_OVERLAP: f64 = 0.01;
const WORDINGS: u64 = 24;
/// One object in so many is for validation.
const VALIDATION_SHARE: u8 = 10;

fn digest(text: &str) -> [u8; 8] {
    Sha256::digest(text).as_chunks().0[0]
}

/// The same for every copy of an object, in any pose and any assembly.
fn identity(solid: &Solid) -> Result<String> {
    Ok(format!("{:.3e} {:.3e}", solid.shape.volume()?, solid.shape.area()?))
}

pub fn add(assembly: &Assembly, store: &Store) -> Result<()> {
    let name = format!("real-{}", hex::encode(digest(&assembly.key)));
    if store.keeps(Split::Train, &name) {
        return Ok(());
    }
    // The mark outlives a crash or a hang in OpenCASCADE, so that the next run gets past this assembly.
    let (folder, skip) = (store.folder(Split::Train), |cause: &str| {
        store.built.lock().skipped.push(format!("{}: {cause}", assembly.key))
    });
    let mark = folder.join(format!("{name}.started"));
    let starts = std::fs::read(&mark).map_or(0, |marks| marks.len());
    if starts >= 2 {
        skip(&format!("two runs stopped in it; delete {} to try again", mark.display()));
        return Ok(());
    }
    create_folder(&folder)?;
    write_atomically(&mark, &vec![b'+'; starts + 1])?;
    let samples = assembly.solids().and_then(|solids| samples(&solids, &name, store));
    let _ = std::fs::remove_file(&mark);
    match samples {
        Ok([train, validation]) => {
            store.write(Split::Validation, &name, validation.into_iter())?;
            store.write(Split::Train, &name, train.into_iter())
        }
        Err(Error { message, .. }) => {
            skip(&message);
            Ok(())
        }
    }
}

/// For training and for validation.
fn samples(solids: &[Solid], name: &str, store: &Store) -> Result<[Vec<Sample>; 2]> {
    let all = solids.iter().collect_vec();
    let identities: Vec<String> = solids.iter().map(identity).try_collect()?;
    let found = contacts(&all, TOLERANCE, &|_, _| {})?;
    let touching = found.iter().into_group_map_by(|contact| contact.pair.map(|place| place.solid));
    let directed = touching.iter().sorted_by_key(|(pair, _)| **pair).cartesian_product([0, 1]);
    let different = directed
        .unique_by(|((pair, contacts), side)| (&identities[pair[*side]], &identities[pair[1 - side]], contacts.len()));
    let mut samples = [Vec::new(), Vec::new()];
    for ((pair, contacts), side) in different {
        let [part, mate] = [pair[side], pair[1 - side]];
        let held_out = digest(&identities[mate])[0].is_multiple_of(VALIDATION_SHARE);
        let Ok(Some((case, worded))) = cut_pair([&solids[part], &solids[mate]], contacts, side) else { continue };
        let case = Case { kind: if held_out { "validation" } else { "train" }.into(), ..case };
        case.write(
            &store.folder(Split::Pairs).join(format!("{name}-{}-{}", part + 1, mate + 1)),
            [&solids[part].shape, &solids[mate].shape],
        )?;
        store.built.lock().pairs += 1;
        samples[usize::from(held_out)].extend(worded);
    }
    Ok(samples)
}

fn cut_pair([part, mate]: [&Solid; 2], contacts: &[&Contact], side: usize) -> Result<Option<(Case, Vec<Sample>)>> {
    let labels = super::labelled(contacts, side);
    if mate.faces.len() > MOST_MATE_FACES || labels.faces.len() > MOST_SELECTED {
        return Ok(None);
    }
    if interferences(&[part, mate], TOLERANCE)?.first().map_or(0.0, |found| found.volume)
        > MOST_OVERLAP * mate.shape.volume()?
    {
        return Ok(None);
    }
    let (faces, part_regions) = (labels.faces.iter().map(|number| number - 1).collect_vec(), regions(part)?);
    let (mut samples, mut case) = (Vec::new(), None);
    // The frame, and so the fit, depends on whether `near` is given.
    for near in [Some(labels.near.into()), None] {
        let scene = scene(part, &faces, near, 0.0)?;
        let frame = scene.site.frame;
        let body = Body::new(mate.mesh(DEFLECTION)?.transformed(&frame.from_world()));
        let spots = scene.seats.iter().flat_map(|seat| seat.spots.iter().copied()).collect_vec();
        let (target, fit) = fitted(&body, &groups(mate, &frame)?, &scene.borrowed, &spots);
        if fit < LEAST_FIT || (target.envelope().size() - body.bounds.size()).amax() > 0.05 * body.bounds.diagonal() {
            continue;
        }
        let wording = |seed: u64| {
            described(
                &target,
                [&mate.name, &part.name],
                (seed << 32) + mate.faces.len() as u64 * 1000 + faces[0] as u64,
            )
        };
        for seed in 0..WORDINGS / 2 {
            let [sized, plain] = wording(seed * 2 + u64::from(near.is_some()));
            let prompt = if seed % 6 < if near.is_some() { 5 } else { 2 } { sized } else { plain };
            samples.push(Sample {
                site: Site::new(&part_regions, &faces, near),
                target: target.clone(),
                prompt,
                addends: Vec::new(),
            });
        }
        case.get_or_insert_with(|| (wording(0), target.features.clone(), frame.to_world().transpose().into()));
    }
    Ok(case
        .map(|([sized, plain], features, placement)| (Case { sized, plain, features, placement, ..labels }, samples)))
}
