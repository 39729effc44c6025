-- Hits and statuses as text.
local source = require("findfn.source")

local M = {}

M.NO_CLOSE_MATCH = "No close match"

local NO_LIBRARY = "no library found. Install the dependencies, or set settings.libraries"

-- A generated line can run to thousands of columns, and quickfix rows are not cut to fit.
local EXCERPT_WIDTH = 120

local width_of = vim.fn.strdisplaywidth

---@param text string
---@return string
local function one_line(text)
  return (text:gsub("[%z\1-\32]+", " "))
end
M.one_line = one_line

---@param text string
---@param width integer
---@return string
function M.truncate(text, width)
  if width_of(text) <= width then
    return text
  end
  local kept = vim.fn.strcharpart(text, 0, math.max(width - 1, 0))
  while kept ~= "" and width_of(kept) >= width do
    kept = vim.fn.strcharpart(kept, 0, vim.fn.strchars(kept) - 1)
  end
  return kept .. "…"
end

--- Keeps the end, which says the most about a path or a qualified name.
---@param text string
---@param width integer
---@return string
local function column(text, width)
  if width_of(text) > width then
    repeat
      text = vim.fn.strcharpart(text, 1)
    until text == "" or width_of(text) < width
    text = "…" .. text
  end
  return text .. (" "):rep(width - width_of(text))
end

--- A server that is older than the plugin sends no title.
---@param hit findfn.Hit
---@return string
function M.title(hit)
  return one_line(hit.title or hit.name)
end

--- Cells count from one, as lines do.
---@param hit findfn.Hit
---@return string
function M.kind(hit)
  return hit.cell and ("%s in cell %d"):format(hit.kind, hit.cell + 1) or hit.kind
end

---@param hit findfn.Hit
---@return string
function M.description(hit)
  return one_line(hit.summary ~= "" and hit.summary or hit.signature)
end

--- For lists without a preview. The matching line replaces the description, as both would not fit.
---@param hit findfn.Hit
---@return string
function M.excerpt(hit)
  -- The name's own line would say less than the description.
  local is_elsewhere = hit.matchLine and hit.matchLine ~= hit.selectionRange.start.line
  local line = is_elsewhere and source.lines(hit.uri, hit.matchLine + 1)[hit.matchLine + 1]
  local text = vim.trim(one_line(line or ""))
  if text == "" then
    return M.description(hit)
  end
  return ("line %d: %s"):format(hit.matchLine + 1, M.truncate(text, EXCERPT_WIDTH))
end

--- Empty for a hit in the workspace.
---@param hit findfn.Hit
---@return string
local function library_of(hit)
  return hit.library and vim.trim(one_line(hit.library.name .. " " .. hit.library.version)) or ""
end

--- Puts the name and version of a hit's library, if it is in one, before a path.
---@param hit findfn.Hit
---@param path string
---@return string
function M.in_library(hit, path)
  return hit.library and ("%s: %s"):format(library_of(hit), one_line(path)) or path
end

--- Within the project, or the hit's library.
---@param hit findfn.Hit
---@param root? string
---@return string
function M.place(hit, root)
  local path = hit.libraryPath or source.name(hit.uri)
  if not hit.libraryPath and not source.unnamed_buffer(hit.uri) then
    path = root and vim.fs.relpath(root, path) or vim.fn.fnamemodify(path, ":~:.")
  end
  return ("%s:%d"):format(one_line(path), source.position(hit).line + 1)
end

--- Aligned rows that do not wrap.
---@param answer findfn.Answer
---@param width integer
---@return string[]
function M.rows(answer, width)
  local title_width, kind_width, library_width, place_width = 0, 0, 0, 0
  for _, hit in ipairs(answer.hits) do
    title_width = math.max(title_width, width_of(M.title(hit)))
    kind_width = math.max(kind_width, #M.kind(hit))
    library_width = math.max(library_width, width_of(library_of(hit)))
    place_width = math.max(place_width, width_of(M.place(hit, answer.root)))
  end
  local widest = math.max(26, math.floor(width * 0.32))
  if library_width > 0 then
    library_width = math.min(library_width, widest)
    widest =
      math.max(12, math.min(widest, math.floor((width - kind_width - library_width - 8) / 2)))
  end
  return vim.tbl_map(function(hit)
    local title = column(M.title(hit), math.min(title_width, widest))
    local kind = column(M.kind(hit), kind_width)
    local place = column(M.place(hit, answer.root), math.min(place_width, widest))
    if library_width > 0 then
      place = column(library_of(hit), library_width) .. "  " .. place
    end
    return M.truncate(table.concat({ title, kind, place, M.excerpt(hit) }, "  "), width)
  end, answer.hits)
end

---@param number integer
---@param noun string
---@param plural? string
---@return string
local function count(number, noun, plural)
  local digits = tostring(number):reverse():gsub("%d%d%d", "%0,"):reverse()
  return ("%s %s"):format(digits:gsub("^,", ""), number == 1 and noun or plural or noun .. "s")
end

---@param status findfn.Status
---@return string
function M.progress(status)
  local libraries = status.libraries
  if libraries and status.workspaceState ~= "indexing" then
    if libraries.pending == 0 then
      return "indexing libraries"
    end
    local left = count(libraries.pending, "library", "libraries")
    local current = libraries.current ~= "" and " " .. one_line(libraries.current) or ""
    return ("indexing%s, %s left"):format(current, left)
  end
  local total = math.max(1, status.files + status.filesPending)
  return ("indexing, %d%%"):format(math.floor(100 * status.files / total))
end

--- Nil unless indexing has ended with nothing to search.
---@param status findfn.Status
---@return string?
function M.why_empty(status)
  local is_empty = status.state == "ready" and status.units == 0
  return is_empty and status.message and one_line(status.message) or nil
end

--- Nil unless indexing has ended, and found no library or skipped some.
---@param status findfn.Status
---@return string?
function M.library_gaps(status)
  local libraries = status.state == "ready" and status.libraries
  local name, reason = next(libraries and libraries.skipped or {})
  if libraries and name then
    local skipped = vim.tbl_count(libraries.skipped)
    return skipped == 1 and one_line(("skipped %s: %s"):format(name, reason))
      or ("skipped %d libraries, which :FindFnStatus lists"):format(skipped)
  end
  return libraries and libraries.count == 0 and NO_LIBRARY or nil
end

--- What to know about an answer, such as that it is partial, ready to follow a heading.
---@param answer findfn.Answer
---@return string
local function caveat(answer)
  if answer.status.state == "indexing" then
    return (" (partial: %s)"):format(M.progress(answer.status))
  end
  if answer.scope ~= "workspace" then
    local gaps = M.library_gaps(answer.status)
    return gaps and (" (%s)"):format(gaps) or ""
  end
  if not answer.root then
    return " (open files only: no project here)"
  end
  local why = #answer.hits == 0 and M.why_empty(answer.status)
  return why and ": " .. why or ""
end

--- What goes above a list. The doubt is first, as pickers cut a long heading short.
---@param title string
---@param answer findfn.Answer
---@return string
function M.heading(title, answer)
  local is_doubtful = answer.hits[1] and answer.hits[1].noCloseMatch
  return (is_doubtful and ("(%s) "):format(M.NO_CLOSE_MATCH) or "") .. title .. caveat(answer)
end

---@param status findfn.Status
---@param root? string
---@return string
function M.status(status, root)
  local scope = root and vim.fn.fnamemodify(root, ":~") or "open files only"
  if status.state == "error" then
    return ("%s: %s"):format(scope, status.message)
  end
  local state = status.state == "indexing" and M.progress(status) or status.state
  local units, methods = count(status.units, "unit"), count(status.methods, "method")
  local size = ("%s (%s) in %s"):format(units, methods, count(status.files, "file"))
  local parts = { ("%s, %s (%s)"):format(state, size, scope), M.why_empty(status) }
  for reason, skipped in vim.spairs(status.skipped) do
    table.insert(parts, ("%d skipped: %s"):format(skipped, reason))
  end
  local libraries = status.libraries
  if libraries then
    local found = count(libraries.count, "library", "libraries")
    table.insert(parts, ("%s in %s"):format(count(libraries.units, "unit"), found))
    for name, reason in vim.spairs(libraries.skipped) do
      table.insert(parts, one_line(("skipped %s: %s"):format(name, reason)))
    end
  end
  return table.concat(parts, "; ")
end

return M
