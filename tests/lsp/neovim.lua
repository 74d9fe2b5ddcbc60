-- What a designer does in the sample project. `neovim.rs` looks at the files afterwards.
local PATIENCE = 60000

local function await(what, condition)
  assert(vim.wait(PATIENCE, condition, 20), 'waited in vain for ' .. what)
end

local function go_to(pattern)
  assert(vim.fn.search(pattern, 'cw') > 0, pattern)
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  return client:request_sync(method, vim.lsp.util.make_position_params(0, 'utf-16'), PATIENCE, 0).result
end

vim.cmd('filetype on')
vim.cmd.edit('ai/guard.xml')
await('a message', function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] == 'Duration')

go_to('Duration')
vim.lsp.buf.code_action({ apply = true })
await('the fix', function() return #vim.diagnostic.get(0) == 0 end)

go_to('{post}')
assert(ask('textDocument/completion')[1].label == '{post}')
go_to('SeesEnemy')
assert(ask('textDocument/hover').contents.value:find('a foe is in view'))

go_to('Patrol')
vim.lsp.buf.definition()
await('the other file', function() return vim.fn.expand('%:t') == 'patrol.xml' end)
await('the server there', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
go_to('goal}')
vim.lsp.buf.rename('place')
await('the rename', function() return vim.fn.search('{place}', 'nw') > 0 end)
vim.cmd.wall()
