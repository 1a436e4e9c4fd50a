// Accessibility checks with axe-core, in both colour schemes.
import axe from "axe-core";

/** One line for each element that breaks a rule on the open page; none for an accessible page. */
export async function violations(page) {
  await page.evaluate(axe.source);
  const found = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const result = await page.evaluate(() => globalThis.axe.run());
    if (result.passes.length === 0) throw new Error(`axe checked nothing on ${page.url()}`);
    found.push(
      ...result.violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`),
      ),
    );
  }
  return found;
}
