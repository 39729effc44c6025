-- Hits in the quickfix list.
local format = require("findfn.format")
local source = require("findfn.source")

local M = {}

local WINBAR = "%#WarningMsg#" .. format.NO_CLOSE_MATCH

-- A list's title is below it, and many status lines leave it out. The bar follows the list that is
-- on show: this event comes each time that the window is filled.
vim.api.nvim_create_autocmd("BufReadPost", {
  group = vim.api.nvim_create_augroup("findfn.quickfix", {}),
  pattern = "quickfix",
  desc = "Say above findfn's list that nothing is a close match",
  callback = function()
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
---@return vim.quickfix.entry
function M.item(hit, detail)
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
---@param title string
---@param hits findfn.Hit[]
function M.show(title, hits)
  local items = vim.tbl_map(function(hit)
    return M.item(hit, format.excerpt(hit))
  end, hits)
  local context = { findfn_no_close_match = hits[1].noCloseMatch == true }
  vim.fn.setqflist({}, " ", { title = title, items = items, context = context })
  vim.cmd("botright copen")
  vim.wo[0][0].wrap = false
end

return M
