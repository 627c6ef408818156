import { fileURLToPath } from "node:url";
import { defineConfig, type ViteUserConfig } from "vitest/config";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const SYSTEM = "test/system/**/*.test.ts";

const config = {
  resolve: {
    alias: [
      { find: /^ringleader$/, replacement: here("src/api/index.ts") },
      { find: "ringleader/runtime", replacement: here("src/api/runtime.ts") },
      { find: "ringleader/vitest", replacement: here("src/api/vitest.ts") },
      { find: /^.*\/package-root\.ts$/, replacement: here("test/support/build.ts") },
    ],
  },
  test: {
    // These are only for a test that hangs, so a busy machine must never reach them.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 300_000 } },
    // Most searches here are over before the optimizer pays for itself. Without inlining it takes less time from them.
    execArgv: ["--no-turbo-inlining"],
    projects: [
      // Loading and warming up the engine again for each file would take a third of the time.
      {
        extends: true,
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: [SYSTEM], isolate: false },
      },
      { extends: true, test: { name: "system", include: [SYSTEM], setupFiles: "test/system/setup.ts" } },
    ],
  },
} satisfies ViteUserConfig;

export default defineConfig(({ mode }) => {
  // The projects are not told the mode, but their workers inherit the environment.
  if (mode === "full") process.env.TEST_SIZE = "full";
  return config;
});
