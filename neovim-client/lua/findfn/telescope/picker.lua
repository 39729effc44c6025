-- The live Telescope picker.
local finder = require("findfn.telescope.finder")
local message = require("findfn.message")
local servers = require("findfn.servers")

local M = {}

--- Telescope both previews and jumps to `lnum`, so the previewer gets a copy at the matching line.
---@param options table
---@return table previewer
local function new_previewer(options)
  local previewer = require("telescope.config").values.qflist_previewer(options)
  local preview = previewer.preview
  function previewer:preview(entry, ...)
    local line = entry and entry.value.matchLine
    local shown = line and vim.tbl_extend("force", entry, { lnum = line + 1, col = 1 })
    return preview(self, shown or entry, ...)
  end
  return previewer
end

---@param options? table Telescope's options, and `limit`, `path`, `language`, `kind` and `ranker`.
function M.open(options)
  options = options or {}
  local server, problem = servers.current()
  if not server then
    return message.problem(assert(problem))
  end
  local root = server.root
  local title = options.prompt_title or "Find code"
  local params = {
    -- `:Telescope findfn limit=50` passes a string.
    limit = tonumber(options.limit),
    path = options.path,
    language = options.language,
    kind = options.kind,
    ranker = options.ranker,
  }

  local picker
  local hooks = {
    on_note = function(note)
      if picker.prompt_border then
        picker.prompt_border:change_title(title .. note)
      end
    end,
    on_indexed = function()
      picker:refresh()
    end,
  }
  picker = require("telescope.pickers").new(options, {
    prompt_title = title,
    finder = finder.new(function()
      return servers.for_root(root)
    end, params, hooks),
    -- The server's order, where a fuzzy sorter would drop rows that lack the typed letters.
    sorter = require("telescope.sorters").new({
      scoring_function = function(_, _, _, entry)
        return entry.index
      end,
    }),
    previewer = new_previewer(options),
    push_cursor_on_edit = true,
    push_tagstack_on_edit = true,
  })
  picker:find()
end

return M
