-- Opens V8 code caches as listings. Nothing else is loaded until one is read.
local group = vim.api.nvim_create_augroup('jscls', {})
local patterns = { '*.[jJ][sS][cC]', '*.[cC][jJ][sS][cC]', '*.[aA][sS][aA][rR]', 'jscls:/*' }

vim.api.nvim_create_autocmd('BufReadCmd', {
  group = group,
  pattern = patterns,
  nested = true,
  callback = function(event)
    require('jscls.page').read(event.buf)
  end,
})

vim.api.nvim_create_autocmd({ 'BufWriteCmd', 'FileWriteCmd', 'FileAppendCmd' }, {
  group = group,
  pattern = patterns,
  callback = function()
    require('jscls.page').refuse_write()
  end,
})

vim.api.nvim_create_user_command('Jscls', function(command)
  require('jscls.commands').run(command.args)
end, {
  nargs = '+',
  desc = 'Work with a V8 code cache',
  complete = function(lead, line)
    return require('jscls.commands').complete(lead, line)
  end,
})
