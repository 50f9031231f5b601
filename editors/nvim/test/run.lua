-- Drives a real Neovim, started as a user starts it, over its RPC interface. Needs jscls on PATH.
--   nvim --clean --headless -l editors/nvim/test/run.lua [TITLE]
local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
local testdata = vim.fs.normalize(plugin .. '/../../testdata')
local folder = vim.fn.tempname() .. '/my café'
vim.fn.mkdir(folder, 'p')

local function copy(from, name)
  assert(vim.uv.fs_copyfile(testdata .. '/' .. from, folder .. '/' .. name))
  return folder .. '/' .. name
end

local nvim -- the channel to the editor under test

local function lua(code, ...)
  return vim.rpcrequest(nvim, 'nvim_exec_lua', code, { ... })
end

local function ex(command)
  vim.rpcrequest(nvim, 'nvim_command', command)
end

local function get(expression)
  return function()
    return lua('return ' .. expression)
  end
end

local line = get('vim.api.nvim_get_current_line()')
local name = get('vim.api.nvim_buf_get_name(0)')
local text = get([[table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')]])
local messages = get([[vim.fn.execute('messages')]])
local floats = get([[vim.iter(vim.api.nvim_list_wins()):map(function(win)
  return vim.api.nvim_win_get_config(win).relative ~= '' and vim.fn.getbufline(vim.fn.winbufnr(win), 1, '$') or nil
end):flatten():join('\n')]])

local function expect(read, pattern)
  local matched = vim.wait(tonumber(vim.env.JSCLS_PATIENCE or 120) * 1000, function()
    return tostring(read()):find(pattern) ~= nil
  end, 20)
  assert(matched, ('%q does not match %q\n%s'):format(tostring(read()):sub(1, 2000), pattern, messages()))
end

--- A page has its name before its text, so this waits too.
local function find(pattern)
  expect(function()
    return lua('return vim.fn.search(..., "c")', pattern) > 0 and 'found' or 'no ' .. pattern .. ' on this page'
  end, '^found$')
end

local failed = false

local function start(file, options)
  nvim = vim.fn.jobstart({
    vim.v.progpath, '--clean', '--embed', '--headless',
    '--cmd', ('lua vim.opt.runtimepath:prepend(%q); vim.g.jscls = %s'):format(plugin, vim.inspect(options, { newline = ' ' })),
    file,
  }, { rpc = true, cwd = folder })
  expect(get('vim.v.vim_did_enter'), '1')
end

--- An argument on the command line runs only the tests with that text in their titles.
local function test(title, file, options, body)
  if not title:find(arg[1] or '', 1, true) then
    return
  end
  local ok, failure = xpcall(function()
    start(file, options)
    body()
  end, debug.traceback)
  vim.fn.jobstop(nvim)
  failed = failed or not ok
  io.stdout:write(ok and 'ok    ' or 'FAIL  ', title, '\n', ok and '' or failure .. '\n')
end

local sample = 'caches/node-24.12.0/sample.jsc'
local cache = copy(sample, 'app.jsc')

test('a cache opens as its stream, with colours, hovers and definitions', 'app.jsc', {}, function()
  expect(text, '\n00000020 .-NewObject #0 SharedFunctionInfo')
  find('NewObject #0')
  expect(get('#(vim.lsp.semantic_tokens.get_at_pos() or {})'), '^[1-9]')
  ex('normal K')
  expect(floats, 'SharedFunctionInfo')
  find([[^\x\{8} .*\zsBackref]])
  local target = line():match('#%d+')
  ex('normal gd')
  expect(line, 'NewObject ' .. target .. ' ')
  assert(name() == cache, name())
end)

test('an upper-case extension opens too, and .cjsc', copy(sample, 'UPPER.JSC'), {}, function()
  expect(text, 'NewObject #0 SharedFunctionInfo')
  ex('edit ' .. vim.fn.fnameescape(copy('caches/node-22.12.0/sample.jsc', 'preload.cjsc')))
  expect(text, '12%.4%.254.*NewObject #0 SharedFunctionInfo')
end)

test('jumps cross pages, and CTRL-O comes back', 'app.jsc', { page_size = 100 }, function()
  ex('normal ]p')
  expect(name, 'stream%-2%.jscls$')
  ex('normal [p')
  expect(name, '/app%.jsc$')
  ex('Jscls search padStart')
  ex('cfirst')
  expect(line, 'padStart')
  expect(name, 'stream%-%d+%.jscls$')
  local far = name()
  ex('Jscls offset 0x20')
  expect(line, '^00000020')
  ex([[execute "normal! \<C-O>"]])
  assert(name() == far, name())
  -- Every function points back to the one Script, which is on the first page.
  ex('Jscls search script: Backref')
  ex('clast')
  assert(name() ~= cache, 'the last function should be on a later page')
  find('Backref')
  ex('normal gd')
  expect(line, 'NewObject #%d+ Script')
end)

test('functions and strings are listed, and the views switch', 'app.jsc', {}, function()
  ex('Jscls strings')
  expect(text, '"INV%-"')
  ex('cclose | Jscls functions')
  find('parsePrice')
  ex('.cc')
  expect(line, 'function parsePrice')
  expect(name, 'code%.jscls$')
  ex('Jscls switch')
  expect(line, '^%x+ .*SharedFunctionInfo')
end)

test('a source leads to its bytecode despite unsaved edits, and a wrong one is refused', 'app.jsc', {}, function()
  ex('Jscls source ' .. copy('programs/classic.js', 'other.js'))
  expect(messages, 'jscls: ')
  ex('Jscls source ' .. copy('programs/sample.js', 'original.js'))
  ex('edit original.js')
  ex([[call append(0, ['// Two lines that', '// are not saved.'] )]])
  find('toFixed')
  ex('Jscls bytecode')
  expect(name, 'code%.jscls$')
  -- V8's --print-bytecode puts the call at the method's name.
  expect(line, ' 41 .* CallProperty1 ')
end)

test('a file of any name opens by a command', 'app.jsc', {}, function()
  ex('Jscls open ' .. copy('caches/node-22.12.0/sample.jsc', 'renamed.data'))
  expect(text, '12%.4%.254')
end)

local archive = copy('containers/asar/app.asar', 'app.asar')

test('an asar opens as an index of links', 'app.asar', {}, function()
  find('out/main/index.jsc')
  ex([[execute "normal \<CR>"]])
  expect(text, 'NewObject #0 SharedFunctionInfo')
  expect(name, 'app%.asar/')
end)

test('a page follows its file, and keeps its place', copy(sample, 'changing.jsc'), {}, function()
  expect(text, '13%.6%.233')
  ex('300')
  os.remove(folder .. '/changing.jsc')
  expect(get('#vim.diagnostic.get(0)'), '^1$')
  vim.fn.writefile({ 'half' }, folder .. '/changing.jsc')
  expect(get('vim.fn.line("$")'), '^1$')
  copy(sample, 'changing.jsc')
  expect(text, '13%.6%.233')
  expect(get('vim.fn.line(".")'), '^300$')
end)

test('the cursor stays with its code when a rebuild adds a function above', copy('notes/app-1.jsc', 'rebuilt.jsc'), { view = 'js' }, function()
  expect(name, 'js%.jscls$')
  find('let count = 0')
  copy('notes/app-2.jsc', 'rebuilt.jsc')
  expect(text, 'function first')
  expect(line, 'let count = 0')
end)

local quickfix = get([[vim.iter(vim.fn.getqflist()):map(function(item) return item.text end):join('\n')]])
local modifiers = get([[vim.inspect(((vim.lsp.semantic_tokens.get_at_pos() or {})[1] or {}).modifiers)]])

test('JavaScript: follow a call, list callers, rename, comment, restart, and go to the bytecode and back', copy(sample, 'noted.jsc'), {}, function()
  ex('normal gJ')
  expect(name, 'noted%.js%.jscls$')
  find([[parsePrice("3 EUR")]])
  ex('normal gd')
  expect(line, 'function parsePrice%(')
  expect(get([[vim.fn.synIDattr(vim.fn.synID(vim.fn.line('.'), vim.fn.match(vim.fn.getline('.'), 'function') + 1, 1), 'name')]]), '^javaScript')

  find([[total()\.toFixed]])
  ex('Jscls callers')
  expect(quickfix, '^banner')
  ex('cclose')

  find([[function parsePrice(\zs]])
  expect(modifiers, 'madeUp')
  ex('Jscls rename class')
  expect(messages, 'jscls: .*class')
  lua([[vim.lsp.buf.rename('priceText')]])
  expect(line, 'function parsePrice%(priceText%)')
  expect(modifiers, 'userGiven')
  find([[\.exec(]])
  ex('Jscls comment Whole euros only')
  expect(text, 'Whole euros only')

  vim.fn.jobstop(nvim)
  start('noted.jsc', { view = 'js' })
  expect(text, 'function parsePrice%(priceText%).-Whole euros only')
  find([[\* 1\.19]])
  ex('normal gJ')
  expect(line, ' Mul ')
  ex('normal gJ')
  expect(line, '%* 1%.19')

  ex('Jscls notes')
  expect(quickfix, 'priceText')
  ex('cclose')
  lua([[vim.ui.select = function(notes, _, choose)
    choose(vim.iter(notes):find(function(note) return note.kind == 'comment' end))
  end]])
  ex('Jscls unnote')
  expect(get([[vim.fn.search('Whole euros', 'n')]]), '^0$')
  ex('Jscls export noted.js')
  assert(table.concat(vim.fn.readfile(folder .. '/noted.js')):find('parsePrice(priceText)', 1, true))
end)

test('side by side, the cursor in one view moves the other', 'app.jsc', { view = 'js' }, function()
  expect(line, '^//')
  ex('Jscls beside')
  expect(name, 'code%.jscls$')
  vim.rpcrequest(nvim, 'nvim_input', '/"coffee"<CR>')
  local other = get([[vim.api.nvim_win_call(vim.fn.win_getid(1), vim.api.nvim_get_current_line)]])
  expect(other, '%.add%("coffee"')
  expect(get([[#vim.api.nvim_buf_get_extmarks(vim.fn.winbufnr(1), vim.api.nvim_create_namespace('jscls.counterparts'), 0, -1, {})]]), '^[1-9]')
end)

test('an app is listed, searched and compared', 'app.asar', {}, function()
  ex('Jscls caches')
  expect(quickfix, 'out/main/index%.jsc  V8 %d')
  vim.fn.mkdir(folder .. '/unopened')
  copy(sample, 'unopened/shop.jsc')
  ex('cclose | cd unopened | enew | Jscls grep coffee')
  expect(quickfix, '"coffee".*shop%.jsc')
  ex('cfirst')
  expect(line, '"coffee"')
  ex('Jscls diff ' .. copy('caches/node-24.12.0/classic.jsc', 'classic.jsc'))
  expect(text, '\n%-[^\n]*parsePrice')
end)

local built = folder .. '/built'
vim.fn.mkdir(built)
local samples = vim.system({ 'node', plugin .. '/../samples.mjs', built }):wait()
assert(samples.code == 0, samples.stderr)
local built_options = { view = 'js', runtime = vim.fn.exepath('node') }

test('a built cache opens restored, and gR shows the same place as compiled', 'built/licence.jsc', built_options, function()
  expect(name, 'licence%.restored%.jscls$')
  find('licence.example.com')
  ex('normal K')
  expect(floats, 'Decoded.*_0x')
  ex('normal gR')
  expect(name, 'licence%.js%.jscls$')
  expect(line, '_0x')
  ex('normal gR')
  expect(line, 'licence%.example%.com')
end)

test("a bundle's modules are pages, and each step of a trace is a jump", 'built/bundle.jsc', built_options, function()
  expect(name, 'bundle%.restored%.jscls$')
  find([[\.\zsping(]])
  ex('normal gd')
  expect(name, 'tools%.module%-')
  ex('Jscls modules')
  expect(quickfix, 'src/store/notes%.js.*node_modules/semver/')
  ex('cclose | Jscls trace built/bundle.jsc')
  expect(quickfix, 'net:ping → process')
  find([[sink.*ping -c]])
  ex('.cc')
  expect(line, '%("ping %-c 1 " %+ ')
end)

test('what an archive lacks is in its lists', copy('containers/asar/unpacked.asar', 'lacking.asar'), {}, function()
  for _, command in ipairs({ 'overview', 'trace', 'grep anything' }) do
    ex('cclose | Jscls ' .. command)
    expect(quickfix, '%.unpacked')
  end
end)

local function assert_unwritable(file)
  file = file or cache
  local before = vim.fn.readblob(file)
  local link, named = vim.fn.tempname(), vim.fs.basename(file)
  assert(vim.uv.fs_symlink(file, link))
  local function try_writes()
    for _, write in ipairs({ 'w', 'w!', 'wa!', 'w! ' .. named, '1w! ' .. named, 'w! >> ' .. named, 'w! ' .. link, 'saveas! ' .. named }) do
      pcall(ex, 'silent ' .. write)
      assert(vim.fn.readblob(file) == before, write .. ' changed ' .. named)
    end
  end
  try_writes()
  ex('setlocal modifiable buftype= | call setline(1, "changed")')
  try_writes()
end

test('no write reaches the cache', 'app.jsc', {}, assert_unwritable)

test('nor an asar', 'app.asar', {}, function()
  expect(get('vim.bo.modifiable'), 'false')
  assert_unwritable(archive)
end)

test('nor from another page', 'app.jsc', { page_size = 100 }, function()
  ex('Jscls next')
  expect(name, 'stream%-2%.jscls$')
  ex('bwipeout #')
  assert_unwritable()
end)

test('nor when the server is missing', 'app.jsc', { cmd = 'no-such-jscls' }, function()
  expect(text, 'no%-such%-jscls is not on PATH')
  assert_unwritable()
end)

os.exit(failed and 1 or 0, true)
