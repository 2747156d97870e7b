import { createColors } from "picocolors";
import type { Action } from "../model/policy";

export type Colors = ReturnType<typeof createColors>;

export const colorsFor = (stream: { readonly isTTY?: boolean }): Colors =>
  createColors(stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb");

const HUES = { allow: "green", ask: "yellow", deny: "red" } as const;

export const paintAction = (colors: Colors, action: Action, text: string = action): string =>
  colors.bold(colors[HUES[action]](text));
