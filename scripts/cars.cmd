# A dealer's week: import a feed, reprice, move, sell, and read Friday's reports.
scratch
car import $script_dir/cars.csv

# Take 5% off whatever came in before the middle of March.
for car in (car list | where acquired < "2026-03-15") {
    car set $car.vin --price (round ($car.price * 0.95))
}
car move S202 North
car sell N101 6900 --on 2026-05-29

echo "Oldest first"
car list | sort acquired | select stock make model price location acquired
echo "Value"
car report value
# Ages change daily, so this script, which is also a test, only checks that they add up.
assert (car report aging | sum value) == (car total)
echo "Sales"
car report sales
