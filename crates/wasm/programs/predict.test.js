import assert from "node:assert/strict";
import { test } from "node:test";
import { serve, visit } from "./browser.js";

test("the example page predicts every bit, in a browser", async (context) => {
  const page = await visit(context, `${await serve(context)}/predict.html`);
  await page.getByText("0 moves").waitFor();
  await page.keyboard.down("ArrowRight");
  await page.getByText(/^([6-9]\d|\d{3,}) moves/).waitFor();
  assert.match(await page.locator("#tally").textContent(), /of which 0 differed/);
});
