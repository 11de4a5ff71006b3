//! The results of `faces`, `contacts` and `knit`.

use std::ffi::c_char;

use cadreview_protocol::result::{ContactList, FaceEntry, FaceList, Knitted, KnittedPart};

use super::installation::cadreview_device;
use super::{Store, UNKNOWN, read};
use crate::outcome::Outcome;

#[repr(C)]
pub enum cadreview_surface {
    Freeform = 0,
    Plane = 1,
    Cylinder = 2,
    Cone = 3,
    Sphere = 4,
    Torus = 5,
}

#[repr(C)]
pub struct cadreview_face {
    pub face: usize,
    pub r#type: cadreview_surface,
    /// Whether a round face is a hole or a socket.
    pub hollow: bool,
    pub area_mm2: f64,
    /// Of its box, along the file's axes.
    pub size: [f64; 3],
    /// A point on the face, and the outward normal there.
    pub point: [f64; 3],
    pub normal: [f64; 3],
    /// Of a cylinder or a sphere.
    pub diameter: f64,
}

#[repr(C)]
pub struct cadreview_faces {
    pub name: *const c_char,
    pub volume_mm3: f64,
    pub faces: *const *const cadreview_face,
    pub face_count: usize,
    /// The picture's file, and the faces whose numbers it does not show.
    pub picture: *const c_char,
    pub hidden: *const usize,
    pub hidden_count: usize,
}

/// Solids are numbered across the files, in the order given.
#[repr(C)]
pub struct cadreview_solid {
    pub solid: usize,
    pub file: *const c_char,
    pub name: *const c_char,
    pub face_count: usize,
}

/// Two faces that touch. `solid_a` is the earlier solid.
#[repr(C)]
pub struct cadreview_contact {
    pub solid_a: usize,
    pub face_a: usize,
    pub solid_b: usize,
    pub face_b: usize,
    pub area_mm2: f64,
    pub gap_mm: f64,
}

/// Two solids that share volume.
#[repr(C)]
pub struct cadreview_interference {
    pub solid_a: usize,
    pub solid_b: usize,
    pub volume_mm3: f64,
}

#[repr(C)]
pub struct cadreview_contacts {
    pub solids: *const *const cadreview_solid,
    pub solid_count: usize,
    pub contacts: *const *const cadreview_contact,
    pub contact_count: usize,
    pub interferences: *const *const cadreview_interference,
    pub interference_count: usize,
}

/// How a new part meets one of the selected faces.
#[repr(C)]
pub struct cadreview_face_contact {
    pub face: usize,
    pub gap_mm: f64,
    pub area_mm2: f64,
}

#[repr(C)]
pub struct cadreview_part {
    /// Its file, or else its STEP text.
    pub file: *const c_char,
    pub step: *const c_char,
    /// Across the selected face or axis, and then along its normal or axis.
    pub size: [f64; 3],
    pub volume_mm3: f64,
    pub overlap_mm3: f64,
    /// Whether no straight move that was tried takes it off the given part.
    pub captive: bool,
    pub contacts: *const *const cadreview_face_contact,
    pub contact_count: usize,
    /// What the prompt or the selection asked for and did not get.
    pub unmet: *const *const c_char,
    pub unmet_count: usize,
    /// Those of an OpenSCAD file.
    pub parameters: *const *const c_char,
    pub parameter_count: usize,
}

#[repr(C)]
pub struct cadreview_knit {
    /// Best first. There may be none.
    pub parts: *const *const cadreview_part,
    pub part_count: usize,
    /// Why there is no part, or fewer than were asked for.
    pub reason: *const c_char,
    pub clearance_mm: f64,
    pub device: cadreview_device,
    pub timed_out: bool,
}

fn face(_: &mut Store, face: FaceEntry) -> cadreview_face {
    let FaceEntry { face, kind, area_mm2, size, point, normal, diameter, hollow } = face;
    let r#type = match &*kind {
        "plane" => cadreview_surface::Plane,
        "cylinder" => cadreview_surface::Cylinder,
        "cone" => cadreview_surface::Cone,
        "sphere" => cadreview_surface::Sphere,
        "torus" => cadreview_surface::Torus,
        _ => cadreview_surface::Freeform,
    };
    cadreview_face { face, r#type, hollow, area_mm2, size, point, normal, diameter: diameter.unwrap_or(UNKNOWN) }
}

fn faces(store: &mut Store, list: FaceList) -> cadreview_faces {
    cadreview_faces {
        name: store.text(list.name),
        volume_mm3: list.volume_mm3,
        face_count: list.faces.len(),
        faces: store.records(list.faces, face),
        picture: store.optional_text(list.picture),
        hidden_count: list.hidden.len(),
        hidden: store.array(list.hidden),
    }
}

fn contacts(store: &mut Store, list: ContactList) -> cadreview_contacts {
    cadreview_contacts {
        solid_count: list.solids.len(),
        solids: store.records(list.solids, |store, solid| cadreview_solid {
            solid: solid.solid,
            file: store.text(solid.file),
            name: store.text(solid.name),
            face_count: solid.faces,
        }),
        contact_count: list.contacts.len(),
        contacts: store.records(list.contacts, |_, contact| cadreview_contact {
            solid_a: contact.a.solid,
            face_a: contact.a.face,
            solid_b: contact.b.solid,
            face_b: contact.b.face,
            area_mm2: contact.area_mm2,
            gap_mm: contact.gap_mm,
        }),
        interference_count: list.interferences.len(),
        interferences: store.records(list.interferences, |_, shared| cadreview_interference {
            solid_a: shared.a,
            solid_b: shared.b,
            volume_mm3: shared.volume_mm3,
        }),
    }
}

fn part(store: &mut Store, part: KnittedPart) -> cadreview_part {
    let parameters = part.parameters.unwrap_or_default();
    cadreview_part {
        file: store.optional_text(part.file),
        step: store.optional_text(part.step),
        size: part.size,
        volume_mm3: part.volume_mm3,
        overlap_mm3: part.overlap_mm3,
        captive: part.captive,
        contact_count: part.contacts.len(),
        contacts: store.records(part.contacts, |_, contact| cadreview_face_contact {
            face: contact.face,
            gap_mm: contact.gap_mm,
            area_mm2: contact.area_mm2,
        }),
        unmet_count: part.unmet.len(),
        unmet: store.texts(part.unmet),
        parameter_count: parameters.len(),
        parameters: store.texts(parameters),
    }
}

fn knit(store: &mut Store, knit: Knitted) -> cadreview_knit {
    cadreview_knit {
        part_count: knit.parts.len(),
        parts: store.records(knit.parts, part),
        reason: store.optional_text(knit.reason),
        clearance_mm: knit.clearance_mm,
        device: knit.device.into(),
        timed_out: knit.timed_out,
    }
}

/// What a faces job found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_faces(result: *const Outcome) -> *const cadreview_faces {
    // SAFETY: the header's rules.
    unsafe { read(result, faces) }
}

/// What a contacts job found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_contacts(result: *const Outcome) -> *const cadreview_contacts {
    // SAFETY: the header's rules.
    unsafe { read(result, contacts) }
}

/// What a knit made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_knit(result: *const Outcome) -> *const cadreview_knit {
    // SAFETY: the header's rules.
    unsafe { read(result, knit) }
}
