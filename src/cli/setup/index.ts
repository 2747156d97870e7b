import type { Command } from "commander";
import { register as allow } from "./allow";
import { register as doctor } from "./doctor";
import { register as init } from "./init";
import { register as install } from "./install";
import { register as trust } from "./trust";

export function register(program: Command): void {
  for (const add of [init, install, doctor, trust, allow]) add(program);
}
