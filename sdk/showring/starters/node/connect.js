// `npm start`: plays rated matches from this machine.
import { spawnSync } from "node:child_process";

const { SHOWRING_NAME: name = "BOT_NAME", SHOWRING_LADDER: ladder = "" } = process.env;
const flags = ["--game", "GAME_SLUG", "--name", name, "--ladder", ladder];

process.on("SIGINT", () => {}); // `connect` hears Ctrl-C too, and finishes its matches first
const { error, status } = spawnSync("showring", ["connect", ".", ...flags], { stdio: "inherit" });
if (error) throw error;
process.exitCode = status ?? 1;
