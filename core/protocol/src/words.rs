//! The words for a review that the terminal and the report share.

use crate::review::{Change, Reviewed, SolidFinding, Status, Verdict};

/// Of more than this many numbers, only the first are named.
const MOST_NAMED: usize = 12;

fn numbered(noun: &str, numbers: &[usize]) -> String {
    let named: Vec<String> = numbers.iter().take(MOST_NAMED).map(usize::to_string).collect();
    let rest =
        if numbers.len() > MOST_NAMED { format!(" and {} more", numbers.len() - MOST_NAMED) } else { String::new() };
    format!("{noun}{} {}{rest}", if numbers.len() == 1 { "" } else { "s" }, named.join(", "))
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["match", "fixed", "differs", "inconclusive"][self as usize]
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        ["agrees", "disagrees", "not checked"][self as usize]
    }
}

impl Change {
    pub fn headline(&self) -> String {
        match (&*self.kind, self.block) {
            ("missing_block", block) => format!("something is missing at block {block}"),
            ("redundant_block", block) => format!("something extra in block {block}"),
            (kind, block) => format!("wrong {kind} in block {block}"),
        }
    }
}

impl SolidFinding {
    pub fn headline(&self) -> String {
        numbered("face", &self.faces)
    }

    pub fn values(&self) -> Option<String> {
        Some(format!("measured {} mm, expected {} mm", self.measured?, self.expected?))
    }
}

impl Reviewed {
    /// What follows the verdict's name.
    pub fn summary(&self) -> String {
        let findings = format!("{} finding{}", self.findings.len(), if self.findings.len() == 1 { "" } else { "s" });
        let down_to = self.resolution_mm.map(|resolution| format!(" to {resolution} mm")).unwrap_or_default();
        let sentence = match self.verdict {
            Verdict::Match => format!("the model agrees with the references{down_to}."),
            Verdict::Fixed => format!("{findings}; the edited model matches{down_to}."),
            Verdict::Differs => format!("{findings}."),
            Verdict::Inconclusive => "the references could not be lined up.".into(),
        };
        [sentence].into_iter().chain(self.reason.clone()).collect::<Vec<_>>().join(" ")
    }

    pub fn unseen(&self) -> Option<String> {
        match (&self.unseen_faces[..], &self.unseen_lines[..]) {
            ([], []) => None,
            (faces, []) => Some(format!("No view shows {}.", numbered("face", faces))),
            (_, lines) => Some(format!("No view shows the faces made on {}.", numbered("line", lines))),
        }
    }
}
