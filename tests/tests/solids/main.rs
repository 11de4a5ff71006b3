//! The jobs on B-rep solids, through the command.

mod contacts;
mod dataset;
mod files;
mod knit;
mod parts;
