local function grow(depth)
  if depth == 0 then return {left = nil, right = nil} end
  return {left = grow(depth - 1), right = grow(depth - 1)}
end
local function size(tree)
  if tree.left == nil then return 1 end
  return 1 + size(tree.left) + size(tree.right)
end
local total = 0
for i = 1, 20 do total = total + size(grow(13)) end
print(total)
