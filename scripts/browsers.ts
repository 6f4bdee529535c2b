import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import which from "which";
import { announce, run, TaskError } from "./shell.ts";

const isRootOnDebian = process.getuid?.() === 0 && existsSync("/etc/debian_version");

function find(setting: string, names: string[]): string | undefined {
  const chosen = process.env[setting];
  const found = (chosen ? [chosen] : names).map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (chosen && !found) throw new TaskError(`${setting} is set to ${chosen}, which is not a program.`);
  return found ?? undefined;
}

async function installFromDebian(name: string): Promise<string> {
  announce(`Installing Debian's ${name}`);
  await run("apt-get", ["update", "-qq"]);
  await run("apt-get", ["install", "-y", "-qq", name], { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  return which.sync(name);
}

export async function findChromium(): Promise<string> {
  const found = find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome", chromium.executablePath()]);
  if (found) return found;
  if (isRootOnDebian) return installFromDebian("chromium");
  announce("Downloading Playwright's Chromium. Set CHROMIUM to use one of your own instead.");
  await run(process.execPath, ["node_modules/playwright-core/cli.js", "install", "--no-shell", "chromium"]);
  return chromium.executablePath();
}

export async function findFirefox(): Promise<string> {
  const found = find("FIREFOX", ["firefox-esr", "firefox"]);
  if (found) return found;
  if (isRootOnDebian) return installFromDebian("firefox-esr");
  throw new TaskError("The full tests need Firefox. Install it, or set FIREFOX to its path.");
}
