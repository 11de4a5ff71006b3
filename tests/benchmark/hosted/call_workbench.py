"""In FreeCAD: opens the file of a request, and times the workbench's job on it."""

import json
import os
import time
from pathlib import Path

import FreeCAD as App
import Part

from freecad.cadreview.contacts import ContactsJob
from freecad.cadreview.knit import KnitJob
from freecad.cadreview.review import ReviewJob

request, document = json.loads(os.environ["TASK"]), App.newDocument()
part = document.addObject("Part::Feature", "Given")
part.Shape = Part.read(request.get("model") or request.get("part") or request["parts"][0])
point = Part.Vertex(*request.get("points", [[0, 0, 0]])[0])
faces = [f"Face{n}" for n, face in enumerate(part.Shape.Faces, 1) if face.BoundBox.isInside(point.Point)]

started = time.perf_counter()
if request["job"] == "contacts":
    ContactsJob(document).run()
elif request["job"] == "review":
    ReviewJob(part, request["references"]).run()
else:
    knit = KnitJob([(part, faces[0])], request["prompt"])
    knit.run()
    knit.accept()
Path(os.environ["ANSWER"]).write_text(json.dumps({"seconds": time.perf_counter() - started, "result": {}}))
