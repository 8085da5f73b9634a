# The stock as a feed for Google's vehicle ads: oddlot google_feed.cmd > google.csv
# A sample lot. Delete these two lines to list your own.
scratch
car import $script_dir/cars.csv

let site = "https://cars.example.com"
# As in your Business Profile.
let store = "MAIN"

let rows = []
for car in (car list) {
    # A listing needs all of these.
    if nothing in [$car.vin, $car.year, $car.make, $car.model, $car.color, $car.price, $car.mileage] { continue }
    let unit = "Miles"
    if (get $car mileage_unit --default mi) == "km" { $unit = "Km" }
    $rows = (append $rows {
        id: $car.vin, VIN: $car.vin, google_product_category: 916,
        store_code: $store, vehicle_fulfillment: "in_store:$store",
        link_template: ("$site/cars/" + $car.vin + "?store={store_code}"),
        brand: $car.make, model: $car.model, year: $car.year, mileage: "$car.mileage $unit",
        color: $car.color, condition: "Used", price: "$car.price USD",
        image_link: ("$site/photos/" + $car.vin + ".jpg")
    })
}
$rows | to csv
