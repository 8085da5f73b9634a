# A tour of all three domains. `scratch` keeps it away from your store.
scratch

echo "== Loot =="
inv add rope; inv add "gold coin" 42
inv loot ["gold coin", dagger, "gold coin", ruby]
inv give "gold coin" 10 --to ann
let worth = [{item: "gold coin", each: 1}, {item: ruby, each: 75}, {item: dagger, each: 2.50}]
inv show | lookup $worth item | with gold (count * each) | sort gold desc

try {
    transaction { inv add castle; inv remove "gold coin" 9000 }
} catch reason {
    echo $reason
}
echo "A trade is all or nothing. Castles: $(inv count castle)"

echo "\n== A month on the car lot =="
dealer set --name "Ace Autos" --tax-rate 6.25 --doc-fee 85
# The year, make and model come from the VIN, with no network.
car buy JTDJTUD38CD514425 5100 --price 7400 --on 2026-05-04
car buy 555XYZ 5900 --year 2015 --make Škoda --model Octavia --price 7450.50 --on 2026-05-06
car expense 1001 420.50 "tyres and brakes" --on 2026-05-07
car sell 1001 6900 --buyer "Ann Lee" --trade 1HGCM82633A004352 --allowance 1200 --on 2026-05-20
let deal = (car deal 1001)
echo "Sold the $deal.car to $deal.buyer."
[$deal] | select price fees tax total allowance due gross
echo "In stock, with the trade-in:"
car list | select stock year make model cost
echo "The books for May:"
[(car books 2026-05)] | select opening purchases expenses cost_of_sales closing

echo "\n== Dandelions =="
game new b4 w a3 s
game show
echo "Only one move wins from here: $(game hint). What if the dandelions play c3?"
game plant c3
game review --why
