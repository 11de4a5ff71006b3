"""All that packaging does differently on Linux, macOS and Windows."""

import platform
import re
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import PackagingError, copy, run, vacant


class System(ABC):
    """Its folders are those of a checkout and of a bundle alike. core/platform/src/names.rs must agree."""

    name: str
    library: str
    onnx_runtime: str
    # Where conda puts libraries, and where the engine looks for those that it is linked with.
    runtimes = linked = "native/lib"
    executable_suffix = ""
    # The bundle's place in a prefix.
    bundle = "lib/cadreview"
    archive_suffix = ".tar.gz"
    # The libraries in the wheel of onnxruntime-gpu, each with its name in a bundle.
    cuda_runtime: tuple[tuple[str, str], ...] = ()

    @abstractmethod
    def needs(self, binary: Path) -> list[str]:
        """The file names of the libraries that it is linked with."""

    @abstractmethod
    def wheel_tag(self, binaries: list[Path]) -> str: ...

    @abstractmethod
    def expose(self, prefix: Path, build: Path) -> None:
        """Puts the bundle's command and library where shells and linkers look."""

    def detach(self, solids_engine: Path) -> None:  # noqa: B027
        """Makes a copy of the engine forget the folder in which it was built."""

    def trim(self, runtime: Path) -> None:  # noqa: B027
        """Takes what the engine never uses out of a copy of one of conda's libraries."""


class Unix(System):
    soname: str

    def expose(self, prefix: Path, build: Path) -> None:
        vacant(prefix / "bin/cadreview").symlink_to(f"../{self.bundle}/cadreview")
        vacant(prefix / "lib" / self.soname).symlink_to(f"cadreview/{self.library}")
        vacant(prefix / "lib" / self.library).symlink_to(self.soname)


class Linux(Unix):
    name, library, soname, onnx_runtime = "linux", "libcadreview.so", "libcadreview.so.1", "libonnxruntime.so"
    cuda_runtime = (
        ("libonnxruntime.so.*", onnx_runtime),
        ("libonnxruntime_providers_shared.so", "libonnxruntime_providers_shared.so"),
        ("libonnxruntime_providers_cuda.so", "libonnxruntime_providers_cuda.so"),
    )
    _patchelf = Path(sys.prefix, "bin/patchelf")
    # OpenCASCADE's STEP reader is linked with its viewer, and that with these and two dozen more. Only a window, a
    # texture or a label would call them.
    _viewer_libraries = re.compile(r"lib(X11|fontconfig|freeimage|freetype)\.so\.\d+")
    _viewer_functions = re.compile(r"^(?:X[A-Z]|Fc[A-Z]|FreeImage_|FT_)\w*$", re.MULTILINE)

    def needs(self, binary: Path) -> list[str]:
        return run(self._patchelf, "--print-needed", binary).split()

    def wheel_tag(self, binaries: list[Path]) -> str:
        versions = re.findall(r"\bGLIBC_2\.(\d+)", run("objdump", "--private-headers", *binaries))
        return f"manylinux_2_{max(map(int, versions))}_{platform.machine()}"

    def detach(self, solids_engine: Path) -> None:
        run(self._patchelf, "--force-rpath", "--set-rpath", f"$ORIGIN/{self.linked}", solids_engine)

    def trim(self, runtime: Path) -> None:
        if runtime.name.startswith("libstdc++"):
            run("strip", runtime)
        if runtime.name.startswith("libTKService"):
            self._remove_viewer(runtime)

    def _remove_viewer(self, runtime: Path) -> None:
        imports = run("nm", "--dynamic", "--undefined-only", "--format=just-symbols", runtime)
        with TemporaryDirectory() as scratch:
            # They are bound at load, so they must lead somewhere.
            renamed = Path(scratch, "symbols")
            renamed.write_text("".join(f"{name} abort\n" for name in self._viewer_functions.findall(imports)))
            run(self._patchelf, "--rename-dynamic-symbols", renamed, runtime)
        for name in filter(self._viewer_libraries.fullmatch, self.needs(runtime)):
            run(self._patchelf, "--remove-needed", name, runtime)


class MacOS(Unix):
    name, library, soname = "macos", "libcadreview.dylib", "libcadreview.1.dylib"
    onnx_runtime = "libonnxruntime.dylib"

    def _load_commands(self, pattern: str, *binaries: Path) -> list[str]:
        return re.findall(pattern, run("otool", "-l", *binaries))

    def needs(self, binary: Path) -> list[str]:
        return self._load_commands(r"cmd LC_(?:LOAD|LOAD_WEAK|REEXPORT)_DYLIB\n.*\n *name @rpath/(\S+)", binary)

    def wheel_tag(self, binaries: list[Path]) -> str:
        # From macOS 11 on, tags give only the major version.
        oldest = max([11, *map(int, self._load_commands(r"\n *minos (\d+)", *binaries))])
        return f"macosx_{oldest}_0_{platform.machine()}"

    def detach(self, solids_engine: Path) -> None:
        for folder in self._load_commands(r"cmd LC_RPATH\n.*\n *path (/.*) \(offset", solids_engine):
            run("install_name_tool", "-delete_rpath", folder, solids_engine)
        # Apple's own processors kill a program whose signature no longer fits it.
        run("codesign", "--force", "--sign", "-", solids_engine)


class Windows(System):
    name, library, onnx_runtime = "windows", "cadreview.dll", "onnxruntime_conda.dll"
    runtimes, linked, bundle = "native/Library/bin", ".", "bin"
    executable_suffix, archive_suffix = ".exe", ".zip"
    cuda_runtime = (
        ("onnxruntime.dll", onnx_runtime),
        ("onnxruntime_providers_shared.dll", "onnxruntime_providers_shared.dll"),
        ("onnxruntime_providers_cuda.dll", "onnxruntime_providers_cuda.dll"),
    )

    def needs(self, binary: Path) -> list[str]:
        import pefile

        with pefile.PE(binary, fast_load=True) as image:
            image.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]])
            names = [entry.dll.decode() for entry in getattr(image, "DIRECTORY_ENTRY_IMPORT", [])]
        # conda also has copies of these parts of Windows.
        return [name for name in names if not name.lower().startswith(("api-ms-", "ucrtbase"))]

    def wheel_tag(self, binaries: list[Path]) -> str:
        return f"win_{platform.machine().lower()}"

    def expose(self, prefix: Path, build: Path) -> None:
        copy(build / "cadreview.dll.lib", prefix / "lib/cadreview.lib")


def current() -> System:
    systems: dict[str, System] = {"linux": Linux(), "darwin": MacOS(), "win32": Windows()}
    if sys.platform not in systems:
        raise PackagingError(f"there are no packages for {sys.platform}")
    return systems[sys.platform]
