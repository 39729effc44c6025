-- Messages to the user.
local format = require("findfn.format")

local M = {}

---@param text string
function M.info(text)
  vim.notify("findfn: " .. text, vim.log.levels.INFO)
end

--- Not ERROR, which Neovim raises as an exception with a stack trace inside a command.
---@param text string
function M.problem(text)
  vim.notify("findfn: " .. text, vim.log.levels.WARN)
end

--- A passing line that stays out of the history and never needs Enter.
---@param text? string Nil clears it.
function M.progress(text)
  if vim.fn.mode() == "n" then
    local line = text and format.truncate("findfn: " .. text, vim.v.echospace) or ""
    vim.api.nvim_echo({ { line } }, false, {})
  end
end

--- The handler of `window/showMessage`.
---@param params lsp.ShowMessageParams
function M.from_server(_, params)
  -- An error that stops indexing is also the answer to each search, and is shown then.
  if params.type ~= vim.lsp.protocol.MessageType.Error then
    vim.notify(params.message, vim.log.levels.WARN)
  end
end

return M
