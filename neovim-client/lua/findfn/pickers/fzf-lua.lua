-- The live picker in fzf-lua.
local Session = require("findfn.pickers.session")
local quickfix = require("findfn.quickfix")
local source = require("findfn.source")

local M = {}

local GROUPS = { title = "Identifier", kind = "Type", description = "Comment" }
-- fzf reloads only on an event, so the end of indexing presses a key for the user.
local RELOAD_KEY, RELOAD_BYTES = "f12", "\27[24~"
local END_BYTES, BACKSPACE_BYTES = "\27[4~", "\127"

--- Before the tab, hidden: a number for us, and the place in the form that fzf-lua's actions read.
---@param number integer
---@param hit findfn.Hit
---@param session findfn.Session
---@return string
local function entry_of(number, hit, session)
  local utils = require("fzf-lua").utils
  local start, buffer = source.position(hit), source.unnamed_buffer(hit.uri)
  local head = number .. (buffer and ("[%d]"):format(buffer) or "") .. utils.nbsp
  local place = ("%s:%d:%d:"):format(source.name(hit.uri), start.line + 1, start.character + 1)
  local parts = vim.tbl_map(function(chunk)
    return chunk[2] and utils.ansi_from_hl(chunk[2], chunk[1]) or chunk[1]
  end, session:chunks(hit, GROUPS))
  return head .. place .. "\t" .. table.concat(parts)
end

--- The built-in previewer, at the matching line.
---@param hit_of fun(entry: string): findfn.Hit
---@return table
local function previewer_of(hit_of)
  local base = require("fzf-lua.previewer.builtin").buffer_or_file
  local Previewer = base:extend()
  function Previewer:parse_entry(entry, ...)
    local parsed, hit = base.parse_entry(self, entry, ...), hit_of(entry)
    local shown = source.preview(hit)
    parsed.line, parsed.col = shown.line + 1, shown.character + 1
    parsed.bufnr = source.buffer(hit.uri)
    return parsed
  end
  return {
    _ctor = function()
      return Previewer
    end,
  }
end

--- The user's actions for files, with a quickfix list that is not sorted by file.
---@param session findfn.Session
---@param next_scope fun()
---@param to_quickfix fun(entries: string[])
---@return table<string, any>
local function actions_with(session, next_scope, to_quickfix)
  local fzf = require("fzf-lua")
  local replacements = {
    [fzf.actions.file_sel_to_qf] = to_quickfix,
    [fzf.actions.file_edit_or_qf] = function(entries, options)
      if #entries > 1 then
        return to_quickfix(entries)
      end
      fzf.actions.file_edit(entries, options)
    end,
  }
  local actions = vim.tbl_map(function(action)
    return replacements[action] or action
  end, fzf.config.globals.actions.files)
  actions[RELOAD_KEY] = { fn = function() end, reload = true, desc = "reload" }
  local scope_key = fzf.utils.neovim_bind_to_fzf(session.scope_key)
  actions[scope_key] = { fn = next_scope, reload = true, desc = "next-scope" }
  return actions
end

---@param options table fzf-lua's options, and the parameters of a search.
function M.open(options)
  local session = Session.new(options)
  if not session then
    return
  end
  local listed = {} ---@type findfn.Hit[] Of every answer, as fzf may still show an earlier one.
  local terminal, write_previous ---@type integer?, function?
  local typed, best, previewed = "", nil, nil

  ---@param entry string
  local function hit_of(entry)
    return listed[tonumber(entry:match("^%d+"))]
  end

  ---@param bytes string
  local function press(bytes)
    -- It fails once the picker has closed.
    pcall(vim.api.nvim_chan_send, terminal, bytes)
  end

  local function reload()
    press(RELOAD_BYTES)
  end

  local function next_scope()
    local prompt = session:next_scope(typed)
    if prompt ~= typed then
      press(END_BYTES .. BACKSPACE_BYTES:rep(vim.fn.strchars(typed)) .. prompt)
    end
  end

  function session.is_browsing()
    return previewed ~= nil and previewed ~= best
  end

  --- Writing nil ends fzf's input.
  local function search(prompt, write)
    terminal = vim.bo.filetype == "fzf" and vim.bo.channel or terminal
    if write_previous then
      write_previous(nil)
    end
    typed, write_previous = prompt, write
    session:search(prompt, function(heading, hits)
      write_previous, best, previewed = nil, hits[1], nil
      write("\t" .. heading)
      for _, hit in ipairs(hits) do
        table.insert(listed, hit)
        write(entry_of(#listed, hit, session))
      end
      write(nil)
    end, reload)
  end

  require("fzf-lua").fzf_live(
    function(arguments)
      return function(write)
        search(arguments[1] or "", write)
      end
    end,
    vim.tbl_deep_extend("keep", options, {
      query = options.default_text,
      multiprocess = false,
      previewer = previewer_of(function(entry)
        previewed = hit_of(entry)
        return previewed
      end),
      actions = actions_with(session, next_scope, function(entries)
        if #entries > 0 then
          quickfix.show(session.title, vim.tbl_map(hit_of, entries), session.root)
        end
      end),
      fzf_opts = {
        ["--ansi"] = true,
        ["--multi"] = true,
        ["--delimiter"] = "\\t",
        ["--with-nth"] = "2..",
        ["--header-lines"] = 1,
      },
    })
  )
end

return M
