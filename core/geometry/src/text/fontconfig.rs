//! The system's fontconfig, loaded at run time. Only it can follow the machine's aliases exactly as OpenSCAD does.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::ptr::null;

use cadreview_platform::{NAMES, path_from_c};
use libloading::Library;

type Config = *mut c_void;
type Pattern = *mut c_void;

const MATCH_PATTERN: c_int = 0;
const FOUND: c_int = 0;

/// Calls a function of the library, or returns `None` if it has no such function.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $kind:ty),*) -> $result:ty) => {
        $library.get::<unsafe extern "C" fn($($kind),*) -> $result>(stringify!($name)).ok()?($($value),*)
    };
}

pub(super) struct Fontconfig {
    library: Library,
    config: Config,
}

// SAFETY: a configuration belongs to no thread, and this type is not `Sync`.
unsafe impl Send for Fontconfig {}

impl Fontconfig {
    pub fn load() -> Option<Fontconfig> {
        // SAFETY: fontconfig has no initialisers with preconditions, and the signature is that of fontconfig.h.
        unsafe {
            let library = Library::new(NAMES.fontconfig).ok()?;
            let config = call!(library, FcInitLoadConfigAndFonts() -> Config);
            (!config.is_null()).then_some(Fontconfig { library, config })
        }
    }

    /// Adds a font file or a folder of them. Anything else is ignored.
    pub fn add(&self, path: &Path) {
        let name = CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default();
        // SAFETY: the signatures are those of fontconfig.h, and the string outlives the call.
        let add = || unsafe {
            Some(if path.is_dir() {
                call!(self.library, FcConfigAppFontAddDir(self.config => Config, name.as_ptr() => *const c_char) -> c_int)
            } else {
                call!(self.library, FcConfigAppFontAddFile(self.config => Config, name.as_ptr() => *const c_char) -> c_int)
            })
        };
        if path.exists() {
            add();
        }
    }

    /// The file of the closest outline font, and the font's index in it.
    pub fn best_match(&self, name: &str) -> Option<(PathBuf, u32)> {
        let (library, name) = (&self.library, CString::new(name).ok()?);
        // SAFETY: the signatures are those of fontconfig.h. Patterns are checked for null and destroyed once, and the
        // file name is copied while its pattern lives.
        unsafe {
            let wanted = call!(library, FcNameParse(name.as_ptr() => *const c_char) -> Pattern);
            if wanted.is_null() {
                return None;
            }
            for property in [c"outline", c"scalable"] {
                call!(library, FcPatternAddBool(wanted => Pattern, property.as_ptr() => *const c_char, 1 => c_int) -> c_int);
            }
            call!(library, FcConfigSubstitute(self.config => Config, wanted => Pattern, MATCH_PATTERN => c_int) -> c_int);
            call!(library, FcDefaultSubstitute(wanted => Pattern) -> ());
            let best =
                call!(library, FcFontMatch(self.config => Config, wanted => Pattern, &mut 0 => *mut c_int) -> Pattern);
            call!(library, FcPatternDestroy(wanted => Pattern) -> ());
            if best.is_null() {
                return None;
            }
            let (mut file, mut index) = (null(), 0);
            call!(library, FcPatternGetInteger(
                best => Pattern, c"index".as_ptr() => *const c_char, 0 => c_int, &mut index => *mut c_int
            ) -> c_int);
            let status = call!(library, FcPatternGetString(
                best => Pattern, c"file".as_ptr() => *const c_char, 0 => c_int, &mut file => *mut *const c_char
            ) -> c_int);
            let path = (status == FOUND).then(|| path_from_c(CStr::from_ptr(file)));
            call!(library, FcPatternDestroy(best => Pattern) -> ());
            // The upper half of the index names an instance of a variable font.
            Some((path?, index as u32 & 0xffff))
        }
    }
}
