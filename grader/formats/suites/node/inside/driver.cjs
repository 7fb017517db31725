// Runs one test file with Node's own test runner, and writes the journal that suites/journal.py reads.
//
// The runner alone cannot run just the tests that we name, and it reports too late for a test that hangs or
// exits. So the test file gets a thin wrapper in place of node:test, and this file is also the reporter.
'use strict';

const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const { randomBytes } = require('node:crypto');
const { readdirSync, readFileSync, writeSync } = require('node:fs');
const Module = require('node:module');
const runner = require('node:test');
const { pathToFileURL } = require('node:url');

if (!process.features.require_module) {
  writeSync(2, `This is Node ${process.version}, which cannot require() an ES module.\n`);
  process.exit(1);
}

const shared = require('./shared.cjs');
const { WITHIN, order, given, newName, tell, tidy, described, callsIn, currentStack } = shared;

// These are taken now, since tests mock timers and a program can replace anything.
const { exit, getBuiltinModule, nextTick } = process;
const { setImmediate } = globalThis;
const { stringify } = JSON;

// Verdicts. Only an innermost test earns points. A describe, or a test with subtests, is a group.

const wanted = new Set(order.names);
const isListing = wanted.size === 0; // this is the reference, and its tests are yet to be found
const untold = new Set(wanted);
const tests = new Map(); // by the random name under which the runner knows each, which nobody else can use
let held = null; // the name of a test that passed, until the rest of its group's own code has too
let isAnnounced = isListing;

const untoldIn = (group) => [...untold].filter((name) => name.startsWith(group.name + WITHIN));

// The list of tests is withheld until the file has begun to run them, so that a failure to load is told once.
function announce() {
  if (!isAnnounced) tell('collected', '', { names: order.names, lasting: order.names });
  isAnnounced = true;
}

function conclude(name, state, more) {
  tell(state, name, more);
  untold.delete(name);
  if (name === held) held = null;
  if (!isListing && untold.size === 0) exit(0); // the program may have left a timer running
}

function releaseUnlessLastIn(group) {
  if (held && !(group && untoldIn(group).length === 1)) conclude(held, 'passed');
}

// The runner's verdict. A pass also needs the test's own function to have returned, which only we can mark.
function ended(test, { skip, todo, details: { error } }) {
  test.hasEnded = true;
  if (error?.failureType === 'cancelledByParent') return; // the group's own end says why
  const hasOwnFailure = error && !(test.isGroup && error.failureType === 'subtestsFailed');
  const excuse = skip ?? todo;
  let verdict = null;
  if (excuse !== undefined || test.isTodo) {
    verdict = ['skipped', { message: typeof excuse === 'string' ? tidy(excuse) : '' }];
  } else if (hasOwnFailure) {
    verdict = ['failed', described('cause' in error ? error.cause : error)];
  } else if (!test.isGroup && !test.hasReturned) {
    verdict = ['skipped', { by_program: true }];
  }
  if (isListing) {
    if (test.isGroup && verdict?.[0] !== 'failed') return;
    if (test.isGroup) tell('collected', '', { names: [test.name], lasting: [test.name] });
    tell(verdict?.[0] ?? 'passed', test.name, verdict?.[1]);
  } else if (verdict) {
    for (const name of test.isGroup ? untoldIn(test) : [test.name]) conclude(name, ...verdict);
  } else {
    if (!test.isGroup) held = test.name;
    releaseUnlessLastIn(test.parent);
  }
}

module.exports = async function* reporter(events) {
  for await (const { type, data } of events) {
    const test = (type === 'test:pass' || type === 'test:fail') && tests.get(data.name);
    if (test) ended(test, data);
  }
};

// Node has nothing left to wait for. Its runner would now fail every test after one that is stuck.
process.on('beforeExit', () => {
  const open = [...tests.values()].filter((test) => !test.hasEnded);
  const stuck = open.findLast((test) => test.hasBegun && !test.isGroup);
  if (stuck) tell('stuck', stuck.name);
  if (open.length === 0 && tests.size > 0) untold.forEach((name) => tell('missing', name));
  exit(0);
});

// The wrapper

const enclosing = new AsyncLocalStorage();
const isCalledByTests = () => given.has(callsIn(currentStack())[0]?.[0]);

// Lets the reporter write all verdicts so far, before more of the student's code can end the run.
function flush() {
  return new Promise((done) => setImmediate(done)).then(announce);
}

function newTest(title, options, parent, isDescribe) {
  const name = newName(parent?.name, title);
  const isGroup = isDescribe || !(isListing || wanted.has(name));
  if (isListing && parent && !parent.isGroup) {
    parent.isGroup = true;
    tell('skipped', parent.name); // which takes it off the list
  }
  if (isListing && !isGroup) tell('collected', '', { names: [name], lasting: [name] });
  return { title, name, parent, isGroup, isTodo: Boolean(options.todo || parent?.isTodo) };
}

function describeBody(test, body) {
  return function (context) {
    runner.before(flush);
    runner.after(flush);
    return enclosing.run(test, () => body.call(this, context));
  };
}

function testBody(test, body) {
  return async function (context) {
    const subtest = wrapped(context.test.bind(context), { parent: test });
    Object.defineProperties(context, {
      name: { value: test.title },
      test: { value: (...args) => subtest(...args).then(flush) },
    });
    test.hasBegun = true;
    if (!test.isGroup) tell('started', test.name);
    await enclosing.run(test, () => {
      if (body.length !== 2) return body.call(this, context);
      return new Promise((pass, fail) => body.call(this, context, (error) => (error ? fail(error) : pass())));
    });
    test.hasReturned = true;
  };
}

function wrapped(register, { isDescribe = false, parent = null, preset = {} }) {
  return (...args) => {
    if (!isCalledByTests()) return Promise.resolve(); // the student's own tests are not run
    const body = args.find((each) => typeof each === 'function') ?? (() => {});
    const options = { ...args.find((each) => typeof each === 'object'), ...preset, concurrency: 1 };
    const title = (typeof args[0] === 'string' && args[0]) || body.name || '<anonymous>';
    const group = parent ?? enclosing.getStore();
    // The starter may have failed before these subtests, so that they are not listed. They must still pass.
    if (!isListing && group && !group.isGroup) return Promise.resolve(register(title, options, body));
    const test = newTest(title, options, group, isDescribe);
    const id = randomBytes(16).toString('hex');
    if (isListing || wanted.has(test.name) || untoldIn(test).length > 0) tests.set(id, test);
    else options.skip = true;
    return Promise.resolve(register(id, options, (isDescribe ? describeBody : testBody)(test, body)));
  };
}

function withVariants(register, isDescribe) {
  const variant = (preset) => wrapped(register, { isDescribe, preset });
  const [skip, todo, only] = [{ skip: true }, { todo: true }, {}].map(variant);
  return Object.assign(variant({}), { skip, todo, only });
}

const wrapper = withVariants(runner.test, false);
const describe = withVariants(runner.describe, true);
Object.assign(wrapper, { test: wrapper, it: wrapper, describe, suite: describe, mock: runner.mock });
for (const hook of ['before', 'after', 'beforeEach', 'afterEach']) {
  wrapper[hook] = (...args) => (isCalledByTests() ? runner[hook](...args) : undefined);
}

// Loading

// Gives the wrapper to require() and import. Node's other modules are served past require.cache, which the
// program could fill with fakes.
function serveWrapper() {
  const { require: usual } = Module.prototype;
  Object.defineProperty(Module.prototype, 'require', {
    writable: false,
    configurable: false,
    value(id) {
      return id === 'node:test' ? wrapper : (getBuiltinModule(id) ?? usual.call(this, id));
    },
  });
  if (!isImportedAsModule()) return; // the hook needs a thread, which is slow to start
  const asModule = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
  const forImport = asModule(`
    import { createRequire } from 'node:module';
    const wrapper = createRequire('/')('node:test');
    export default wrapper;
    export const { ${Object.keys(wrapper)} } = wrapper;`);
  Module.register(
    asModule(`export const resolve = (id, context, next) =>
      id === 'node:test' ? { url: ${stringify(forImport)}, shortCircuit: true } : next(id, context);`),
  );
}

function isImportedAsModule() {
  return readdirSync(shared.repository, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.[cm]?js$/.test(entry.name) && entry.parentPath !== __dirname)
    .map((entry) => readFileSync(`${entry.parentPath}/${entry.name}`, 'utf8'))
    .some((code) => /\bimport\b/.test(code) && code.includes('node:test'));
}

function freezeTools() {
  [assert, assert.strict, wrapper, describe].forEach(Object.freeze);
  runner.beforeEach((context) => {
    Object.defineProperty(context, 'assert', { value: Object.freeze(context.assert) });
    return flush();
  });
}

shared.arrangeFiles();
shared.beginJournal();
serveWrapper();
freezeTools();
import(pathToFileURL(order.file)).catch((error) => {
  tell('unloaded', '', described(error));
  // Only for an uncaught error does Node print the line of a syntax error in an ES module.
  process.removeAllListeners('uncaughtException');
  nextTick(() => {
    throw error;
  });
});
