inv ad rope

list

inv

inv add

inv add gold coin 3

inv add rope -2

inv add rope 1.5

inv export --count

inv add rope
inv remove rpoe

inv add rope
inv remove rope 2

inv table count,down

car add 1066 Ford Ka Red 8YY 900

car add 1998 Ford Ka Red 8YY cheap

car add 1998 Ford Ka Red 8YY 900.001

car add 1998 Ford Ka Red 8YY 900 --acquired 5/6/2026

car add 1998 Ford Ka Red 8YY 900
car add 2001 Fiat Uno Blue 8yy 700

car add 1998 Ford Ka Red 123ABC 900
car sell 123ABD 800

game plant c3

game new
game plant f1

game new c3
game blow up

game new --wind prefect

undo
