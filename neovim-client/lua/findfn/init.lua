-- The public API. See `:help findfn-api`.
local config = require("findfn.config")
local filters = require("findfn.filters")
local format = require("findfn.format")
local interactive = require("findfn.interactive")
local libraries = require("findfn.libraries")
local lookup = require("findfn.lookup")
local message = require("findfn.message")
local pickers = require("findfn.pickers")
local selection = require("findfn.selection")
local servers = require("findfn.servers")
local source = require("findfn.source")

local M = {}

---@class findfn.Options
---@field limit? integer
---@field path? string A glob.
---@field language? string
---@field kind? findfn.Kind
---@field scope? findfn.Scope
---@field ranker? "hybrid"|"semantic"|"lexical"|"codehow"
---@field verbatim? boolean No word of the query is a filter.
---@field selection? string Text to search for verbatim. The query adds filters or words.
---@field wait? number Milliseconds for which indexing may hold the search back.
---@field quickfix? boolean Fill the quickfix list instead of calling `vim.ui.select`.
---@field on_answer? fun(problem: string?, answer: findfn.Answer?) Take the hits; show nothing.

local COMPLETION = "customlist,v:lua.require'findfn.filters'.complete"
local SELECTION_TITLE_WIDTH = 60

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
  for key, value in pairs(lookup.params_of(options)) do
    params[key] = params[key] or value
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

--- Optional. It replaces the options of an earlier call.
---@param options? table See `:help findfn-options`.
function M.setup(options)
  config.set(options)
  config.report()
end

--- Find code from a description or a selection. Without one, ask for it while the server starts.
---@param query? string
---@param options? findfn.Options
function M.search(query, options)
  vim.validate("query", query, "string", true)
  vim.validate("options", options, "table", true)
  options = options or {}
  local selected = options.selection or (query or "") == "" and selection.take() or nil
  if selected and not selected:find("%S") then
    return (options.on_answer or message.problem)("the selection is blank")
  end
  local server = current_server(options.on_answer)
  if not server then
    return
  end
  query = vim.trim(query or "")
  if selected then
    local params = filters.beside(query, selected)
    local title = "findfn: "
      .. format.truncate(format.one_line(params.query), SELECTION_TITLE_WIDTH)
    return find(server, "search", params, title, options)
  elseif options.on_answer then
    return find(server, "search", { query = query }, "", options)
  end

  ---@param text? string
  local function search(text)
    if text and text:find("%S") then
      last_query = text
      find(server, "search", { query = text }, "findfn: " .. format.one_line(text), options)
    end
  end
  if query == "" then
    vim.ui.input({ prompt = "Find code: ", default = last_query, completion = COMPLETION }, search)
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
    local params = { textDocument = { uri = uri }, position = position }
    -- A search of the workspace alone does not know a library's code.
    params.scope = options.scope or libraries.mark_of(vim.api.nvim_get_current_buf()) and "all"
    find(server, "similar", params, heading, options)
  end
end

--- Search as you type, in Telescope, fzf-lua or snacks.
---@param options? table `picker`, `default_text`, a search's parameters and the picker's own options.
function M.live(options)
  vim.validate("options", options, "table", true)
  pickers.open(options or {})
end

--- Show the state of the project's index, or hand it to `on_status`.
---@param on_status? fun(problem: string?, status: findfn.Status?)
function M.status(on_status)
  vim.validate("on_status", on_status, "function", true)
  local server = current_server(on_status)
  if server then
    server:request("status", {}, on_status or status_reporter(server))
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
    server:await_index("all", math.huge, status_reporter(server))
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
