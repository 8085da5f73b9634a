# A strategy written in the language, and a tournament that measures it.
# Repeat a run with: oddlot --seed 1 scripts/strategy.cmd
scratch

# Opens in the centre, then fills an empty cell as near a corner as it can: seeds reach those least.
def corners(position) {
    if (length $position.compass) == 0 { return "c3" }
    let columns = {a: 0, b: 1, c: 2, d: 3, e: 4}
    let best = $position.legal.0
    let furthest = -1
    for cell in $position.legal {
        let x = (get $columns (split $cell | first))
        let y = (number (split $cell | last)) - 1
        let distance = ($x - 2) * ($x - 2) + ($y - 2) * ($y - 2)
        let is_empty = (get $position.board $y | split | get $x) == " "
        if $is_empty and $distance > $furthest { $best = $cell; $furthest = $distance }
    }
    return $best
}

game tournament --dandelions random,corners,greedy --wind random,greedy --games 200
