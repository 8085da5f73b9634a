# Writes your stock as a feed for Google's vehicle ads, and says which cars it left out.
#   oddlot [--store LOT] google_feed.cmd [FILE]
let file = (get $args 0 --default "google.csv")

# Put your own details here.
let site = "https://cars.example.com"
# As in your Business Profile.
let store = "MAIN"

def listing(car) {
    let unit = "Miles"
    if (get $car mileage_unit --default mi) == "km" { $unit = "Km" }
    return {
        id: $car.vin, VIN: $car.vin, google_product_category: 916,
        store_code: $store, vehicle_fulfillment: "in_store:$store",
        link_template: ("$site/cars/" + $car.vin + "?store={store_code}"),
        brand: $car.make, model: $car.model, year: $car.year, mileage: "$car.mileage $unit",
        color: $car.color, condition: "Used", price: "$car.price USD",
        image_link: ("$site/photos/" + $car.vin + ".jpg")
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
