let total = 0
for i in 1..500000 {
    let price = 1000 + $i % 9000
    $total = $total + $price * 1.25 + $price / 4
}
echo (round $total)
