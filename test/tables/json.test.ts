// Reading JSON, in memory.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { textFile } from '../../src/support/base/files.ts';
import { parseJson, peekJson } from '../../src/support/syntax/json.ts';

it('strict JSON reads as it does to the platform', () => {
  const readsAlike = (text) => {
    expect(peekJson(text)).toEqual(JSON.parse(text));
  };
  fc.assert(fc.property(fc.json({ maxDepth: 5 }), readsAlike), { seed: 1, numRuns: 300 });
});

it.each([
  ['comments and trailing commas', '{ // one\n "a": [1, /* two */ {"b": [],},], }', { a: [1, { b: [] }] }],
  ['the last of two equal keys', '{"a": 1, "a": 2}', { a: 2 }],
  ['nothing from a text with only a comment', '// none\n', undefined],
])('takes %s', (_, text, data) => {
  expect(peekJson(text)).toEqual(data);
});

it('a key called __proto__ is a key like any other', () => {
  const data = peekJson('{"__proto__": {"name": "kit"}}');
  expect([Object.keys(data), data.name]).toEqual([['__proto__'], undefined]);
});

it('knows the line of a value, or of its nearest parent', () => {
  const { lineOf } = parseJson({ source: 'a.json', file: textFile('{\n"a": [\n1,\n2]}') }, []);
  expect([lineOf(['a', 1]), lineOf(['a', 5]), lineOf(['b'])]).toEqual([4, 2, 1]);
});
