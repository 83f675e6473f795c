// Speaks Showring's line protocol, and asks bot.js for each move.
import { Console } from "node:console";
import { createInterface } from "node:readline";

globalThis.console = new Console(process.stderr);
const { act } = await import("./bot.js");

let seat, view, legalActions;
process.stdout.write("ready\n");
for await (const line of createInterface({ input: process.stdin })) {
  const [, word, rest] = line.match(/^(\S*) ?(.*)$/s);
  if (word === "start") seat = JSON.parse(rest).seat;
  if (word === "view") [view, legalActions] = [JSON.parse(rest), []];
  if (word === "action") legalActions.push(rest);
  if (word === "go") process.stdout.write(`${await act({ seat, view, legalActions, timeLeftMs: Number(rest) })}\n`);
}
