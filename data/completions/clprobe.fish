# The program offers the candidates, and fish adds file names.
function __clprobe_candidates
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    $words[1] --complete $words[2..] "$typed" 2>/dev/null
end
complete -c clprobe -a '(__clprobe_candidates)'
