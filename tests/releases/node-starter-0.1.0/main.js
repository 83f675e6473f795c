// Keeps the Play stream open, and asks bot.js for each move. proto/showring/v1/play.proto describes the stream.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

import { act } from "./bot.js";

const {
  SHOWRING_SERVER: server = "127.0.0.1:7420",
  SHOWRING_TOKEN: token = "",
  SHOWRING_NAME: name = "sprout",
  SHOWRING_LADDER: ladder = "",
} = process.env;
const SILENCE_MS = 5000;
const { UNAVAILABLE, CANCELLED, INTERNAL, UNKNOWN, DEADLINE_EXCEEDED, OK } = grpc.status;
const PASSING_FAULTS = [UNAVAILABLE, CANCELLED, INTERNAL, UNKNOWN, DEADLINE_EXCEEDED, OK];

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const protocol = protoLoader.loadSync("showring/v1/play.proto", {
  includeDirs: [beside("proto")],
  longs: String,
  defaults: true,
});
const { Referee } = grpc.loadPackageDefinition(protocol).showring.v1;
const version = createHash("sha256").update(readFileSync(beside("bot.js"))).digest("hex").slice(0, 10);

async function answer({ matchId, seat, turn, viewJson, legalActions, timeLeftMs }) {
  try {
    const action = await act({ seat, view: JSON.parse(viewJson), legalActions, timeLeftMs });
    return { move: { matchId, seat, turn, action: String(action) } };
  } catch (error) {
    console.error(`Your bot threw in match ${matchId}, and forfeits seat ${seat}:`, error);
    return { resignation: { matchId, seat, turn } };
  }
}

let isLocal = false; // `showring play` and `duel` have no ladder, and print the results themselves

function report({ welcome, refusal, notice, matchEnded }) {
  if (welcome) isLocal = !welcome.ladder;
  if (isLocal) return;
  if (welcome) console.log(`${welcome.bot} (version ${welcome.version}) is on the ${welcome.ladder} ladder`);
  if (refusal) console.error(`match ${refusal.matchId}: ${refusal.reason}`);
  if (notice) console.log(notice.text);
  if (matchEnded) {
    const { matchId, seat, outcome, voidReason } = matchEnded;
    console.log(`match ${matchId}: ${outcome ? `place ${outcome.ranks[seat]} (${outcome.reason})` : voidReason}`);
  }
}

/** Resolves to the status with which the stream ended. */
function playOnOneStream() {
  const credentials = server.startsWith("https://") ? grpc.credentials.createSsl() : grpc.credentials.createInsecure();
  const client = new Referee(server.replace("https://", ""), credentials, { "grpc.use_local_subchannel_pool": 1 });
  const metadata = new grpc.Metadata();
  metadata.set("authorization", `Bearer ${token}`);
  const stream = client.play(metadata);
  const silence = setTimeout(() => stream.cancel(), SILENCE_MS);
  stream.write({ events: [{ hello: { game: "plant", name, version, ladder } }] });
  stream.on("data", async ({ events }) => {
    silence.refresh();
    for (const event of events) {
      report(event);
      if (event.turn) stream.write({ events: [await answer(event.turn)] });
    }
    silence.refresh(); // time spent thinking is not the server's silence
  });
  stream.on("error", () => {}); // the status follows
  return new Promise((resolve) => stream.on("status", resolve)).finally(() => {
    clearTimeout(silence);
    client.close();
  });
}

for (;;) {
  const { code, details } = await playOnOneStream();
  if (!PASSING_FAULTS.includes(code)) {
    console.error(details);
    process.exit(1);
  }
  console.error(`no stream to ${server} (${details}); reconnecting`);
  await sleep(250 + Math.random() * 1000);
}
