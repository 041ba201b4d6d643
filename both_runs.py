"""Print both rankings: the same as python3 rank.py."""

import os
import runpy

# Run rank.py afresh: an import could use a cached copy and miss a new edit.
runpy.run_path(os.path.join(os.path.dirname(__file__), "rank.py"), run_name="__main__")
