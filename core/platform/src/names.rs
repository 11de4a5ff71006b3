//! The names of files and folders on each system.

pub struct Names {
    /// From the engine's folder, or from the root of a checkout.
    pub onnx_runtime: &'static str,
    pub fontconfig: &'static str,
    /// OpenSCAD's folder of libraries, from the user's home.
    pub openscad_libraries: &'static str,
}

pub const NAMES: Names = if cfg!(windows) {
    Names {
        // conda-forge's name, which no copy in System32 has.
        onnx_runtime: "native/Library/bin/onnxruntime_conda.dll",
        fontconfig: "fontconfig-1.dll",
        openscad_libraries: "Documents/OpenSCAD/libraries",
    }
} else if cfg!(target_os = "macos") {
    Names {
        onnx_runtime: "native/lib/libonnxruntime.dylib",
        fontconfig: "libfontconfig.1.dylib",
        openscad_libraries: "Documents/OpenSCAD/libraries",
    }
} else {
    Names {
        onnx_runtime: "native/lib/libonnxruntime.so",
        fontconfig: "libfontconfig.so.1",
        openscad_libraries: ".local/share/OpenSCAD/libraries",
    }
};
