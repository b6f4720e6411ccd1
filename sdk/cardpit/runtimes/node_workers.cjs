// Loaded before a bot in the sandbox, in each of its threads.
//
// Node 24 maps 512 MB for each thread's compiled code. Little of it is touched, but all of it counts
// towards the sandbox's hard limit, and no flag shrinks it. So this gives `Worker` a smaller default.

const threads = require("node:worker_threads");

const CODE_RANGE_MB = 16;

threads.Worker = class Worker extends threads.Worker {
  constructor(filename, options) {
    const resourceLimits = { codeRangeSizeMb: CODE_RANGE_MB, ...options?.resourceLimits };
    super(filename, { ...options, resourceLimits });
  }
};
require("node:module").syncBuiltinESMExports();
