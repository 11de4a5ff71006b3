//! Which files belong with a program. A program may name any file, and a link beside it may lead anywhere.

use std::env;
use std::path::{Path, PathBuf};

use cadreview_task::real_path;

/// The folders that the user has chosen: the program's and the working folder.
pub struct OwnFolders([PathBuf; 2]);

impl OwnFolders {
    pub fn of(model: &Path) -> Self {
        Self([real_path(&Path::new(".").join(model.with_file_name(""))), real_path(Path::new("."))])
    }

    /// The home folder and those above it hold everything, so what lies in their subfolders does not count.
    pub fn hold(&self, path: &Path) -> bool {
        let (path, home) = (real_path(path), real_path(&env::home_dir().unwrap_or_default()));
        let holds = |folder: &PathBuf| match home.starts_with(folder) {
            true => path.parent() == Some(folder),
            false => path.starts_with(folder),
        };
        self.0.iter().any(holds)
    }
}
