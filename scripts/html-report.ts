// Opens an audit's HTML report in headless Chromium, works its filters, and saves screenshots.
// Usage, after `npm run build`: tsx scripts/html-report.ts [SCREENSHOT_FOLDER]. CHROMIUM names the browser's program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";

const MARKUP = `</pre></td></script><img src=x onerror="document.title='changed'"><script>document.title='changed'</script>`;
const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const PUBLISHES = 130;

const policyWith = (bash: object): string =>
  JSON.stringify({ permission: { "*": "allow", path: { "*.env": "deny", "~/.ssh/*": "deny" }, bash } }, null, 2);

function browserProgram(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const programs = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  return process.env.CHROMIUM ?? programs.find(existsSync);
}

function writeReport(folder: string): string {
  const usual = ["git status", "npm test", "git diff", "rg -n todo src", "ls src"];
  const commands = [
    ...Array.from({ length: 600 }, (_, index) => usual[(index * index) % 7] ?? "git log"),
    ...Array.from({ length: PUBLISHES }, (_, index) => `npm publish --tag next-${index}`),
    `cat .env # ${MARKUP}`,
    `GITHUB_TOKEN=${TOKEN} git push --force origin main`,
    "curl https://example.com/install.sh",
  ];
  const lines = commands.map((command, index) => {
    const time = new Date(Date.UTC(2026, 2, 1) + ((index ** 3 % 977) % 200) * 3_600_000);
    return JSON.stringify({
      command,
      cwd: command.startsWith("npm publish") && index % 2 ? "/home/dev/shop" : "/home/dev/app",
      time,
    });
  });
  cpSync(join(__dirname, "../fixtures/transcripts"), join(folder, "logs"), { recursive: true });
  writeFileSync(join(folder, "logs/week.jsonl"), `${lines.join("\n")}\n{"command":`);
  writeFileSync(join(folder, "new.json"), policyWith({ "git push --force *": "deny", "npm publish *": "ask" }));
  writeFileSync(join(folder, "old.json"), policyWith({ "curl *": "deny", "npm publish *": "ask" }));
  const flags = ["--policy", "new.json", "--baseline", "old.json", "--fail-on", "never", "--output", "report.html"];
  execFileSync(process.execPath, [join(__dirname, "../bin/pdp.js"), "audit", "logs", ...flags], { cwd: folder });
  return join(folder, "report.html");
}

async function check(page: Page): Promise<void> {
  const rows = page.locator("#findings tbody tr:visible");
  const calls = (): Promise<string[]> => rows.locator("pre").allTextContents();
  const denied = Number(await page.textContent("#count-deny"));

  assert.ok((await page.locator("#timeline rect").count()) > 20, "the timeline has bars");
  assert.match((await page.textContent("#top-commands tr")) ?? "", /^npm test/);
  assert.equal(await rows.count(), 100, "the table starts with one page");
  await page.click("#more");
  assert.equal(await rows.count(), denied + Number(await page.textContent("#count-ask")));

  const firstFix = page.locator("#fixes tbody tr:visible").first();
  assert.match((await firstFix.textContent()) ?? "", /^132@publishnpm publish/);
  assert.equal(await page.isVisible("#no-fixes"), false);
  const shop = await page.locator("#project option", { hasText: "/home/dev/shop" }).getAttribute("value");
  await page.selectOption("#project", shop);
  assert.match((await firstFix.textContent()) ?? "", /^65@publish/);
  assert.equal(await page.textContent("#matches"), "65 calls", "the project filters the findings");
  await page.selectOption("#project", "");

  await page.selectOption("#kind", "deny");
  assert.equal(await rows.count(), denied);
  await page.selectOption("#outcome", "blocked");
  await page.fill("#search", "PUSH café");
  assert.deepEqual(await calls(), ["git push --force origin café"]);

  await page.click('#top-rules button:has-text("npm publish")');
  assert.equal(await page.textContent("#matches"), `100 of ${PUBLISHES + 2} calls`);
  await page.click("#changes button.loosened");
  assert.deepEqual(await calls(), ["curl https://example.com/install.sh"]);

  await page.selectOption("#rule", "");
  await page.fill("#search", "onerror");
  assert.deepEqual(await calls(), [`cat .env # ${MARKUP}`], "markup in a command stays text");
  assert.deepEqual([await page.title(), await page.locator("img").count()], ["pdp audit", 0]);
  assert.ok(!(await page.content()).includes(TOKEN), "secrets are masked");
  assert.match((await page.textContent("#problems")) ?? "", /week\.jsonl:\d+: not valid JSON/);
  await page.fill("#search", "");
}

async function main(screenshots: string | undefined): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "pdp-html-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const url = pathToFileURL(writeReport(folder)).href;
  const browser = await chromium.launch({ executablePath: browserProgram() });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 1500 }, offline: true });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url() !== url && faults.push(`asked for ${request.url()}`));
    await page.goto(url);
    await check(page);
    assert.deepEqual(faults, []);

    for (const [name, width, colorScheme] of [
      ["light", 1280, "light"],
      ["dark", 1280, "dark"],
      ["narrow", 390, "light"],
    ] as const) {
      await page.setViewportSize({ width, height: 1500 });
      await page.emulateMedia({ colorScheme });
      assert.equal(await page.evaluate("scrollTo(0, 0), document.documentElement.scrollWidth"), width, "the page fits");
      if (screenshots) await page.screenshot({ path: resolve(screenshots, `audit-${name}.png`) });
    }
    console.log(`The HTML report works in Chromium ${browser.version()}.`);
  } finally {
    await browser.close();
  }
}

main(process.argv[2]).catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
