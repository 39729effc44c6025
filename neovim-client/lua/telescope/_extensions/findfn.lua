return require("telescope").register_extension({
  exports = { findfn = require("findfn.telescope.picker").open },
})
