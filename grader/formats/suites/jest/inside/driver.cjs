// Runs one test file with Jest, and the instructor's settings alone.
//
// Jest's reporters hear too late of a test that hangs or exits. So this file is also Jest's `testRunner`: it
// starts the usual one, jest-circus, and listens to its events from outside the tests' own context.
'use strict';

const { existsSync, readdirSync, realpathSync, rmSync, symlinkSync, writeSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const shared = require('./shared.cjs');
const Guard = require('./guard.cjs');

const { repository, order, given, newName, tell, tidy, shown, callsIn, placesOf, currentStack } = shared;
const { exit } = process;

const OLDEST_JEST = 27;
const USUAL_TIMEOUT = 5000;
const SETTINGS = /^(package\.json|(jest|babel)\.config\..*|\.babel(rc.*|ignore)|\.?browserslist(rc)?|\.swcrc)$/;
const TOOLS_FOLDER = /^(node_modules|__mocks__|__snapshots__)$/;

// Starting Jest

// Jest and Babel would obey these, or load them in place of the real thing. The sandbox has only a copy.
function removeStudentsSetup(folder, isToolsFolder = false) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    const isTools = isToolsFolder || TOOLS_FOLDER.test(entry.name);
    const holdsGiven = [...given].some((each) => `${each}${path.sep}`.startsWith(file + path.sep));
    if ((isTools || SETTINGS.test(entry.name)) && !holdsGiven) rmSync(file, { recursive: true });
    else if (entry.isDirectory()) removeStudentsSetup(file, isTools);
  }
}

// Gives `require` as Jest's own package has it: that of the instructor's packages, or else the system's.
function findJest() {
  const installed = process.env.GRADER_NODE_MODULES;
  if (installed) symlinkSync(installed, 'node_modules', 'junction');
  const commands = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'jest'));
  const own = installed ? [path.join(installed, 'jest', 'package.json')] : [];
  const found = [...own, ...commands].find(existsSync);
  if (!found) refuse('There is no Jest.');
  const jestsRequire = createRequire(realpathSync(found));
  const version = jestsRequire('jest/package.json').version;
  if (parseInt(version) < OLDEST_JEST) refuse(`This is Jest ${version}.`);
  return jestsRequire;
}

function refuse(why) {
  writeSync(2, `${why}\n`);
  exit(1);
}

// Following the tests

const wanted = new Set(order.names);
const isListing = wanted.size === 0; // this is the instructor's program, and its tests are yet to be found
const tests = new Map(); // by circus's own entry, those that the instructor's code added

function isCalledByProgram() {
  const [file] = callsIn(currentStack()).find(([each]) => each.startsWith(repository + path.sep)) ?? [];
  return file !== undefined && !given.has(file);
}

const titlesOf = (block) => (block.parent ? [...titlesOf(block.parent), block.name] : []);

function added(entry) {
  const name = !isCalledByProgram() && newName('', titlesOf(entry).join(shared.WITHIN));
  if (name && (isListing || wanted.has(name))) tests.set(entry, { name, as: [entry.fn, entry.failing] });
  else entry.mode = 'skip';
  entry.concurrent = false;
}

function announce(state) {
  state.hasFocusedTests = false;
  const names = [...tests.values()].map((test) => test.name);
  const timeouts = [...tests.keys()].map((entry) => entry.timeout ?? state.testTimeout);
  const terms = timeouts.map((each) => (each === USUAL_TIMEOUT ? {} : { seconds: each / 1000 }));
  tell('collected', '', { names, lasting: names, terms });
}

// The program can reach circus's entries and empty their errors, so a pass also needs what we saw ourselves.
function ended(entry, test, guard) {
  const errors = [...(test.errors ?? []), ...entry.errors.map((each) => (Array.isArray(each) ? each[0] : each))];
  const timeout = /^(?:Error: )?Exceeded timeout of ([\d.]+) ?(m?)s/.exec(textOf(errors[0]));
  if (timeout) tell('timed-out', test.name, { seconds: timeout[1] / (timeout[2] ? 1000 : 1) });
  else if (errors.length > 0) tell('failed', test.name, described(errors[0]));
  else if (!test.hasReturned) tell('skipped', test.name, { by_program: true });
  else tell('passed', test.name, guard.doubt(test, order.unguarded));
  tests.delete(entry); // a program may ask Jest for further tries
}

function listener(environment) {
  let guard;
  return (event, state) => {
    const entry = event.test ?? state.currentlyRunningTest;
    const test = tests.get(entry);
    const block = !state.hasStarted && state.currentDescribeBlock;
    if (event.name === 'setup') guard = new Guard(environment.global, event.runtimeGlobals.expect);
    if (event.name === 'add_test' && block) added(block.children.at(-1));
    if (event.name === 'add_hook' && block && isCalledByProgram()) block.hooks.pop();
    if (event.name === 'run_start') announce(state);
    if (event.name === 'run_finish') exit(0); // the program may have left a timer running
    if (test) follow(event, entry, test, guard);
  };
}

function follow(event, entry, test, guard) {
  switch (event.name) {
    case 'test_start':
      guard.begin();
      return tell('started', test.name);
    case 'test_fn_start':
      test.isReplaced = entry.fn !== test.as[0] || entry.failing !== test.as[1];
      return;
    case 'test_fn_success':
      test.hasReturned = !isCalledByProgram();
      return;
    case 'test_fn_failure':
    case 'hook_failure':
    case 'error':
      return (test.errors ??= []).push(event.error);
    case 'test_skip':
    case 'test_todo':
      return tell('skipped', test.name, { by_program: !isListing });
    case 'test_done':
      return ended(entry, test, guard);
  }
}

// Describing errors

const textOf = (error) => (typeof error === 'string' ? error : String(error?.message ?? ''));

function described(error) {
  const { matcherResult: result } = error ?? {};
  const places = placesOf(callsIn(error?.stack));
  if (result || /^expect[.(]/.test(textOf(error))) {
    const account = tidy(textOf(error));
    if (result && 'expected' in result && !result.pass && /^to(Be|Equal|StrictEqual)$/.test(result.name)) {
      return { expected: shown(result.expected), actual: shown(result.actual), account, places };
    }
    const lines = account.split('\n').filter(Boolean);
    const values = lines.filter((line) => /^(Expected|Received|Snapshot:|Number of calls)/.test(line));
    return { message: (values.join('; ') || lines[0]).replace(/ +/g, ' '), account, places };
  }
  // Babel names the file in its message. Node puts the file and the line above its own.
  const babels = /(\/.*?): (.*) \((\d+):\d+\)/.exec(error?.code === 'BABEL_PARSE_ERROR' ? error.message : '');
  const nodes = error?.name === 'SyntaxError' && /^(\/.*):(\d+)$/m.exec(error.stack);
  if (babels || nodes) {
    const [file, said, line] = babels ? babels.slice(1) : [nodes[1], error.message.split('\n')[0], nodes[2]];
    const traceback = tidy(`SyntaxError: ${said}`);
    return { traceback, places: placesOf([[file, Number(line)]]), message: 'unparsed' };
  }
  const plain = shared.described(error);
  // Babel has turned the call f() of an imported function into (0, _module.f)().
  const compiledName = /(?<=^TypeError: )(?:\(0 ?, )?_\w+\.([\w$]+)\)?(?= is)/;
  return { ...plain, traceback: plain.traceback?.replace(compiledName, '$1') };
}

removeStudentsSetup(repository);
shared.arrangeFiles();
Object.freeze(Object.freeze(require('node:assert')).strict);
const jestsRequire = findJest();

module.exports = async (globalConfig, config, environment, ...more) => {
  const [own, ours] = [environment.handleTestEvent?.bind(environment), listener(environment)];
  environment.handleTestEvent = (event, state) => (ours(event, state), own?.(event, state));
  const circus = jestsRequire('jest-circus/runner');
  shared.beginJournal();
  try {
    await (circus.default ?? circus)(globalConfig, config, environment, ...more);
  } catch (error) {
    tell('unloaded', '', described(error));
  }
  exit(0);
};

jestsRequire('jest').run([
  ...['--runInBand', '--ci', '--coverage=false', '--watchman=false', '--colors=false', '--reporters=default'],
  ...[`--testRunner=${__filename}`, ...order.options, '--runTestsByPath', `./${order.file}`],
]);
