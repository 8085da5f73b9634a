let party = []
for i in 1..1000 { $party = (append $party {name: "hero $i", x: $i, speed: $i % 7, alive: true}) }
let total = 0
for turn in 1..500 {
    for i in 0..999 {
        $party.$i.x = ($party.$i.x + $party.$i.speed) % 1000
    }
    for hero in $party { if $hero.alive and $hero.x > 500 { $total = $total + $hero.speed } }
}
echo $total
