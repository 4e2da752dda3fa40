"""Reads JSON strictly, and prints each item of each top-level list on one line, for FileCheck."""

import json
import sys

for key, value in json.loads(sys.stdin.buffer.read().decode("utf-8")).items():
    for item in value if isinstance(value, list) else [value]:
        print(f"{key}: {json.dumps(item)}")
