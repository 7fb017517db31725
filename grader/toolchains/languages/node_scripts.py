"""Scripts that Node loads before a program, so that it behaves as on a student's own machine."""

# To a terminal, Node writes at once. To a full pipe it queues the rest, and process.exit() drops the queue.
WRITE_AT_ONCE = """
const { writeSync } = require('fs');
const { Writable } = require('stream');
const { isMainThread } = require('worker_threads');

function writeAll(fd, bytes) {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
}

// A worker's output passes through the main thread.
for (const [name, fd] of isMainThread ? [['stdout', 1], ['stderr', 2]] : []) {
  const write = (bytes, encoding, done) => { writeAll(fd, bytes); done(); };
  const stream = Object.assign(new Writable({ write, highWaterMark: 2 ** 30 }), { fd });
  Object.defineProperty(process, name, { value: stream, configurable: true, enumerable: true });
}
"""

# Newer versions take a .js file for an ES module if it cannot be anything else. This does the same.
DETECT_MODULES = """
import { readFileSync } from 'fs';
import { compileFunction } from 'vm';

function isModule(source) {
  try {
    compileFunction(source.replace(/^#!.*/, ''), ['exports', 'require', 'module', '__filename', '__dirname']);
    return false;
  } catch (error) {
    return /outside a module|token 'export'|await|has already been declared/.test(error.message);
  }
}

export async function load(url, context, nextLoad) {
  if (context.format === 'commonjs' && url.endsWith('.js')) {
    const source = readFileSync(new URL(url), 'utf8');
    if (isModule(source)) return { format: 'module', source, shortCircuit: true };
  }
  return nextLoad(url, context, nextLoad);
}
"""
