let n = 120
def matrix(n, seed) {
    let rows = []
    for i in 1..$n {
        let row = []
        for j in 1..$n { $row = (append $row (($i * $seed + $j) % 10)) }
        $rows = (append $rows $row)
    }
    return $rows
}
let a = (matrix $n 3); let b = (matrix $n 7); let c = (matrix $n 0)
for i in 0..($n - 1) {
    for j in 0..($n - 1) {
        for k in 0..($n - 1) { $c.$i.$j = $c.$i.$j + $a.$i.$k * $b.$k.$j }
    }
}
echo $c.17.33
