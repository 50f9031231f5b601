// Serves package internal/testing/builders: one JSON request a line on stdin, and one reply a line on stdout.
// Each file of tools/ exports a function from a source and options to the output, or to a promise of it.
'use strict';

const readline = require('readline');

const reply = process.stdout.write.bind(process.stdout);
// What a tool prints must not pass for a reply.
process.stdout.write = process.stderr.write.bind(process.stderr);

async function serve() {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { tool, options, source } = JSON.parse(line);
    try {
      reply(`${JSON.stringify({ output: await require(`./tools/${tool}.js`)(source, options ?? {}) })}\n`);
    } catch (error) {
      reply(`${JSON.stringify({ error: String(error?.message ?? error) || 'it failed' })}\n`);
    }
  }
  process.exit();
}

serve();
