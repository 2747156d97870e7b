// The files whose removal is no loss.
import type { Path } from "../../model/path";
import type { World } from "../../model/world";
import { canonicalFolder } from "../../paths/canonical";
import { absolute } from "../../paths/root";
import { child, inside } from "../../paths/spelling";

/** What compilers, package managers and test runners make again. A name counts only where git ignores it. */
const OUTPUT_NAMES = new Set(
  `node_modules bower_components jspm_packages vendor deps Pods .pnpm-store .venv venv .virtualenv .eggs .bundle .terraform
  dist build _build .build out output .output target bin obj lib es esm cjs pkg gen generated __generated__ artifacts
  Debug Release DerivedData _site site storybook-static dist-newstyle zig-out elm-stuff .stack-work .dart_tool .gradle
  .next .nuxt .svelte-kit .astro .angular .docusaurus .expo .vite .turbo .nx .swc .serverless .aws-sam cdk.out
  coverage .coverage .nyc_output htmlcov test-results playwright-report blob-report .tox .nox .hypothesis
  __pycache__ .ipynb_checkpoints tmp .tmp temp .temp logs .DS_Store Thumbs.db`
    .toLowerCase()
    .split(/\s+/),
);

const OUTPUT_PATTERN =
  /^(\.?([\w.-]*[-_.])?cache|\.\w+cache|(dist|build|cmake-build|bazel|\.?venv)[-_.][\w.-]+|coverage\.\w+)$|\.(py[co]|o|a|so|dylib|dll|exe|obj|class|jar|wasm|map|d\.ts|tsbuildinfo|egg-info|log|tmp|test|out|prof|gcda|gcno)$/;

export const isOutputName = (name: string): boolean =>
  OUTPUT_NAMES.has(name.toLowerCase()) || (OUTPUT_PATTERN.test(name) && !name.startsWith(".env"));

/** Projects also keep their sources under these names. */
const AMBIGUOUS_NAME = /^(lib|pkg|bin|site|es)$/;

/** Whether a relative path is build output or lies in some, as far as its names can tell without git. */
export const isOutputPath = (path: string): boolean =>
  path.split("/").some((name) => isOutputName(name) && !AMBIGUOUS_NAME.test(name));

const TEMP_FOLDERS = [
  "/tmp",
  "/var/tmp",
  "/private/tmp",
  "/private/var/tmp",
  "/var/folders",
  "/private/var/folders",
  "/dev/shm",
];

/** Whether a canonical path is below a temp folder. The temp folder itself, and a home that lies in one, are not. */
export function isTemporary(path: string, world: World): boolean {
  const real = (folder: string): string => canonicalFolder(absolute(folder, world), world);
  const home = real(world.home);
  if (inside(path, home)) return false;
  const own = [world.tmpdir, world.platform === "win32" ? child(home, "appdata/local/temp") : undefined];
  const folders = [...TEMP_FOLDERS, ...own.flatMap((folder) => folder ?? [])].map(real);
  if (folders.includes(path)) return false;
  return folders.some(
    (folder) => inside(folder, path) && !(inside(folder, home) && inside(home, path)) && folder !== "/",
  );
}

/** Whether a file lies in a folder of the project's build output, or in a temp folder outside the project. */
export function isInExpendableFolder(file: Path, world: World): boolean {
  const relative = file.elsewhere?.canonical ?? file.canonicalRelative;
  if (relative !== undefined) return isOutputPath(relative.replace(/[^/]*$/, ""));
  return file.canonical !== undefined && isTemporary(file.canonical, world);
}
