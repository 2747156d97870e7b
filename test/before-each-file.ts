// Runs before each test file, so that a test has the same result on every machine and in every run.
import fc from "fast-check";

/** pdp reads `SHELL`, the XDG folders and the hosts' variables, so a test that needs one sets it. */
const INHERITED = /^(?:PATH|HOME|TMPDIR|NODE_ENV|PDP_.*|VITEST.*)$/;
for (const name of Object.keys(process.env)) if (!INHERITED.test(name)) delete process.env[name];

fc.configureGlobal({ seed: Number(process.env.PDP_PROPERTY_SEED ?? 1) });
