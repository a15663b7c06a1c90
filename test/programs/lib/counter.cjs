exports.count = 1;
exports.bump = () => exports.count++;
exports.where = require('node:path').basename(__filename);
