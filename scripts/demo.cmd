# A tour of all three domains. `scratch` keeps it away from your store.
scratch

echo "== Inventory =="
inv add rope; inv add torch 6; inv add "gold coin" 42
let dragon_loot = ["gold coin", "dagger", "gold coin", "ruby"]
inv loot $dragon_loot
inv table count,desc

echo "\n== A trade is all or nothing =="
try {
    transaction { inv add castle; inv remove "gold coin" 9000 }
} catch reason {
    echo $reason
}
echo "Castles: $(inv count castle)"

echo "\n== Car lot =="
car add 1998 Ford Mustang Red 123ABC $8,990 --cost 6500 --location North --acquired 2026-01-05
car add 1978 Plymouth Duster Taupe 321CBA 800 --cost 350 --location South
car add 2015 Škoda Octavia Green 555XYZ 7450.50 --cost 5900 --location North
car list
car list | where price > 1000 | sort price | select make model price location
car sell 123ABC 8500 --on 2026-02-04
car report sales

echo "\n== Dandelions =="
game new b4 w a3 s
game show
echo "Only one move wins from here: $(game hint)"
