import 'hustings/vitest';
import { expect, test } from 'vitest';
import { CASES } from './cases.js';

test('empty', () => {});
for (const [name, [spec, options]] of Object.entries(CASES)) test(name, () => expect(spec).toHold(options), 600_000);
