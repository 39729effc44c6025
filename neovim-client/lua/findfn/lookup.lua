-- Ask a server for hits, after giving its index a moment to fill.
local config = require("findfn.config")

local M = {}

---@class findfn.Answer
---@field hits findfn.Hit[] Best first.
---@field status findfn.Status From just before the search. Hits are partial while it is `indexing`.
---@field root? string

---@class findfn.Lookup
---@field name "search"|"similar"
---@field params table
---@field wait? number
---@field on_progress? fun(status: findfn.Status)

---@param server findfn.Server
---@param lookup findfn.Lookup
---@param on_answer fun(problem: string?, answer: findfn.Answer?)
---@return findfn.Cancel
function M.run(server, lookup, on_answer)
  local options = config.get()
  local params = vim.tbl_extend("keep", lookup.params, { limit = options.limit })
  local cancel ---@type findfn.Cancel
  cancel = server:await_index(lookup.wait or options.wait, function(failure, status)
    if not status then
      return on_answer(failure)
    end
    cancel = server:request(lookup.name, params, function(problem, hits)
      on_answer(problem, hits and { hits = hits, status = status, root = server.root })
    end)
  end, lookup.on_progress)
  return function()
    cancel()
  end
end

return M
