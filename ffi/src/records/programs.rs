//! The results of `render`, `blocks` and `inputs`.

use std::ffi::c_char;

use cadreview_protocol::result::{Block, BlockList, InputList, Measures, Message, Rendered};

use super::{Store, UNKNOWN, read};
use crate::outcome::Outcome;

/// Something that a program printed with `echo`, or a warning about it.
#[repr(C)]
pub struct cadreview_message {
    pub warning: bool,
    pub text: *const c_char,
}

#[repr(C)]
pub struct cadreview_render {
    pub file: *const c_char,
    /// Whether the model is 2D. It then lies at z = 0, and has an area and outlines, not a volume and triangles.
    pub flat: bool,
    pub min: [f64; 3],
    pub max: [f64; 3],
    pub volume_mm3: f64,
    pub triangles: usize,
    pub area_mm2: f64,
    pub outlines: usize,
    pub messages: *const *const cadreview_message,
    pub message_count: usize,
}

/// A top-level statement, or a run of top-level assignments.
#[repr(C)]
pub struct cadreview_block {
    pub block: usize,
    /// Such as "module".
    pub kind: *const c_char,
    pub name: *const c_char,
    pub line: usize,
    pub end_line: usize,
    /// Its bytes in the file, counted from 0.
    pub start: usize,
    pub end: usize,
}

#[repr(C)]
pub struct cadreview_blocks {
    pub file: *const c_char,
    pub blocks: *const *const cadreview_block,
    pub block_count: usize,
}

/// A reference that a comment on this line of the program names.
#[repr(C)]
pub struct cadreview_named_reference {
    pub file: *const c_char,
    pub line: usize,
}

#[repr(C)]
pub struct cadreview_inputs {
    /// The model and all that it may include, use or import, whether or not they exist.
    pub files: *const *const c_char,
    pub file_count: usize,
    pub references: *const *const cadreview_named_reference,
    pub reference_count: usize,
    /// The overlay that the program includes.
    pub overlay: *const c_char,
}

fn message(store: &mut Store, message: Message) -> cadreview_message {
    let (Message::Echo(text) | Message::Warning(text)) = &message;
    cadreview_message { warning: matches!(message, Message::Warning(_)), text: store.text(text) }
}

fn render(store: &mut Store, render: Rendered) -> cadreview_render {
    let (min, max, solid, flat) = match render.measures {
        Measures::Solid { min, max, volume_mm3, triangles } => (min, max, Some((volume_mm3, triangles)), None),
        Measures::Flat { min, max, area_mm2, outlines } => {
            ([min[0], min[1], 0.0], [max[0], max[1], 0.0], None, Some((area_mm2, outlines)))
        }
    };
    let [(volume_mm3, triangles), (area_mm2, outlines)] = [solid, flat].map(|known| known.unwrap_or((UNKNOWN, 0)));
    cadreview_render {
        file: store.text(render.file),
        flat: flat.is_some(),
        min,
        max,
        volume_mm3,
        triangles,
        area_mm2,
        outlines,
        message_count: render.messages.len(),
        messages: store.records(render.messages, message),
    }
}

fn block(store: &mut Store, block: Block) -> cadreview_block {
    let Block { block, kind, name, line, end_line, start, end } = block;
    cadreview_block { block, kind: store.text(kind), name: store.text(name), line, end_line, start, end }
}

fn blocks(store: &mut Store, list: BlockList) -> cadreview_blocks {
    cadreview_blocks {
        file: store.text(list.file),
        block_count: list.blocks.len(),
        blocks: store.records(list.blocks, block),
    }
}

fn inputs(store: &mut Store, list: InputList) -> cadreview_inputs {
    cadreview_inputs {
        file_count: list.files.len(),
        files: store.texts(list.files.iter().map(|file| file.display().to_string()).collect()),
        reference_count: list.references.len(),
        references: store.records(list.references, |store, reference| cadreview_named_reference {
            file: store.text(reference.file.to_string_lossy()),
            line: reference.line,
        }),
        overlay: store.text(list.overlay.unwrap_or_default().to_string_lossy()),
    }
}

/// What a render made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_render(result: *const Outcome) -> *const cadreview_render {
    // SAFETY: the header's rules.
    unsafe { read(result, render) }
}

/// What a blocks job found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_blocks(result: *const Outcome) -> *const cadreview_blocks {
    // SAFETY: the header's rules.
    unsafe { read(result, blocks) }
}

/// What an inputs job found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_inputs(result: *const Outcome) -> *const cadreview_inputs {
    // SAFETY: the header's rules.
    unsafe { read(result, inputs) }
}
