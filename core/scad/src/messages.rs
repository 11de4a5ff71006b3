//! What a program says while it runs.

use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageKind {
    Echo,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub kind: MessageKind,
    /// For an echo, what OpenSCAD prints after `ECHO: `. A warning begins with its file, line and column.
    pub text: String,
}

/// Collects messages up to a limit, then says once that the rest are left out.
#[derive(Default)]
pub(crate) struct Messages {
    pub list: Vec<Message>,
    bytes: usize,
    pub full: bool,
}

impl Messages {
    pub fn push(&mut self, kind: MessageKind, text: String) {
        if self.full {
            return;
        }
        self.bytes += text.len();
        self.full = self.list.len() == limits::MESSAGES || self.bytes > limits::MESSAGE_BYTES;
        self.list.push(if self.full {
            Message { kind: MessageKind::Warning, text: "too many messages; the rest are left out".to_owned() }
        } else {
            Message { kind, text }
        });
    }
}
