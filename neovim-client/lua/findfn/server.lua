-- One running server. Each request that is not cancelled gets one answer, even if the server dies.
local Documents = require("findfn.documents")
local message = require("findfn.message")

local POLL_MILLISECONDS = 100

---@alias findfn.Cancel fun()
---@alias findfn.Handler fun(problem: string?, result: any)

---@class findfn.Server
---@field root? string Without one, the open files are all that is searched.
---@field status? findfn.Status The last one asked for.
---@field private client vim.lsp.Client
---@field private documents findfn.Documents
---@field private settings table
---@field package unsent fun()[] Requests made before the server was initialized.
---@field package unanswered table<findfn.Handler, true>
---@field private indexing_since? integer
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
  self.unsent, self.unanswered = {}, {}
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

---@param name "search"|"similar"|"status"|"reindex"
---@param params table
---@param handler findfn.Handler
---@return findfn.Cancel
function Server:request(name, params, handler)
  local id ---@type integer?
  local function answer(problem, result)
    if self.unanswered[answer] then
      self.unanswered[answer] = nil
      handler(problem, result)
    end
  end
  self.unanswered[answer] = true

  self:when_initialized(function()
    self.documents:sync()
    ---@diagnostic disable-next-line: param-type-mismatch
    id = select(
      2,
      self.client:request("findfn/" .. name, as_object(params), function(err, result)
        answer(err and err.message, result)
      end)
    )
    if not id then
      answer("the server is not running")
    end
  end)

  return function()
    if self.unanswered[answer] and id and self.client.requests[id] then
      self.client:cancel_request(id)
    end
    self.unanswered[answer] = nil
  end
end

--- Answers with the status when indexing ends, or once it has gone on for `patience` milliseconds.
--- The time counts from when indexing was first seen, so a long crawl delays only one search.
---@param patience number
---@param handler fun(problem: string?, status: findfn.Status?)
---@param on_progress? fun(status: findfn.Status)
---@return findfn.Cancel
function Server:await_index(patience, handler, on_progress)
  local is_cancelled = false
  local function poll()
    self:request("status", {}, function(problem, status)
      local is_indexing = status and status.state == "indexing"
      self.status = status
      self.indexing_since = is_indexing and (self.indexing_since or vim.uv.now()) or nil
      if is_cancelled then
        return
      elseif not is_indexing or vim.uv.now() - self.indexing_since >= patience then
        return handler(problem, status)
      elseif on_progress then
        on_progress(status)
      end
      vim.defer_fn(poll, POLL_MILLISECONDS)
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
