#compdef llspv
_arguments "*:file:_files" --
