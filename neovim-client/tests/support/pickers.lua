-- The real Telescope, fzf-lua and snacks.
local Editor = require("support.editor")

local M = {}

M.ALL = {
  telescope = {
    plugins = { "telescope.nvim", "plenary.nvim" },
    init = "require('telescope').setup({ defaults = { sorting_strategy = 'ascending' } })",
    to_quickfix = "<C-Q>",
  },
  ["fzf-lua"] = {
    plugins = { "fzf-lua" },
    init = "require('fzf-lua').setup({ ui_select = {} })",
    to_quickfix = "<M-a><M-q>",
    has_select = true,
  },
  snacks = {
    plugins = { "snacks.nvim" },
    init = "require('snacks').setup({ picker = {} })",
    to_quickfix = "<C-Q>",
    has_select = true,
  },
}

---@param folders string[] Those of the plugins.
---@param init string
---@param options test.EditorOptions
---@return test.Editor
function M.editor(folders, init, options)
  init = ("vim.opt.runtimepath:append(%s)\n%s"):format(vim.inspect(folders), init)
  return Editor.new(vim.tbl_extend("error", options, { init = init, has_screen = true }))
end

return M
