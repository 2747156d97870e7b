import type { Suggestion } from "../../model/verdict";

const NAMED_HOME = /(?:^|[\s=:])(?:\/home\/|(?:\/[a-z])?\/Users\/|\/root\b|\/(?:private\/)?var\/folders\/)/i;
const OWN_HOME = /(?:^|[\s=:])~\//;

/** The rule spells out somebody's home or temporary folder, so it is of no use to anybody else. */
export const namesOnePerson = ({ pattern }: Suggestion): boolean => NAMED_HOME.test(pattern);

/** The rule depends on how one person has laid out their files, so it does not belong in a policy that a team shares. */
export const isPersonal = (rule: Suggestion): boolean => namesOnePerson(rule) || OWN_HOME.test(rule.pattern);
