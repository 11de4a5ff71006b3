"""The CadReview workbench. `review`, `knit` and `contacts` work with no interface; `gui` adds one."""

import sys
from pathlib import Path

# FreeCAD imports this at every start, so it loads nothing.
ROOT = Path(__file__).resolve().parents[2]
# The Python package lies inside the add-on, where it outranks any other version, or beside the workbench in a checkout.
if (ROOT / "python" / "cadreview").is_dir():
    sys.path.insert(0, str(ROOT / "python"))
elif (ROOT.parent / "python" / "cadreview").is_dir():
    sys.path.append(str(ROOT.parent / "python"))
