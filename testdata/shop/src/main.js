const { ipcMain: bus } = require('electron');
const store = require('./store');
const { net } = require('./lib');

function checkout(order) {
  store.save(order);
  return net(order) + net(order.extra);
}

bus.handle('cart:checkout', (event, order) => checkout(order));
exports.checkout = checkout;
