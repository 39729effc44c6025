-- Searching a project. These tests share an editor and its server, as a start takes seconds.
local Editor = require("support.editor")
local project = require("support.project")
local suite = require("support.suite")
local telescope = require("support.telescope")
local test, equal, contains = suite.test, suite.equal, suite.contains

local editor = Editor.new()

---@param query string
---@param ... string more options
---@return string[] titles
local function command_line_order(query, ...)
  local search = vim.system(
    { "findfn", "search", query, "--json", "-n20", "--root", editor.root, ... },
    {
      env = { FINDFN_CACHE_DIR = editor.home .. "/index" },
    }
  )
  return vim.tbl_map(function(hit)
    return hit.title
  end, vim.json.decode(search:wait().stdout))
end

---@param rows string[]
---@return string[]
local function titles_of(rows)
  return vim.tbl_map(function(row)
    return row:match("%S+")
  end, rows)
end

test("the first search, from an empty buffer, lists the server's order and jumps", function()
  local query = "hash a password with a salt"
  editor:type(":FindFn " .. query .. "<CR>")
  local list = editor:next_list()
  editor:choose(1)

  equal(list.prompt, "findfn: " .. query)
  equal(editor:cursor(), { "accounts.py", 4, 5 })
  equal(
    vim.split(list.rows[1], "  +"),
    { "hash_password", "method", "shop/accounts.py:4", "Hash a password with a salt." }
  )
  equal(titles_of(list.rows), command_line_order(query))
end)

test("CTRL-O returns from a jump, and cancelling stays put", function()
  editor:reset():command("edit +10 shop/accounts.py")
  local start = editor:cursor()
  editor:type(":FindFn send an email<CR>")
  contains(editor:next_list().rows[1], "Mailer.send_email")
  editor:choose("")
  equal(editor:cursor(), start)

  -- Without a query, the prompt starts from the last one.
  editor:type(":FindFn<CR><CR>")
  equal(editor:next_list().prompt, "findfn: send an email")
  editor:choose(1)
  equal(editor:cursor(), { "mail.py", 2, 9 })
  editor:command([[execute "normal! \<C-O>"]])
  equal(editor:cursor(), start)
end)

test("a window that cannot change its buffer gets Neovim's message", function()
  editor:reset():command("edit shop/accounts.py | set winfixbuf")
  editor:type(":FindFn send an email<CR>")
  editor:next_list()
  editor:choose(1)
  editor:command("set nowinfixbuf")
  contains(editor:next_message(), "findfn: E1513")
end)

test("the quickfix list keeps the ranking across files", function()
  local query = "send an email message to a recipient"
  equal(editor:reset():quickfix_of("FindFn! " .. query).names, command_line_order(query))
  editor:command("cfirst")
  equal(editor:cursor(), { "mail.py", 2, 9 })
end)

test("every list says when nothing is a close match, and still lists the hits", function()
  local function winbar()
    return editor:eval("getwinvar(getqflist({'winid': 0}).winid, '&winbar')")
  end
  editor:reset():type(":FindFn " .. project.FOREIGN .. "<CR>")
  local list = editor:next_list()
  editor:choose("")
  equal(list.prompt, "(No close match) findfn: " .. project.FOREIGN)
  equal(titles_of(list.rows), command_line_order(project.FOREIGN))

  equal(editor:quickfix_of("FindFn! send an email").title, "findfn: send an email")
  equal(editor:quickfix_of("FindFn! " .. project.FOREIGN).title, list.prompt)
  editor:command("copen")
  contains(winbar(), "No close match")
  -- From another window too, the bar follows the list.
  editor:command("wincmd p | colder")
  equal(winbar(), "")
  editor:command("cnewer")
  contains(winbar(), "No close match")
  editor:command("vimgrep /import/j shop/*.py")
  equal({ winbar(), editor:eval("&winbar") }, { "", "" })
  editor:command("cclose")

  editor:call(telescope.install)
  editor:type(":FindFnLive " .. project.FOREIGN .. "<CR>")
  local screen = editor:await(telescope.next_screen)
  equal({ screen.title, #screen.rows }, { "(No close match) Find code", #list.rows })
end)

test("odd characters in a query or a file's name stay text", function()
  local query = [[resize an image | echo "%s" %{1} <cword> \]]
  equal(editor:reset():quickfix_of("FindFn! " .. query).title, "findfn: " .. query)
  editor:type(":FindFn resize an image<CR>")
  contains(editor:next_list().rows[1], "web/100% #1 | é.js:1")
  editor:choose(1)
  equal(editor:cursor(), { "100% #1 | é.js", 1, #"/* ééé😀 */ function " + 1 })
end)

test("filter words narrow a search, and a wrong one is named", function()
  equal(editor:reset():quickfix_of("FindFn! password lang:js").names, { "resizeImage" })
  editor:type(":FindFn password path:nowhere<CR>")
  equal(editor:next_message(), "findfn: no results")
  editor:type(":FindFn password lang:klingon<CR>")
  contains(editor:next_message(), "unknown language 'klingon'")
end)

test("an edited method is found by its new meaning, unsaved and saved", function()
  local search = "FindFn! compress a folder into a zip archive"
  editor:reset():command("edit shop/accounts.py")
  editor:type('GO"""Compress a folder into a zip archive."""<Esc>')
  local expected = "helper  method  Compress a folder into a zip archive."
  equal(editor:quickfix_of(search).items[1].text, expected)

  editor:command("%s/Compress a folder into a zip archive/Convert celsius to fahrenheit/ | write")
  editor:command("bwipeout")
  local saved = editor:quickfix_of("FindFn! convert celsius to fahrenheit")
  equal(saved.items[1].text, "helper  method  Convert celsius to fahrenheit.")
end)

test("a file that is written and closed between searches is found at once", function()
  editor:reset():command("edit shop/dice.py")
  editor:command("call setline(1, 'def roll_dice(sides): return randint(1, sides)') | write")
  editor:command("bwipeout")
  equal(editor:quickfix_of("FindFn! roll dice").names[1], "roll_dice")
end)

test("discarded edits are forgotten", function()
  editor:reset():command("edit shop/mail.py | %s/send_email/post_letter/")
  equal(
    editor:quickfix_of("FindFn! letter path:mail.py kind:method").names,
    { "Mailer.post_letter" }
  )
  editor:command("edit!")
  equal(
    editor:quickfix_of("FindFn! letter path:mail.py kind:method").names,
    { "Mailer.send_email" }
  )
end)

test("similar code leaves out the unit under the cursor", function()
  editor:reset():type(":FindFnSimilar<CR>")
  contains(editor:next_message(), "put the cursor in some code")
  editor:command("edit +3 shop/accounts.py")
  editor:type(":FindFnSimilar<CR>")
  contains(editor:next_message(), "at line 3")
  editor:command("6")
  local names = editor:quickfix_of("FindFnSimilar!").names
  equal(names[1], "check_password")
  equal(vim.list_contains(names, "hash_password"), false)
end)

test("a list waits until the user has stopped typing", function()
  editor:reset():type(":FindFn send an email<CR>ihello")
  -- The server answers in order, so this answer comes after that one.
  editor:call(function()
    local search = require("findfn").search
    search("email", {
      on_answer = function()
        search("email", {
          on_answer = function()
            vim.notify(#_G.shown.lists .. " lists")
          end,
        })
      end,
    })
  end)
  equal(editor:next_message(), "0 lists")
  editor:type("<Esc>")
  equal(editor:next_list().prompt, "findfn: send an email")
  editor:choose("")
  equal(editor:eval("getline(1)"), "hello")
end)

test("a new search replaces one that has not answered", function()
  editor:reset():call(function()
    require("findfn").search("first", { quickfix = true })
    require("findfn").search("second")
  end)
  contains(editor:next_list().prompt, "findfn: second")
  editor:choose("")
  assert(not editor:eval("getqflist({'title': 0}).title"):find("first"))
end)

test("the Lua API hands over hits and the status", function()
  editor:reset():call(function()
    _G.answer, _G.status = nil, nil
    require("findfn").search("check a password against its stored hash", {
      limit = 1,
      ranker = "lexical",
      on_answer = function(_, answer)
        _G.answer = answer
        require("findfn").status(function(_, status)
          _G.status = status
        end)
      end,
    })
  end)
  local status, answer = unpack(editor:await(function()
    return _G.status and { _G.status, _G.answer }
  end))
  equal({ #answer.hits, answer.hits[1].name, answer.root }, { 1, "check_password", editor.root })
  assert(status.methods >= 5)
end)

test("the server attaches to no buffer, and serves nested packages", function()
  project.write(editor.root .. "/web/package.json", "{}")
  editor:reset():command("let g:attached = 0 | autocmd LspAttach * let g:attached += 1")
  editor:command("edit web/*.js")
  equal(editor:quickfix_of("FindFn! send an email").names[1], "Mailer.send_email")
  equal(editor:eval("[g:attached, luaeval('#vim.lsp.get_clients()')]"), { 0, 1 })
end)

test("reindexing ends with the status, which health shows too", function()
  editor:reset():type(":FindFnReindex<CR>")
  local status = editor:next_message()
  assert(status:find("^findfn: ready, %d+ units %(%d methods%) in %d files"), status)
  contains(status, editor.root)
  local report = editor:health()
  assert(report:find("OK findfn %d"), report)
  contains(report, "OK ready, ")
end)

test("the live picker shows only the newest prompt's hits, in order", function()
  editor:reset():call(telescope.install)
  editor:call(function()
    require("findfn").live({ limit = "2" })
    _G.picker:set_prompt("hash a pass")
    _G.picker:set_prompt("send an email")
  end)
  local screen = editor:await(telescope.next_screen)
  local row = "Mailer.send_email  method  shop/mail.py:2  Send an email message to a recipient."
  local file = editor.root .. "/shop/mail.py"
  equal(screen.rows[1], { score = 1, text = row, file = file, line = 2, previewed = 2 })
  equal({ #screen.rows, screen.rows[2].score }, { 2, 2 })

  editor:type(":FindFnLive email lang:pyt<CR>")
  screen = editor:await(telescope.next_screen)
  equal(screen.rows, {})
  contains(screen.title, "unknown language 'pyt'")
end)

test("a long method's matching line is shown, and choosing goes to its name", function()
  local raise, filler = 'raise ValueError("the coupon has expired")', ("    x += 1\n"):rep(20)
  local text = ("def process(x):\n%s    %s\n%s"):format(filler, raise, filler)
  local long = Editor.new({ files = { ["pyproject.toml"] = "", ["[id] %.py"] = text } })
  long:type(":FindFn coupon has expired<CR>")
  equal(long:next_list().rows, { "process  method  [id] %.py:1  line 22: " .. raise })
  long:choose(1)
  equal(long:cursor(), { "[id] %.py", 1, 5 })

  -- An unsaved line moves the match, so its text must come from the buffer.
  long:command("call append(1, '    x = 0')")
  local item = long:quickfix_of("FindFn! coupon has expired").items[1]
  equal({ item.lnum, item.text }, { 1, "process  method  line 23: " .. raise })

  long:call(telescope.install)
  long:type(":FindFnLive coupon has expired<CR>")
  local row = long:await(telescope.next_screen).rows[1]
  equal({ row.line, row.previewed }, { 1, 23 })
end)

test("settings apply without a restart, and a wrong one is named", function()
  editor
    :reset()
    :configure({ settings = { workers = 1, exclude = { "shop/", "*.json" }, maxFileSize = "x" } })
  editor:type(":FindFn send an email<CR>")
  contains(editor:next_message(), "the setting maxFileSize must be")
  local rows = editor:next_list().rows
  editor:choose("")
  equal({ #rows, rows[1]:match("%S+") }, { 1, "resizeImage" })
  equal(editor:eval("luaeval('vim.lsp.get_clients()[1].id')"), 1)
end)

test("the model setting takes one of the published architectures", function()
  local query = "look after an order"
  local model = Editor.CHECKOUT .. "/tests/data/model-format-1-codenn"
  local expected = command_line_order(query, "--model", model)
  equal(vim.deep_equal(expected, command_line_order(query)), false)
  editor:reset():configure({ settings = { model = model } })
  editor:type(":FindFn " .. query .. "<CR>")
  local rows = editor:next_list().rows
  editor:choose("")
  equal(titles_of(rows), expected)
end)

test("a model that is not there is reported", function()
  editor:reset():configure({ settings = { model = "no-such-model" } })
  editor:type(":FindFn send an email<CR>")
  contains(editor:next_message(), "no-such-model")
end)
