//! The lines that a picture of a solid should show.

use cadreview_geometry::{Vec2, Vec3};

use crate::raster::Raster;
use crate::{Camera, Edge, Surface, section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A line drawing with its hidden edges.
    SeeThrough,
    /// A line drawing without them.
    Opaque,
    Shaded,
}

/// What a picture shows of a solid.
#[derive(Clone, Copy, Debug)]
pub struct Convention {
    pub style: Style,
    /// Whether the edges between tangent faces may be drawn.
    pub tangents: bool,
    /// For a section in a parallel view: all that lies further toward the eye than this is cut away.
    pub cut: Option<f64>,
}

impl From<Style> for Convention {
    fn from(style: Style) -> Self {
        Convention { style, tangents: false, cut: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Some programs would draw it: it explains a line, and is not missed.
    Possible,
    /// Good for finding the camera, but a slight turn could take it away.
    Likely,
    Certain,
}

/// A short piece of an edge in a picture.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// Equal for a piece of a section's outline, which runs across a triangle.
    pub ends: [u32; 2],
    pub faces: [u32; 2],
    /// The middle's share of the way between those vertices.
    pub along: f64,
    pub pixel: Vec2,
    pub heading: Vec2,
    /// In pixels.
    pub length: f64,
    pub role: Role,
    /// Whether it is seen only because it lies right behind an outline, or too near one to tell.
    pub behind: bool,
}

/// Cosines of 35°, 29° and 19°. Drawing programs put the limit of a crease between 20° and 30°.
const SHARP: f64 = 0.819;
const CREASED: f64 = 0.875;
const BENT: f64 = 0.945;
/// A face within half a degree of edge-on may count as facing either way.
const EDGE_ON: f64 = 0.008;
/// A step in `shade` that shows on any usual colour.
const VISIBLE_STEP: f64 = 0.1;
/// A face with less `shade` may vanish against a dark background.
const DARKEST_ON_DARK: f64 = 0.3;
/// The line on which OpenSCAD's two lamps lie, in the camera's frame.
const LAMP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

/// Brightness under OpenSCAD's lamps, for a normal in the camera's frame.
pub(crate) fn shade(normal: &Vec3) -> f64 {
    shade_under(&LAMP, normal)
}

#[inline]
fn shade_under(lamp: &Vec3, normal: &Vec3) -> f64 {
    (0.2 + normal.dot(lamp).abs() / 3f64.sqrt()).min(1.0)
}

/// Strokes about `spacing` pixels long, of role `least` or better.
///
/// With `Role::Possible` every edge is covered whole. Otherwise the strokes are an even sample,
/// each standing for `spacing` pixels, and short edges may have none.
pub fn strokes(
    surface: &Surface,
    camera: &Camera,
    convention: impl Into<Convention>,
    spacing: f64,
    least: Role,
) -> Vec<Stroke> {
    let Convention { style, tangents, cut } = convention.into();
    let cut = cut.map(|cut| camera.project(&(camera.rotation.row(2).transpose() * cut)).z);
    let projected: Vec<Vec3> = surface.mesh.vertices.iter().map(|v| camera.project(v)).collect();
    let raster =
        (style != Style::SeeThrough).then(|| Raster::behind(&surface.mesh, &projected, (spacing / 3.0).max(1.0), cut));
    let lamp = camera.rotation.tr_mul(&LAMP);
    let longest = 8.0 * camera.radius * camera.scale;
    let mut found = Vec::new();
    let mut owed = spacing / 2.0;
    let edges = surface.edges.iter().filter_map(|edge| {
        let role = role_of(surface, camera, &lamp, style, edge).or((tangents && edge.seam).then_some(Role::Possible))?;
        (role >= least).then(|| (edge.ends, edge.faces, edge.ends.map(|v| projected[v as usize]), role))
    });
    let outline = cut.into_iter().flat_map(|cut| section::outline(&surface.mesh, &projected, cut));
    for (ends, faces, [a, b], role) in edges.chain(outline.map(|(t, ends)| ([0; 2], [t; 2], ends, Role::Certain))) {
        let length = (b - a).xy().norm();
        if !(length > 1e-6 && length < longest.max(4096.0)) {
            continue;
        }
        let (first, piece, count) = if least == Role::Possible {
            let count = (length / spacing) as usize + 1;
            (length / count as f64 / 2.0, length / count as f64, count)
        } else {
            let (first, count) = (owed, ((length - owed) / spacing + 1.0) as usize);
            owed += count as f64 * spacing - length;
            (first, spacing, count)
        };
        let heading = (b - a).xy() / length;
        let [zoom_a, zoom_b] = [a, b].map(|p| 1.0 + camera.perspective * p.z / camera.scale);
        for share in (0..count).map(|i| (first + i as f64 * piece) / length) {
            let at = a.lerp(&b, share);
            let on_cut = ends[0] == ends[1];
            if !on_cut && cut.is_some_and(|cut| at.z > cut) {
                continue;
            }
            let raster = raster.as_ref().filter(|_| !on_cut);
            let seen = raster.map_or(Some((role, false)), |r| seen_as(r, surface, &lamp, style, &at, &heading));
            if let Some((role, behind)) =
                seen.map(|(seen, behind)| (seen.min(role), behind)).filter(|seen| seen.0 >= least)
            {
                let along = share * zoom_b / (share * zoom_b + (1.0 - share) * zoom_a);
                found.push(Stroke { ends, faces, along, pixel: at.xy(), heading, length: piece, role, behind });
            }
        }
    }
    found
}

/// The most that an edge can be in this view, were nothing in front of it.
fn role_of(surface: &Surface, camera: &Camera, lamp: &Vec3, style: Style, edge: &Edge) -> Option<Role> {
    if edge.doubtful {
        return Some(Role::Possible);
    }
    let eye = camera.toward_eye(&surface.mesh.vertices[edge.ends[0] as usize]);
    let normals = edge.faces.map(|f| surface.normals[f as usize]);
    let [m, n] = normals.map(|normal| normal.dot(&eye));
    let (outline, grazing) = (m * n < 0.0, m.abs().min(n.abs()) < EDGE_ON);
    if style != Style::SeeThrough && m.max(n) < -EDGE_ON {
        None
    } else if let Some(role) = role_on_smooth(surface, edge, &eye, outline || grazing) {
        role
    } else if edge.flatness < SHARP || outline && (!grazing || style == Style::Shaded) {
        Some(Role::Certain)
    } else if edge.flatness < CREASED || outline {
        Some(Role::Likely)
    } else if style == Style::Shaded {
        let [p, q] = [shade_under(lamp, &normals[0]), shade_under(lamp, &normals[1])];
        Some(if (p - q).abs() > VISIBLE_STEP { Role::Likely } else { Role::Possible })
    } else {
        (edge.flatness < BENT || grazing).then_some(Role::Possible)
    }
}

/// For an edge of a B-rep across which the true surface is smooth. Thin triangles fold where that surface does not.
fn role_on_smooth(surface: &Surface, edge: &Edge, eye: &Vec3, folds: bool) -> Option<Option<Role>> {
    let [m, n] = [*surface.true_normals.get(edge.faces[0] as usize)?, surface.true_normals[edge.faces[1] as usize]];
    if edge.seam && m.dot(&n) < SHARP {
        return None;
    }
    let ([a, b], normal) = (surface.ends(edge), (m + n).normalize());
    let seen = (b - a) - eye * (b - a).dot(eye);
    let is_outline = m.dot(eye) * n.dot(eye) < 0.0 && seen.dot(&normal).abs() < 0.15 * seen.norm();
    Some(folds.then_some(if is_outline { Role::Certain } else { Role::Possible }))
}

/// What the faces on either side of a point leave of the line through it, and whether one of them lies in front.
fn seen_as(
    raster: &Raster,
    surface: &Surface,
    lamp: &Vec3,
    style: Style,
    at: &Vec3,
    heading: &Vec2,
) -> Option<(Role, bool)> {
    let across = Vec2::new(-heading.y, heading.x) * raster.step * 0.8;
    let faces_at = |away: f64| [raster.face_at(&(at.xy() + across * away)), raster.face_at(&(at.xy() - across * away))];
    let (sides, hides) = (faces_at(1.0), |side: Option<usize>| side.is_some_and(|face| raster.hides(face, at)));
    let hidden = [hides(sides[0]), hides(sides[1])];
    if hidden == [true; 2] {
        return None;
    }
    let shade_of = |side: Option<usize>| Some(shade_under(lamp, &surface.normals[side?]));
    let steps = |[left, right]: [Option<usize>; 2]| match [shade_of(left), shade_of(right)] {
        [Some(left), Some(right)] => (left - right).abs() > VISIBLE_STEP,
        [None, None] => false,
        [Some(only), None] | [None, Some(only)] => only > DARKEST_ON_DARK,
    };
    // A face less than a pixel wide comes out as dashes, or not at all.
    let shows = style != Style::Shaded || steps(sides) && steps(faces_at(2.0));
    Some((if shows { Role::Certain } else { Role::Possible }, hidden != [false; 2] || sides == [None; 2]))
}
