# Writes your stock as a feed for Meta's automotive inventory, and says which cars it left out.
#   oddlot [--store LOT] meta_feed.cmd [FILE]
let file = (get $args 0 --default "meta.csv")

# Put your own details here.
let site = "https://cars.example.com"
let address = "1 Main St, Springfield, IL 62701, US"
let latitude = 39.8017
let longitude = -89.6436

def listing(car) {
    let title = "$car.year $car.make $car.model"
    let unit = "MI"
    if (get $car mileage_unit --default mi) == "km" { $unit = "KM" }
    return {
        vehicle_id: $car.vin, title: $title, description: "Used $title in $car.color",
        url: "$site/cars/$car.vin", make: $car.make, model: $car.model, year: $car.year,
        "mileage.value": $car.mileage, "mileage.unit": $unit,
        "image[0].url": ("$site/photos/" + $car.vin + ".jpg"), body_style: "OTHER",
        price: "$car.price USD", exterior_color: $car.color, state_of_vehicle: "Used",
        address: $address, latitude: $latitude, longitude: $longitude
    }
}

def lacks(car) {
    let needed = [vin, year, make, model, color, price, mileage]
    return (pairs $car | where key in $needed and value == nothing | get key)
}

let rows = []
for car in (car list) {
    let missing = (lacks $car)
    if $missing == [] {
        $rows = (append $rows (listing $car))
    } else {
        let known = ([$car.year, $car.make, $car.model, $car.vin, $car.stock] | where it != nothing)
        echo "Left out $(join $known ' '): it has no $(join $missing ', ')."
    }
}

# An empty feed would take every listing down, and most often means the wrong store.
if $rows == [] {
    echo "No car can be listed, so $file was not written."
} else {
    $rows | to csv | write $file
    echo "Wrote $($rows | count) of $(car list | count) cars to $file."
}
