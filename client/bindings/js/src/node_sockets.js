// Node's connections to the daemon. None keeps the process alive.
import { connect } from "node:net";
import WebSocket from "ws";
/** @import { Socket, SocketEvents } from "./host.js" */

const SUBPROTOCOL = "rep.sp.nanomsg.org";
const MOST_REPLY_BYTES = 4096 + 4;
const REQ_GREETING = Buffer.from([0, 0x53, 0x50, 0, 0, 0x30, 0, 0]);
const REP_GREETING = Buffer.from([0, 0x53, 0x50, 0, 0, 0x31, 0, 0]);
const LENGTH_BYTES = 8;
/** Node 18 would try only the first address of localhost, which may be ::1. */
const ANY_FAMILY = { autoSelectFamily: true };

/** @param {NodeJS.ErrnoException} error */
const describe = (error) => error.code ?? error.message;

/**
 * With `ws`, since Node's own WebSocket came in 22 and always holds the process.
 * @param {string} url
 * @param {SocketEvents} events
 * @returns {Socket}
 */
export function connectWebSocket(url, events) {
  const socket = new WebSocket(url, SUBPROTOCOL, {
    ...ANY_FAMILY,
    perMessageDeflate: false,
    maxPayload: MOST_REPLY_BYTES,
    finishRequest: (request) => request.on("socket", (stream) => stream.unref()).end(),
  });
  let failure = "";
  socket.on("open", events.open);
  socket.on("message", (data) => events.message(/** @type {Buffer} */ (data)));
  socket.on("error", (error) => (failure = describe(error)));
  socket.on("close", (code, reason) => events.close(code, String(reason) || failure));
  return { send: (bytes) => socket.send(bytes), close: () => socket.terminate() };
}

/**
 * nng's framing on tcp:// or ipc://, which is what `framewatch run` and a daemon with no flags offer.
 * @param {string} url
 * @param {SocketEvents} events
 * @returns {Socket}
 */
export function connectStream(url, events) {
  const isIpc = url.startsWith("ipc://");
  const address = isIpc ? null : new URL(url);
  const socket = address
    ? connect({ ...ANY_FAMILY, host: address.hostname.replace(/^\[|\]$/g, ""), port: Number(address.port), noDelay: true })
    : connect({ path: url.slice("ipc://".length) });
  const headBytes = Number(isIpc) + LENGTH_BYTES;
  let unread = Buffer.alloc(0);
  let isGreeted = false;
  let failure = "";

  /** How many of the unread bytes made something whole. */
  function take() {
    if (unread.length < (isGreeted ? headBytes : REP_GREETING.length)) {
      return 0;
    }
    const length = isGreeted ? Number(unread.readBigUInt64BE(headBytes - LENGTH_BYTES)) : 0;
    if (isGreeted ? length > MOST_REPLY_BYTES : !REP_GREETING.equals(unread.subarray(0, REP_GREETING.length))) {
      socket.destroy(new Error("it speaks another protocol"));
      return 0;
    }
    if (!isGreeted) {
      isGreeted = true;
      events.open();
      return REP_GREETING.length;
    }
    if (unread.length < headBytes + length) {
      return 0;
    }
    events.message(unread.subarray(headBytes, headBytes + length));
    return headBytes + length;
  }

  socket.unref();
  socket.on("connect", () => socket.write(REQ_GREETING));
  socket.on("error", (error) => (failure = describe(error)));
  socket.on("close", () => events.close(0, failure));
  socket.on("data", (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    for (let taken; (taken = take()) > 0; ) {
      unread = unread.subarray(taken);
    }
  });
  return {
    send(bytes) {
      const head = Buffer.alloc(headBytes, 1);
      head.writeBigUInt64BE(BigInt(bytes.length), headBytes - LENGTH_BYTES);
      socket.write(Buffer.concat([head, bytes]));
    },
    close: () => socket.destroy(),
  };
}
