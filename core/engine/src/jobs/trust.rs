//! Keeps a stranger's program, and the links that came with it, from steering what a review writes.

use std::path::Path;

use cadreview_protocol::request::{Review, is_overlay_file};
use cadreview_protocol::result::{Finding, Reviewed};
use cadreview_scad::OwnFolders;
use cadreview_task::{Code, Error, Result, real_path};

use crate::output::behind_links;

/// An output that is a link is followed only to a file of its own kind in the user's folders, or to the model.
pub fn refuse_stray_links(request: &Review) -> Result<()> {
    let own = OwnFolders::of(&request.model);
    for link in [&request.fix, &request.report, &request.overlay].into_iter().flatten().filter(|it| it.is_symlink()) {
        let target = real_path(&behind_links(link));
        let is_alike = target.extension() == link.extension() && is_overlay_file(&target) == is_overlay_file(link);
        if !(is_alike && (own.hold(&target) || target == real_path(&request.model))) {
            let cause = format!("it is a link to {}; to write that file, name it", target.display());
            return Err(Error::in_file(Code::Usage, link, cause));
        }
    }
    Ok(())
}

/// A report is passed on to others, so it quotes no line of a file that the program merely reached for.
pub fn quotable(reviewed: &Reviewed, may_quote: impl Fn(&Path) -> bool) -> Reviewed {
    let mut shown = reviewed.clone();
    for finding in &mut shown.findings {
        if let Finding::Program(found) = finding {
            let changes = std::iter::once(&mut found.change).chain(&mut found.alternatives);
            changes.filter(|change| !may_quote(change.file.as_ref())).for_each(|change| change.diff.clear());
        }
    }
    shown
}
