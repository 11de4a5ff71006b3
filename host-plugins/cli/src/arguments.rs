//! The command line, and the request that it stands for.

use std::path::PathBuf;

use cadreview_protocol::request::*;
use cadreview_task::{Code, Error};
use clap::{Args, Parser, Subcommand};
use serde::de::{DeserializeOwned, IntoDeserializer};

/// Finds and fixes what makes a CAD program differ from its pictures, and generates parts that mate with yours.
#[derive(Parser)]
#[command(name = "cadreview", version, arg_required_else_help = false)]
#[command(
    after_help = "Exit status: 0 for success or a match, 1 for any other review or a knit with no part, 2 for an error."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub mode: Mode,
    /// Print one JSON object, for a result or an error
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Also log what the engine is doing
    #[arg(short, long, global = true, display_order = 100)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Mode {
    #[command(flatten)]
    Once(Box<Command>),
    /// Review a program at every save, and show the differences in OpenSCAD
    Watch {
        #[command(flatten)]
        model: Model,
        /// As for review [default: those that a `// cadreview: NAME, NAME` comment in MODEL names]
        #[arg(value_name = "REFERENCE")]
        references: Vec<PathBuf>,
        #[command(flatten)]
        comparison: Comparison,
    },
    /// Give an editor the findings and their fixes, as a language server
    Lsp {
        /// Also look here for `include` and `use`; may be repeated
        #[arg(long, value_name = "FOLDER")]
        library_path: Vec<PathBuf>,
        #[command(flatten)]
        comparison: Comparison,
        /// Some editors pass this to every server, and there is no other transport.
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare a program or a solid with drawings, pictures or shapes of what it should be
    Review {
        #[command(flatten)]
        model: Model,
        /// Drawings (PDF, SVG, DXF, scans), pictures from any viewpoint, meshes or STEP files
        #[arg(required = true, value_name = "REFERENCE")]
        references: Vec<PathBuf>,
        /// Write the repaired program here, which may be MODEL itself
        #[arg(long, value_name = "OUT")]
        fix: Option<PathBuf>,
        /// Let --fix also rewrite included files, in place
        #[arg(long, requires = "fix")]
        fix_includes: bool,
        /// Write the references with the model laid over them as one page
        #[arg(long, value_name = "OUT.html")]
        report: Option<PathBuf>,
        /// Write the missing and the extra material, for OpenSCAD's preview
        #[arg(long, value_name = "OUT.cadreview.scad")]
        overlay: Option<PathBuf>,
        #[command(flatten)]
        comparison: Comparison,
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
    /// List the faces of a part, and draw their numbers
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
    /// Generate a solid that mates with chosen faces of a part
    Knit {
        #[command(flatten)]
        part: Part,
        /// The numbers of the faces that it must touch, as `faces` lists them
        #[arg(long, value_name = "N,N", value_delimiter = ',', required_unless_present = "at")]
        faces: Vec<usize>,
        /// Choose the face that this point lies on; may be repeated
        #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
        at: Vec<[f64; 3]>,
        /// What to make, as a sentence or a shop note
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        prompt: String,
        /// The file to write: .step, .brep, .stl, .3mf or .scad
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        /// Write the parts in place, with their contacts, as one page
        #[arg(long, value_name = "OUT.html")]
        report: Option<PathBuf>,
        /// A point near the middle of the wanted contact
        #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
        near: Option<[f64; 3]>,
        /// The gap to leave at each chosen face [default: the prompt's, or 0]
        #[arg(long, value_name = "MM", value_parser = finite, allow_negative_numbers = true)]
        clearance: Option<f64>,
        /// How many different parts to make; the second is OUT-2
        #[arg(long, value_name = "N")]
        count: Option<usize>,
        /// The same seed gives the same parts [default: 0]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        network: Network,
        #[command(flatten)]
        limits: Limits,
    },
    /// Build training samples for knitting; run it again to resume
    Dataset {
        /// Folders of STEP assemblies, Fusion 360 joint sets or AutoMate assemblies
        #[arg(value_name = "SOURCE")]
        sources: Vec<PathBuf>,
        /// The dataset's folder
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
        /// Also generate this many samples, in whole thousands
        #[arg(long, value_name = "N", default_value_t = 0)]
        generate: usize,
        /// Also write this many generated pairs as STEP files
        #[arg(long, value_name = "N", default_value_t = 0)]
        pairs: usize,
        /// Do only the Kth of N shares of the work
        #[arg(long, value_name = "K/N", value_parser = shard)]
        shard: Option<[usize; 2]>,
        /// Another seed generates other samples [default: 0]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        limits: Limits,
    },
    /// Knit a mate for each pair in a folder, and report the measures of the CADKnitter paper
    Evaluate {
        /// A folder of folders, each with part.step, mate.step and case.json
        cases: PathBuf,
        /// Use the prompts that give no sizes
        #[arg(long)]
        plain: bool,
        /// Leave out the guidance, or its optimiser, search or regulariser
        #[arg(long, value_name = "PART", value_parser = named::<Ablation>)]
        without: Option<Ablation>,
        /// The seed of every knit [default: 0]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        network: Network,
        #[command(flatten)]
        limits: Limits,
    },
    /// Build cases for review from programs: pictures, errors and training samples; run it again to resume
    ReviewDataset {
        /// Folders of OpenSCAD programs
        #[arg(value_name = "SOURCE")]
        sources: Vec<PathBuf>,
        /// The dataset's folder
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
        /// Also generate this many programs
        #[arg(long, value_name = "N", default_value_t = 0)]
        generate: usize,
        /// How many cases to try for each program [default: 9, one for each type of error and one for none]
        #[arg(long, value_name = "N")]
        cases: Option<usize>,
        /// Also carry out this model's diagnoses and keep their rewards, for DPO
        #[arg(long, value_name = "FOLDER")]
        rollouts: Option<PathBuf>,
        /// Another seed gives other programs, pictures and errors [default: 0]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        limits: Limits,
    },
    /// Review the cases in a folder, and report the measures of the CADReview paper
    ReviewEvaluate {
        /// A folder with cases.json files at any depth
        cases: PathBuf,
        /// Leave out the networks or the search
        #[arg(long, value_name = "PART", value_parser = named::<Without>)]
        without: Option<Without>,
        /// Take only this many cases, evenly spread
        #[arg(long, value_name = "N")]
        sample: Option<usize>,
        /// Write the records that the paper's own evaluation reads
        #[arg(long, value_name = "OUT.json")]
        records: Option<PathBuf>,
        #[command(flatten)]
        network: Network,
        #[command(flatten)]
        limits: Limits,
    },
    /// Check that the installation works, and say where the networks run
    Doctor {
        #[command(flatten)]
        network: Network,
    },
}

#[derive(Args)]
pub struct Model {
    /// An OpenSCAD program; a review also takes a STEP or BREP file
    model: PathBuf,
    #[command(flatten)]
    options: ProgramOptions,
}

#[derive(Args)]
pub struct ProgramOptions {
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
pub struct Comparison {
    /// Ignore differences smaller than this
    #[arg(long, value_name = "MM", value_parser = positive, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Do without the trained networks
    #[arg(long, conflicts_with = "bundle")]
    search_only: bool,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    limits: Limits,
}

impl From<Comparison> for Review {
    fn from(
        Comparison { tolerance, search_only, network, limits: Limits { time_limit, memory_limit } }: Comparison,
    ) -> Self {
        Self { tolerance, search_only, inference: network.into(), time_limit, memory_limit, ..Self::default() }
    }
}

#[derive(Args)]
pub struct Part {
    /// A STEP or BREP file, an OpenSCAD program, or an STL, OBJ or 3MF mesh
    part: PathBuf,
    /// Which solid, if the file has several
    #[arg(long, value_name = "N")]
    solid: Option<usize>,
    #[command(flatten)]
    options: ProgramOptions,
}

#[derive(Args)]
pub struct Network {
    /// Where to run the networks: auto, cpu or cuda
    #[arg(long, value_parser = named::<Device>, default_value = "auto")]
    device: Device,
    /// A trained model, in place of the installed one
    #[arg(long = "model", value_name = "FOLDER")]
    bundle: Option<PathBuf>,
}

impl From<Network> for Inference {
    fn from(Network { device, bundle }: Network) -> Self {
        Self { device, model: bundle }
    }
}

#[derive(Args)]
pub struct Limits {
    /// Stop after this many seconds [default: 30 for review, 60 for knit, none for datasets and evaluations, else 120]
    #[arg(long, value_name = "S", value_parser = positive, allow_negative_numbers = true)]
    time_limit: Option<f64>,
    /// Stop at this much memory [default: 4000]
    #[arg(long, value_name = "MB")]
    memory_limit: Option<u64>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0).ok_or("expected a number above 0")
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}

fn point(text: &str) -> Result<[f64; 3], &'static str> {
    text.split(',')
        .map(finite)
        .collect::<Result<Vec<_>, _>>()?
        .try_into()
        .map_err(|_| "expected three numbers, as in 10,-2.5,0")
}

fn shard(text: &str) -> Result<[usize; 2], &'static str> {
    text.split_once('/')
        .and_then(|(n, of)| Some([n.parse().ok()?, of.parse().ok()?]))
        .ok_or("expected two numbers, as in 1/4")
}

/// By its name in a request.
fn named<T: DeserializeOwned>(text: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(text.into_deserializer())
}

impl Model {
    fn split(self) -> (PathBuf, ModelOptions) {
        (self.model, self.options.into())
    }

    pub fn against(self, references: Vec<PathBuf>, comparison: Comparison) -> Review {
        let (model, options) = self.split();
        Review { model, references, options, ..comparison.into() }
    }
}

impl From<ProgramOptions> for ModelOptions {
    fn from(ProgramOptions { definitions, parameter_file, parameter_set, library_path }: ProgramOptions) -> Self {
        let parameter_set = parameter_file.zip(parameter_set).map(|(file, name)| ParameterSet { file, name });
        Self { definitions, parameter_set, library_path, ..Self::default() }
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        match command {
            Command::Review { model, references, fix, fix_includes, report, overlay, comparison } => {
                Self::Review(Review { fix, fix_includes, report, overlay, ..model.against(references, comparison) })
            }
            Command::Render { model, output, limits: Limits { time_limit, memory_limit } } => {
                let (model, options) = model.split();
                Self::Render(Render { model, output, options, time_limit, memory_limit })
            }
            Command::Blocks { model } => {
                let (model, options) = model.split();
                Self::Blocks(Blocks { model, options })
            }
            Command::Faces {
                part: Part { part, solid, options },
                output,
                limits: Limits { time_limit, memory_limit },
            } => {
                let (part, options) = (Source::File(part), options.into());
                Self::Faces(Faces { part, solid, options, output, time_limit, memory_limit })
            }
            Command::Contacts { parts, tolerance, limits: Limits { time_limit, memory_limit } } => {
                let parts = parts.into_iter().map(Source::File).collect();
                Self::Contacts(Contacts { parts, tolerance, time_limit, memory_limit })
            }
            Command::Knit {
                part,
                faces,
                at,
                prompt,
                output,
                report,
                near,
                clearance,
                count,
                seed,
                network,
                limits,
            } => Self::Knit(Knit {
                part: Source::File(part.part),
                solid: part.solid,
                options: part.options.into(),
                faces,
                points: at,
                prompt,
                output: Some(output),
                report,
                near,
                clearance,
                count,
                seed,
                inference: network.into(),
                time_limit: limits.time_limit,
                memory_limit: limits.memory_limit,
            }),
            Command::Dataset {
                sources,
                output,
                generate,
                pairs,
                shard,
                seed,
                limits: Limits { time_limit, memory_limit },
            } => Self::Dataset(Dataset { output, sources, generate, pairs, shard, seed, time_limit, memory_limit }),
            Command::Evaluate { cases, plain, without, seed, network, limits: Limits { time_limit, memory_limit } } => {
                Self::Evaluate(Evaluate {
                    cases,
                    plain,
                    without,
                    seed,
                    inference: network.into(),
                    time_limit,
                    memory_limit,
                })
            }
            Command::ReviewDataset { sources, output, generate, cases, rollouts, seed, limits } => {
                let Limits { time_limit, memory_limit } = limits;
                Self::ReviewDataset(ReviewDataset {
                    output,
                    sources,
                    generate,
                    cases,
                    rollouts,
                    seed,
                    time_limit,
                    memory_limit,
                })
            }
            Command::ReviewEvaluate { cases, without, sample, records, network, limits } => {
                let (Limits { time_limit, memory_limit }, inference) = (limits, network.into());
                Self::ReviewEvaluate(ReviewEvaluate {
                    cases,
                    without,
                    sample,
                    records,
                    inference,
                    time_limit,
                    memory_limit,
                })
            }
            Command::Doctor { network } => Self::Doctor { inference: network.into() },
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
