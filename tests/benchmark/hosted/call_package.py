"""Runs the request in its argument through the Python package."""

import json
import sys
import time

import cadreview

request = json.loads(sys.argv[1])
job = getattr(cadreview, request.pop("job"))
started = time.perf_counter()
job(**request)
print(json.dumps({"seconds": time.perf_counter() - started, "result": {}}))
cadreview.close()
