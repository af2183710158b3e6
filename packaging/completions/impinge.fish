# Completion for impinge in fish. Commands and options are read from the program's own help.

function __impinge_commands
    impinge --help 2>/dev/null | sed -nE '/ommands:$/I,/^$/s/^  ([a-z]+) +/\1\t/p'
end

function __impinge_options
    set -l words (commandline -opc)
    impinge $words[2] --help 2>/dev/null | grep -oE '^ +-[^ ]*( +--[^ ]*)?' | grep -oE -- '--[a-z-]+'
end

complete -c impinge -n __fish_use_subcommand -f -a '(__impinge_commands)'
complete -c impinge -n 'string match -q -- "-*" (commandline -ct)' -f -a '(__impinge_options)'
complete -c impinge -n '__fish_seen_subcommand_from clash' -l fail-on -x -a 'hard clearance new unchecked'
complete -c impinge -n '__fish_seen_subcommand_from robot' -l fail-on -x -a hit
complete -c impinge -n '__fish_seen_subcommand_from robot' -l base -x -a 'fixed planar floating'
complete -c impinge -n '__fish_seen_subcommand_from clash openings' -l bcf-version -x -a '2.1 3.0'
complete -c impinge -n 'not __fish_use_subcommand' -l align -x -a 'auto local map'
complete -c impinge -n 'not __fish_use_subcommand' -l units -x -a 'mm cm m in ft'
