local party = {}
for i = 1, 1000 do party[#party + 1] = {name = "hero " .. i, x = i, speed = i % 7, alive = true} end
local total = 0
for turn = 1, 500 do
  for i = 1, 1000 do
    party[i].x = (party[i].x + party[i].speed) % 1000
  end
  for _, hero in ipairs(party) do if hero.alive and hero.x > 500 then total = total + hero.speed end end
end
print(total)
