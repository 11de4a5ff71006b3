//! Finds the font that OpenSCAD would use on this machine. Nothing is loaded before the first `text`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustybuzz::Face;

use super::fontconfig::Fontconfig;

const DEFAULT_FONT: &str = "Liberation Sans:style=Regular";
/// Regular, bold, italic and bold italic.
static LIBERATION_SANS: [&[u8]; 4] = [
    include_bytes!("../../fonts/LiberationSans-Regular.ttf"),
    include_bytes!("../../fonts/LiberationSans-Bold.ttf"),
    include_bytes!("../../fonts/LiberationSans-Italic.ttf"),
    include_bytes!("../../fonts/LiberationSans-BoldItalic.ttf"),
];

/// The bytes of Liberation Sans.
pub fn default_font() -> &'static [u8] {
    LIBERATION_SANS[0]
}

pub(super) struct Font {
    bytes: Cow<'static, [u8]>,
    index: u32,
}

impl Font {
    pub fn face(&self) -> Option<Face<'_>> {
        Face::from_slice(&self.bytes, self.index)
    }

    fn built_in(name: &str) -> Font {
        let style = name.split_once(':').unwrap_or_default().1.to_lowercase();
        let variant = usize::from(style.contains("bold")) + 2 * usize::from(style.contains("italic"));
        Font { bytes: LIBERATION_SANS[variant].into(), index: 0 }
    }
}

struct Library {
    /// Filled in at the first search, with nothing if the machine has no fontconfig.
    fontconfig: Option<Option<Fontconfig>>,
    registered: Vec<PathBuf>,
    /// Font files are large and many names lead to one, so they are kept by file.
    loaded: BTreeMap<(PathBuf, u32), Arc<Font>>,
    found: BTreeMap<String, Arc<Font>>,
}

static LIBRARY: Mutex<Library> =
    Mutex::new(Library { fontconfig: None, registered: Vec::new(), loaded: BTreeMap::new(), found: BTreeMap::new() });

/// Makes a font file available to `text` for the rest of the process, as OpenSCAD's `use <font.ttf>` does.
pub fn register_font(path: &Path) {
    let mut library = LIBRARY.lock();
    if !library.registered.iter().any(|known| known == path) {
        library.registered.push(path.to_owned());
        library.found.clear();
        if let Some(Some(fontconfig)) = &library.fontconfig {
            fontconfig.add(path);
        }
    }
}

/// Takes a fontconfig pattern, such as `Liberation Serif:style=Bold`.
pub(super) fn find(name: &str) -> Arc<Font> {
    let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(DEFAULT_FONT);
    let mut library = LIBRARY.lock();
    if let Some(font) = library.found.get(name) {
        return font.clone();
    }
    let font = library.installed(name).unwrap_or_else(|| Arc::new(Font::built_in(name)));
    library.found.insert(name.to_owned(), font.clone());
    font
}

impl Library {
    fn installed(&mut self, name: &str) -> Option<Arc<Font>> {
        let fontconfig = self.fontconfig.get_or_insert_with(|| {
            let fontconfig = Fontconfig::load()?;
            let font_path = env::var_os("OPENSCAD_FONT_PATH").unwrap_or_default();
            let folders = env::split_paths(&font_path).chain(env::home_dir().map(|home| home.join(".fonts")));
            folders.chain(self.registered.iter().cloned()).for_each(|path| fontconfig.add(&path));
            Some(fontconfig)
        });
        let place = fontconfig.as_ref()?.best_match(name)?;
        if let Some(font) = self.loaded.get(&place) {
            return Some(font.clone());
        }
        let font = Arc::new(Font { bytes: std::fs::read(&place.0).ok()?.into(), index: place.1 });
        font.face()?;
        self.loaded.insert(place, font.clone());
        Some(font)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_fonts_follow_the_style() {
        for (name, bold, italic) in [
            ("Boldface", false, false),
            ("A:style=Bold", true, false),
            ("A:italic", false, true),
            (":style=Bold Italic", true, true),
        ] {
            let font = Font::built_in(name);
            let face = font.face().unwrap();
            assert_eq!((face.is_bold(), face.is_italic()), (bold, italic), "{name}");
            assert!(face.glyph_index('é').is_some());
        }
    }
}
