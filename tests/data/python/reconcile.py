"""Checks scripts/reconcile.cmd on the day that New York's clocks go back."""

import csv
import json
import random
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

random.seed(2)
shop, day = ZoneInfo("America/New_York"), date(2026, 11, 1)
zones = [ZoneInfo(name) for name in ("UTC", "Asia/Kolkata", "America/Los_Angeles")]
# Many of the ids differ only in letter case, and some are all digits.
ids = sorted({"".join(random.choices("aAbB01", k=5)) for _ in range(4000)})
orders, charges, expected = [], [], set()
for id in ids:
    placed = datetime(2026, 10, 31, 12, tzinfo=timezone.utc) + timedelta(seconds=random.randrange(50 * 3600))
    created = placed + timedelta(seconds=random.choice([5, 1800, 1801, 4000]))
    total = random.randrange(100, 300_000)
    cents = total + random.choice([0, 0, 0, 1])
    has_order, has_charge = random.choice([(True, True)] * 4 + [(True, False), (False, True)])
    if has_order:
        orders.append([id, placed.astimezone(shop).isoformat(" "), f"${Decimal(total) / 100:,.2f}"])
    if has_charge:
        charges.append({"id": id, "created": created.astimezone(random.choice(zones)).isoformat(), "cents": cents})
    is_todays = has_order and placed.astimezone(shop).date() == day
    problems = {
        "not charged": is_todays and not has_charge,
        "wrong amount": is_todays and has_charge and cents != total,
        "charged late": is_todays and has_charge and created - placed > timedelta(minutes=30),
        "no order": not has_order and created.astimezone(shop).date() == day,
    }
    expected |= {(id, problem) for problem, is_so in problems.items() if is_so}

with open("orders.csv", "w", newline="") as file:
    csv.writer(file).writerows([["charge", "placed", "total"]] + orders)
with open("charges.json", "w") as file:
    json.dump(charges, file)
job = subprocess.run(
    [sys.argv[1], sys.argv[2] + "/reconcile.cmd", "orders.csv", "charges.json", str(day)], stdout=subprocess.PIPE, text=True
)
found = [tuple(row) for row in csv.reader(job.stdout.splitlines()[1:])]
assert job.returncode == 3 and len({problem for _, problem in expected}) == 4
assert sorted(found) == sorted(expected), set(found) ^ expected
print("agreed")
