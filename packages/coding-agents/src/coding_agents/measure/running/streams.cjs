// Node runs this at start-up under a check in Codex's sandbox. There a node that another node started cannot tell what
// kind of stream its output is, and so drops it all: `node --test` then knows each file's exit status, and no test.
const { writeSync } = require("node:fs");
const { Writable } = require("node:stream");

function writeAll(descriptor, chunk) {
  for (let written = 0; written < chunk.length; ) {
    try {
      written += writeSync(descriptor, chunk, written);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

for (const [name, descriptor] of [["stdout", 1], ["stderr", 2]]) {
  if (process[name].constructor === Writable) {
    process[name]._write = (chunk, encoding, done) => done(writeAll(descriptor, chunk));
  }
}
