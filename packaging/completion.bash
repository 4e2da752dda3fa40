# shellcheck shell=bash
# Completes llspv's flags from its --help. Anything else falls back to file names.
_llspv() {
  local word=${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  [[ $word == -* ]] || return 0
  mapfile -t COMPREPLY < <(compgen -W "$("$1" --help | sed -n 's/^  \(--*[a-z-]*\).*/\1/p')" -- "$word")
}
complete -o default -F _llspv llspv
