/* Consistent broadcast by echoes, among N nodes of which any one may be a traitor, on reliable FIFO channels.
 * Every node begins awake. Events:
 *   begin(0)       Node 0, once: it sends SEND(0) to every other node, and acts as if it had received that too.
 *   receive(j, i)  SEND(v) from node 0, if i has not echoed: i sends ECHO(v) to every other node, and counts its own.
 *                  ECHO(v): i counts j for v. With more than (N + 1) / 2 echoes of v it delivers v, once.
 *   lie(j, i)      The traitor j runs no handler, and messages for it are dropped. At any time, i may receive from it
 *                  any of the four messages, with no channel in between. One that changes nothing is no step.
 * The first state chooses the traitor, and is not one of the model's.
 *
 * -DN=<nodes, up to 4>
 */
#ifndef N
#define N 4
#endif
#define ECHO 2  /* a message is its value, plus this for an echo */
#define LINK(from, to) link[(from) * N + (to)]
#define ECHOES(v) echoes[2 * me + (v)]
#define BITS(x) (((x) & 1) + ((x) >> 1 & 1) + ((x) >> 2 & 1) + ((x) >> 3 & 1))

chan link[N * N] = [2] of { byte };
byte traitor;  /* N for nobody */
bit echoed[N];
byte echoes[2 * N], delivered[N];  /* 0, or the value plus 1 */
hidden byte m, k;

inline broadcast(message) {
  for (k : 0 .. N - 1) { if :: k != me && k != traitor -> LINK(me, k) ! message :: else -> skip fi }; skip
}

inline count(j, v) {
  ECHOES(v) = ECHOES(v) | 1 << j;
  if
  :: delivered[me] == 0 && 2 * BITS(ECHOES(v)) > N + 1 ->
       delivered[me] = v + 1;
       for (k : 0 .. N - 1) { assert(delivered[k] == 0 || delivered[k] == v + 1) }; skip
  :: else -> skip
  fi
}

inline handle(j) {
  if
  :: m < ECHO && j == 0 && !echoed[me] -> echoed[me] = 1; broadcast(ECHO + m); count(me, m)
  :: m >= ECHO -> count(j, m - ECHO)
  :: else -> skip
  fi
}

#define FROM(j) d_step { j < N && len(LINK(j, me)) > 0 -> LINK(j, me) ? m; handle(j) }
#define SEND_LIE(v) d_step { traitor == 0 && me != 0 && !echoed[me] -> m = v; handle(0) }
#define ECHO_LIE(v) d_step { traitor < N && traitor != me && !(ECHOES(v) >> traitor & 1) -> m = ECHO + v; handle(traitor) }

proctype node(byte me) {
end:
  do
  :: d_step { me == 0 && traitor != 0 && !echoed[0] -> broadcast(0); m = 0; handle(0) }
  :: FROM(0)
  :: FROM(1)
  :: FROM(2)
  :: FROM(3)
  :: SEND_LIE(0)
  :: SEND_LIE(1)
  :: ECHO_LIE(0)
  :: ECHO_LIE(1)
  od
}

init {
  byte i;
  atomic {
    do :: traitor < N -> traitor++ :: break od;
    for (i : 0 .. N - 1) { run node(i) }
  }
}
