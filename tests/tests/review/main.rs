//! Reviews through the command, against references made from the right program.

mod case;
mod errors;
mod fix_file;
mod references;
mod verdicts;
