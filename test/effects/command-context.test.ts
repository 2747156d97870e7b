import { describe } from "vitest";
import { verdicts } from "../verdicts";

describe("what balanced learns from the disk", () => {
  verdicts(
    `
    ask   git checkout src
    allow git checkout main
    allow git checkout -b src
  `,
    { extends: "balanced" },
  );
});
