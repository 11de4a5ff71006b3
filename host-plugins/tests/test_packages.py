"""Makes the packages once, and uses each from a folder of its own with an empty environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
FREECAD = Path(os.environ.get("FREECAD_BIN") or CHECKOUT / "tests/env/freecad/bin", "freecadcmd")
KNIT = ["knit", "examples/motor.step", "--faces", "5", "--prompt", "4 mm plate", "--count", "1", "-o", "plate.step"]
REVIEW = ["review", "examples/angle/angle.scad", "examples/angle/angle.pdf"]

RHINO_SESSION = """
import pathlib, sys
sys.path += ["tests", "CadReview/rhino", "CadReview/python"]
from standin import session, step
from standin.geometry import box
from standin.interface import ENTER
import cadreview

session.PLUGIN = pathlib.Path("CadReview/rhino")
rhino = session.Session()
rhino.screen.plugin_path = str(pathlib.Path("CadReview/yak/CadReview.rhp").resolve())
base = rhino.add_box("base", (0, 0, 0), (40, 30, 10))
rhino.run("CadKnit", [session.pick(base, 5)], "40 x 30 x 4 mm plate", ENTER)
print(rhino.extent(rhino.doc.Objects[-1].Geometry))
pathlib.Path("shape.step").write_text(step.written([box((0, 0, 0), (40, 30, 10))]))
rhino.run("CadReview", [base], ["shape.step"], ENTER)
print(rhino.history, cadreview.library_path())
"""


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([CHECKOUT / "package", "--output", folder], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "a new home"
    shutil.copytree(CHECKOUT / "examples", folder / "examples")
    yield folder
    shutil.rmtree(folder)


def run(home, *command, status=0, **variables):
    environment = {"HOME": str(home), "LC_ALL": "C.UTF-8", **variables}
    options = {"cwd": home, "env": environment, "stdin": subprocess.DEVNULL, "timeout": 400}
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def unzip(dist, pattern, folder):
    """As an add-on manager would, losing the permission to execute."""
    [path] = dist.glob(pattern)
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)


def test_the_archive_works_and_takes_nothing_from_the_checkout(dist, home):
    [archive] = dist.glob("*.tar.gz")
    run(home, shutil.which("tar"), "-xf", archive, "--strip-components=1", PATH=os.environ["PATH"])
    command, bundle = home / "bin/cadreview", home / "lib/cadreview"
    assert json.loads(run(home, command, *REVIEW, "--json", status=1))["verdict"] == "fixed"
    # A host's own OpenCASCADE must not take the place of ours.
    (home / "libTKernel.so.7.8").write_text("another library")
    assert "× 4 mm" in run(home, command, *KNIT, LD_LIBRARY_PATH=str(home))

    libraries = [path.name for path in bundle.glob("native/lib/*")]
    assert [name for name in libraries if not re.match(r"lib(TK|onnxruntime|stdc\+\+|gcc_s)", name)] == []
    notices = (home / "share/licenses/cadreview/README.md").read_text()
    for work in (
        "occt-",
        "onnxruntime-",
        "libstdcxx-",
        "crates/hayro-",
        "liberation-sans",
        "models/ocr",
        "models/text",
    ):
        assert f"| {work}" in notices
    for text in ("occt-*/LICENSE_LGPL_21.txt", "occt-*/*EXCEPTION*", "onnxruntime-*/LICENSE", "libgcc-*/*EXCEPTION"):
        assert list(home.glob(f"share/licenses/cadreview/{text}")), text
    assert list(bundle.glob("models/ocr/*.onnx"))

    shutil.rmtree(bundle / "models")
    shutil.rmtree(bundle / "native")
    problems = " ".join(json.loads(run(home, command, "doctor", "--json"))["problems"])
    assert "libTK" in problems and f"{bundle}/models/knit" in problems and "install libcadreview again" in problems
    assert "./setup" not in problems


def test_the_wheel_gives_the_package_and_the_command(dist, home):
    [wheel] = dist.glob("cadreview-*-py3-none-manylinux_2_*.whl")
    python = home / "venv/bin/python"
    run(home, sys.executable, "-m", "venv", "--without-pip", "venv")
    run(home, sys.executable, "-m", "pip", "--python", python, "install", "--no-index", "--no-compile", wheel)
    printed = run(home, python, "examples/python/review_and_knit.py")
    assert printed.startswith("fixed\n") and "touches the plate" in printed
    doctor = json.loads(run(home, home / "venv/bin/cadreview", "doctor", "--json"))
    assert doctor["engine"].startswith(str(home)) and not doctor.get("problems")
    run(home, home / "venv/bin/cadreview", "review", "missing.scad", "missing.pdf", status=2)


def test_the_freecad_addon_needs_nothing_else(dist, home):
    unzip(dist, "cadreview-freecad-*", home / "Mod")
    printed = run(home, FREECAD, "examples/freecad/repair_and_cover.py", FREECAD_USER_HOME=str(home))
    assert "Hole.Radius is 4.5 mm; the reference needs 4 mm." in printed and "Bracket touches KnittedPart" in printed


def test_the_rhino_addon_works_on_the_stand_in(dist, home):
    unzip(dist, "cadreview-rhino-*", home)
    shutil.copytree(CHECKOUT / "host-plugins/rhino/tests/standin", home / "tests/standin")
    printed = run(home, sys.executable, "-c", RHINO_SESSION)
    assert printed.startswith("(0.0, 0.0, 10.0, 40.0, 30.0, 14.0)") and "Verdict: match" in printed
    assert f"{home}/CadReview/yak/shared" in printed
