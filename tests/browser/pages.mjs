// Real pages of the arena in Chromium.
import { chromium } from "playwright-core";

const executablePath = process.env.RETICK_CHROMIUM;

/** Options for a test that needs the browser. In CI it runs regardless, and so fails. */
export const needsChromium = {
  skip: !executablePath && !process.env.CI && "Chromium is not on PATH",
  timeout: 600_000,
};

/** Opens `url` in a browser of its own, which closes when the test `t` ends. */
export async function openPage(t, url, prepare = async () => {}) {
  if (!executablePath) throw new Error("RETICK_CHROMIUM is not set: run this with ./dev test");
  const browser = await chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  t.after(() => browser.close());
  // WebGL runs in software here, so the view is small.
  const page = await browser.newPage({ viewport: { width: 400, height: 300 } });
  page.setDefaultTimeout(180_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await prepare(page);
  await page.goto(url);
  return Object.assign(page, { errors });
}
