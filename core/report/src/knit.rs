//! The page of a knit.

use cadreview_geometry::{Mat4, Mesh, Vec3};
use cadreview_protocol::result::Knitted;
use cadreview_views::{Camera, Surface, draw};
use maud::html;

use crate::page::{key, number, page, png_address};

const SIZE: (u32, u32) = (560, 440);
const CONTACT: [f64; 3] = [255.0, 150.0, 40.0];

/// The given part and a new one.
pub struct Candidate<'a> {
    /// Each face's triangles, and whether the face is a contact.
    pub solids: [Vec<(&'a Mesh, bool)>; 2],
    /// The way in which the new part comes off.
    pub away: Vec3,
}

/// Seen from the side that `away` points to, or from the other one. The parts stand `apart` times their size apart.
fn picture(candidate: &Candidate, apart: f64, side: f64) -> Vec<u8> {
    let reach = candidate
        .solids
        .iter()
        .flatten()
        .flat_map(|face| &face.0.vertices)
        .copied()
        .collect::<cadreview_geometry::Bounds>()
        .diagonal();
    let (mut mesh, mut colours) = (Mesh::default(), Vec::new());
    for (faces, (colour, shift)) in candidate.solids.iter().zip([(draw::GREY, 0.0), (draw::BLUE, apart * reach)]) {
        for (face, is_contact) in faces {
            mesh.append(face.transformed(&Mat4::new_translation(&(candidate.away * shift))));
            colours.resize(mesh.triangles.len(), if *is_contact { CONTACT } else { colour });
        }
    }
    let camera = Camera::orbiting(&mesh.bounds(), 35.0, 28.0 * side, candidate.away).filling(SIZE, 0.98);
    draw::png(&draw::tinted(&Surface::new(mesh), &Camera { perspective: 0.0, ..camera }, SIZE, |triangle| {
        colours[triangle]
    }))
}

/// There is one candidate for each of the parts.
pub fn knit_page(given: &str, prompt: &str, knitted: &Knitted, candidates: &[Candidate]) -> String {
    let body = html! {
        h1 { span.badge.match[!knitted.parts.is_empty()] { "knit" } (given) }
        p { q { (prompt) } }
        @if let Some(reason) = &knitted.reason { p { (reason) } }
        p { (key("given", "the given part")) (key("new", "the new part")) (key("contact", "faces in contact")) }
        @for ((part, candidate), n) in knitted.parts.iter().zip(candidates).zip(1..) {
            section.candidate {
                h2 { (n) ". " (part.file.as_deref().unwrap_or("candidate")) }
                p {
                    (part.size.map(number).join(" × ")) " mm, " (format!("{:.1}", part.volume_mm3)) " mm³"
                    @if part.captive { ". It cannot be taken off the given part in a straight line." }
                }
                @for unmet in &part.unmet { p { "Not met: " (unmet) } }
                div.pair {
                    @for (caption, apart, side) in [("In place", 0.0, 1.0), ("Apart, from above", 0.55, 1.0), ("Apart, from below", 0.55, -1.0)] {
                        figure { img alt=(caption) src=(png_address(&picture(candidate, apart, side))); figcaption { (caption) } }
                    }
                }
                table {
                    tr { th { "Given face" } th { "Contact, mm²" } th { "Gap, mm" } }
                    @for contact in &part.contacts { tr { td { (contact.face) } td { (number(contact.area_mm2)) } td { (number(contact.gap_mm)) } } }
                }
            }
        }
    };
    page(&format!("Parts that mate with {given}"), body)
}
