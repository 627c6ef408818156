/* Paxos with one set of all the messages ever sent, each of which is a bit. Each d_step is one action of
 * specs/paxos-set.ts. Ballots count from 1 here, and 0 is "none".
 *
 * -DA=<n>  acceptors
 * -DB=<n>  ballots, at most 4
 */
#define AB ((b - 1) * A + a)

bit prepare[B + 1], accept[B + 1], vote[A * B], promise[A * B * B], heard[A * B];
byte promised[A], voted[A], highest[B + 1], value[B + 1];
byte heardCount[B + 1], votes[B + 1], chosen;  /* determined by the above */

#define HEAR(v) d_step { v < b && promise[AB * B + v] && value[b] == 0 && !heard[AB] -> \
  heard[AB] = 1; heardCount[b]++; highest[b] = (v > highest[b] -> v : highest[b]) }

active [A * B] proctype pair() {
  byte a = _pid % A, b = _pid / A + 1;
end:
  do
  :: d_step { a == 0 && !prepare[b] -> prepare[b] = 1 }
  :: d_step { prepare[b] && promised[a] < b -> promised[a] = b; promise[AB * B + voted[a]] = 1 }
  :: HEAR(0)
  :: HEAR(1)
  :: HEAR(2)
  :: HEAR(3)
  :: d_step { a == 0 && value[b] == 0 && 2 * heardCount[b] > A ->
       value[b] = (highest[b] == 0 -> b : value[highest[b]]); accept[b] = 1 }
  :: d_step { accept[b] && promised[a] <= b && voted[a] < b ->
       promised[a] = b; voted[a] = b; vote[AB] = 1; votes[b]++;
       if
       :: 2 * votes[b] > A -> assert(chosen == 0 || chosen == value[b]); chosen = value[b]
       :: else -> skip
       fi }
  od
}
