# A dealer's nightly check: which cars have stood too long or earn too little, as a Markdown report.
scratch
let folder = "$script_dir/nightly"
let settings = (open $folder/settings.toml)
let locations = (open $folder/locations.csv)

def review(day) {
    return (car list --all |
        with age (date diff acquired $day) |
        with margin (price - cost) |
        lookup $locations location=lot)
}

def stale(cars) { return ($cars | where age > $settings.most_days | sort age desc) }

def dollars(amount) { return '$' + (format $amount --places 2 --commas) }

for feed in (files $script_dir/car*.csv) { car import $feed.path }
# A real job would take (date today).
let day = $settings.day
let cars = (review $day)

let unmanaged = ($cars | lookup $locations location=lot --only unmatched | get stock)
if $unmanaged != [] { fail "nobody manages $(join $unmanaged ', ')" }

let old = ($cars | where not (vin =~ '^\w{17}$') | get stock)
if $old != [] { warn "short VINs, to check against the titles: $(join $old ', ')" }

let by_manager = ($cars |
    group manager --sum price --sum margin --median age |
    rename median_age days |
    sort margin desc |
    with price (dollars price) |
    with margin (dollars margin))

let report = [
    "# The lot on $day",
    "$($cars | count) cars, priced at $(dollars ($cars | sum price)).",
    "## By manager",
    ($by_manager | to markdown),
    "## Asking prices by make and location",
    ($cars | pivot make location price | default 0 | to markdown),
    "## In stock since before $(date add $day (0 - $settings.most_days))",
    (stale $cars | select stock make model Trim age manager | to markdown),
    "## Under $(dollars $settings.least_margin) of margin",
    ($cars | where margin < $settings.least_margin | select stock make model margin | to markdown),
]
$report | join "\n\n" | write report.md
open report.md | trim

test "a car is stale only after the last day allowed" {
    car add 1998 Ford Ka Red 007 900 --location North --acquired 2026-01-01
    let last_day = (date add 2026-01-01 $settings.most_days)
    assert (stale (review $last_day) | count) == 0
    assert (stale (review (date add $last_day 1)) | get vin) == ["007"]
}

test "a car without a cost has no margin" {
    car add 1998 Ford Ka Red 007 900 --location North --acquired 2026-01-01
    assert (review $day).0.margin == nothing
}
