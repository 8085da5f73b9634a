# Writes your stock as a feed for Google's vehicle ads, and says which cars it left out.
#   oddlot [--store LOT] google_feed.cmd [FILE]
let file = (get $args 0 --default "google.csv")

# Put your own details here. The currency comes from `dealer set --currency`.
# The address of a car's page on your site, with {vin} where its VIN goes.
let page = "https://cars.example.com/cars/{vin}"
# The imported column, or the --detail, that has the address of a car's photo.
let photos = "Photo"
# Each location's store code in your Business Profile; "" is for cars with no location. For example:
#   let stores = {"": "MAIN", North: "N1"}
let stores = {}

# A car that has a status is listed only if it is one of these, in any letter case.
let for_sale = ["available", "in stock", "in_stock", "for sale", "active", "listed", "on lot", "used"]

let columns = [
    id, VIN, google_product_category, store_code, vehicle_fulfillment, link_template,
    brand, model, year, mileage, color, condition, price, image_link
]

def check_settings() {
    if "cars.example.com" in $page or not ($page =~ '^https?://.*\{vin\}') {
        fail "set `page` at the top of the script to the address of a car's page on your site, with {vin} in it"
    }
    if (pairs $stores) == [] { fail "put your store codes in `stores` at the top of the script" }
    for entry in (pairs $stores) {
        if (type $entry.value) != "text" or (trim $entry.value) == "" {
            fail "`stores` needs the store code of \"$entry.key\", in quotes"
        }
    }
}

def listing(car, currency) {
    let unit = (if (get $car mileage_unit --default mi) == "km" { "Km" } else { "Miles" })
    let store = (get $stores (place $car))
    let link = (replace $page "{vin}" $car.vin)
    if not ("{store_code}" in $link) {
        $link += (if "?" in $link { "&" } else { "?" }) + "store={store_code}"
    }
    return {
        id: $car.vin, VIN: $car.vin, google_product_category: 916,
        store_code: $store, vehicle_fulfillment: "in_store:$store", link_template: $link,
        brand: $car.make, model: $car.model, year: $car.year, mileage: "$car.mileage $unit",
        color: $car.color, condition: "Used", price: "$car.advertised $currency",
        image_link: (photo $car)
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
        if $reason == nothing and (get $stores (place $car) --default nothing) == nothing {
            $reason = "its location has no store code"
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
    for column in ["image_link"] {
        let blank = ($rows | where (get it $column) == nothing | count)
        if $blank > 0 { warn "$column is blank for $blank of them; see the top of the script." }
    }
    if $unknown_places != [] {
        fail "add these locations to `stores` at the top of the script: $($unknown_places | uniq | to json)"
    }
}

# `oddlot test` runs this case in place of the real feed, which needs your store.
let is_tested = false
test "a car is listed until it is sold" {
    $is_tested = true
    $page = "https://ace.test/{vin}"
    $stores = {"": "G1"}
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
