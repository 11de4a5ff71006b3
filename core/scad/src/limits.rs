//! Where a program is taken to have run away. docs/limits.md lists these for users.

/// A stack on which no program can overflow the parser or the interpreter.
pub const STACK_BYTES: usize = 256 << 20;

pub const SOURCE_BYTES: usize = 64 << 20;
/// Counts every `include` that is followed, as files that each include the next twice grow exponentially.
pub const INCLUDES: usize = 100_000;
/// Nesting of statements and expressions in the source, and of module calls when it runs.
pub const NESTING: usize = 10_000;
/// Stack that calls may use: four times what OpenSCAD has, and our calls are smaller.
pub const CALL_STACK_BYTES: usize = 32 << 20;
/// OpenSCAD's own bound on tail calls, on C-style loops and on ranges in lists.
pub const REPEATS: usize = 1_000_000;
/// OpenSCAD skips a `for` statement over a range this long, with a warning.
pub const STATEMENT_RANGE: usize = 10_000;
/// Calls and loop passes: a few seconds here, and minutes in OpenSCAD.
pub const STEPS: u64 = 100_000_000;
pub const NODES: usize = 1_000_000;
pub const MEMORY_BYTES: usize = 512 << 20;
/// Elements that one operation may make or visit, counted through nested lists.
pub const ELEMENTS: usize = 10_000_000;
/// Dropping, comparing and printing a list recurse as deeply as it nests.
pub const LIST_DEPTH: u32 = 100_000;
pub const STRING_BYTES: usize = 16 << 20;
pub const MESSAGES: usize = 10_000;
pub const MESSAGE_BYTES: usize = 16 << 20;
