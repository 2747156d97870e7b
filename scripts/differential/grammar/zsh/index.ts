import type { Grammar } from "../../derive";
import { GRAMMAR } from "..";
import { COMMANDS } from "./commands";
import { GLOBS } from "./globs";
import { PARAMETERS } from "./parameters";

/** What only zsh has. Its symbols replace the bash grammar's of the same name, and use the rest. */
export const ZSH_GRAMMAR: Grammar = {
  ...GRAMMAR,
  scene: {
    knowable: [
      "‹use ‹file››",
      "‹variable›",
      "‹parameter›",
      "‹parameter›",
      "‹modified›",
      "‹flagged›",
      "‹array›",
      "‹array›",
      "‹arithmetic›",
      "‹globbing›",
      "‹globbing›",
      "‹qualifying›",
      "‹zsh-redirection›",
      "‹zsh-branching›",
      "‹interplay›",
      "‹zsh-moving›",
      "‹zsh-builtin›",
      "‹zsh-builtin›",
      "‹optioned›",
      "‹mixture›",
      "‹mixture›",
    ],
  },
  ...COMMANDS,
  ...GLOBS,
  ...PARAMETERS,
};
