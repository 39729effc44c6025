-- Show hits in `vim.ui.select` or the quickfix list, and go to the chosen one.
local format = require("findfn.format")
local message = require("findfn.message")
local source = require("findfn.source")

local M = {}

-- The built-in list puts "200: " before a row, and wraps one that fills the line.
local LIST_MARGIN = 6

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

---@param hit findfn.Hit
---@param detail string Follows the name and the kind.
---@return vim.quickfix.entry
function M.quickfix_item(hit, detail)
  local start, buffer = source.position(hit), source.unnamed_buffer(hit.uri)
  return {
    bufnr = buffer,
    filename = source.name(hit.uri),
    module = buffer and source.name(hit.uri),
    lnum = start.line + 1,
    col = start.character + 1,
    text = table.concat({ format.title(hit), format.kind(hit), detail }, "  "),
  }
end

--- Not through `locations_to_items`, which sorts by file and would lose the ranking.
---@param heading string
---@param answer findfn.Answer
function M.quickfix(heading, answer)
  local items = vim.tbl_map(function(hit)
    return M.quickfix_item(hit, format.excerpt(hit))
  end, answer.hits)
  vim.fn.setqflist({}, " ", { title = heading .. format.caveat(answer), items = items })
  vim.cmd("botright copen")
  vim.wo[0][0].wrap = false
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
  vim.ui.select(answer.hits, {
    prompt = heading .. format.caveat(answer),
    kind = "findfn",
    format_item = function(hit)
      return rows[key_of(hit)]
    end,
  }, function(hit)
    if hit then
      M.jump(hit)
    end
  end)
end

return M
