//! Labels the contacts among the solids of some files.

use cadreview_brep::contacts::{Place, TOLERANCE, contacts, interferences};
use cadreview_protocol::request::Contacts;
use cadreview_protocol::result::{Contact, ContactList, FaceOfSolid, Interference, SolidEntry};
use cadreview_task::{Code, Error, Progress, Result};

use crate::{files, rounded};

pub fn run(request: &Contacts, progress: Progress) -> Result<ContactList> {
    let tolerance = request.tolerance.unwrap_or(TOLERANCE);
    if tolerance <= 0.0 || request.parts.is_empty() {
        return Err(Error::new(Code::Usage, "contacts needs at least one file, and a tolerance above 0"));
    }
    let (mut owned, mut entries) = (Vec::new(), Vec::new());
    for (n, source) in request.parts.iter().enumerate() {
        progress(0.6 * n as f64 / request.parts.len() as f64, "reading the parts");
        for solid in files::solids(source)? {
            let (file, name) = (source.name().display().to_string(), solid.name.clone());
            entries.push(SolidEntry { solid: entries.len() + 1, file, name, faces: solid.faces.len() });
            if !solid.is_closed() {
                let cause = format!("solid {} is an open shell: some of its faces are missing", entries.len());
                return Err(Error::in_file(Code::BadFile, source.name(), cause));
            }
            owned.push(solid);
        }
    }
    let solids: Vec<_> = owned.iter().collect();
    let numbered = |place: Place| FaceOfSolid { solid: place.solid + 1, face: place.face + 1 };
    let mut found = contacts(&solids, tolerance, &|share, step| progress(0.6 + 0.2 * share, step))?;
    found.sort_by_key(|contact| (contact.pair.map(|place| place.solid), contact.pair));
    let contacts = found.iter().map(|contact| Contact {
        a: numbered(contact.pair[0]),
        b: numbered(contact.pair[1]),
        area_mm2: rounded(contact.patch.area),
        gap_mm: (contact.patch.gap * 1e3).round() / 1e3,
    });
    progress(0.8, "looking for interference");
    let interferences = interferences(&solids, tolerance)?.into_iter().map(|found| Interference {
        a: found.solids[0] + 1,
        b: found.solids[1] + 1,
        volume_mm3: rounded(found.volume),
    });
    Ok(ContactList { solids: entries, contacts: contacts.collect(), interferences: interferences.collect() })
}
