let total = 1
echo $totl

let n = 1
if n > 0 { echo some }

echo (1 / 0)

echo ("a" * 2)

echo (9223372036854775807 + 1)

if 1 { echo one }

let bag = [rope, ruby]
echo $bag.2

car list | where prise < 5000

car add 1998 Ford Ka Red 8YY 900
car list | where make == Ford

car add 1998 Ford Ka Red 8YY 900
car list | sort prize

inv add rope 2
assert (inv count rope) == 3

expect-error "rope" { inv add rope }

def restock(item, n) { inv add $item $n }
restock rope

def inner(n) { inv remove rope $n }
def outer() { inner 5 }
outer

def forever(n) { return (forever ($n + 1)) }
forever 1

run values.cmd

assert (inv total) != null

car add 1998 Ford Ka Red 8YY 900
car list | where acquired > "6/1/2026"
