-- The public API. See `:help findfn-api`.
local format = require("findfn.format")
local interactive = require("findfn.interactive")
local lookup = require("findfn.lookup")
local message = require("findfn.message")
local servers = require("findfn.servers")
local source = require("findfn.source")

local M = {}

---@class findfn.Options
---@field limit? integer
---@field path? string A glob.
---@field language? string
---@field kind? findfn.Kind
---@field ranker? "hybrid"|"semantic"|"lexical"
---@field wait? number Milliseconds for which indexing may hold the search back.
---@field quickfix? boolean Fill the quickfix list instead of calling `vim.ui.select`.
---@field on_answer? fun(problem: string?, answer: findfn.Answer?) Take the hits; show nothing.

local last_query = ""

---@param on_problem? fun(problem: string)
---@return findfn.Server?
local function current_server(on_problem)
  local server, problem = servers.current()
  if problem then
    (on_problem or message.problem)(problem)
  end
  return server
end

---@param server findfn.Server
---@param name "search"|"similar"
---@param params table
---@param heading string
---@param options findfn.Options
local function find(server, name, params, heading, options)
  for _, key in ipairs({ "limit", "path", "language", "kind", "ranker" }) do
    params[key] = options[key]
  end
  local request = { name = name, params = params, wait = options.wait }
  if options.on_answer then
    lookup.run(server, request, options.on_answer)
  else
    interactive.run(server, request, heading, options.quickfix)
  end
end

---@param server findfn.Server
---@return fun(problem: string?, status: findfn.Status?)
local function status_reporter(server)
  return function(problem, status)
    if not status then
      return message.problem(assert(problem))
    end
    local show = status.state == "error" and message.problem or message.info
    show(format.status(status, server.root))
  end
end

--- Find code from a description. Without one, ask for it while the server starts.
---@param query? string
---@param options? findfn.Options
function M.search(query, options)
  vim.validate("query", query, "string", true)
  vim.validate("options", options, "table", true)
  options = options or {}
  local server = current_server(options.on_answer)
  if not server then
    return
  end
  query = vim.trim(query or "")
  if options.on_answer then
    return find(server, "search", { query = query }, "", options)
  end

  ---@param text? string
  local function search(text)
    if text and text:find("%S") then
      last_query = text
      find(server, "search", { query = text }, "findfn: " .. text, options)
    end
  end
  if query == "" then
    vim.ui.input({ prompt = "Find code: ", default = last_query }, search)
  else
    search(query)
  end
end

--- Find code like that under the cursor.
---@param options? findfn.Options
function M.similar(options)
  vim.validate("options", options, "table", true)
  options = options or {}
  local uri = source.uri_of(vim.api.nvim_get_current_buf())
  if not uri then
    return (options.on_answer or message.problem)("put the cursor in some code first")
  end
  local server = current_server(options.on_answer)
  if server then
    local heading = ("findfn: like %s:%d"):format(
      vim.fs.basename(source.name(uri)),
      vim.fn.line(".")
    )
    local position = { line = vim.fn.line(".") - 1, character = vim.fn.col(".") - 1 }
    find(server, "similar", { textDocument = { uri = uri }, position = position }, heading, options)
  end
end

--- Search as you type, in Telescope.
---@param options? table Telescope's options, and `limit`, `path`, `language`, `kind` and `ranker`.
function M.live(options)
  vim.validate("options", options, "table", true)
  if not pcall(require, "telescope") then
    return message.problem("searching as you type needs Telescope. :FindFn works without it")
  end
  require("findfn.telescope.picker").open(options)
end

--- Show the state of the project's index, or hand it to `on_status`.
---@param on_status? fun(problem: string?, status: findfn.Status?)
function M.status(on_status)
  vim.validate("on_status", on_status, "function", true)
  local server = current_server(on_status)
  if server then
    server:await_index(0, on_status or status_reporter(server))
  end
end

--- Read every file of the project again, and say when that is done.
function M.reindex()
  local server = current_server()
  if not server then
    return
  end
  message.progress("reindexing…")
  server:request("reindex", {}, function(refusal)
    if refusal then
      return message.problem(refusal)
    end
    server:await_index(math.huge, status_reporter(server))
  end)
end

--- Stop every server. The next search starts one again.
function M.stop()
  interactive.cancel()
  for _, server in ipairs(servers.running()) do
    server:stop()
  end
end

return M
