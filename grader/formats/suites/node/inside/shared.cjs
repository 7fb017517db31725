// What the drivers for node:test and Jest share: their order, and the journal that suites/journal.py reads.
// A driver's arguments are the program's name and its folder in the repository.
'use strict';

const { createHash, Hash, randomBytes } = require('node:crypto');
const { existsSync, openSync, readFileSync, rmSync, statSync, symlinkSync, writeSync } = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { inspect, types } = require('node:util');
const { runInNewContext } = require('node:vm');

const WITHIN = ' › '; // between the name of a group and that of a test in it
const LONGEST_TEXT = 2000;

const [program, folder] = process.argv.splice(2);
const repository = path.resolve(...folder.split('/').filter(Boolean).map(() => '..'));
const order = JSON.parse(readFileSync(path.join(__dirname, 'order.json'), 'utf8'));
const given = new Set(order.files.map((file) => path.resolve(file)));
rmSync(path.join(__dirname, 'order.json')); // the names of tests may hold their answers

// These are taken now, since a program can replace anything.
const { stringify } = JSON;
const [update, digest] = [Hash.prototype.update, Hash.prototype.digest].map((f) => f.call.bind(f));
const currentStack = runInNewContext('Error.stackTraceLimit = 30; () => new Error().stack', {}, __filename);

// The journal

const key = randomBytes(16).toString('hex');
const journal = openSync(path.join(__dirname, 'events'), 'w');

// Call it just before any of the student's code. A run that ends earlier is our trouble.
function beginJournal() {
  writeSync(1, `journal key ${key}\n`);
}

function tell(state, name = '', more = {}) {
  const signed = `${key}${state} ${more.doubt ?? ''} ${name}`;
  const signature = digest(update(createHash('blake2b512'), signed), 'hex').slice(0, 32);
  writeSync(journal, `${stringify({ __proto__: null, ...more, state, name, signature })}\n`);
}

// Half of a surrogate pair is not valid in the journal's JSON.
const wellFormed = (text) => Buffer.from(text).toString();

function tidy(text) {
  const relative = text.replaceAll(`file://${repository}/`, '').replaceAll(`${repository}/`, '');
  return wellFormed(relative.slice(0, LONGEST_TEXT));
}

// The file and line of each call that is not ours or Node's, the innermost first.
function callsIn(stack) {
  const frames = String(stack).matchAll(/^ +at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*):(\d+):\d+\)?$/gm);
  return [...frames]
    .map(([, file, line]) => [file.startsWith('file:') ? fileURLToPath(file) : file, Number(line)])
    .filter(([file]) => path.dirname(file) !== __dirname);
}

function placesOf(calls) {
  return calls
    .filter(([file]) => file.startsWith(`${repository}/`) && existsSync(file))
    .map(([file, line]) => {
      const code = readFileSync(file, 'utf8').split('\n')[line - 1] ?? '';
      return { file: tidy(file), line, code: tidy(code.trim()) };
    });
}

const shown = (value) => tidy(inspect(value, { depth: 4, compact: true, breakLength: Infinity }));

function described(error) {
  if (!types.isNativeError(error)) return { message: typeof error === 'string' ? tidy(error) : shown(error) };
  const [message, places] = [tidy(String(error.message)), placesOf(callsIn(error.stack))];
  if (error.code !== 'ERR_ASSERTION') return { traceback: tidy(`${error.name}: ${message}`), places };
  const headline = message.split('\n')[0];
  if (!/^(==|strictEqual|deepEqual|deepStrictEqual|match)$/.test(error.operator)) {
    return { message: headline, account: message, places };
  }
  const values = { expected: shown(error.expected), actual: shown(error.actual) };
  return { message: error.generatedMessage ? '' : headline, account: message, places, ...values };
}

// A test's name is that of its group and its title. A number tells apart those that would share one.

const namesakes = new Map();

function newName(group, title) {
  const plain = (group ? group + WITHIN : '') + wellFormed(title.replace(/\s+/g, ' '));
  namesakes.set(plain, (namesakes.get(plain) ?? 0) + 1);
  return namesakes.get(plain) > 1 ? `${plain} #${namesakes.get(plain)}` : plain;
}

function arrangeFiles() {
  for (const file of given) {
    // The tests may leave out a helper's ending, and Node would then take these first.
    const bare = file.replace(/\.(js|json)$/, '');
    const shadows = bare === file ? [] : [bare, `${bare}.js`];
    for (const shadow of shadows.filter((each) => !given.has(each) && each !== path.resolve(program))) {
      if (statSync(shadow, { throwIfNoEntry: false })?.isFile()) rmSync(shadow);
    }
  }
  if (program !== order.program) {
    rmSync(order.program, { force: true, recursive: true });
    symlinkSync(program, order.program);
  }
}

module.exports = Object.freeze({
  ...{ WITHIN, repository, order, given, arrangeFiles, newName },
  ...{ beginJournal, tell, tidy, shown, described, callsIn, placesOf, currentStack },
});
delete require.cache[__filename]; // or the program could ask for `tell`
module.parent.children.length = 0;
