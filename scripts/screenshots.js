// Usage: scripts/with-tools browser node scripts/screenshots.js [FRAGMENT]
// Writes dist/ as a desktop and a phone show it, light and dark, to target/screenshots/.
import { openSite } from "../tests/browser/site.js";

const site = await openSite();
try {
  for (const viewport of [{ width: 1440, height: 900 }, { width: 390, height: 760 }]) {
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      const page = await site.open(process.argv[2], { viewport, colorScheme });
      await page.screenshot({ path: `target/screenshots/${viewport.width}-${colorScheme}.png` });
      await page.close();
    }
  }
} finally {
  await site.close();
}
