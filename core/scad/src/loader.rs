//! Finds and parses the files that a program includes or uses.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cadreview_geometry::register_font;
use cadreview_platform::NAMES;
use cadreview_protocol::request::{OVERLAY_LIBRARY, is_overlay_file};
use cadreview_task::{Code, Error, Result, real_path};
use rustc_hash::FxHashMap;

use crate::program::Options;
use crate::source::Source;

const SYSTEM_LIBRARIES: [&str; 2] = ["/usr/local/share/openscad/libraries", "/usr/share/openscad/libraries"];

/// What the path in an `include` or `use` leads to.
#[derive(Clone, Debug)]
pub enum Link {
    File(u32),
    Font,
    /// Only a warning, as text falls back on another font.
    MissingFont,
    /// An overlay or its library. They show a review, so they must have no part in the next.
    Overlay,
}

/// One file's links, by the path as it is written.
pub type Links = FxHashMap<String, Link>;

/// Every file that `main` reaches, itself first, and the links of each.
pub fn load(main: Source, options: &Options) -> Result<(Vec<Arc<Source>>, Vec<Links>)> {
    let libraries = library_folders(&options.library_path);
    let mut numbers = FxHashMap::from_iter([(real_path(&main.path), 0)]);
    let mut sources = vec![Arc::new(main)];
    let mut all_links = Vec::new();
    while let Some(source) = sources.get(all_links.len()).cloned() {
        let mut links = Links::default();
        for (written, span) in &source.references {
            if is_overlay_file(written.as_ref()) || Path::new(written).ends_with(OVERLAY_LIBRARY) {
                links.insert(written.clone(), Link::Overlay);
                continue;
            }
            let found = find(written, source.folder(), &libraries, options);
            if is_font(Path::new(written)) {
                found.iter().for_each(|path| register_font(path));
                links.insert(written.clone(), if found.is_some() { Link::Font } else { Link::MissingFont });
                continue;
            }
            let Some(path) = found else {
                let searched: Vec<_> = libraries.iter().map(|folder| folder.display().to_string()).collect();
                let cause = format!("cannot find <{written}> beside this file or in {}", searched.join(", "));
                return Err(Error::at(Code::Io, source.location(span.start as usize), cause));
            };
            let real_path = real_path(&path);
            let link = if let Some(&file) = numbers.get(&real_path) {
                Link::File(file)
            } else {
                let file = sources.len() as u32;
                let is_library = source.is_library || path != source.folder().join(written);
                sources.push(Arc::new(Source {
                    is_library,
                    ..Source::parse(&shortened(&real_path), options.read(&path)?, file)?
                }));
                numbers.insert(real_path, file);
                Link::File(file)
            };
            links.insert(written.clone(), link);
        }
        all_links.push(links);
    }
    Ok((sources, all_links))
}

pub fn find(written: &str, own_folder: &Path, libraries: &[PathBuf], options: &Options) -> Option<PathBuf> {
    let folders = [own_folder].into_iter().chain(libraries.iter().map(PathBuf::as_path));
    folders.map(|folder| folder.join(written)).find(|path| options.has(path))
}

/// As messages and findings should name it: from the working folder, if it lies within.
fn shortened(path: &Path) -> PathBuf {
    env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).to_owned()
}

pub fn is_font(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["ttf", "otf"].iter().any(|font| extension.eq_ignore_ascii_case(font)))
}

pub fn library_folders(first_folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = first_folders.to_vec();
    folders.extend(env::var_os("OPENSCADPATH").iter().flat_map(env::split_paths));
    folders.extend(env::home_dir().map(|home| home.join(NAMES.openscad_libraries)));
    folders.extend(SYSTEM_LIBRARIES.map(PathBuf::from));
    folders
}
