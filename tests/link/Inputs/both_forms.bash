#!/bin/bash
# Usage: both_forms.bash ARGUMENT...
# Prints the IR that llspv links. It fails unless LLVM accepts that, and the inputs give the same as bitcode.
set -euo pipefail
as_bitcode=()
for argument in "$@"; do
  file=${argument#--library=}
  [[ $file != *.ll ]] || llvm-as "$file"
  as_bitcode+=("${argument/%.ll/.bc}")
done
llspv "$@" --emit=ll -o - | llvm-as | llvm-dis | grep -v '^source_filename' > from-text
llspv "${as_bitcode[@]}" --emit=bc --llvm-version=22 -o - | llvm-dis | grep -v '^source_filename' > from-bitcode
diff from-text from-bitcode >&2
cat from-text
