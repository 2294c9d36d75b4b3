import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/mongod/*.live.js'], testTimeout: 300_000, hookTimeout: 60_000 },
});
