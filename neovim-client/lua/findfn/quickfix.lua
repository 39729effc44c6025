-- Hits in the quickfix list.
local format = require("findfn.format")
local libraries = require("findfn.libraries")
local source = require("findfn.source")

local M = {}

local WINBAR = "%#WarningMsg#" .. format.NO_CLOSE_MATCH

--- A picker's own action makes a list of our items' files and texts, and drops their libraries.
local function restore_libraries()
  local ours = {}
  for _, each in ipairs(libraries.expected()) do
    local item = M.item(each.hit, format.description(each.hit), each.root)
    ours[item.filename .. item.lnum .. item.text] = item
  end
  local list = next(ours) and vim.fn.getqflist({ items = 0, idx = 0 }) or { items = {} }
  local is_changed = false
  for at, item in ipairs(list.items) do
    local whole = ours[vim.api.nvim_buf_get_name(item.bufnr) .. item.lnum .. item.text]
    if whole and not item.user_data then
      list.items[at], is_changed = whole, true
    end
  end
  if is_changed then
    vim.fn.setqflist({}, "r", list)
  end
end

-- A list's title is below it, and many status lines leave it out. The bar follows the list that is
-- on show: this event comes each time that the window is filled.
vim.api.nvim_create_autocmd("BufReadPost", {
  group = vim.api.nvim_create_augroup("findfn.quickfix", {}),
  pattern = "quickfix",
  desc = "Name libraries in findfn's list, and say above it that nothing is a close match",
  callback = function()
    vim.schedule(restore_libraries)
    local list = vim.fn.getqflist({ context = 0, winid = 0 })
    if list.winid == 0 then
      return
    end
    local options = vim.wo[list.winid][0]
    if type(list.context) == "table" and list.context.findfn_no_close_match then
      options.winbar = WINBAR
    elseif options.winbar == WINBAR then
      options.winbar = ""
    end
  end,
})

---@param hit findfn.Hit
---@param detail string Follows the name and the kind.
---@param root? string The project in which it was found.
---@return vim.quickfix.entry
function M.item(hit, detail, root)
  local start, buffer = source.position(hit), source.unnamed_buffer(hit.uri)
  return {
    bufnr = buffer,
    filename = source.name(hit.uri),
    module = buffer and source.name(hit.uri)
      or hit.library and format.in_library(hit, hit.libraryPath),
    user_data = hit.library and { findfn = libraries.mark(root) },
    lnum = start.line + 1,
    col = start.character + 1,
    text = table.concat({ format.title(hit), format.kind(hit), detail }, "  "),
  }
end

--- Not through `locations_to_items`, which sorts by file and would lose the ranking.
---@param title string
---@param hits findfn.Hit[]
---@param root? string
function M.show(title, hits, root)
  local items = vim.tbl_map(function(hit)
    return M.item(hit, format.excerpt(hit), root)
  end, hits)
  local context = { findfn_no_close_match = hits[1].noCloseMatch == true }
  vim.fn.setqflist({}, " ", { title = title, items = items, context = context })
  vim.cmd("botright copen")
  vim.wo[0][0].wrap = false
end

return M
