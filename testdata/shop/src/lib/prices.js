exports.net = (order) => order.items.length * order.price.net;
exports.motto = 'the lowest prices in town';
