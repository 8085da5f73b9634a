# Writes your stock as a feed for Meta's automotive inventory, and says which cars it left out.
#   oddlot [--store LOT] meta_feed.cmd [FILE]
let file = (get $args 0 --default "meta.csv")

# Put your own details here. The currency comes from `dealer set --currency`.
# The address of a car's page on your site, with {vin} where its VIN goes.
let page = "https://cars.example.com/cars/{vin}"
# The imported column, or the --detail, that has the address of a car's photo.
let photos = "Photo"
# Each location's address and position; "" is for cars with no location. For example:
#   let places = {North: {
#       addr1: "12 Main St", city: "Albany", region: "NY", postal_code: "12207", country: "US",
#       latitude: 42.65, longitude: -73.75
#   }}
let places = {}

let address_parts = [addr1, city, region, postal_code, country]
# A car that has a status is listed only if it is one of these, in any letter case.
let for_sale = ["available", "in stock", "in_stock", "for sale", "active", "listed", "on lot", "used"]

let columns = [
    vehicle_id, vin, title, description, url, make, model, year, "mileage.value", "mileage.unit",
    "image[0].url", body_style, price, exterior_color, state_of_vehicle, address, latitude, longitude
]

def check_settings() {
    if "cars.example.com" in $page or not ($page =~ '^https?://.*\{vin\}') {
        fail "set `page` at the top of the script to the address of a car's page on your site, with {vin} in it"
    }
    if (pairs $places) == [] { fail "put your address in `places` at the top of the script" }
    for entry in (pairs $places) {
        if (type $entry.value) != "record" {
            fail "`places` needs a record for \"$entry.key\", with $(join $address_parts ', ')"
        }
        for part in $address_parts {
            let text = (get $entry.value $part --default "")
            if (type $text) != "text" or (trim $text) == "" {
                fail "`places` needs the $part of \"$entry.key\", in quotes"
            }
        }
    }
}

def listing(car, currency) {
    let title = "$car.year $car.make $car.model"
    let unit = (upper (get $car mileage_unit --default mi))
    let site = (get $places (place $car))
    let address = {
        addr1: $site.addr1, city: $site.city, region: $site.region,
        postal_code: $site.postal_code, country: $site.country
    }
    return {
        vehicle_id: $car.vin, vin: $car.vin, title: $title, description: "Used $title in $car.color",
        url: (replace $page "{vin}" $car.vin), make: $car.make, model: $car.model, year: $car.year,
        "mileage.value": $car.mileage, "mileage.unit": $unit,
        "image[0].url": (photo $car), body_style: "OTHER",
        price: "$car.advertised $currency", exterior_color: $car.color, state_of_vehicle: "Used",
        address: ($address | to json),
        latitude: (get $site latitude --default nothing),
        longitude: (get $site longitude --default nothing)
    }
}

def place(car) {
    return (if $car.location == nothing { "" } else { $car.location })
}

# Why a car cannot be listed, or nothing.
def obstacle(car) {
    let needed = [vin, year, make, model, color, price, mileage]
    let missing = (pairs $car | where key in $needed and value == nothing | get key)
    if $missing != [] { return "it has no $(join $missing ', ')" }
    let blanks = ["-", "--", "?", "na", "n/a", "none", "tbd", "unknown"]
    for detail in [make, model, color] {
        let word = (get $car $detail)
        if (lower "$word") in $blanks { return "its $detail is only \"$word\"" }
    }
    if $car.price <= 1 { return "its price is only a placeholder" }
    for detail in (pairs $car | where value != nothing) {
        let name = (lower $detail.key)
        if $name == "unlisted" { return "it is unlisted: $detail.value" }
        let is_status = ($name =~ '^((car|sales?|stock|inventory|vehicle|listing).?)?status$|^availability$')
        if $is_status and not ((lower "$detail.value") in $for_sale) {
            return "its $detail.key is \"$detail.value\""
        }
    }
    if not $car.valid_vin { return "its VIN is not a valid one of 17 characters" }
    if $car.held_for != nothing and ($car.held_until == nothing or $car.held_until >= (date today)) {
        return "it is held"
    }
    return nothing
}

# The first address in the photo column, fit for a URL, or nothing. An address may have commas in
# it, so a list is split only at a bar, or where the next address starts.
def photo(car) {
    let cell = (get $car $photos --default nothing)
    if $cell == nothing { return nothing }
    let url = (replace "$cell" '(?is)(\||[,;\s]+https?://).*' "" --regex | trim)
    if not ($url =~ '(?i)^https?://') { return nothing }
    for escape in (pairs {" ": "%20", '"': "%22", "#": "%23", "<": "%3C", ">": "%3E"}) {
        $url = (replace $url $escape.key $escape.value)
    }
    return $url
}

def publish(file) {
    check_settings
    # An empty feed takes every listing down, so a store that never had a car must not make one.
    if (car list | count) + (car sold | count) == 0 and (car history | count) == 0 {
        fail "this store has never had a car; if the lot is elsewhere, name it with --store"
    }
    let currency = (dealer show).currency
    if $currency == nothing or not ($currency =~ '^[A-Z]{3}$') {
        fail "the feed needs the code of the lot's currency; set it as in `dealer set --currency USD`"
    }

    let rows = []
    let unknown_places = []
    for car in (car list --all) {
        let reason = (obstacle $car)
        if $reason == nothing and (get $places (place $car) --default nothing) == nothing {
            $reason = "its location has no address"
            $unknown_places = (append $unknown_places (place $car))
        }
        if $reason == nothing {
            $rows = (append $rows (listing $car $currency))
        } else {
            let known = ([$car.year, $car.make, $car.model, $car.vin, $car.stock] | where it != nothing)
            echo "Left out $(join $known ' '): $reason."
        }
    }

    # The feed is written even with no rows, or the site would go on showing cars that are sold.
    write (if $rows == [] { join $columns "," } else { $rows | to csv }) $file
    echo "Wrote $($rows | count) of $(car list | count) cars to $file."
    for column in ["image[0].url", "latitude", "longitude"] {
        let blank = ($rows | where (get it $column) == nothing | count)
        if $blank > 0 { warn "$column is blank for $blank of them; see the top of the script." }
    }
    if $unknown_places != [] {
        fail "add these locations to `places` at the top of the script: $($unknown_places | uniq | to json)"
    }
}

# `oddlot test` runs this case in place of the real feed, which needs your store.
let is_tested = false
test "a car is listed until it is sold" {
    $is_tested = true
    $page = "https://ace.test/{vin}"
    $places = {"": {
        addr1: "Ring 1", city: "Gera", region: "Thüringen", postal_code: "07545", country: "DE",
        latitude: 50.88, longitude: 12.08
    }}
    dealer set --currency EUR --unit km
    car buy 1HGCM82633A004352 500 --price 900 --color Red --mileage 82000
    car set 4352 --detail "$photos=https://ace.test/w_800,h_600/a.jpg,https://ace.test/b.jpg"
    publish feed.csv
    let listed = (open feed.csv --as text | trim | split "\n")
    echo $listed.1
    car sell 4352 900
    publish feed.csv
    assert (open feed.csv --as text | trim) == $listed.0
}

if not $is_tested { publish $file }
