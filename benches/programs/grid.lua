local n = 120
local function matrix(n, seed)
  local rows = {}
  for i = 1, n do
    local row = {}
    for j = 1, n do row[#row + 1] = (i * seed + j) % 10 end
    rows[#rows + 1] = row
  end
  return rows
end
local a, b, c = matrix(n, 3), matrix(n, 7), matrix(n, 0)
for i = 1, n do
  for j = 1, n do
    for k = 1, n do c[i][j] = c[i][j] + a[i][k] * b[k][j] end
  end
end
print(c[18][34])
