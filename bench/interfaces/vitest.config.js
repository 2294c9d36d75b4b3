import { defineConfig } from 'vitest/config';

// Node loads the compiled package, as it does from node_modules.
export default defineConfig({ test: { include: ['matchers.js'], server: { deps: { external: [/\/dist\//] } } } });
