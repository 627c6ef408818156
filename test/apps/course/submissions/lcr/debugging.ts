// Has a cache and a counter outside its state, which change no result, and logs.
import { synchronous } from "ringleader";

const cache = new Map();
let calls = 0;

function larger(a, b) {
  if (!cache.has(`${a} ${b}`)) cache.set(`${a} ${b}`, a > b);
  return cache.get(`${a} ${b}`);
}

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    console.group("call", ++calls);
    console.count("trans");
    console.log(state);
    console.groupEnd();
    state.send = seen !== null && larger(seen, uid) ? seen : null;
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
