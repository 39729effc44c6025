-- A query's filter words, such as `lang:python`.
local scope = require("findfn.scope")
local servers = require("findfn.servers")

local M = {}

local WORDS = { "in:", "kind:", "lang:", "path:" }
local PARAMETERS = { kind = "kind", lang = "language", language = "language", path = "path" }
local START_MILLISECONDS = 10000

--- The server reads no filter in verbatim text, so those typed beside it go as parameters.
---@param typed string
---@param text string
---@return table params
function M.beside(typed, text)
  local params = { verbatim = true }
  local function take(key, value)
    local name = PARAMETERS[key:lower()]
    if name then
      params[name] = vim.list_extend(params[name] or {}, { value })
      return ""
    end
  end
  typed, params.scope = scope.split(typed)
  local rest = (" " .. typed):gsub('%s(%a+):"([^"]*)"', take):gsub("%s(%a+):([^%s:]%S*)", take)
  params.query = vim.trim(rest .. "\n" .. text)
  return params
end

--- What follows `path:`, counted from the project's root.
---@param typed string
---@return string[]
local function paths(typed)
  local negation, folder, start = typed:gsub('"', ""):match("^(!?)(.-)([^/\\]*)$")
  local root, values = servers.current_root(), {}
  if not root then
    return values
  end
  for name in vim.fs.dir(vim.fs.joinpath(root, folder)) do
    local is_hidden = start == "" and vim.startswith(name, ".")
    if vim.startswith(name:lower(), start:lower()) and not is_hidden then
      local is_folder = vim.fn.isdirectory(vim.fs.joinpath(root, folder, name)) == 1
      local value = negation .. folder .. name .. (is_folder and "/" or "")
      table.insert(values, (value:find("%s") or typed:find('"')) and '"' .. value .. '"' or value)
    end
  end
  table.sort(values)
  return values
end

---@param choices string[]
---@param start string
---@return string[]
local function starting_with(choices, start)
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, start:lower())
  end, choices)
end

--- Starts the server, which alone knows the languages and kinds.
---@param name string
---@return string[]
local function choices_of(name)
  if name == "in" then
    return scope.NAMES
  end
  local server = servers.current()
  local filters = server and server:filters(START_MILLISECONDS) or {}
  return filters[name == "language" and "lang" or name] or {}
end

--- As `:command-completion-customlist`.
---@param lead string The text that a result replaces.
---@param line string
---@param cursor integer
---@return string[]
function M.complete(lead, line, cursor)
  local before = " " .. line:sub(1, cursor)
  local word = before:match('%s(path:"[^"]*"?[^%s"]*)$') or assert(before:match("%s(%S*)$"))
  local key, typed = word:match("^(%a+):(.*)")
  local name = key and (PARAMETERS[key:lower()] or key:lower():match("^in$"))
  local values = name == "path" and paths(typed)
    or name and starting_with(choices_of(name), typed)
    or starting_with(WORDS, word)
  local head = before:sub(1, #before - #(name and typed or word))
  return vim.tbl_map(function(value)
    return (head .. value):sub(#before - #lead + 1)
  end, values)
end

return M
