//! The result of a review.

use std::ffi::c_char;
use std::ptr::null;

use cadreview_protocol::result::{
    Change, Dimension, Finding, Reference, Reviewed, Setting, Status, Verdict, View, ViewKind,
};

use super::{Store, UNKNOWN, read};
use crate::outcome::Outcome;

#[repr(C)]
pub enum cadreview_verdict {
    /// No difference shows in these references, down to `resolution_mm`.
    Match = 0,
    /// The model differs, and with all edits applied it was rebuilt and matches.
    Fixed = 1,
    /// Differences remain.
    Differs = 2,
    /// The references could not be lined up with the model.
    Inconclusive = 3,
}

/// What a finding is about, which decides the fields that it fills.
#[repr(C)]
pub enum cadreview_subject {
    Program = 0,
    Solid = 1,
    /// A solid that the host rebuilds from parameters.
    Design = 2,
}

#[repr(C)]
pub enum cadreview_finding_type {
    /// Only `type_name` tells, as when the host gave a parameter a type of its own.
    Other = 0,
    Primitive = 1,
    Rotation = 2,
    Position = 3,
    Size = 4,
    Constant = 5,
    Logic = 6,
    MissingBlock = 7,
    RedundantBlock = 8,
    Geometry = 9,
}

#[repr(C)]
pub enum cadreview_view_kind {
    /// It was not lined up with the model, and is left out.
    Unknown = 0,
    Projection = 1,
    Section = 2,
    Detail = 3,
    Pictorial = 4,
}

#[repr(C)]
pub enum cadreview_check {
    NotChecked = 0,
    Agrees = 1,
    Disagrees = 2,
}

/// Replaces the bytes from `start` up to `end`, counted from 0, in the file as it was reviewed.
#[repr(C)]
pub struct cadreview_edit {
    pub start: usize,
    pub end: usize,
    pub text: *const c_char,
}

#[repr(C)]
pub struct cadreview_finding {
    pub subject: cadreview_subject,
    pub r#type: cadreview_finding_type,
    /// Such as "missing_block".
    pub type_name: *const c_char,
    pub feedback: *const c_char,
    /// From 0 to 1.
    pub confidence: f64,
    /// Changes that fit as well and are never applied. Each has only its subject, type, lines and edits or values.
    pub alternatives: *const *const cadreview_finding,
    pub alternative_count: usize,
    /// In a program: the code at fault. `end_column` is one past its last character.
    pub file: *const c_char,
    pub block: usize,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    /// In a program: the text of those lines.
    pub source: *const c_char,
    /// In a program: the repair, and the same as unified hunks.
    pub edits: *const *const cadreview_edit,
    pub edit_count: usize,
    pub diff: *const c_char,
    /// On a solid or a design: the faces at fault, and a point on the model.
    pub faces: *const usize,
    pub face_count: usize,
    pub point: [f64; 3],
    /// On a solid or a design: the value that it has, and the one that it should have.
    pub measured: f64,
    pub expected: f64,
    /// In a design: what to set to `expected`.
    pub feature: *const c_char,
    pub parameter: *const c_char,
}

/// One view of a drawing.
#[repr(C)]
pub struct cadreview_view {
    pub page: usize,
    /// Its number on its page, largest first.
    pub view: usize,
    pub kind: cadreview_view_kind,
    pub hidden_lines: bool,
    /// Left, top, right and bottom, on the paper.
    pub area: [f64; 4],
    /// The direction, in the model, from which it is seen.
    pub from: [f64; 3],
    /// The paper's millimetres for each of the part's.
    pub scale: f64,
    pub agreement: f64,
}

#[repr(C)]
pub struct cadreview_reference {
    pub file: *const c_char,
    /// Such as "drawing".
    pub kind: *const c_char,
    /// From 0 to 1.
    pub agreement: f64,
    pub views: *const *const cadreview_view,
    pub view_count: usize,
}

/// A drawing's dimension, held against the model as it is.
#[repr(C)]
pub struct cadreview_dimension {
    pub file: *const c_char,
    pub page: usize,
    pub view: usize,
    pub text: *const c_char,
    pub status: cadreview_check,
    pub expected: f64,
    /// How far below and above `expected` the drawing allows.
    pub tolerance: [f64; 2],
    /// What its line measures, if that is not what is written.
    pub drawn: f64,
    pub measured: f64,
    /// What the edited model measures, if that differs.
    pub fixed: f64,
    /// Why it was not checked, or how a count falls short.
    pub note: *const c_char,
}

/// A page, a picture or one side of a shape, with the model laid over it.
#[repr(C)]
pub struct cadreview_close_up {
    pub title: *const c_char,
    pub svg: *const c_char,
}

#[repr(C)]
pub struct cadreview_review {
    pub verdict: cadreview_verdict,
    pub timed_out: bool,
    /// Why the review is inconclusive, what remains, or what it could not cover.
    pub reason: *const c_char,
    /// The smallest difference that these references would show.
    pub resolution_mm: f64,
    /// Most certain first.
    pub findings: *const *const cadreview_finding,
    pub finding_count: usize,
    pub references: *const *const cadreview_reference,
    pub reference_count: usize,
    pub dimensions: *const *const cadreview_dimension,
    pub dimension_count: usize,
    /// The faces of a solid that no view of a drawing shows.
    pub unseen_faces: *const usize,
    pub unseen_face_count: usize,
    /// The same for a program: the lines of the primitives that make them.
    pub unseen_lines: *const usize,
    pub unseen_line_count: usize,
    pub close_ups: *const *const cadreview_close_up,
    pub close_up_count: usize,
    /// The files that it wrote.
    pub written: *const *const c_char,
    pub written_count: usize,
    /// How often the host was asked to rebuild its design.
    pub rebuilds: usize,
}

fn blank_finding(store: &mut Store, subject: cadreview_subject, type_name: &str) -> cadreview_finding {
    let empty = store.text("");
    cadreview_finding {
        subject,
        r#type: match type_name {
            "primitive" => cadreview_finding_type::Primitive,
            "rotation" => cadreview_finding_type::Rotation,
            "position" => cadreview_finding_type::Position,
            "size" => cadreview_finding_type::Size,
            "constant" => cadreview_finding_type::Constant,
            "logic" => cadreview_finding_type::Logic,
            "missing_block" => cadreview_finding_type::MissingBlock,
            "redundant_block" => cadreview_finding_type::RedundantBlock,
            "geometry" => cadreview_finding_type::Geometry,
            _ => cadreview_finding_type::Other,
        },
        type_name: store.text(type_name),
        feedback: empty,
        confidence: UNKNOWN,
        alternatives: null(),
        alternative_count: 0,
        file: empty,
        block: 0,
        line: 0,
        column: 0,
        end_line: 0,
        end_column: 0,
        source: empty,
        edits: null(),
        edit_count: 0,
        diff: empty,
        faces: null(),
        face_count: 0,
        point: [UNKNOWN; 3],
        measured: UNKNOWN,
        expected: UNKNOWN,
        feature: empty,
        parameter: empty,
    }
}

fn change(store: &mut Store, change: Change) -> cadreview_finding {
    cadreview_finding {
        file: store.text(change.file),
        block: change.block,
        line: change.line,
        end_line: change.end_line,
        edit_count: change.edits.len(),
        edits: store.records(change.edits, |store, edit| cadreview_edit {
            start: edit.start,
            end: edit.end,
            text: store.text(edit.text),
        }),
        diff: store.text(change.diff),
        ..blank_finding(store, cadreview_subject::Program, &change.kind)
    }
}

fn setting(store: &mut Store, setting: Setting) -> cadreview_finding {
    cadreview_finding {
        measured: setting.measured,
        expected: setting.expected,
        feature: store.text(setting.feature),
        parameter: store.text(setting.parameter),
        ..blank_finding(store, cadreview_subject::Design, &setting.kind)
    }
}

fn finding(store: &mut Store, finding: Finding) -> cadreview_finding {
    match finding {
        Finding::Program(found) => cadreview_finding {
            feedback: store.text(found.feedback),
            confidence: found.confidence,
            alternative_count: found.alternatives.len(),
            alternatives: store.records(found.alternatives, change),
            column: found.column,
            end_column: found.end_column,
            source: store.text(found.source),
            ..change(store, found.change)
        },
        Finding::Design(found) => cadreview_finding {
            feedback: store.text(found.feedback),
            confidence: found.confidence,
            alternative_count: found.alternatives.len(),
            alternatives: store.records(found.alternatives, setting),
            face_count: found.faces.len(),
            faces: store.array(found.faces),
            point: found.point,
            ..setting(store, found.setting)
        },
        Finding::Solid(found) => cadreview_finding {
            feedback: store.text(found.feedback),
            confidence: found.confidence,
            face_count: found.faces.len(),
            faces: store.array(found.faces),
            point: found.point,
            measured: found.measured.unwrap_or(UNKNOWN),
            expected: found.expected.unwrap_or(UNKNOWN),
            ..blank_finding(store, cadreview_subject::Solid, &found.kind)
        },
    }
}

fn view(_: &mut Store, view: View) -> cadreview_view {
    cadreview_view {
        page: view.page,
        view: view.view,
        kind: match view.kind {
            ViewKind::Unknown => cadreview_view_kind::Unknown,
            ViewKind::Projection => cadreview_view_kind::Projection,
            ViewKind::Section => cadreview_view_kind::Section,
            ViewKind::Detail => cadreview_view_kind::Detail,
            ViewKind::Pictorial => cadreview_view_kind::Pictorial,
        },
        hidden_lines: view.hidden_lines,
        area: view.area,
        from: view.from.unwrap_or([UNKNOWN; 3]),
        scale: view.scale.unwrap_or(UNKNOWN),
        agreement: view.agreement.unwrap_or(UNKNOWN),
    }
}

fn reference(store: &mut Store, reference: Reference) -> cadreview_reference {
    cadreview_reference {
        file: store.text(reference.file),
        kind: store.text(reference.kind),
        agreement: reference.agreement,
        view_count: reference.views.len(),
        views: store.records(reference.views, view),
    }
}

fn dimension(store: &mut Store, dimension: Dimension) -> cadreview_dimension {
    cadreview_dimension {
        file: store.text(dimension.file),
        page: dimension.page,
        view: dimension.view.unwrap_or(0),
        text: store.text(dimension.text),
        status: match dimension.status {
            Status::NotChecked => cadreview_check::NotChecked,
            Status::Agrees => cadreview_check::Agrees,
            Status::Disagrees => cadreview_check::Disagrees,
        },
        expected: dimension.expected.unwrap_or(UNKNOWN),
        tolerance: dimension.tolerance.unwrap_or([UNKNOWN; 2]),
        drawn: dimension.drawn.unwrap_or(UNKNOWN),
        measured: dimension.measured.unwrap_or(UNKNOWN),
        fixed: dimension.fixed.unwrap_or(UNKNOWN),
        note: store.optional_text(dimension.note),
    }
}

fn review(store: &mut Store, review: Reviewed) -> cadreview_review {
    cadreview_review {
        verdict: match review.verdict {
            Verdict::Match => cadreview_verdict::Match,
            Verdict::Fixed => cadreview_verdict::Fixed,
            Verdict::Differs => cadreview_verdict::Differs,
            Verdict::Inconclusive => cadreview_verdict::Inconclusive,
        },
        timed_out: review.timed_out,
        reason: store.optional_text(review.reason),
        resolution_mm: review.resolution_mm.unwrap_or(UNKNOWN),
        finding_count: review.findings.len(),
        findings: store.records(review.findings, finding),
        reference_count: review.references.len(),
        references: store.records(review.references, reference),
        dimension_count: review.dimensions.len(),
        dimensions: store.records(review.dimensions, dimension),
        unseen_face_count: review.unseen_faces.len(),
        unseen_faces: store.array(review.unseen_faces),
        unseen_line_count: review.unseen_lines.len(),
        unseen_lines: store.array(review.unseen_lines),
        close_up_count: review.close_ups.len(),
        close_ups: store.records(review.close_ups, |store, close_up| cadreview_close_up {
            title: store.text(close_up.title),
            svg: store.text(close_up.svg),
        }),
        written_count: review.written.len(),
        written: store.texts(review.written),
        rebuilds: review.rebuilds.unwrap_or(0),
    }
}

/// What a review found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_review(result: *const Outcome) -> *const cadreview_review {
    // SAFETY: the header's rules.
    unsafe { read(result, review) }
}
