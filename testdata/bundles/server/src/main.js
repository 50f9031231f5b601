// A second app, with other packages than the sample app's. It prints what it does, and opens no socket.
import express from 'express-4';
import lodash from 'lodash';
import { debounce, groupBy } from 'lodash-es';
import moment from 'moment';
import jwt from 'jsonwebtoken';
import { parse } from 'yaml';
import { v5 } from 'uuid';
import { Command } from 'commander';
import { Ledger, formatEntry } from './ledger.js';
import { audit, audited } from './audit.js';

const ledger = new Ledger(parse('currency: EUR\nlimit: 500\n'));
const app = express();
app.use(express.json());
app.get('/entries/:month', (request, response) => response.json(ledger.inMonth(request.params.month)));
app.post('/entries', (request, response) => {
  audit('post', jwt.verify(request.headers.authorization, 'ledger secret').sub);
  response.status(201).send(formatEntry(ledger.add(request.body)));
});

function isObject(value) {
  return value !== null && typeof value === 'object';
}

const options = new Command().option('--month <month>').parse(['--month', '2024-03'], { from: 'user' }).opts();
for (const amount of [12, 30, 700]) {
  try {
    audit('add', ledger.add({ amount, at: moment.utc('2024-03-05').add(amount, 'days').format() }).amount);
  } catch (error) {
    console.log(error.message);
  }
}
console.log(ledger.inMonth(options.month).map(formatEntry), audited, isObject(app));
console.log(groupBy([1, 2, 3], (n) => n % 2), lodash.camelCase('ledger entry'), typeof debounce(audit).flush);
console.log(v5('ledger', v5.URL), jwt.decode(jwt.sign({ sub: 'clerk' }, 'ledger secret', { noTimestamp: true })));
console.log(app._router.stack.map((layer) => layer.route?.path));
import('./report.js').then(({ summarise }) => console.log(summarise(ledger), audited));
