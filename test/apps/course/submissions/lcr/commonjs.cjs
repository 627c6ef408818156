// CommonJS, with a sibling file of the same kind.
const { synchronous } = require("ringleader");
const { beats } = require("./parts/beats.cjs");

module.exports = synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = beats(seen, uid) ? seen : null;
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
