# shellcheck shell=bash
# Prints facts about the installation in $TREE. The arguments are the checkout and a scratch file.
words() { sort -u | tr '\n' ' '; }
exports() { nm --defined-only --extern-only --format=just-symbols "$@" | grep -v -e : -e '^$' | LC_ALL=C words; }

echo "static exports: $(exports "$TREE/lib/libllspv.a")"
echo "shared exports: $(exports --dynamic "$TREE/lib/libllspv.so")"
echo "soname: $(objdump -p "$TREE/lib/libllspv.so" | awk '/SONAME/ {print $2}')"
echo "needed: $(objdump -p "$TREE/lib/libllspv.so" "$TREE/bin/llspv" | awk '/NEEDED/ {print $2}' | words)"
echo "writable bytes: $(size -A "$TREE/lib/libllspv.a" | awk '/^\.t?(data|bss)/ && !/\.rel\.ro/ {n += $2} END {print n + 0}')"

echo "bin: $(cd "$TREE/bin" && echo *)"
"$TREE/libexec/llspv/llc" --help | sed -n 1p
"$TREE/libexec/llspv/llvm-spirv" --help | sed -n 1p
"$TREE/libexec/llspv/clspv" --help | sed -n 1p

read -ra flags < <(pkg-config --cflags --libs llspv)
for compiler in "gcc -std=c99" "g++ -std=c++11 -x c++"; do
  $compiler -Wall -Wextra -Wpedantic -Werror "$1/tests/unit/api.c" "${flags[@]}" -o "$2"
  LD_LIBRARY_PATH=$TREE/lib "$2"
done

# shellcheck source=/dev/null
source "$TREE/share/bash-completion/completions/llspv"
COMP_WORDS=(llspv --expl) COMP_CWORD=1
_llspv llspv
echo "completion: ${COMPREPLY[*]}"
grep target= "$TREE/share/man/man1/llspv.1"
