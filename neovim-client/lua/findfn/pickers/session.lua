-- What the live pickers share: asking the server again at each change of the prompt.
local config = require("findfn.config")
local format = require("findfn.format")
local libraries = require("findfn.libraries")
local lookup = require("findfn.lookup")
local message = require("findfn.message")
local scopes = require("findfn.scope")
local servers = require("findfn.servers")

local SCOPE_TITLES = { libraries = " in libraries", all = " in project and libraries" }
local PARTIAL_REFRESH_MILLISECONDS = 1000

---@class findfn.Session
---@field title string
---@field root? string
---@field scope_key string
---@field is_browsing? fun(): boolean Whether the user has moved off the first row.
---@field private params table More parameters for each search.
---@field private cancel? findfn.Cancel
local Session = {}
Session.__index = Session

--- Nil, after saying why, if there is no server.
---@param options table
---@param title? string
---@return findfn.Session?
function Session.new(options, title)
  local server, problem = servers.current()
  if not server then
    return message.problem(assert(problem))
  end
  local params = lookup.params_of(options)
  -- `:Telescope findfn limit=50` passes a string.
  params.limit = tonumber(params.limit)
  local configured = config.get()
  params.scope = params.scope or configured.scope
  local session = { title = title or "Find code", root = server.root, params = params }
  session.scope_key = configured.scope_key
  return setmetatable(session, Session)
end

--- Goes on to the next scope. The picker then searches again.
---@param prompt string
---@return string prompt Without any `in:` word, which would win over the new scope.
function Session:next_scope(prompt)
  self.params.scope = scopes.after(scopes.of(self:params_for(prompt)))
  return self.params.verbatim and prompt or (scopes.split(prompt))
end

---@private
---@param prompt string
---@return table
function Session:params_for(prompt)
  return vim.tbl_extend("force", self.params, { query = prompt })
end

--- Libraries can take minutes, so their progress and first hits are shown on the way.
---@private
---@param server findfn.Server
---@param answer findfn.Answer
---@param refresh fun()
function Session:follow_indexing(server, answer, refresh)
  local shown_at = vim.uv.now()
  self.cancel = server:await_index(answer.scope, math.huge, function(_, status)
    if status then
      refresh()
    end
  end, function(status)
    local is_due = vim.uv.now() - shown_at >= PARTIAL_REFRESH_MILLISECONDS
      and not vim.deep_equal(status.libraries, answer.status.libraries)
    -- Rows must not shift under someone who is going through them.
    if is_due and not (self.is_browsing and self.is_browsing()) then
      self:close()
      refresh()
    end
  end)
end

--- Replaces the search before, which then gets no answer.
---@param prompt string
---@param show fun(heading: string, hits: findfn.Hit[])
---@param on_indexed fun() The partial hits on show can now be bettered.
function Session:search(prompt, show, on_indexed)
  self:close()
  -- A resumed picker may outlive its server.
  local server, failure = servers.for_root(self.root)
  if not server then
    return show(("%s: %s"):format(self.title, vim.split(assert(failure), "\n")[1]), {})
  end
  local params = self:params_for(prompt)
  local title = self.title .. (SCOPE_TITLES[scopes.of(params)] or "")
  local request = { name = "search", params = params, wait = 0 }
  self.cancel = lookup.run(server, request, function(problem, answer)
    if not answer then
      -- Half a `lang:` word is an error at each key, so errors go in the heading, less their advice.
      return show(("%s: %s"):format(title, format.one_line(problem):match("^[^;]*")), {})
    end
    if answer.status.state == "indexing" then
      self:follow_indexing(server, answer, on_indexed)
    end
    libraries.expect("live", answer)
    show(format.heading(title, answer), answer.hits)
  end)
end

function Session:close()
  if self.cancel then
    self.cancel()
  end
end

--- A row's parts, each with its highlight group if it has one.
---@param hit findfn.Hit
---@param groups { title: string, kind: string, description: string }
---@return [string, string?][]
function Session:chunks(hit, groups)
  return {
    { format.title(hit), groups.title },
    { "  " },
    { format.kind(hit), groups.kind },
    { "  " .. format.in_library(hit, format.place(hit, self.root)) .. "  " },
    { format.description(hit), groups.description },
  }
end

return Session
