local n, columns, found = 9, {}, 0
for i = 1, n do columns[i] = 0 end
local function is_safe(row, column)
  for other = 1, row - 1 do
    local gap = columns[other] - column
    if gap == 0 or gap == row - other or gap == other - row then return false end
  end
  return true
end
local function place(row)
  if row > n then found = found + 1; return end
  for column = 1, n do
    if is_safe(row, column) then columns[row] = column; place(row + 1) end
  end
end
for i = 1, 4 do place(1) end
print(found)
