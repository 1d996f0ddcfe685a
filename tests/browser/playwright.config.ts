import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

// The sites inherit it. Running every ranked case would make the tests several times as long.
process.env.WARPJUDGE_TEST_HURRIED = "1";
// Only a test of the par wants its site to measure one.
process.env.WARPJUDGE_NO_PAR = "true";

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return found;
}

export default defineConfig({
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  outputDir: "test-results",
  use: {
    viewport: { width: 1366, height: 768 },
    screenshot: "only-on-failure",
    actionTimeout: 30_000,
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? findChromium(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
