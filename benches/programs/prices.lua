local total = 0
for i = 1, 500000 do
  local price = 1000 + i % 9000
  total = total + price * 1.25 + price / 4
end
print(math.floor(total + 0.5))
