-- Drives `holm lsp` from headless Neovim, and prints one line for each thing that it sees.
local function say(label, value)
  io.stdout:write(label, " ", vim.fn.json_encode(value), "\n")
end

local function wait_for_diagnostics(count)
  vim.wait(60000, function() return #vim.diagnostic.get(0) == count end)
  return vim.tbl_map(function(d) return { d.lnum, d.col, d.message } end, vim.diagnostic.get(0))
end

local function ask(method, text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(text, "c") > 0, text)
  local params = vim.lsp.util.make_position_params()
  params.range = { start = params.position, ["end"] = params.position }
  params.context = { diagnostics = {} }
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))).result
end

vim.cmd("edit é\\ a.holm")
say("opened", wait_for_diagnostics(2))
say("goal", ask("hover", "exact"))
say("hypothesis", ask("hover", "both.2"))
say("doc", ask("hover", "double 2"))
say("own", ask("definition", "double 2"))
local library = ask("definition", "reverse")[1]
say("library", vim.fn.readfile(vim.uri_to_fname(library.uri))[library.range.start.line + 1])
say("completion", vim.tbl_map(function(item) return item.label end, ask("completion", [[bo\zsth.2]]).items))
say("outline", vim.tbl_map(function(symbol) return symbol.name end, ask("documentSymbol", "def")))
vim.lsp.buf.execute_command(ask("codeAction", "sorry")[1])
say("hammered", #wait_for_diagnostics(1))
vim.cmd("%s/= 5/= 4/")
say("mended", #wait_for_diagnostics(0))
