-- A lookup that the user watches: progress, then the hits or the reason that there are none.
local format = require("findfn.format")
local lookup = require("findfn.lookup")
local message = require("findfn.message")
local quickfix = require("findfn.quickfix")
local results = require("findfn.results")

local M = {}

local cancel_previous ---@type findfn.Cancel?

--- A list that opened while the user was typing would swallow their keys.
---@param first_mode string
---@param show fun()
local function when_not_typing(first_mode, show)
  local mode = vim.fn.mode()
  if mode == "n" or mode == first_mode then
    return show()
  end
  vim.api.nvim_create_autocmd("ModeChanged", {
    pattern = "*:n",
    once = true,
    callback = function()
      vim.schedule(function()
        when_not_typing(first_mode, show)
      end)
    end,
  })
end

---@param answer findfn.Answer
---@return string
local function why_empty(answer)
  if answer.status.state == "indexing" then
    return ("nothing yet (%s). Try again in a moment"):format(format.progress(answer.status))
  elseif answer.scope ~= "workspace" then
    local gaps = format.library_gaps(answer.status)
    return gaps and "no results: " .. gaps or "no results"
  elseif not answer.root then
    return "no results in the open files. To search a project, open one of its files or :cd to it"
  end
  return format.why_empty(answer.status) or "no results"
end

function M.cancel()
  if cancel_previous then
    cancel_previous()
  end
end

---@param server findfn.Server
---@param request findfn.Lookup
---@param title string
---@param to_quickfix? boolean
function M.run(server, request, title, to_quickfix)
  M.cancel()
  local first_mode, is_cancelled = vim.fn.mode(), false
  message.progress(server.has_answered and "searching…" or "starting…")
  request.on_progress = function(status)
    message.progress(format.progress(status))
  end
  local cancel = lookup.run(server, request, function(problem, answer)
    when_not_typing(first_mode, function()
      if is_cancelled then
        return
      end
      message.progress(nil)
      if not answer then
        message.problem(assert(problem))
      elseif #answer.hits == 0 then
        message.info(why_empty(answer))
      elseif to_quickfix then
        quickfix.show(format.heading(title, answer), answer.hits, answer.root)
      else
        results.select(format.heading(title, answer), answer)
      end
    end)
  end)
  cancel_previous = function()
    is_cancelled = true
    cancel()
  end
end

return M
