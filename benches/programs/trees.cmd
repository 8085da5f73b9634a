def grow(depth) {
    if $depth == 0 { return {left: nothing, right: nothing} }
    return {left: (grow ($depth - 1)), right: (grow ($depth - 1))}
}
def size(tree) {
    if $tree.left == nothing { return 1 }
    return 1 + (size $tree.left) + (size $tree.right)
}
let total = 0
for i in 1..20 { $total = $total + (size (grow 13)) }
echo $total
