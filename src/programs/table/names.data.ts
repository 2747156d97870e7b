import { FAMILIES } from "./families";

/** The position in `FAMILIES` of the family that describes each program. */
export const FAMILY_OF_PROGRAM: Readonly<Record<string, number>> = Object.fromEntries(
  FAMILIES.flatMap((load, family) => load().flatMap((row) => row.names.map((name) => [name, family]))),
);
