//! One file of a program.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cadreview_task::{Code, Error, Location, Result};

use crate::ast::{Span, Statement};
use crate::{limits, parser};

/// Takes the place of a byte that is not UTF-8, so that offsets stay those of the file.
pub(crate) const STAND_IN: char = '\x1a';

/// A generated file can be one line of megabytes, which no error should carry whole.
const LONGEST_QUOTED_LINE: usize = 2000;

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    /// The file's bytes, but for those that are not UTF-8: each of these is one ASCII character here.
    pub text: String,
    pub statements: Vec<Statement>,
    /// Whether it was found on the library path, or from a file that was.
    pub is_library: bool,
    /// The path in each `include` and `use`, and the statement's place.
    pub(crate) references: Vec<(String, Span)>,
}

impl Source {
    pub(crate) fn parse(path: &Path, text: String, file: u32) -> Result<Self> {
        if text.len() > limits::SOURCE_BYTES {
            let cause = format!("the program is larger than {} MB", limits::SOURCE_BYTES >> 20);
            return Err(Error::in_file(Code::Limit, path, cause));
        }
        let mut source =
            Self { path: path.to_owned(), text, statements: Vec::new(), is_library: false, references: Vec::new() };
        (source.statements, source.references) = parser::parse(&source.text, file)
            .map_err(|fault| Error::at(fault.code, source.location(fault.offset), fault.cause))?;
        Ok(source)
    }

    pub fn location(&self, offset: usize) -> Location {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = before.len() + after.find('\n').unwrap_or(after.len());
        let line = self.text[line_start..line_end].trim_start_matches('\u{feff}').trim_end_matches('\r');
        Location {
            file: self.path.display().to_string(),
            line: 1 + count_lines(before),
            column: 1 + before[line_start..].trim_start_matches('\u{feff}').chars().count(),
            source: line[..line.floor_char_boundary(LONGEST_QUOTED_LINE)].to_owned(),
        }
    }

    pub fn was_read_from(&self, bytes: &[u8]) -> bool {
        decoded(bytes) == self.text
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

pub(crate) fn count_lines(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

pub(crate) fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::in_file(Code::Io, path, cause))?;
    Ok(decoded(&bytes))
}

/// OpenSCAD takes any byte in comments and strings, and Latin-1's no-break space anywhere.
fn decoded(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| if byte == 0xa0 { ' ' } else { STAND_IN }));
    }
    text
}
