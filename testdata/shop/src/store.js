const orders = [];

function save(order) {
  orders.push(order);
}

exports.save = save;
exports.saveTwice = (order) => {
  save(order);
  save(order);
};
