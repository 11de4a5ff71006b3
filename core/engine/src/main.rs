//! The engine for jobs that need no OpenCASCADE, which would take longer to load than most of them take to run.

fn main() -> std::process::ExitCode {
    cadreview_engine::main(None)
}
