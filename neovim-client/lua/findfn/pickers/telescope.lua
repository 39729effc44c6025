-- The live picker in Telescope.
local Session = require("findfn.pickers.session")
local format = require("findfn.format")
local message = require("findfn.message")
local quickfix = require("findfn.quickfix")
local source = require("findfn.source")

local M = {}

local GROUPS = {
  title = "TelescopeResultsIdentifier",
  kind = "TelescopeResultsClass",
  description = "TelescopeResultsComment",
}

local settings = {} -- `extensions.findfn` in Telescope's setup.

--- The settings apply as those under `pickers` do to a built-in picker.
---@param options table
---@return table? options
local function with_settings(options)
  -- Reading it has Telescope load the extension, and hand over the settings.
  vim.tbl_get(require("telescope"), "extensions", "findfn")
  local merged = vim.tbl_deep_extend("force", settings, options)
  local mappings, attach_mappings = merged.mappings or {}, merged.attach_mappings
  function merged.attach_mappings(buffer, map)
    for mode, actions in pairs(mappings) do
      for key, action in pairs(actions) do
        map(mode, key, action)
      end
    end
    return not attach_mappings or attach_mappings(buffer, map)
  end
  if not merged.theme then
    return merged
  end
  local theme = require("telescope.themes")["get_" .. tostring(merged.theme)]
  if not theme then
    return message.problem("Telescope has no theme " .. vim.inspect(merged.theme))
  end
  return theme(merged)
end

---@param hit findfn.Hit
---@param rank integer
---@param session findfn.Session
---@return table
local function entry_of(hit, rank, session)
  local row, highlights = "", {}
  for _, chunk in ipairs(session:chunks(hit, GROUPS)) do
    highlights[#highlights + 1] = chunk[2] and { { #row, #row + #chunk[1] }, chunk[2] }
    row = row .. chunk[1]
  end
  return vim.tbl_extend("error", quickfix.item(hit, format.description(hit)), {
    value = hit,
    index = rank,
    ordinal = row,
    display = function()
      return row, highlights
    end,
  })
end

--- Telescope both previews and jumps to `lnum`, so the previewer gets a copy at the matching line.
---@param options table
---@return table previewer
local function new_previewer(options)
  local previewer = require("telescope.config").values.qflist_previewer(options)
  local preview = previewer.preview
  function previewer:preview(entry, ...)
    if entry then
      local buffer = source.buffer(entry.value.uri)
      entry = vim.tbl_extend("force", entry, { lnum = source.preview(entry.value).line + 1 })
      if buffer and vim.bo[buffer].modified then
        -- Under any other name, Telescope would read the file from the disk.
        entry.bufnr, entry.filename = buffer, "[No Name]"
      end
    end
    return preview(self, entry, ...)
  end
  return previewer
end

---@param picker table
---@param heading string
---@param hits findfn.Hit[]
local function show_heading(picker, heading, hits)
  picker.prompt_border:change_title(heading)
  -- By default the prompt is below the list.
  if picker.results_title then
    local is_doubtful = hits[1] and hits[1].noCloseMatch
    picker.results_border:change_title(
      is_doubtful and format.NO_CLOSE_MATCH or picker.results_title
    )
  end
end

---@param given? table Telescope's options, and the parameters of a search.
function M.open(given)
  local options = with_settings(given or {})
  local session = options and Session.new(options, options.prompt_title)
  if not options or not session then
    return
  end

  local picker
  local function find(_, prompt, add_entry, complete)
    session:search(prompt, function(heading, hits)
      show_heading(picker, heading, hits)
      for rank, hit in ipairs(hits) do
        -- True once the prompt has moved on.
        if add_entry(entry_of(hit, rank, session)) then
          return
        end
      end
      complete()
    end, function()
      picker:refresh()
    end)
  end
  local function close()
    session:close()
  end
  local function next_scope()
    picker:set_prompt(session:next_scope(picker:_get_prompt()))
  end
  function session.is_browsing()
    local entry = picker:get_selection()
    return entry ~= nil and entry.index > 1
  end

  picker = require("telescope.pickers").new(options, {
    prompt_title = session.title,
    finder = setmetatable({ close = close }, { __call = find }),
    -- The server's order, where a fuzzy sorter would drop rows that lack the typed letters.
    sorter = require("telescope.sorters").new({
      scoring_function = function(_, _, _, entry)
        return entry.index
      end,
    }),
    previewer = new_previewer(options),
    attach_mappings = function(_, map)
      map({ "i", "n" }, session.scope_key, next_scope, { desc = "Search the next scope" })
      return true
    end,
    push_cursor_on_edit = true,
    push_tagstack_on_edit = true,
  })
  picker:find()
end

---@param given table
function M.setup(given)
  settings = given
end

return M
