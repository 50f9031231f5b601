// Entries of Chromium's Code Cache, from a page on the loopback interface.
'use strict';
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { emptyFolder } = require('./common.js');

// Functions in each script: a cache's size decides how Chromium stores it.
const scripts = { 'inline.js': 2, 'dedicated.js': 30, 'indirect.js': 100 };

function respond(request, response) {
  const count = scripts[path.basename(request.url)];
  response.setHeader('cache-control', 'max-age=3600');
  response.setHeader('content-type', count ? 'text/javascript' : 'text/html');
  if (!count) return response.end(Object.keys(scripts).map((name) => `<script src="${name}"></script>`).join(''));
  const functions = Array.from({ length: count }, (_, i) => `function f${i}(a) { return a + 's${i}'; } f${i}(1);\n`);
  // Chromium caches no script under 1 KiB.
  return response.end(functions.join('').padEnd(1100));
}

async function visit(url, profile, trace) {
  const flags = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
    '--disable-component-update', '--disable-sync', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--trace-startup=v8,devtools.timeline', '--trace-startup-format=json', '--trace-startup-duration=0', `--trace-startup-file=${trace}`,
    `--user-data-dir=${profile}`, '--virtual-time-budget=5000', '--dump-dom'];
  if (process.getuid() === 0) flags.push('--no-sandbox');
  await once(spawn('chromium', [...flags, url], { stdio: 'ignore' }), 'exit');
  return JSON.parse(fs.readFileSync(trace)).traceEvents;
}

// Chromium keeps the caches to itself, but its trace gives their sizes.
async function chromium(save) {
  const server = http.createServer(respond).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}/`;
  const profile = emptyFolder('chromium');
  const folder = path.join(profile, 'Default/Code Cache/js');
  const entries = () => fs.readdirSync(folder).filter((name) => name.endsWith('_0')).map((name) => [name, fs.readFileSync(path.join(folder, name))]);
  const entryOf = (script) => entries().find(([, data]) => data.includes(`_key${origin}${script}`));

  // The first visit leaves only a time stamp.
  const events = await visit(origin, profile, path.resolve('trace.json'));
  save('time-stamp_0', entryOf('inline.js')[1]);
  for (let i = 0; i < 2; i++) events.push(...(await visit(origin, profile, path.resolve('trace.json'))));
  server.close();

  const sizeOf = (script) => {
    const produced = events.map((event) => event.args?.data).findLast((data) => data?.url === origin + script && data.producedCacheSize);
    return { size: produced.producedCacheSize };
  };
  for (const script of Object.keys(scripts)) save(`${path.parse(script).name}_0`, entryOf(script)[1], { [origin + script]: sizeOf(script) });
  const [name, data] = entries().find(([, entry]) => !entry.includes(`_key${origin}`));
  save(name, data, { cache: sizeOf('indirect.js') });
}

module.exports = { chromium };
