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

--- The options that are a search's parameters.
---@param options table
---@return table
function M.params_of(options)
  local params = {}
  for _, key in ipairs({ "limit", "path", "language", "kind", "ranker", "verbatim" }) do
    params[key] = options[key]
  end
  return params
end

---@param server findfn.Server
---@param lookup findfn.Lookup
---@param on_answer fun(problem: string?, answer: findfn.Answer?)
---@return findfn.Cancel
function M.run(server, lookup, on_answer)
  local options = config.get()
  local params = vim.tbl_extend("keep", lookup.params, { limit = options.limit })
  -- JSON cannot hold bytes that are not UTF-8, as a log may have. They go as `<e9>`.
  params.query = params.query and params.query:gsub("[\128-\255]+", vim.fn.strtrans)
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
