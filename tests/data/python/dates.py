"""Compares the date commands with Python's zoneinfo, around each change of the clocks in some zones."""

import json
import random
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

ZONES = ["America/New_York", "Europe/London", "Australia/Lord_Howe", "Asia/Kathmandu", "America/Sao_Paulo", "UTC"]
PATTERN = "%a %d %b %Y %j %H:%M:%S %I %p %z"
random.seed(1)


def changes(zone):
    """Gives noon on each day before a change of the clocks, and on one ordinary day."""
    day = datetime(2017, 1, 1, 12, tzinfo=timezone.utc)
    yield day
    while day.year < 2027:
        after = day + timedelta(days=1)
        if day.astimezone(zone).utcoffset() != after.astimezone(zone).utcoffset():
            yield day
        day = after


def iso(time):
    return time.isoformat().replace("+00:00", "Z")


cases = []
for name in ZONES:
    zone = ZoneInfo(name)
    for day in changes(zone):
        for step in range(0, 48):
            instant = day + timedelta(minutes=30 * step)
            local = instant.astimezone(zone)
            later = (instant + timedelta(seconds=random.randrange(200_000))).astimezone(zone)
            clock = instant.replace(tzinfo=None)
            readings = sorted(clock.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
            first, last = (iso(datetime.fromtimestamp(it, zone)) for it in readings)
            seconds = int(later.timestamp() - instant.timestamp())
            cases.append({
                "zone": name, "instant": iso(instant), "local": iso(local), "later": iso(later), "seconds": seconds,
                "clock": iso(clock), "first": first, "last": last, "text": local.strftime(PATTERN),
                "epoch": int(instant.timestamp()), "days": (later.date() - local.date()).days,
            })
json.dump(cases, open("cases.json", "w"))

SCRIPT = """
for c in (open cases.json) {
    assert "$(date zone $c.instant $c.zone)" == "$c.local" and (length (date zone $c.instant $c.zone)) == (length $c.local)
    assert (date format (date zone $c.instant $c.zone) $args.0) == $c.text
    assert (date format (date parse $c.text $args.0) $args.0) == $c.text
    assert (date format $c.local %s) == $c.epoch and (date parse $c.epoch %s) == $c.local
    assert (date diff $c.local $c.later --unit seconds) == $c.seconds and (date diff $c.local $c.later) == $c.days
    assert (date add $c.local $c.seconds --unit seconds) == $c.later and ($c.local < $c.later) == ($c.seconds > 0)
    assert (date zone $c.clock $c.zone --ambiguous earlier) == $c.first
    assert (date zone $c.clock $c.zone --ambiguous later) == $c.last
    if $c.first == $c.last {
        assert (date zone $c.clock $c.zone) == $c.first
    } else {
        expect-error "not one instant" { date zone $c.clock $c.zone }
    }
}
"""
assert sum(case["first"] != case["last"] for case in cases) > 50
subprocess.run([sys.argv[1], "-c", SCRIPT, "--", PATTERN], check=True)
print("agreed")
