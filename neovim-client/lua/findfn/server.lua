-- One running server. Each request that is not cancelled gets one answer, even if the server dies.
local Documents = require("findfn.documents")
local message = require("findfn.message")
local scopes = require("findfn.scope")

-- An edited buffer is indexed in a few milliseconds, and a project in many seconds.
local POLL_MILLISECONDS = { first = 5, longest = 100 }

---@alias findfn.RequestName "search"|"similar"|"status"|"reindex"
---@alias findfn.Cancel fun()
---@alias findfn.Handler fun(problem: string?, result: any)

---@class findfn.Server
---@field root? string Without one, the open files are all that is searched.
---@field has_answered? boolean
---@field private client vim.lsp.Client
---@field private documents findfn.Documents
---@field private settings table
---@field package unsent fun()[] Requests made before the server was initialized.
---@field package unanswered table<fun(problem?: string), true>
---@field private indexing_since table<string, integer?>
local Server = {}
Server.__index = Server

---@param settings table
---@return table
local function as_object(settings)
  return next(settings) and settings or vim.empty_dict()
end

---@param command string[]
---@param root? string
---@param settings table
---@return findfn.Server? server
---@return string? problem
function Server.start(command, root, settings)
  local self = setmetatable({ root = root, settings = settings }, Server)
  self.unsent, self.unanswered, self.indexing_since = {}, {}, {}
  local id = vim.lsp.start({
    name = "findfn",
    cmd = vim.list_extend(vim.deepcopy(command), { "serve" }),
    root_dir = root,
    init_options = as_object(settings),
    -- Columns are then bytes, as the cursor and the quickfix list count them.
    capabilities = { general = { positionEncodings = { "utf-8" } } },
    handlers = { ["window/showMessage"] = message.from_server },
    on_init = function()
      for _, send in ipairs(self.unsent) do
        send()
      end
      self.unsent = {}
    end,
    on_exit = vim.schedule_wrap(function()
      for _, answer in ipairs(vim.tbl_keys(self.unanswered)) do
        answer("the server stopped. See :checkhealth findfn")
      end
    end),
  }, {
    attach = false,
    silent = true,
    reuse_client = function()
      return false
    end,
  })
  local client = id and vim.lsp.get_client_by_id(id)
  if not client then
    return nil, ("%s did not start. See :checkhealth findfn"):format(command[1])
  end
  self.client, self.documents = client, Documents.new(client)
  return self
end

---@return boolean
function Server:is_running()
  return not self.client:is_stopped()
end

function Server:stop()
  self.client:stop()
end

--- The values of the filter words. Nil from a server that is older than the plugin.
---@param patience integer Milliseconds for which this may block while the server starts.
---@return table<string, string[]>?
function Server:filters(patience)
  vim.wait(patience, function()
    return self.client.initialized or not self:is_running()
  end, 10)
  return vim.tbl_get(self.client.server_capabilities or {}, "experimental", "findfnFilters")
end

function Server:sync_documents()
  self:when_initialized(function()
    self.documents:sync()
  end)
end

---@param settings table
function Server:configure(settings)
  if not vim.deep_equal(settings, self.settings) then
    self.settings = settings
    self:when_initialized(function()
      local params = { settings = { findfn = as_object(settings) } }
      self.client:notify("workspace/didChangeConfiguration", params)
    end)
  end
end

--- Sends the requests together, and answers when all have been answered. The server keeps their order.
---@param requests [findfn.RequestName, table][] Names and parameters.
---@param handler fun(replies: { problem?: string, result: any }[])
---@return findfn.Cancel
function Server:request_all(requests, handler)
  local ids, replies, left = {}, {}, #requests
  local function finish(problem)
    if self.unanswered[finish] then
      self.unanswered[finish] = nil
      for at in ipairs(requests) do
        replies[at] = replies[at] or { problem = problem }
      end
      handler(replies)
    end
  end
  self.unanswered[finish] = true

  self:when_initialized(function()
    if not self.unanswered[finish] then
      return
    end
    self.documents:sync()
    for at, request in ipairs(requests) do
      local function take(err, result)
        replies[at], left = { problem = err and err.message, result = result }, left - 1
        if left == 0 then
          finish()
        end
      end
      ---@diagnostic disable-next-line: param-type-mismatch
      ids[at] = select(2, self.client:request("findfn/" .. request[1], as_object(request[2]), take))
      if not ids[at] then
        return finish("the server is not running")
      end
    end
  end)

  return function()
    for _, id in ipairs(self.unanswered[finish] and ids or {}) do
      if self.client.requests[id] then
        self.client:cancel_request(id)
      end
    end
    self.unanswered[finish] = nil
  end
end

---@param name findfn.RequestName
---@param params table
---@param handler findfn.Handler
---@return findfn.Cancel
function Server:request(name, params, handler)
  return self:request_all({ { name, params } }, function(replies)
    handler(replies[1].problem, replies[1].result)
  end)
end

--- Whether a search should wait, given the newest status. The time counts from when indexing was
--- first seen, so a long crawl delays only one search.
---@param status findfn.Status
---@param scope findfn.Scope
---@param patience number In milliseconds.
---@return boolean
function Server:should_wait(status, scope, patience)
  local part = scope == "workspace" and "workspace" or "libraries"
  local is_indexing = scopes.status(status, scope).state == "indexing"
  self.has_answered = true
  self.indexing_since[part] = is_indexing and (self.indexing_since[part] or vim.uv.now()) or nil
  return is_indexing and vim.uv.now() - self.indexing_since[part] < patience
end

--- Answers with the status when a scope's indexing ends, or has gone on for `patience` milliseconds.
---@param scope findfn.Scope
---@param patience number
---@param handler fun(problem: string?, status: findfn.Status?)
---@param on_progress? fun(status: findfn.Status)
---@return findfn.Cancel
function Server:await_index(scope, patience, handler, on_progress)
  local is_cancelled, pause = false, POLL_MILLISECONDS.first
  local function poll()
    self:request("status", {}, function(problem, status)
      local should_wait = status and self:should_wait(status, scope, patience)
      if is_cancelled then
        return
      elseif not should_wait then
        return handler(problem, status and scopes.status(status, scope))
      elseif on_progress then
        on_progress(scopes.status(status, scope))
      end
      vim.defer_fn(poll, pause)
      pause = math.min(2 * pause, POLL_MILLISECONDS.longest)
    end)
  end
  poll()
  return function()
    is_cancelled = true
  end
end

---@private
---@param send fun()
function Server:when_initialized(send)
  if self.client.initialized or not self:is_running() then
    send()
  else
    table.insert(self.unsent, send)
  end
end

return Server
