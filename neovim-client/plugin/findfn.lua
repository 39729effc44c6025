-- Only the commands. Nothing else is loaded or started until one of them is used.
if vim.g.loaded_findfn then
  return
end
vim.g.loaded_findfn = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("findfn needs Neovim 0.11 or newer", vim.log.levels.WARN)
  return
end

local command = vim.api.nvim_create_user_command

local function complete(...)
  return require("findfn.filters").complete(...)
end

command("FindFn", function(call)
  local selection = require("findfn.selection").of_range(call)
  require("findfn").search(call.args, { quickfix = call.bang, selection = selection })
end, {
  nargs = "*",
  bang = true,
  range = true,
  complete = complete,
  desc = "Find code from a description or a selection",
})

command("FindFnSimilar", function(call)
  require("findfn").similar({ quickfix = call.bang })
end, { bang = true, bar = true, desc = "Find code like that under the cursor" })

command("FindFnLive", function(call)
  require("findfn").live({ default_text = call.args })
end, { nargs = "*", complete = complete, desc = "Find code as you type" })

command("FindFnStatus", function()
  require("findfn").status()
end, { bar = true, desc = "Show what findfn has indexed" })

command("FindFnReindex", function()
  require("findfn").reindex()
end, { bar = true, desc = "Have findfn read the project's files again" })

command("FindFnStop", function()
  require("findfn").stop()
end, { bar = true, desc = "Stop findfn's servers" })
