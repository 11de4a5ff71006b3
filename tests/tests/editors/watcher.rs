//! A running `cadreview watch`.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};

use cadreview_tests::{Folder, built};
use serde_json::Value;

use crate::plate::{PATIENCE, reviewing_engine};

pub struct Watcher {
    pub process: Child,
    results: Receiver<String>,
    log: Receiver<String>,
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
    receiver
}

impl Watcher {
    pub fn start(folder: &Folder, arguments: &[&str]) -> Self {
        let mut command = folder.command(built("cadreview"));
        command.args(["watch", "--json", "--verbose", "--time-limit", "600"]).args(arguments);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { results: lines(process.stdout.take().unwrap()), log: lines(process.stderr.take().unwrap()), process }
    }

    /// Checks the next result's verdict or error code.
    #[track_caller]
    pub fn expect(&self, outcome: &str) -> Value {
        let result: Value = serde_json::from_str(&self.results.recv_timeout(PATIENCE).unwrap()).unwrap();
        assert!(result["verdict"] == outcome || result["error"]["code"] == outcome, "{result}");
        result
    }

    pub fn has_more_to_say(&self) -> bool {
        self.results.recv_timeout(crate::plate::PROMPT).is_ok()
    }

    /// Whether the next review in the log tried any guess.
    pub fn has_searched(&self) -> bool {
        self.engine();
        let lines = std::iter::repeat_with(|| self.log.recv_timeout(PATIENCE).unwrap());
        lines.take_while(|line| !line.starts_with("the job took")).filter(|line| line.contains("leads gave")).count()
            > 0
    }

    /// Waits for the next review to begin, and returns its engine's process.
    pub fn engine(&self) -> i32 {
        std::iter::repeat_with(|| self.log.recv_timeout(PATIENCE).unwrap())
            .find_map(|it| reviewing_engine(&it))
            .unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
