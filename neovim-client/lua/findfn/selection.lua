-- The text that the user has selected, or has given as a command's range.
local M = {}

local BLOCK = "\22"
-- Wider than any line that would fit in a query.
local TO_THE_END = 1000000

--- Ends Visual mode. Nil in any other mode.
---@return string?
function M.take()
  local mode = vim.fn.mode()
  if mode ~= "v" and mode ~= "V" and mode ~= BLOCK then
    return nil
  end
  -- `getregion` does not know that `$` extends a block to the end of each line.
  local is_ragged = mode == BLOCK and vim.fn.winsaveview().curswant == vim.v.maxcol
  local shape = { type = is_ragged and BLOCK .. TO_THE_END or mode }
  local lines = vim.fn.getregion(vim.fn.getpos("v"), vim.fn.getpos("."), shape)
  vim.cmd("normal! \27")
  return table.concat(lines, "\n")
end

--- A command is told only its lines, and `3,4` looks like `'<,'>` after a selection in those.
---@param call vim.api.keyset.create_user_command.command_args
---@return boolean
local function is_visual(call)
  local lines = { call.line1, call.line2 }
  if call.range ~= 2 or not vim.deep_equal(lines, { vim.fn.line("'<"), vim.fn.line("'>") }) then
    return false
  end
  -- A mapping's command is not in the history.
  local typed_range = vim.fn.histget(":"):match("^(.-)" .. call.name)
  if not typed_range or typed_range:find("'<") or typed_range:find("*", 1, true) then
    return true
  end
  local is_parsed, typed = pcall(vim.api.nvim_parse_cmd, typed_range .. call.name, {})
  return not (is_parsed and vim.deep_equal(typed.range, lines))
end

---@param call vim.api.keyset.create_user_command.command_args
---@return string? text Nil without a range or a selection.
function M.of_range(call)
  if call.range == 0 then
    -- A `<Cmd>` mapping stays in Visual mode.
    return M.take()
  elseif not is_visual(call) then
    return table.concat(vim.api.nvim_buf_get_lines(0, call.line1 - 1, call.line2, true), "\n")
  end
  local view = vim.fn.winsaveview()
  vim.cmd("noautocmd normal! gv")
  local text = M.take()
  vim.fn.winrestview(view)
  return text
end

return M
