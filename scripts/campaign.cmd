# A party's hit points and bags. Take out `scratch` and end with `save` to keep them between evenings.
scratch

def enlist(name) {
    let most = 6 + (roll 2d6kh1)
    let party = (data get party --default {})
    $party.$name = {hp: $most, most: $most, strength: (roll 4d6kh3)}
    data set party $party
    inv add gold (roll 3d6*10) --bag $name
}

# A negative amount is a wound.
def heal(name, amount) {
    let party = (data get party)
    let hp = ([$party.$name.hp + $amount, $party.$name.most] | min)
    $party.$name.hp = ([$hp, 0] | max)
    data set party $party
}

# If there is no potion, nobody is healed.
def drink(name) {
    heal $name (roll 2d4+2)
    inv remove potion --bag $name
}

def sheet() {
    return (pairs (data get party) | flatten | rename key name | with gold (inv count "gold" --bag name))
}

for name in [ann, bo, cy] { enlist $name }
inv add potion
for name in [ann, bo, cy] {
    if (roll 2d20kl1) < 12 { heal $name (0 - (roll 1d8+1)) }
}
let weakest = (sheet | sort hp | first).name
inv give potion --to $weakest
drink $weakest
sheet

test "a potion that is not there heals nobody" {
    enlist ann
    heal ann -3
    let before = (data get party)
    expect-error "potion" { drink ann }
    assert (data get party) == $before
}
