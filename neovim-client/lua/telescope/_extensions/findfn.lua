local picker = require("findfn.pickers.telescope")

return require("telescope").register_extension({
  setup = picker.setup,
  exports = { findfn = picker.open },
})
