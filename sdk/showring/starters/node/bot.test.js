import assert from "node:assert";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { act } from "./bot.js";

const turn = JSON.parse(readFileSync(new URL("sample-turn.json", import.meta.url)));

test("it chooses a legal action", async () => {
  assert.ok(turn.legalActions.includes(await act(turn)));
});
