-- Asks a real editor's questions about main.cmd, which is open, and prints the answers.
local function wait(condition)
  assert(vim.wait(20000, condition), "no answer came")
end

local function ask(method, line, character)
  local params = {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = { line = line, character = character },
  }
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 20000))).result
end

local function say(text)
  io.stdout:write(text, "\n")
end

local ok, reason = pcall(function()
  wait(function() return #vim.diagnostic.get(0) > 0 end)
  local found = vim.diagnostic.get(0)[1]
  local underlined = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
  say(underlined .. ": " .. found.message:match("[^\n]*"))

  vim.api.nvim_buf_set_lines(0, 2, 3, true, { 'echo "😀" $gold; restock rope' })
  wait(function() return #vim.diagnostic.get(0) == 0 end)
  say(ask("completion", 2, 21).items[1].label)
  say(ask("hover", 2, 17).contents.value)

  vim.fn.cursor(3, 22)
  vim.lsp.buf.definition()
  wait(function() return vim.fn.expand("%:t") ~= "main.cmd" end)
  say(vim.fn.expand("%:t") .. ": " .. vim.fn.expand("<cword>"))
end)
if not ok then say(reason) end
vim.cmd("qall!")
