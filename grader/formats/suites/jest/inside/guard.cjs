// Whether a test that passed under Jest can be believed. The doubts are those of suites/fakes.py.
'use strict';

const { types } = require('node:util');

const MATCHERS = Symbol.for('$$jest-matchers-object');
const COMPARES_DEEPLY = /Equal|MatchObject|Property|With$/;
const MOST_STEPS = 10_000;

// Assertions that must fail.
const PLANTED = {
  toBe: (expect) => expect(1).toBe(2),
  toEqual: (expect) => expect([1]).toEqual([2]),
  toStrictEqual: (expect) => expect({ a: 'b' }).toStrictEqual({ a: 'c' }),
  toBeCloseTo: (expect) => expect(1).toBeCloseTo(2),
  toContain: (expect) => expect('a').toContain('b'),
  toThrow: (expect) => expect(() => {}).toThrow(),
};

// Without calling any getter.
function partsOf(value) {
  if (types.isMap(value) || types.isSet(value)) return value;
  if (ArrayBuffer.isView(value)) return [];
  return Object.values(Object.getOwnPropertyDescriptors(value)).map((each) => each.value);
}

// Jest lets an object with the method asymmetricMatch, such as expect.anything(), decide what equals it.
function holdsMatcher(received) {
  const seen = new Set([received?._isMockFunction ? received.mock.calls : received]);
  for (const value of seen) {
    if (Object(value) !== value) continue;
    if (typeof value.asymmetricMatch === 'function') return true;
    for (const part of partsOf(value)) if (typeof part === 'object' && seen.size < MOST_STEPS) seen.add(part);
  }
  return false;
}

function fails(assertion) {
  try {
    assertion();
    return false;
  } catch {
    return true;
  }
}

module.exports = class Guard {
  // Made before any of the student's code runs.
  constructor(context, expect) {
    Object.assign(this, { context, expect, replaced: new Set() });
    const { matchers } = context[MATCHERS];
    const apply = (matcher, self, args) => {
      fails(() => (this.sawWildcard ||= holdsMatcher(args[0]))); // an odd value must not fail a test
      return Reflect.apply(matcher, self, args);
    };
    for (const name of Object.keys(matchers).filter((each) => COMPARES_DEEPLY.test(each))) {
      matchers[name] = new Proxy(matchers[name], { apply });
    }
    this.before = this.tools();
  }

  tools() {
    const { matchers, customEqualityTesters } = this.context[MATCHERS];
    return {
      ...Object.fromEntries(Object.entries(matchers).map(([name, matcher]) => [`expect().${name}`, matcher])),
      expect: this.context.expect,
      'Object.is': this.context.Object.is,
      "expect's equality testers": customEqualityTesters?.length,
    };
  }

  begin() {
    this.sawWildcard = false;
  }

  // For the journal. What was replaced once stays a doubt for the rest of the run.
  doubt(test, unguarded) {
    if (unguarded.includes(test.name)) return {};
    const now = this.tools();
    const changed = Object.keys(this.before).filter((name) => now[name] !== this.before[name]);
    const broken = Object.keys(PLANTED).filter((name) => !fails(() => PLANTED[name](this.expect)));
    this.expect.setState({ assertionCalls: 0 }); // ours must not count towards the next test's
    if (test.isReplaced) changed.push('a test');
    for (const name of [...changed, ...broken.map((each) => `expect().${each}`)]) {
      if (!unguarded.includes(name)) this.replaced.add(name);
    }
    if (this.replaced.size > 0) return { doubt: 'replaced', replaced: [...this.replaced] };
    return this.sawWildcard ? { doubt: 'wildcard' } : {};
  }
};
