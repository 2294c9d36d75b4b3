import { marked } from 'marked';
import { expect, it } from 'vitest';
import { markdownOf } from '../../src/present/reports/markdown.js';
import { withSections } from '../support/sections.js';

it('Markdown has a table and a nested list', () => {
  const html = marked.parse(markdownOf(withSections)).replaceAll('\n', '');
  expect(html).toContain('<h2>Members</h2><table><thead><tr><th>Host</th><th>Role</th>');
  expect(html).toContain('<td><code>&lt;b&gt;|\\u001b</code></td><td>arbiter</td>');
  expect(html).toContain('<h2>Story</h2><ul><li><strong>noon</strong> alpha won<ul><li>beta refused</li>');
  expect(html).not.toMatch(/Nothing|Property/);
});
