"""Builds libcadreview, and writes an archive, a wheel, and the add-ons for FreeCAD and Rhino."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import bundle
import prefix
import rust
import systems
from tools import ROOT, PackagingError


def main() -> None:
    parser = argparse.ArgumentParser(prog="./package", description=__doc__)
    parser.add_argument("--cuda", action="store_true", help="bundle ONNX Runtime's CUDA build")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--output", type=Path, metavar="DIR", help="write them here, and not to dist/ or dist/cuda/")
    place.add_argument("--prefix", type=Path, metavar="DIR", help="instead, install into bin/, lib/ and so on here")
    place.add_argument("--bundle", type=Path, metavar="DIR", help="instead, copy the library and all it loads here")
    options = parser.parse_args()

    system, build = systems.current(), rust.build()
    if options.prefix:
        prefix.install(system, build, options.prefix.absolute(), options.cuda)
    elif options.bundle:
        folder = options.bundle.absolute()
        bundle.write(system, build, folder, folder / "licences", options.cuda)
    else:
        import archives

        output = options.output or ROOT / ("dist/cuda" if options.cuda else "dist")
        with TemporaryDirectory() as scratch:
            prefix.install(system, build, Path(scratch), options.cuda)
            for path in archives.write(system, Path(scratch), output.absolute(), options.cuda):
                print(f"wrote {path}: {path.stat().st_size / 1e6:.0f} MB")


try:
    main()
except (PackagingError, OSError, subprocess.CalledProcessError) as error:
    print(f"package: {error}", file=sys.stderr)
    sys.exit(2)
