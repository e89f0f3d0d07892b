-- holm for Neovim 0.7 or later: copy this file to ~/.config/nvim/plugin/.
local client

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.holm",
  callback = function()
    vim.bo.filetype = "holm"
    vim.bo.commentstring = "-- %s"
    vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
    client = client or (vim.lsp.start or vim.lsp.start_client)({ name = "holm", cmd = { "holm", "lsp" } })
    vim.lsp.buf_attach_client(0, client)
    vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = true })
    vim.keymap.set("n", "gd", vim.lsp.buf.definition, { buffer = true })
    vim.keymap.set("n", "ga", vim.lsp.buf.code_action, { buffer = true })
  end,
})
