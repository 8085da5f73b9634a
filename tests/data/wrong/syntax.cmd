inv add "gold coin 3

if true {
    echo unfinished

echo (1 + 2

let x 5

let 5x = 1

x = 5

let n = 1
if $n = 1 { echo one }

let n = 1
if $n > 0 && $n < 5 { echo some }

if true { echo a }; else { echo b }

let n = (inv total) 2

for i 1..3 { echo $i }

def greet name { echo $name }

echo "tab\q"

break

echo one }

car list |

where price < 5

echo (1 < 2 < 3)

echo (99999999999999999999 + 1)

inv loot [gold coin, ruby]

let n = 1
$n %= 2

if true { } elif false { }
