import type { CommandNode, Redirect, Redirection } from "unbash";
import { literalWord, simpleCommand } from "./simple-commands";

function descriptorOf({ descriptor, operator }: Redirection): number | undefined {
  if (descriptor) return descriptor.type === "FileDescriptor" ? descriptor.value : undefined;
  return operator.startsWith("<") ? 0 : 1;
}

/**
 * To zsh a pipe is one more redirection, so `a >file | b` sends the output both ways. This writes that redirection out,
 * as `a >&1 >file`, where a stage also redirects the descriptor that is piped.
 */
export function withPipeRedirection(stage: CommandNode, descriptor: 0 | 1): CommandNode {
  if (stage.type !== "Command" && stage.type !== "Redirected") return stage;
  if (!stage.redirects.some((redirect) => descriptorOf(redirect) === descriptor)) return stage;
  const { pos } = stage;
  const pipe: Redirect = {
    type: "Redirect",
    pos,
    end: pos,
    operator: descriptor === 0 ? "<&" : ">&",
    descriptor: undefined,
    target: literalWord(String(descriptor), pos),
  };
  return stage.type === "Command"
    ? simpleCommand(stage, [pipe, ...stage.prefix], stage.name, stage.suffix)
    : { ...stage, redirects: [pipe, ...stage.redirects] };
}
