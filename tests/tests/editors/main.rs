//! `watch`, its overlay and `lsp`, with the real OpenSCAD and a real editor.

mod client;
mod examples;
mod lsp;
mod overlay;
mod plate;
mod resume;
mod watch;
mod watcher;
