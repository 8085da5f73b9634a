# Writes your stock as a feed for Google's vehicle ads, and says which cars it left out.
#   oddlot [--store LOT] google_feed.cmd [FILE]
let file = (get $args 0 --default "google.csv")

# Put your own details here.
let site = "https://cars.example.com"
# The imported column, or the --detail, that has the address of a car's photo.
let photos = "Photo"
# Each location's store code in your Business Profile, if that is not its name; "" is the main lot.
let stores = {"": "MAIN"}

def listing(car) {
    let unit = (if (get $car mileage_unit --default mi) == "km" { "Km" } else { "Miles" })
    let place = (if $car.location == nothing { "" } else { $car.location })
    let store = (get $stores $place --default $place)
    return {
        id: $car.vin, VIN: $car.vin, google_product_category: 916,
        store_code: $store, vehicle_fulfillment: "in_store:$store",
        link_template: ("$site/cars/" + $car.vin + "?store={store_code}"),
        brand: $car.make, model: $car.model, year: $car.year, mileage: "$car.mileage $unit",
        color: $car.color, condition: "Used", price: "$car.advertised USD", image_link: (photo $car)
    }
}

# Why a car cannot be listed, or nothing.
def obstacle(car) {
    let needed = [vin, year, make, model, color, price, mileage]
    let missing = (pairs $car | where key in $needed and value == nothing | get key)
    if $missing != [] { return "it has no $(join $missing ', ')" }
    if not $car.valid_vin { return "its VIN is not a valid one of 17 characters" }
    if $car.held_for != nothing and ($car.held_until == nothing or $car.held_until >= (date today)) {
        return "it is held"
    }
    return nothing
}

# The first of the addresses in the photo column, fit for a URL.
def photo(car) {
    let cell = (get $car $photos --default nothing)
    if $cell == nothing { return nothing }
    let url = (replace $cell "|" "," | split "," | first | trim)
    for escape in (pairs {" ": "%20", '"': "%22", "#": "%23", "<": "%3C", ">": "%3E"}) {
        $url = (replace $url $escape.key $escape.value)
    }
    return $url
}

let rows = []
for car in (car list --all) {
    let reason = (obstacle $car)
    if $reason == nothing {
        $rows = (append $rows (listing $car))
    } else {
        let known = ([$car.year, $car.make, $car.model, $car.vin, $car.stock] | where it != nothing)
        echo "Left out $(join $known ' '): $reason."
    }
}

# An empty feed would take every listing down, and most often means the wrong store.
if $rows == [] {
    echo "No car can be listed, so $file was not written."
} else {
    $rows | to csv | write $file
    echo "Wrote $($rows | count) of $(car list | count) cars to $file."
    for column in ["image_link"] {
        let blank = (get $rows $column | where it == nothing | count)
        if $blank > 0 { warn "$column is blank for $blank of them; see the top of the script." }
    }
}
