-- Show hits in `vim.ui.select`, and go to the chosen one.
local format = require("findfn.format")
local libraries = require("findfn.libraries")
local message = require("findfn.message")
local snacks = require("findfn.pickers.snacks")
local source = require("findfn.source")

local M = {}

-- The built-in list puts "200: " before a row, and wraps one that fills the line.
local LIST_MARGIN = 6
local PREVIEWED_BELOW = 1000

--- As `vim.lsp.util.show_document`, which can only reach a buffer through its name.
---@param hit findfn.Hit
local function show(hit)
  local buffer = source.unnamed_buffer(hit.uri) or vim.uri_to_bufnr(hit.uri)
  local from = { vim.fn.bufnr(), vim.fn.line("."), vim.fn.col("."), 0 }
  vim.cmd("normal! m'")
  vim.api.nvim_win_set_buf(0, buffer)
  vim.fn.settagstack(0, { items = { { tagname = format.title(hit), from = from } } }, "t")
  vim.bo.buflisted = true
  local position = source.position(hit)
  vim.fn.cursor(position.line + 1, position.character + 1)
  vim.cmd("normal! zv")
end

---@param hit findfn.Hit
function M.jump(hit)
  if vim.bo.buftype == "quickfix" then
    vim.cmd.wincmd("p")
  end
  -- It fails on, say, 'winfixbuf'.
  local jumped, problem = pcall(show, hit)
  if not jumped then
    local text = tostring(problem)
    message.problem(text:match("E%d+: .*") or text)
  end
end

--- For a `vim.ui.select` that takes `preview_item`, as fzf-lua's does.
---@param hit findfn.Hit
---@return { buf: integer, pos: [integer, integer] }
local function preview_of(hit)
  local buffer, line = vim.api.nvim_create_buf(false, true), source.preview(hit).line + 1
  vim.fn.setbufline(buffer, 1, source.lines(hit.uri, line + PREVIEWED_BELOW))
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].syntax = vim.filetype.match({ filename = source.name(hit.uri), buf = buffer })
    or ""
  return { buf = buffer, pos = { line, 0 } }
end

--- Some pickers hand `format_item` a copy of the item.
---@param hit findfn.Hit
---@return string
local function key_of(hit)
  local start = hit.selectionRange.start
  return table.concat(
    { hit.uri, start.line, start.character, hit.cell or 0, hit.kind, hit.name },
    ":"
  )
end

--- The built-in list does not pad its numbers, which would break the columns at row 10.
---@param rank integer
---@param total integer
---@return string
local function number_padding(rank, total)
  local is_built_in = type(vim.ui.select) == "function"
    and debug.getinfo(vim.ui.select, "S").source:find("vim[/\\]ui%f[.%z]")
  return is_built_in and (" "):rep(#tostring(total) - #tostring(rank)) or ""
end

---@param heading string
---@param answer findfn.Answer
function M.select(heading, answer)
  local rows = {} ---@type table<string, string>
  for rank, row in ipairs(format.rows(answer, vim.o.columns - LIST_MARGIN)) do
    rows[key_of(answer.hits[rank])] = number_padding(rank, #answer.hits) .. row
  end
  libraries.expect("select", answer)
  vim.ui.select(answer.hits, {
    prompt = heading,
    kind = "findfn",
    format_item = function(hit)
      return rows[key_of(hit)]
    end,
    preview_item = preview_of,
    snacks = snacks.SELECT_OPTIONS,
  }, function(hit)
    if hit then
      M.jump(hit)
    end
  end)
end

return M
