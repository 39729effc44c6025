---@meta
-- The server's protocol. Columns count bytes, as the plugin offers only UTF-8.

---@alias findfn.Kind "method"|"type"|"value"|"block"

---@class findfn.Hit: lsp.Location
---@field selectionRange lsp.Range Its name.
---@field kind findfn.Kind
---@field title string The container and the name, joined for display.
---@field name string
---@field container string
---@field language string
---@field signature string
---@field summary string
---@field score number
---@field confidence number From 0 to 1.
---@field noCloseMatch? true On every hit of an answer in which even the best is unlikely.
---@field matchLine? integer The zero-based line that matches the query best, if one stands out.
---@field cell? integer In a notebook, the zero-based cell.

---@class findfn.Status
---@field state "indexing"|"ready"|"error"
---@field message? string The error, or why a ready index is empty.
---@field files integer
---@field filesPending integer
---@field units integer
---@field methods integer
---@field embedded integer
---@field graphPending integer
---@field skipped table<string, integer> Counts of files by reason.
