"""Where the programs that are timed lie in a checkout."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
BUILD = CHECKOUT / "target" / "release"
COMMAND = BUILD / "cadreview"
FREECAD = CHECKOUT / "tests" / "env" / "freecad" / "bin" / "freecadcmd"
WASM = CHECKOUT / "tests" / "env" / "wasm"
MODELS = CHECKOUT / "models"
