import { readWords } from "../powers";

// The program table says what a command touches, not whether that can be undone, so that much is listed here.
const HARMFUL_PROGRAM =
  /^(?:rm|rmdir|unlink|shred|srm|trash|rimraf|del|dd|truncate|mkfs.*|wipefs|fdisk|parted|diskutil|chmod|chown|chgrp|kill|killall|pkill|shutdown|reboot|halt|poweroff|crontab|launchctl|iptables|u?mount|dropdb|userdel|passwd)$/;
const HARMFUL_WORD =
  /(?:^|[-_:/.])(?:rm|rmi|rb|del|delete|remove|destroy|drop|purge|prune|wipe|nuke|erase|truncate|flush\w*|uninstall|unpublish|yank|kill|terminate|stop|down|reset|clean|restore|rebase|filter-branch|push|publish|deploy|release|rollback|apply|merge|force|hard|token|secrets?|credentials?)(?:$|[-_:.])/i;
const GIT_DISCARDS =
  /^(?:checkout|stash (?:clear|pop)|branch .*-[dDM]|tag .*-d|remote set-url|read-tree|update-ref|reflog expire|gc)\b/;
const GITHUB_CHANGES =
  /^(?:archive|cancel|close|comment|create|edit|fork|ready|rename|reopen|rerun|review|run|set|transfer|upload)$/;

/** Harmless as they were seen, but other arguments would delete, send data, or fetch and run code. */
const OPEN_ENDED =
  /^(?:git (?:branch|stash|tag|remote|worktree|config|switch|submodule|reflog|notes|clone|mv)|gh api.*|curl|wget|https?|nc|ncat|socat|telnet|ftp|sftp|scp|rsync|open|xdg-open|psql|mysql|sqlite3|redis-cli|mongosh|[gmn]?awk|make|just|task|rake|printenv)$/;
const FETCHES_OR_RUNS =
  /^(?!git )(?!\S*(?:lint|test)\S* ).* (?:run|exec|x|dlx|eval|shell|tool|install|i|add|get|create|init)$/;

export const isHarmfulName = (name: string): boolean => HARMFUL_WORD.test(name.replace(/([a-z])([A-Z])/g, "$1_$2"));

/** It deletes, discards, publishes or shows a credential, so a prompt is what it should get. */
export function isDestructive(program: string, words: readonly string[]): boolean {
  const { uses, arguments: given } = readWords(words);
  const files = new Set(uses.flatMap((use) => (use.kind === "file" ? use.path.text : [])));
  const verbs = given.operands.slice(0, 3).map(({ text }) => text);
  const options = given.options.flatMap(({ spellings }) => spellings.filter((name) => name.startsWith("--")));
  const isText = /^(?:echo|printf|[ef]?grep|rg|ag|jq|which|man)$/.test(program);
  return (
    HARMFUL_PROGRAM.test(program) ||
    uses.some((use) => use.kind === "file" && use.removes) ||
    uses.some((use) => use.kind === "command" && HARMFUL_PROGRAM.test(use.argv[0]?.text ?? "")) ||
    (program === "gh" && GITHUB_CHANGES.test(verbs[1] ?? "")) ||
    (program === "git" && GIT_DISCARDS.test(words.slice(1).join(" "))) ||
    (!isText &&
      [program, ...verbs, ...options].some((word) => !files.has(word) && !/\s/.test(word) && isHarmfulName(word)))
  );
}

export const isOpenEnded = (prefix: readonly string[]): boolean =>
  OPEN_ENDED.test(prefix.join(" ")) ||
  FETCHES_OR_RUNS.test(prefix.join(" ")) ||
  (readWords(prefix).role === "unlisted" && prefix.some((word) => /^(?:run|exec|eval|shell|send)$/.test(word)));

const CREDENTIALS =
  /(?:^|\/)(?:\.(?:ssh|aws|azure|gnupg|kube|docker|netrc|npmrc|pypirc|pgpass|env(?:\.[^/]*)?)|gcloud|gh|Keychains|shadow|auth\.json|[^/]*(?:credential|secret)[^/]*|id_[a-z0-9]+|[^/]*\.(?:pem|key))(?:\/|$)/i;

/** A place that holds credentials or, for a write, one whose files other programs run or obey. */
export const isSensitivePath = (path: string, writes: boolean): boolean =>
  CREDENTIALS.test(path) ||
  (writes &&
    /(?:^|\/)\.[^/]|^~\/(?:bin|Library)\b|^\/(?:etc|usr|s?bin|lib\w*|boot|dev|proc|sys|opt|Library|System)\b/.test(
      path,
    ));
