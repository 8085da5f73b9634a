# Writes your stock as a feed for Meta's automotive inventory, and says which cars it left out.
#   oddlot [--store LOT] meta_feed.cmd [FILE]
let file = (get $args 0 --default "meta.csv")

# Put your own details here. Addresses come from `dealer set`, as in "12 Main St, Salem, OR 97301".
let site = "https://cars.example.com"
# The imported column, or the --detail, that has the address of a car's photo.
let photos = "Photo"
# Each location's latitude and longitude, as in {North: [44.95, -123.03]}; "" is the main lot.
let places = {}

def address(car) {
    let text = (dealer show --location (place $car)).address
    if $text == nothing { return nothing }
    let parts = (replace $text "\n" "," | split "," | with part (trim it) | get part)
    $parts = ($parts | where it != "" and it != "US" and it != "USA")
    let count = (length $parts)
    if $count < 3 { return ({addr1: (join $parts ", "), country: "US"} | to json) }
    let state = (split ($parts | last) " ")
    return ({
        addr1: ($parts | first ($count - 2) | join ", "), city: (get $parts ($count - 2)),
        region: $state.0, postal_code: (get $state 1 --default ""), country: "US"
    } | to json)
}

def place(car) {
    return (if $car.location == nothing { "" } else { $car.location })
}

def listing(car) {
    let title = "$car.year $car.make $car.model"
    let unit = (upper (get $car mileage_unit --default mi))
    let position = (get $places (place $car) --default [nothing, nothing])
    return {
        vehicle_id: $car.vin, vin: $car.vin, title: $title, description: "Used $title in $car.color",
        url: "$site/cars/$car.vin", make: $car.make, model: $car.model, year: $car.year,
        "mileage.value": $car.mileage, "mileage.unit": $unit,
        "image[0].url": (photo $car), body_style: "OTHER",
        price: "$car.advertised USD", exterior_color: $car.color, state_of_vehicle: "Used",
        address: (address $car), latitude: $position.0, longitude: $position.1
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
    for column in ["image[0].url", "address", "latitude"] {
        let blank = (get $rows $column | where it == nothing | count)
        if $blank > 0 { warn "$column is blank for $blank of them; see the top of the script." }
    }
}
