# A strategy for the dandelions that looks ahead with `game after`, set against `greedy`.
# It plays its best few flowers on to the end, with the gusts that it expects, and takes one that wins.
# For a longer match: oddlot --seed 1 scripts/lookahead.cmd 1000
scratch

let size = 6
let steps = {n: [0, -1], ne: [1, -1], e: [1, 0], se: [1, 1], s: [0, 1], sw: [-1, 1], w: [-1, 0], nw: [-1, -1]}
let gusts = [n, ne, e, se, s, sw, w, nw]
let cells = 0..($size * $size - 1)

# For each cell in reading order: the cells that it seeds in each gust, and a weight that grows
# towards the corners, which seeds reach least.
let rays = []
let weights = []
for row in 0..($size - 1) {
    for column in 0..($size - 1) {
        let star = {}
        for gust in $gusts {
            $star.$gust = []
            for far in 1..$size {
                let x = $column + $far * $steps.$gust.0
                let y = $row + $far * $steps.$gust.1
                if $x < 0 or $y < 0 or $x >= $size or $y >= $size { break }
                $star.$gust = (append $star.$gust ($y * $size + $x))
            }
        }
        $rays = (append $rays $star)
        let across = 2 * $column + 1 - $size
        let down = 2 * $row + 1 - $size
        $weights = (append $weights (60 + $across * $across + $down * $down))
    }
}

# For each cell: the one unused gust that would seed it, `none`, or `sure`. The wind can skip only one.
def prospects(marks, unused) {
    let ways = []
    for mark in $marks {
        if $mark == " " { $ways = (append $ways none) } else { $ways = (append $ways sure) }
    }
    for cell in $cells {
        if $marks.$cell != "*" { continue }
        for gust in $unused {
            for seeded in $rays.$cell.$gust {
                if $ways.$seeded == "none" { $ways.$seeded = $gust }
                if $ways.$seeded != $gust { $ways.$seeded = "sure" }
            }
        }
    }
    return $ways
}

# The flowers that do most for the cells that are not yet sure, best first.
def shortlist(position, most) {
    let marks = ($position.board | join "" | split)
    let unused = ($gusts | where it not in $position.compass)
    let skips = (length $unused)
    let ways = (prospects $marks $unused)
    let rows = []
    for cell in $cells {
        if $marks.$cell == "*" { continue }
        let worth = 0
        if $ways.$cell != "sure" { $worth = $weights.$cell }
        if $ways.$cell == "none" { $worth = $worth * $skips }
        for gust in $unused {
            for seeded in $rays.$cell.$gust {
                let way = $ways.$seeded
                if $way == "sure" or $way == $gust { continue }
                if $way == "none" { $worth = $worth + ($skips - 1) * $weights.$seeded } else { $worth = $worth + $weights.$seeded }
            }
        }
        $rows = (append $rows {move: (get $position.legal (length $rows)), worth: $worth})
    }
    return ($rows | sort worth desc | first $most | get move)
}

# A short-sighted wind spends the gust that fewest cells depend on; of equals, the one that seeds least.
def expected_gust(line, position) {
    let ways = (prospects ($position.board | join "" | split) $position.legal)
    let rows = []
    for gust in $position.legal {
        let needed = ($ways | where it == $gust | count)
        $rows = (append $rows {move: $gust, cost: (100 * $needed - (game after $line $gust).empty)})
    }
    return ($rows | sort cost | first).move
}

def wins(line) {
    let position = (game after $line)
    if $position.winner != nothing { return $position.winner == "dandelions" }
    if $position.turn == "wind" { return (wins (append $line (expected_gust $line $position))) }
    for cell in (shortlist $position 2) {
        if (wins (append $line $cell)) { return true }
    }
    return false
}

def lookahead(position) {
    let candidates = (shortlist $position 6)
    if (length $position.compass) >= 2 {
        for cell in $candidates {
            if (wins [$cell]) { return $cell }
        }
    }
    return $candidates.0
}

let games = 5
if $args != [] { $games = (number $args.0) }
game tournament --size $size --dandelions greedy,lookahead --wind random,greedy --games $games
