import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/before-each-file.ts"],
    testTimeout: 120_000,
    isolate: false,
    // Many tests wait on processes of their own, so a worker for each core leaves none idle.
    maxWorkers: "100%",
    // Node loads the source through tsx, so that `import` and a lazy `require` share one copy of each module.
    execArgv: ["--import", "tsx"],
    server: { deps: { external: [new RegExp(`^${import.meta.dirname.replace(/\W/g, ".")}/src/`)] } },
  },
});
