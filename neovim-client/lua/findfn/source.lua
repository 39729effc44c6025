-- Between the server's URIs and the files and buffers that they name.
local root = require("findfn.root")

local M = {}

local UNTITLED = "untitled:Untitled-"

--- Nil for a buffer that is not searched, such as a terminal, help or a plugin's scratch buffer.
---@param buffer integer
---@return string?
function M.uri_of(buffer)
  if not vim.api.nvim_buf_is_loaded(buffer) then
    return nil
  end
  local path, options = root.path_of(buffer), vim.bo[buffer]
  if path then
    return vim.uri_from_fname(path)
  end
  local is_unnamed = vim.api.nvim_buf_get_name(buffer) == "" and options.buftype == ""
  local size = vim.api.nvim_buf_get_offset(buffer, vim.api.nvim_buf_line_count(buffer))
  return is_unnamed and options.buflisted and size > 1 and UNTITLED .. buffer or nil
end

--- The number of the unnamed buffer that a URI stands for. It may have been wiped since.
---@param uri string
---@return integer?
function M.unnamed_buffer(uri)
  return vim.startswith(uri, UNTITLED) and tonumber(uri:sub(#UNTITLED + 1), 10) or nil
end

---@param uri string
---@return string
function M.name(uri)
  return M.unnamed_buffer(uri) and "[No Name]" or vim.uri_to_fname(uri)
end

--- The buffer that holds a URI's text, if one is loaded.
---@param uri string
---@return integer?
function M.buffer(uri)
  local unnamed, path = M.unnamed_buffer(uri), M.name(uri)
  if vim.fn.bufloaded(unnamed or path) == 1 then
    -- `bufadd` takes the name literally, where `bufnr` would take it as a pattern.
    return unnamed or vim.fn.bufadd(path)
  end
end

--- The text as the user has it, without loading a buffer for it.
---@param uri string
---@param count integer At most this many lines.
---@return string[] lines None if the file has gone.
function M.lines(uri, count)
  local buffer = M.buffer(uri)
  if buffer then
    return vim.api.nvim_buf_get_lines(buffer, 0, count, false)
  end
  local is_read, lines = pcall(vim.fn.readfile, M.name(uri), "", count)
  return is_read and lines or {}
end

--- What a preview shows.
---@param hit findfn.Hit
---@return lsp.Position
function M.preview(hit)
  return hit.matchLine and { line = hit.matchLine, character = 0 } or hit.selectionRange.start
end

--- Where a hit opens. A value or block may be a long run of lines, named only by its first.
---@param hit findfn.Hit
---@return lsp.Position
function M.position(hit)
  local is_run = hit.kind == "value" or hit.kind == "block"
  return is_run and M.preview(hit) or hit.selectionRange.start
end

return M
