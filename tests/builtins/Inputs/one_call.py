"""one_call.py LLSPV FILE: compiles each `CALL:` line of the file alone, and prints the error or "compiled"."""

import re
import subprocess
import sys
from pathlib import Path

for result, name, arguments in re.findall(r"(?m)^CALL: (.*?) @(\w+)\((.*)\)$", Path(sys.argv[2]).read_text()):
    parameters = re.sub(r" [%@]?\w+(?=,|$)", "", arguments)
    module = f"""target triple = "spirv64"
@__spirv_BuiltInWorkDim = external addrspace(1) constant i32
declare {result} @{name}({parameters})
define void @f(i32 %n, float %x, ptr addrspace(1) %p) {{
  call {result} @{name}({arguments})
  ret void
}}
"""
    ran = subprocess.run([sys.argv[1], "-", "-o", "-"], input=module.encode(), capture_output=True, check=False)
    print(ran.stderr.decode().splitlines()[0] if ran.returncode else "compiled")
