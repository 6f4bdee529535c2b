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

async function installFromDebian(program: string, packages = [program]): Promise<string> {
  announce(`Installing Debian's ${packages.join(", ")}`);
  await run("apt-get", ["update", "-qq"]);
  await run("apt-get", ["install", "-y", "-qq", ...packages], {
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
  return which.sync(program);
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

/** WebKitGTK's driver, whose browser needs a display. */
export async function findWebKit(): Promise<string> {
  const found = find("WEBKIT_DRIVER", ["WebKitWebDriver"]);
  if (found && which.sync("xvfb-run", { nothrow: true })) return found;
  if (isRootOnDebian) return installFromDebian("WebKitWebDriver", ["webkit2gtk-driver", "xvfb", "xauth"]);
  throw new TaskError("The full tests need WebKitWebDriver and xvfb-run. Install them, or set WEBKIT_DRIVER.");
}
