-- What the live pickers share: asking the server again at each change of the prompt.
local format = require("findfn.format")
local lookup = require("findfn.lookup")
local message = require("findfn.message")
local servers = require("findfn.servers")

---@class findfn.Session
---@field title string
---@field root? string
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
  return setmetatable(
    { title = title or "Find code", root = server.root, params = params },
    Session
  )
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
  local params = vim.tbl_extend("force", self.params, { query = prompt })
  local request = { name = "search", params = params, wait = 0 }
  self.cancel = lookup.run(server, request, function(problem, answer)
    if not answer then
      -- Half a `lang:` word is an error at each key, so errors go in the heading, less their advice.
      return show(("%s: %s"):format(self.title, format.one_line(problem):match("^[^;]*")), {})
    end
    if answer.status.state == "indexing" then
      self.cancel = server:await_index(math.huge, function(_, status)
        if status then
          on_indexed()
        end
      end)
    end
    show(format.heading(self.title, answer), answer.hits)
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
    { "  " .. format.place(hit, self.root) .. "  " },
    { format.description(hit), groups.description },
  }
end

return Session
