-- The text of a file as the user has it, without loading a buffer for it.
local M = {}

---@param path string
---@param number integer One-based.
---@return string? text Nil if the file or the line has gone.
function M.line(path, number)
  if vim.fn.bufloaded(path) == 1 then
    -- `bufadd` takes the name literally, where `bufnr` would take it as a pattern.
    return vim.api.nvim_buf_get_lines(vim.fn.bufadd(path), number - 1, number, false)[1]
  end
  local is_read, lines = pcall(vim.fn.readfile, path, "", number)
  return is_read and lines[number] or nil
end

return M
