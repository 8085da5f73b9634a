# What a dungeon is worth: many raids on a weighted drop table, and a histogram of the gold.
scratch
let drops = [
    {item: "copper coin", odds: 60, amount: 3d6, worth: 1},
    {item: "healing herb", odds: 25, amount: 1d4, worth: 5},
    {item: "silver ring", odds: 12, amount: 1, worth: 40},
    {item: ruby, odds: 3, amount: 1d2, worth: 75},
]
let raids = 2000
let step = 25

# Opens some chests, and gives the worth of what went into the bag.
def raid(chests) {
    let gold = 0
    for chest in 1..$chests {
        let drop = (random $drops --weight odds)
        let amount = (roll $drop.amount)
        inv add $drop.item $amount
        $gold += $amount * $drop.worth
    }
    return $gold
}

let hauls = []
for n in 1..$raids { $hauls = (append $hauls {gold: (raid (roll 1d4+1))}) }

echo "$(format $raids --commas) raids, $(format ($hauls | avg gold) --places 1) gold on average"
inv show | lookup ($drops | select item worth) item | with gold (count * worth) | sort gold desc

let bars = ($hauls | with from ((floor (gold / $step)) * $step) | group from | sort from)
let tallest = ($bars | max count)
for bar in $bars {
    let stars = (replace (pad "" (round (40 * $bar.count / $tallest))) " " "*")
    echo (pad $bar.from 3) (pad $bar.count 4) $stars
}

test "all that a raid is worth is in the bag" {
    let gold = (raid 50)
    assert (inv show | lookup $drops item | with gold (count * worth) | sum gold) == $gold
}
