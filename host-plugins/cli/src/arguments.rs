//! The command line, and the request that it stands for.

use std::path::PathBuf;

use cadreview_protocol::request::{
    Blocks, Contacts, Faces, ModelOptions, ParameterSet, Render, Request, Review, Source,
};
use cadreview_task::{Code, Error};
use clap::{Args, Parser, Subcommand};

/// Finds the statement that makes an OpenSCAD program differ from its pictures, and writes the fix.
#[derive(Parser)]
#[command(name = "cadreview", version, arg_required_else_help = false)]
#[command(after_help = "Exit status: 0 for success or a match, 1 for any other review, 2 for an error.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object, for a result or an error
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Also log what the engine is doing
    #[arg(short, long, global = true, display_order = 100)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare a program with pictures or a mesh of what it should make
    Review {
        #[command(flatten)]
        model: Model,
        /// Pictures or meshes, from any viewpoint and at any scale
        #[arg(required = true, value_name = "REFERENCE")]
        references: Vec<PathBuf>,
        /// Write the repaired program here, which may be MODEL itself
        #[arg(long, value_name = "OUT")]
        fix: Option<PathBuf>,
        /// Let --fix also rewrite included files, in place
        #[arg(long, requires = "fix")]
        fix_includes: bool,
        /// Ignore differences smaller than this
        #[arg(long, value_name = "MM", value_parser = positive, allow_negative_numbers = true)]
        tolerance: Option<f64>,
        #[command(flatten)]
        limits: Limits,
    },
    /// Build a program into a mesh or a picture
    Render {
        #[command(flatten)]
        model: Model,
        /// The file to write: .stl, .png or .svg
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        limits: Limits,
    },
    /// List a program's blocks, numbered as findings name them
    Blocks {
        #[command(flatten)]
        model: Model,
    },
    /// List the faces of a STEP or BREP part, and draw their numbers
    Faces {
        #[command(flatten)]
        part: Part,
        /// Draw the part from several sides, with its faces numbered
        #[arg(short, long, value_name = "PICTURE.png")]
        output: Option<PathBuf>,
        #[command(flatten)]
        limits: Limits,
    },
    /// Find the faces that touch, and the solids that interfere, in an assembly or between parts
    Contacts {
        /// STEP or BREP files
        #[arg(required = true, value_name = "PART")]
        parts: Vec<PathBuf>,
        /// The widest gap that counts as contact [default: 0.1]
        #[arg(long, value_name = "MM", value_parser = positive, allow_negative_numbers = true)]
        tolerance: Option<f64>,
        #[command(flatten)]
        limits: Limits,
    },
    /// Check that the installation works
    Doctor,
}

#[derive(Args)]
pub struct Model {
    /// An OpenSCAD program
    model: PathBuf,
    /// Override a top-level variable; may be repeated
    #[arg(short = 'D', value_name = "NAME=VALUE", help_heading = "Model options")]
    definitions: Vec<String>,
    /// A Customizer parameter file
    #[arg(short = 'p', value_name = "FILE", requires = "parameter_set", help_heading = "Model options")]
    parameter_file: Option<PathBuf>,
    /// The set to use from that file
    #[arg(short = 'P', value_name = "SET", requires = "parameter_file", help_heading = "Model options")]
    parameter_set: Option<String>,
    /// Also look here for `include` and `use`; may be repeated
    #[arg(long, value_name = "FOLDER", help_heading = "Model options")]
    library_path: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Part {
    /// A STEP or BREP file
    part: PathBuf,
    /// Which solid, if the file has several
    #[arg(long, value_name = "N")]
    solid: Option<usize>,
}

#[derive(Args)]
pub struct Limits {
    /// Stop after this many seconds [default: 30 for review, 120 for most other jobs]
    #[arg(long, value_name = "S", value_parser = positive, allow_negative_numbers = true)]
    time_limit: Option<f64>,
    /// Stop at this much memory [default: 4000]
    #[arg(long, value_name = "MB")]
    memory_limit: Option<u64>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0).ok_or("expected a number above 0")
}

impl Model {
    fn split(self) -> (PathBuf, ModelOptions) {
        let parameter_set = self.parameter_file.zip(self.parameter_set).map(|(file, name)| ParameterSet { file, name });
        (self.model, ModelOptions { definitions: self.definitions, parameter_set, library_path: self.library_path })
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        match command {
            Command::Review { model, references, fix, fix_includes, tolerance, limits } => {
                let ((model, options), Limits { time_limit, memory_limit }) = (model.split(), limits);
                Self::Review(Review {
                    model,
                    references,
                    options,
                    fix,
                    fix_includes,
                    tolerance,
                    time_limit,
                    memory_limit,
                })
            }
            Command::Render { model, output, limits: Limits { time_limit, memory_limit } } => {
                let (model, options) = model.split();
                Self::Render(Render { model, output, options, time_limit, memory_limit })
            }
            Command::Blocks { model } => {
                let (model, options) = model.split();
                Self::Blocks(Blocks { model, options })
            }
            Command::Faces { part: Part { part, solid }, output, limits: Limits { time_limit, memory_limit } } => {
                Self::Faces(Faces { part: Source::File(part), solid, output, time_limit, memory_limit })
            }
            Command::Contacts { parts, tolerance, limits: Limits { time_limit, memory_limit } } => {
                let parts = parts.into_iter().map(Source::File).collect();
                Self::Contacts(Contacts { parts, tolerance, time_limit, memory_limit })
            }
            Command::Doctor => Self::Doctor {},
        }
    }
}

/// Whether a command line that does not parse still asked for JSON.
pub fn mention_json() -> bool {
    std::env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json")
}

pub fn usage_error(mistake: &clap::Error) -> Error {
    Error::new(Code::Usage, mistake.to_string().trim_start_matches("error: ").trim_end())
}
