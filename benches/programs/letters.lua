local vowels, initials = 0, {}
for i = 1, 30000 do
  local line = "the quick brown fox number " .. i .. " jumps over the lazy dog"
  for word in line:gmatch("[^ ]+") do
    if #word > 4 then initials[#initials + 1] = word:sub(1, 1):upper() end
    for j = 1, #word do
      local letter = word:sub(j, j)
      if letter == "o" or letter == "e" then vowels = vowels + 1 end
    end
  end
end
print(vowels .. " " .. #table.concat(initials))
