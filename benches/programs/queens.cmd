let n = 9
let columns = []
for i in 1..$n { $columns = (append $columns 0) }
let found = 0
def is_safe(row, column) {
    for other in 0..($row - 1) {
        let gap = $columns.$other - $column
        if $gap == 0 or $gap == $row - $other or $gap == $other - $row { return false }
    }
    return true
}
def place(row) {
    if $row == $n { $found = $found + 1; return }
    for column in 1..$n {
        if (is_safe $row $column) { $columns.$row = $column; place ($row + 1) }
    }
}
for i in 1..4 { place 0 }
echo $found
