-- The live picker in snacks.nvim, and a preview for its `vim.ui.select`.
local Session = require("findfn.pickers.session")
local format = require("findfn.format")
local quickfix = require("findfn.quickfix")
local source = require("findfn.source")

local M = {}

local GROUPS = { title = "Identifier", kind = "Type", description = "SnacksPickerComment" }
local TITLE_MARGIN = 5

---@param position lsp.Position
---@return [integer, integer]
local function pos_of(position)
  return { position.line + 1, position.character }
end

---@param item table
---@param hit findfn.Hit
---@return table item
local function locate(item, hit)
  item.hit, item.pos = hit, pos_of(source.position(hit))
  item.file, item.buf = source.name(hit.uri), source.buffer(hit.uri)
  return item
end

--- snacks both previews and jumps to `pos`.
---@param context table
local function preview(context)
  local item = context.item
  local target = item.pos
  item.pos = pos_of(source.preview(item.hit))
  require("snacks").picker.preview.file(context)
  item.pos = target
end

M.SELECT_OPTIONS = {
  layout = {
    preset = "vertical",
    layout = { width = 0.9, height = 0.9 },
    -- snacks's own gives a long list a height that is not a whole number, which is an error.
    config = function() end,
  },
  preview = preview,
  transform = function(item)
    locate(item, item.item)
  end,
}

--- It lists the last answer while it asks for the next, so the list is never briefly empty.
---@param session findfn.Session
---@return fun(options: table, context: table): table[] finder
---@return fun(picker: table, prompt: string) search
local function finder_of(session)
  local hits, asked = {}, {}

  local function search(picker, prompt)
    asked = { picker.id, prompt }
    function session.is_browsing()
      return picker.list.cursor > 1
    end
    session:search(prompt, function(heading, found)
      -- Neovim would cut off the start of a title that is too long.
      local width = picker.input.win:valid() and picker.input.win:size().width or vim.o.columns
      hits, picker.title = found, format.truncate(heading, width - TITLE_MARGIN)
      picker:find()
    end, function()
      search(picker, prompt)
    end)
  end

  local function finder(_, context)
    if not vim.deep_equal(asked, { context.picker.id, context.filter.search }) then
      search(context.picker, context.filter.search)
    end
    return vim.tbl_map(function(hit)
      return locate({ text = quickfix.item(hit, format.description(hit)).text }, hit)
    end, hits)
  end
  return finder, search
end

--- snacks passes a live prompt on only five times a second, which suits a slower search.
---@param picker table
---@param search fun(picker: table, prompt: string)
local function search_at_each_key(picker, search)
  local input = picker.input
  input.win:on({ "TextChangedI", "TextChanged" }, function()
    if picker.opts.live and input:get() ~= input.filter.search then
      input.filter.search = input:get()
      search(picker, vim.trim(input.filter.search))
    end
  end, { buf = true })
end

---@param options table snacks's options, and the parameters of a search.
function M.open(options)
  local session = Session.new(options, options.title)
  if not session then
    return
  end
  local finder, search = finder_of(session)
  local keys = { [session.scope_key] = { "next_scope", mode = { "i", "n" } } }
  local merged = vim.tbl_deep_extend("keep", options, {
    source = "findfn",
    title = session.title,
    search = options.default_text,
    live = true,
    supports_live = true,
    sort = { fields = { "idx" } },
    jump = { tagstack = true },
    preview = preview,
    finder = finder,
    win = { input = { keys = keys }, list = { keys = keys } },
    actions = {
      next_scope = function(picker)
        local prompt = session:next_scope(picker.input.filter.search)
        picker.input:set(nil, prompt)
        search(picker, vim.trim(prompt))
      end,
    },
    format = function(item)
      return session:chunks(item.hit, GROUPS)
    end,
  })
  function merged.on_show(picker)
    search_at_each_key(picker, search)
    return options.on_show and options.on_show(picker)
  end
  function merged.on_close(...)
    session:close()
    return options.on_close and options.on_close(...)
  end
  require("snacks").picker.pick(merged)
end

return M
