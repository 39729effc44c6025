-- The real Telescope, fzf-lua and snacks, read from the screen.
local pickers = require("support.pickers")
local project = require("support.project")
local suite = require("support.suite")
local equal = suite.equal

local filler = ("    x += 1\n"):rep(80)
local FILES = vim.tbl_extend("error", project.FILES, {
  ["shop/[id] orders.py"] = ('def process(x):\n%s    raise Refusal("the coupon has expired")\n%s'):format(
    filler,
    filler
  ),
})

---@param folders string[]
---@param init string
---@return test.Editor
local function editor_with(folders, init)
  return pickers.editor(folders, init, { files = FILES })
end

---@param editor test.Editor
---@param name string
---@param line integer
local function await_cursor(editor, name, line)
  editor:await(function(expected)
    return vim.fn.mode() == "n"
      and vim.deep_equal({ vim.fn.expand("%:t"), vim.fn.line(".") }, expected)
  end, { name, line })
end

---@param editor test.Editor
---@param query string
---@return string[] titles In the server's order.
---@return string pattern Their rows, in that order.
local function ranked(editor, query)
  local titles = vim.tbl_map(function(item)
    return item.text:match("^(.-)  ")
  end, editor:quickfix_of("FindFn! " .. query).items)
  return titles, table.concat(vim.tbl_map(vim.pesc, titles), "  %l+  [^\n]*\n[^\n]-")
end

for name, picker in vim.spairs(pickers.ALL) do
  local test, folders = suite.with_plugins(unpack(picker.plugins))
  local editor = editor_with(folders, picker.init)

  test(name .. " fills its list when indexing ends, and opens a hit", function()
    editor:type(":FindFnLive resize an image<CR>")
    editor:await_screen("resizeImage  method  web/100%% #1", "partial")
    editor:await_screen("%*/ function resizeImage")
    editor:type("<CR>")
    await_cursor(editor, "100% #1 | é.js", 1)
  end)

  test(name .. " keeps the server's order as you type, and in the quickfix list", function()
    local query = [[mail someone's "password" $HOME]]
    local titles, pattern = ranked(editor:reset(), query)
    editor:type(":FindFnLive<CR>")
    editor:await_screen("Find code")
    editor:type(query)
    editor:await_screen(vim.pesc(query))
    editor:await_screen(pattern)
    editor:type(picker.to_quickfix)
    local items = editor:await(function()
      return vim.bo.buftype == "quickfix" and vim.fn.getqflist()
    end)
    editor:command("cclose")
    equal(
      vim.tbl_map(function(item)
        return item.text:match("^(.-)  ")
      end, items),
      titles
    )
  end)

  test(name .. " says above the list that nothing is close, and names a wrong filter", function()
    editor:reset():type(":FindFnLive " .. project.FOREIGN .. "<CR>")
    editor:await_screen("No close match.*\n.*  method  shop/")
    editor:type(" lang:pyt")
    editor:await_screen("unknown language 'pyt'", "No close match")
    editor:type(("<BS>"):rep(#project.FOREIGN + 9) .. "send an email")
    editor:await_screen("smtp%.sendmail", "No close match")
    editor:type("<CR>")
    await_cursor(editor, "mail.py", 2)
  end)

  test(name .. " previews the matching line, saved or not, and opens at the name", function()
    editor:reset():type(":FindFnLive coupon has expired<CR>")
    editor:await_screen("raise Refusal")
    editor:type("<CR>")
    await_cursor(editor, "[id] orders.py", 1)
    editor:command("%s/Refusal/Unsaved/ | call append(0, repeat([''], 60)) | edit shop/mail.py")
    editor:type(":FindFnLive coupon has expired<CR>")
    editor:await_screen("process  method  shop/%[id%] orders.py:61")
    editor:await_screen("raise Unsaved")
    editor:type("<CR>")
    await_cursor(editor, "[id] orders.py", 61)
  end)

  test(name .. " previews and opens an unnamed buffer", function()
    editor:reset():command("call setline(1, ['', 'def roll_dice(sides):', '    return 4 # fair'])")
    editor:command("set filetype=python | edit shop/mail.py")
    editor:type(":FindFnLive roll dice<CR>")
    editor:await_screen("roll_dice  method  %[No Name%]:2")
    editor:await_screen("return 4 # fair")
    editor:type("<CR>")
    await_cursor(editor, "", 2)
    equal(editor:eval("getline('.')"), "def roll_dice(sides):")
  end)

  if picker.has_select then
    test(name .. " previews the list of :FindFn too", function()
      -- More hits than the screen has room for.
      editor:reset():command("call setline(1, map(range(20), '$\"def step{v:val}(): pass\"'))")
      editor:command("set filetype=python")
      editor:type(":FindFn coupon has expired<CR>")
      editor:await_screen("raise Refusal.*x %+= 1")
      editor:type("<CR>")
      await_cursor(editor, "[id] orders.py", 1)
    end)
  end
end

local test, folders = suite.with_plugins(unpack(pickers.ALL.telescope.plugins))

test("the Telescope extension takes its settings, and a call's options win", function()
  local editor = editor_with(
    folders,
    [[
    local mappings = { i = { ["<C-Y>"] = "select_default" } }
    local findfn = { theme = "dropdown", prompt_title = "Ask", limit = 1, mappings = mappings }
    require("telescope").setup({ extensions = { findfn = findfn } })
  ]]
  )
  -- The theme puts the prompt above the list.
  editor:type(":FindFnLive hash a password with a salt<CR>")
  editor:await_screen(" Ask .* 1 / 1.*hash_password  method")
  editor:type("<C-Y>")
  await_cursor(editor, "accounts.py", 4)
  editor:reset():type(":Telescope findfn limit=2 default_text=password<CR>")
  editor:await_screen(" Ask .* 2 / 2")
end)

test("the Telescope extension loads in init.lua, and names a wrong theme", function()
  local editor = editor_with(
    folders,
    [[
    require("telescope").setup({ extensions = { findfn = { theme = "ivie" } } })
    require("findfn").setup()
    require("telescope").load_extension("findfn")
  ]]
  )
  editor:type(":Telescope findfn<CR>")
  equal(editor:next_message(), 'findfn: Telescope has no theme "ivie"')
end)
