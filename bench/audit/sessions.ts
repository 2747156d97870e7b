import type { Material } from "./material";

type Kind = "shell" | "read" | "edit" | "write";

/** One call with what surrounds it, before it is put in a host's words. */
interface Step {
  readonly kind: Kind;
  readonly id: string;
  readonly timestamp: string;
  readonly command: string;
  readonly path: string;
  /** What the model said first, if anything. */
  readonly prose: string | undefined;
  readonly written: string;
  readonly output: string;
}

interface Session {
  readonly id: string;
  readonly cwd: string;
  uuid(): string;
}

interface Writer {
  readonly kinds: readonly Kind[];
  opening(session: Session): object[];
  records(step: Step, session: Session): object[];
}

const OUTPUT_MEDIANS: Readonly<Record<Kind, number>> = { shell: 800, read: 3000, edit: 200, write: 60 };
const USUAL_KINDS: readonly Kind[] = [
  "shell",
  "shell",
  "shell",
  "shell",
  "read",
  "read",
  "read",
  "edit",
  "edit",
  "write",
];
const usage = { input_tokens: 3, cache_creation_input_tokens: 812, cache_read_input_tokens: 64210, output_tokens: 140 };

const claude: Writer = {
  kinds: USUAL_KINDS,
  opening: () => [],
  records({ kind, id, timestamp, command, path, prose, written, output }, session) {
    const record = (type: string, message: object, extra?: object): object => ({
      parentUuid: session.uuid(),
      isSidechain: false,
      userType: "external",
      cwd: session.cwd,
      sessionId: session.id,
      version: "2.1.19",
      gitBranch: "main",
      type,
      message,
      uuid: session.uuid(),
      timestamp,
      ...extra,
    });
    const said = (block: object): object =>
      record("assistant", {
        model: "model",
        id: `msg_${id}`,
        type: "message",
        role: "assistant",
        content: [block],
        usage,
      });
    const [name, input] = {
      shell: ["Bash", { command, description: "Run the next step" }],
      read: ["Read", { file_path: path }],
      edit: ["Edit", { file_path: path, old_string: written.slice(20), new_string: written }],
      write: ["Write", { file_path: path, content: written }],
    }[kind];
    const content = [{ tool_use_id: id, type: "tool_result", content: output }];
    return [
      ...(prose ? [said({ type: "text", text: prose })] : []),
      said({ type: "tool_use", id, name, input }),
      // Claude Code stores every result twice.
      record("user", { role: "user", content }, { toolUseResult: { stdout: output, stderr: "", interrupted: false } }),
    ];
  },
};

const codex: Writer = {
  kinds: ["shell", "shell", "shell", "shell", "shell", "edit"],
  opening: ({ id, cwd }) => [{ type: "session_meta", payload: { id, cwd } }],
  records({ kind, id, timestamp, command, path, prose, written, output }, { cwd }) {
    const record = (type: string, payload: object): object => ({ timestamp, type, payload });
    const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n+${written.replaceAll("\n", "\n+")}\n*** End Patch`;
    const call =
      kind === "shell"
        ? { type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd: command, workdir: cwd }) }
        : { type: "custom_tool_call", name: "apply_patch", input: patch };
    const message = { type: "message", role: "assistant", content: [{ type: "output_text", text: prose }] };
    const item = { type: "CommandExecution", id, command: ["/bin/bash", "-lc", command], aggregated_output: output };
    return [
      ...(prose
        ? [record("response_item", message), record("event_msg", { type: "agent_message", message: prose })]
        : []),
      record("response_item", { ...call, call_id: id }),
      ...(kind === "shell" ? [record("event_msg", { type: "item_completed", item })] : []),
      record("response_item", { type: `${call.type}_output`, call_id: id, output }),
      record("event_msg", { type: "token_count", info: { total_token_usage: usage, last_token_usage: usage } }),
    ];
  },
};

const pi: Writer = {
  kinds: USUAL_KINDS,
  opening: ({ id, cwd }) => [{ type: "session", version: 3, id, cwd }],
  records({ kind, id, timestamp, command, path, prose, written, output }, session) {
    const record = (message: object): object => ({
      type: "message",
      id: session.uuid().slice(0, 8),
      timestamp,
      message,
    });
    const name = kind === "shell" ? "bash" : kind;
    const input = {
      shell: { command },
      read: { path },
      edit: { path, edits: [{ newText: written }] },
      write: { path, content: written },
    };
    const call = { type: "toolCall", id, name, arguments: input[kind] };
    return [
      record({ role: "assistant", content: prose ? [{ type: "text", text: prose }, call] : [call], usage }),
      record({
        role: "toolResult",
        toolCallId: id,
        toolName: name,
        content: [{ type: "text", text: output }],
        isError: false,
      }),
    ];
  },
};

const copilot: Writer = {
  kinds: USUAL_KINDS,
  opening: ({ id, cwd }) => [{ type: "session.start", data: { sessionId: id, context: { cwd, gitRoot: cwd } } }],
  records({ kind, id, timestamp, command, path, prose = "", written, output }, session) {
    const record = (type: string, data: object): object => ({
      type,
      data,
      id: session.uuid(),
      timestamp,
      parentId: session.uuid(),
    });
    const [name, input] = {
      shell: ["bash", { command }],
      read: ["view", { path }],
      edit: ["edit", { path, old_str: written.slice(20), new_str: written }],
      write: ["create", { path, file_text: written }],
    }[kind];
    return [
      record("assistant.turn_start", { turnId: id }),
      record("assistant.message", { content: prose, toolRequests: [{ toolCallId: id, name, arguments: input }] }),
      record("tool.execution_start", { toolCallId: id, toolName: name, arguments: input }),
      record("tool.execution_complete", {
        toolCallId: id,
        success: true,
        result: { content: output, detailedContent: output },
      }),
      record("assistant.turn_end", { turnId: id }),
    ];
  },
};

const WRITERS = [claude, claude, claude, claude, claude, codex, codex, codex, pi, copilot];

/** One session's transcript. Each has a project of its own, so that no verdict carries over from another. */
export function makeSession(material: Material, index: number): { readonly text: string; readonly calls: number } {
  const { random } = material;
  const writer = WRITERS[index % WRITERS.length] ?? claude;
  const home = random.pick(["/home/dev", "/Users/dev"]);
  const uuid = (): string => random.hex(32).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const session: Session = { id: uuid(), cwd: `${home}/work/project-${index}`, uuid };
  const start = Date.UTC(2026, 0, 1) + random.below(90 * 86_400_000);
  const calls = 20 + random.below(300);
  const records = writer.opening(session);
  for (let count = 0; count < calls; count++) {
    const kind = random.pick(writer.kinds);
    const step: Step = {
      kind,
      id: `call_${random.hex(24)}`,
      timestamp: new Date(start + count * 9000).toISOString(),
      command: kind === "shell" ? material.command(session.cwd, home) : "",
      path: `${session.cwd}/${material.file()}`,
      prose: random.next() < 0.6 ? material.text(300) : undefined,
      written: material.text(kind === "write" ? 1500 : 300),
      output: material.text(OUTPUT_MEDIANS[kind]),
    };
    records.push(...writer.records(step, session));
  }
  return { text: records.map((record) => `${JSON.stringify(record)}\n`).join(""), calls };
}
