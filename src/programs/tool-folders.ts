/** Where package managers put the tools of a project. */
const PROJECT_TOOLS = String.raw`node_modules/\.bin|(?:\.?venv[\w.-]*|\.?env|vendor|\.tox/[\w.-]+|\.pixi/envs/[\w.-]+)/(?:bin|Scripts)`;

/** Where they and version managers put those of a user. */
const USER_TOOLS = String.raw`(?:\.cargo|go|\.local|\.bun|\.deno|\.volta|\.docker|\.nix-profile|\.nvm/versions/node/[\w.]+|\.pyenv/versions/[\w.]+|\.?virtualenvs/[\w.-]+|(?:mini|ana)conda3?(?:/envs/[\w.-]+)?|homebrew/opt/[\w.@-]+|Docker\.app/Contents/Resources)/bin|(?:\.pyenv|\.rbenv|\.asdf|mise)/shims|\.dotnet(?:/tools)?`;

const TOOL_FOLDER = new RegExp(`(?:^|/)(?:${PROJECT_TOOLS}|${USER_TOOLS})/[^/]+$`);

/** Whether a program at this path is an installed tool, rather than any file with a tool's name. */
export const isInToolFolder = (path: string): boolean => TOOL_FOLDER.test(path.replaceAll("\\", "/"));
