//! Reviews through the command, against references made from the right program.

mod another_object;
mod case;
mod dataset;
mod errors;
mod fix_file;
mod networks;
mod references;
mod verdicts;
