"""Print both rankings: the same as python3 rank.py."""

import os

# Read rank.py afresh and run it. An import could use a cached copy and miss an edit.
with open(os.path.join(os.path.dirname(__file__), "rank.py"), "rb") as script:
    exec(compile(script.read(), script.name, "exec"))
