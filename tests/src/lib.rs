//! Runs the built command as a user would: in a folder of its own, with an empty environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A file of the build that these tests belong to. Cargo does not build other packages for a test; `./run-tests` does.
pub fn built(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let found = test.ancestors().map(|folder| folder.join(name)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{name} is not built; use ./run-tests"))
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// A temporary folder to run commands in.
pub struct Folder(TempDir);

impl Folder {
    /// Takes pairs of a relative path and a text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Makes a named pipe with no writer. A job that reads it is stuck for ever, however fast the machine.
    pub fn add_pipe(self, name: &str) -> Self {
        Ran::of(Command::new("mkfifo").arg(self.path(name))).expect(0);
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names at its top, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).env_clear();
        command
    }

    /// Runs `cadreview`.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(built("cadreview")).args(arguments))
    }

    /// Runs `cadreview --json`, checks its exit status and returns what it printed.
    #[track_caller]
    pub fn json(&self, arguments: &[&str], status: i32) -> Value {
        self.run(&[&["--json"], arguments].concat()).expect(status).json()
    }

    /// Checks that `cadreview` fails with this code and a message holding `cause`, and returns the error.
    #[track_caller]
    pub fn error(&self, arguments: &[&str], code: &str, cause: &str) -> Value {
        let error = self.json(arguments, 2)["error"].take();
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(cause), "{error}");
        error
    }
}

/// A finished command.
#[derive(Debug)]
pub struct Ran {
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:?}"))
    }
}
