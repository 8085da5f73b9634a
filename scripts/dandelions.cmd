# A game of Dandelions with a slip in it, and what the solver makes of that.
scratch
game new b4 w a3 s
game solve
game plant a1
game review

echo "\nTaking it back, and letting perfect play finish:"
undo
while not (game done) {
    if (game show).turn == "wind" { game blow (game legal | first) } else { game plant (game solve).moves.0 }
}
game show
