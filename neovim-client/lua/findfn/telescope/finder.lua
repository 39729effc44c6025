-- A Telescope finder that asks the server again at each change of the prompt.
local format = require("findfn.format")
local lookup = require("findfn.lookup")
local results = require("findfn.results")

local M = {}

---@class findfn.FinderHooks
---@field on_note fun(note: string) Text to follow the picker's title.
---@field on_indexed fun() The partial hits on show can now be bettered.

---@param hit findfn.Hit
---@param rank integer
---@param root? string
---@return table
local function entry_of(hit, rank, root)
  local title, kind, description = format.title(hit), format.kind(hit), format.description(hit)
  local row = table.concat({ title, kind, format.place(hit, root), description }, "  ")
  local highlights = {
    { { 0, #title }, "TelescopeResultsIdentifier" },
    { { #title + 2, #title + 2 + #kind }, "TelescopeResultsClass" },
    { { #row - #description, #row }, "TelescopeResultsComment" },
  }
  return vim.tbl_extend("error", results.quickfix_item(hit, description), {
    value = hit,
    index = rank,
    ordinal = row,
    display = function()
      return row, highlights
    end,
  })
end

---@param server_of fun(): findfn.Server?, string? A resumed picker may outlive its server.
---@param params table More parameters for each search.
---@param hooks findfn.FinderHooks
---@return table finder
function M.new(server_of, params, hooks)
  local cancel ---@type findfn.Cancel?
  local function close()
    if cancel then
      cancel()
    end
  end

  ---@param prompt string
  ---@param add_entry fun(entry: table): boolean? True once the prompt has moved on.
  ---@param complete fun()
  local function find(_, prompt, add_entry, complete)
    close()
    local server, failure = server_of()
    if not server then
      hooks.on_note(": " .. vim.split(assert(failure), "\n")[1])
      return complete()
    end
    local search = vim.tbl_extend("force", params, { query = prompt })
    local request = { name = "search", params = search, wait = 0 }
    cancel = lookup.run(server, request, function(problem, answer)
      -- Half a `lang:` word is an error at each key, so errors go in the title.
      hooks.on_note(answer and format.caveat(answer) or ": " .. problem)
      for rank, hit in ipairs(answer and answer.hits or {}) do
        if add_entry(entry_of(hit, rank, server.root)) then
          return
        end
      end
      complete()
      if answer and answer.status.state == "indexing" then
        cancel = server:await_index(math.huge, function(_, status)
          if status then
            hooks.on_indexed()
          end
        end)
      end
    end)
  end

  return setmetatable({ close = close }, { __call = find })
end

return M
