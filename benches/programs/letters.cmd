let vowels = 0; let initials = ""
for i in 1..30000 {
    let line = "the quick brown fox number $i jumps over the lazy dog"
    for word in (split $line " ") {
        if (length $word) > 4 { $initials = $initials + (upper (split $word | first)) }
        for letter in (split $word) { if $letter == "o" or $letter == "e" { $vowels = $vowels + 1 } }
    }
}
echo $vowels (length $initials)
