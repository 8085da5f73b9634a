scratch
inv add rope; inv add torch 6; inv add "gold coin" 42; inv add dagger; inv add arrow 12
inv show

let dragon_loot = ["gold coin", "dagger", "gold coin", "gold coin", "ruby"]
inv loot $dragon_loot
inv table count,desc

inv table count,desc
inv table count,asc

inv clear
inv add "épée" 2; inv add "魔法の剣"; inv add "tab\there"; inv add 'salt, "fine"' 3; inv add "+1 sword"
inv clear
assert (inv count "tab\there") == 1
inv table
