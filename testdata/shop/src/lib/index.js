module.exports = require('./prices');
