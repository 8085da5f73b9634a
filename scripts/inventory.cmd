# Simulates loot from a dungeon. Repeat a run with: oddlot --seed 1 scripts/inventory.cmd [ROOMS]
scratch

let rooms = 20
if (length $args) > 0 { $rooms = $args.0 }

def loot_room(number) {
    inv add "gold coin" (random 1 12)
    inv loot (random [arrow, arrow, arrow, torch, torch, rope, ruby])
    if $number % 10 == 0 { inv add "dragon scale" }
}

for room in 1..$rooms { loot_room $room }
inv table count,desc
echo "Coins a room: $(round ((inv count 'gold coin') / $rooms) 1)"
