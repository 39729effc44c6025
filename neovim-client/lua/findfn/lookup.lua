-- Ask a server for hits, after giving its index a moment to fill.
local config = require("findfn.config")
local scopes = require("findfn.scope")

local M = {}

-- One after waiting, and one in case indexing ends during that search.
local RETRIES = 2

---@class findfn.Answer
---@field hits findfn.Hit[] Best first.
---@field status findfn.Status Hits are partial while it is `indexing`.
---@field scope findfn.Scope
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
  for _, key in ipairs({ "limit", "path", "language", "kind", "scope", "ranker", "verbatim" }) do
    params[key] = options[key]
  end
  return params
end

--- Only a status from before a search shows that its hits are complete. It goes out together with
--- the search, to save a round trip. A search may set the libraries' indexing off, so there another
--- status follows it.
---@param server findfn.Server
---@param name "search"|"similar"
---@param params table
---@param handler fun(problem: string?, hits: findfn.Hit[]?, status: findfn.Status?, is_outdated: boolean?)
---@return findfn.Cancel
local function ask(server, name, params, handler)
  local has_libraries = scopes.of(params) ~= "workspace"
  local requests = { { "status", {} }, { name, params }, has_libraries and { "status", {} } or nil }
  return server:request_all(requests, function(replies)
    local before, found, after = replies[1].result, replies[2], (replies[3] or replies[1]).result
    if not before or not after then
      return handler(found.problem or replies[1].problem or replies[#replies].problem)
    end
    local was_indexing = before.state == "indexing" or not before.libraries
    local is_outdated = has_libraries and was_indexing and after.state ~= "indexing"
    handler(found.problem, found.result, after, is_outdated)
  end)
end

---@param server findfn.Server
---@param lookup findfn.Lookup
---@param on_answer fun(problem: string?, answer: findfn.Answer?)
---@return findfn.Cancel
function M.run(server, lookup, on_answer)
  local options = config.get()
  local defaults = { limit = options.limit, scope = options.scope }
  local params = vim.tbl_extend("keep", lookup.params, defaults)
  -- JSON cannot hold bytes that are not UTF-8, as a log may have. They go as `<e9>`.
  params.query = params.query and params.query:gsub("[\128-\255]+", vim.fn.strtrans)
  local scope, patience = scopes.of(params), lookup.wait or options.wait
  local cancel ---@type findfn.Cancel

  ---@param retries integer
  local function attempt(retries)
    cancel = ask(server, lookup.name, params, function(problem, hits, status, is_outdated)
      if not status then
        return on_answer(problem)
      elseif (server:should_wait(status, scope, patience) or is_outdated) and retries > 0 then
        cancel = server:await_index(scope, patience, function()
          attempt(retries - 1)
        end, lookup.on_progress)
      else
        local answer = { hits = hits, status = scopes.status(status, scope), scope = scope }
        answer.root = server.root
        on_answer(problem, hits and answer)
      end
    end)
  end
  attempt(RETRIES)
  return function()
    cancel()
  end
end

return M
