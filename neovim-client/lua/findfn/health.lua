-- `:checkhealth findfn`
local config = require("findfn.config")
local executable = require("findfn.executable")
local format = require("findfn.format")
local pickers = require("findfn.pickers")
local servers = require("findfn.servers")

local M = {}

local TIMEOUT_MILLISECONDS = 20000

local function check_options()
  local _, problems = config.get()
  for _, problem in ipairs(problems) do
    vim.health.warn(problem, "See :help findfn-options")
  end
  if #problems == 0 then
    vim.health.ok("the options are valid")
  end
end

local function check_executable()
  local command, problem = executable.find(config.get().cmd)
  if not command then
    return vim.health.error(assert(problem))
  end
  local shown = table.concat(command, " ")
  local advice = config.get().cmd and "See :help findfn-options" or executable.install_advice()
  local started, process = pcall(vim.system, vim.list_extend(command, { "--version" }))
  if not started then
    return vim.health.error(("%s cannot be run: %s"):format(shown, process), advice)
  end
  local result = process:wait(TIMEOUT_MILLISECONDS)
  local version = result.code == 0 and result.stdout:match("^findfn %S+")
  if version then
    vim.health.ok(("%s (%s)"):format(version, shown))
  else
    local output = vim.trim(result.stdout .. result.stderr)
    vim.health.error(
      ("`%s --version` did not print findfn's version:\n%s"):format(shown, output),
      advice
    )
  end
end

---@param server findfn.Server
local function check_server(server)
  local problem, status ---@type string?, findfn.Status?
  local cancel = server:request("status", {}, function(...)
    problem, status = ...
  end)
  vim.wait(TIMEOUT_MILLISECONDS, function()
    return (problem or status) ~= nil
  end)
  cancel()
  if not status then
    return vim.health.error(problem or "a server does not answer", "Run :FindFnStop")
  end
  if not server:filters(0) then
    vim.health.warn("the server is older than the plugin", executable.install_advice())
  end
  local report = status.state == "error" and vim.health.error
    or format.why_empty(status) and vim.health.warn
    or vim.health.ok
  report(format.status(status, server.root))
end

function M.check()
  vim.health.start("Setup")
  check_options()
  check_executable()
  local picker, problem = pickers.choose()
  if picker then
    vim.health.ok(":FindFnLive searches as you type in " .. picker)
  else
    (config.get().picker and vim.health.warn or vim.health.info)(assert(problem))
  end

  vim.health.start("Servers")
  if #servers.running() == 0 then
    vim.health.info("none is running. The first search starts one")
  end
  for _, server in ipairs(servers.running()) do
    check_server(server)
  end
  vim.health.info("log: " .. vim.lsp.log.get_filename())
end

return M
