// Prints what a seat learns, in sentences. Usage: node subscriber.js LINK

import WebSocket from "ws";
import { Client } from "../client/client.js";
import { describe } from "../client/wording.js";

const client = new Client(process.argv[2], { WebSocket });
client.on("update", (scene, events) => {
  for (const line of describe(events, scene.snapshot)) console.log(line.text.replace(/\p{Cc}/gu, " "));
});
await client.follow();
