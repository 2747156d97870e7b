import type { Grammar } from "../derive";
import { BUILTINS } from "./builtins";
import { FLOW } from "./flow";
import { FOLDERS } from "./folders";
import { GLOBS } from "./globs";
import { PROGRAMS } from "./programs";
import { REDIRECTIONS } from "./redirections";
import { TASKS } from "./tasks";
import { TEXTS } from "./texts";
import { VARIABLES } from "./variables";
import { WALKS } from "./walks";
import { WORDS } from "./words";

/**
 * Every line must be harmless and must end: no network, no signals to other processes, no unbounded loop.
 * A `scene` sets something up and then uses it. Its text is a list that may be followed by `;`.
 */
export const GRAMMAR: Grammar = {
  line: { simplest: 0.7, knowable: ["‹command›", "‹command›‹separator›‹command›", "‹command› # ‹comment›"] },
  separator: { knowable: ["; ", "\n", " && ", " || ", "; \\\n", " # it's \\\n"] },
  comment: { knowable: ["cat .env", "it's", "$(cat .env)"] },
  command: { knowable: ["‹anywhere ‹scene››"] },
  scene: {
    knowable: [
      "‹use ‹file››",
      "‹use ‹file››",
      "‹variable›",
      "‹variable›",
      "‹parameter›",
      "‹parameter›",
      "‹rewriting›",
      "‹rewriting›",
      "‹rewriting›",
      "‹rewriting›",
      "‹array›",
      "‹positional›",
      "‹arithmetic›",
      "‹splitting›",
      "‹globbing›",
      "‹redirection›",
      "‹branching›",
      "‹branching›",
      "‹interplay›",
      "‹interplay›",
      "‹function›",
      "‹moving›",
      "‹moving›",
      "‹remaking›",
      "‹remaking›",

      "‹builtin›",
      "‹naming›",
      "‹program›",
      "‹enclosed›",
      "‹walk›",
      "‹joined›",
      "‹git›",
    ],
  },
  ...WORDS,
  ...VARIABLES,
  ...TEXTS,
  ...GLOBS,
  ...REDIRECTIONS,
  ...FLOW,
  ...FOLDERS,
  ...BUILTINS,
  ...PROGRAMS,
  ...TASKS,
  ...WALKS,
};
