# Reconciles one day of the shop's orders with the payment processor's charges.
#
#     oddlot scripts/reconcile.cmd orders.csv charges.json 2026-11-01
#
# The orders have `charge`, `placed` and `total`, with times as the shop's clock in New York showed them,
# and their offsets. The charges have `id`, `created` in any zone, and `cents`. Letter case counts in an id.
# The script prints the differences as CSV, and ends with status 3 if there are any. Without arguments
# it checks the two small files beside it.

let zone = "America/New_York"
let given = if $args == [] { ["$script_dir/reconcile/orders.csv", "$script_dir/reconcile/charges.json", 2026-11-01] } else { $args }
let day = $given.2

let orders = (open $given.0 --text charge | rename charge id total ordered)
let charges = (open $given.1 | with charged (cents / 100) | with created (date zone created $zone))

let todays = ($orders | where placed == $day | lookup ($charges | select id created charged) id --exact)
let unordered = ($charges | where created == $day and id not in ($orders | get id))

let differences = (
    ($todays | where created == nothing | with problem "not charged")
    + ($todays | where created != nothing and charged != ordered | with problem "wrong amount")
    + ($todays | where (date diff placed created --unit minutes) > 30 | with problem "charged late")
    + ($unordered | with problem "no order")
)
if ($differences | count) > 0 {
    $differences | select id problem | sort problem id | to csv
    exit 3
}
echo "The $($todays | count) orders of $day agree with the charges."
