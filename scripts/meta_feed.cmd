# The stock as a feed for Meta's automotive inventory: oddlot meta_feed.cmd > meta.csv
# A sample lot. Delete these two lines to list your own.
scratch
car import $script_dir/cars.csv

let site = "https://cars.example.com"
let address = "1 Main St, Springfield, IL 62701, US"
let latitude = 39.8017
let longitude = -89.6436

let rows = []
for car in (car list) {
    # A listing needs all of these.
    if nothing in [$car.vin, $car.year, $car.make, $car.model, $car.color, $car.price, $car.mileage] { continue }
    let title = "$car.year $car.make $car.model"
    let unit = "MI"
    if (get $car mileage_unit --default mi) == "km" { $unit = "KM" }
    $rows = (append $rows {
        vehicle_id: $car.vin, title: $title, description: "Used $title in $car.color",
        url: "$site/cars/$car.vin", make: $car.make, model: $car.model, year: $car.year,
        "mileage.value": $car.mileage, "mileage.unit": $unit,
        "image[0].url": ("$site/photos/" + $car.vin + ".jpg"), body_style: "OTHER",
        price: "$car.price USD", exterior_color: $car.color, state_of_vehicle: "Used",
        address: $address, latitude: $latitude, longitude: $longitude
    })
}
$rows | to csv
