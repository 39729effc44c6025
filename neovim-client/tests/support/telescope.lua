-- A stand-in for the calls that Telescope makes to a picker's finder, sorter and previewer.
-- Both functions run in the editor under test.
local M = {}

function M.install()
  _G.screens = {}
  local Picker = {}
  Picker.__index = Picker

  function Picker:set_prompt(prompt)
    self.prompt = prompt
    local rows = {}
    self.finder(prompt, function(entry)
      table.insert(rows, {
        score = self.sorter:scoring_function(prompt, entry.ordinal, entry),
        text = entry:display(),
        file = entry.filename,
        line = entry.lnum,
        previewed = self.previewer:preview(entry),
      })
    end, function()
      table.insert(_G.screens, { title = self.prompt_border.title, rows = rows })
    end)
  end

  function Picker.get_selection() end

  function Picker:refresh()
    self:set_prompt(self.prompt)
  end

  function Picker:find()
    self.prompt_border = {
      change_title = function(border, title)
        border.title = title
      end,
    }
    self:set_prompt(self.default_text or "")
  end

  local function new_previewer()
    return {
      preview = function(_, entry)
        return entry.lnum
      end,
    }
  end

  package.loaded["telescope"] = {}
  package.loaded["telescope.config"] = { values = { qflist_previewer = new_previewer } }
  package.loaded["telescope.sorters"] = { new = vim.deepcopy }
  package.loaded["telescope.pickers"] = {
    new = function(options, defaults)
      _G.picker = setmetatable(vim.tbl_extend("keep", options, defaults), Picker)
      return _G.picker
    end,
  }
end

---@return { title: string, rows: table[] }? screen The oldest finished search not yet taken.
function M.next_screen()
  return table.remove(_G.screens, 1)
end

return M
