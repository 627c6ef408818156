/* Lamport's bakery with 3 processes. Each d_step is one action of examples/bakery/machine.ts.
 *
 * -DE=<n>  how often each process enters
 */
#define N 3

bit choosing[N];
byte number[N];
byte inside;  /* determined by where the processes are */

active [N] proctype customer() {
  byte j, max, entries;
end:
  if
  :: d_step { entries < E -> choosing[_pid] = 1 }
  fi;
scan:
  if
  :: d_step { j < N - 1 -> max = (number[j] > max -> number[j] : max); j++ }; goto scan
  :: d_step { j == N - 1 -> max = (number[j] > max -> number[j] : max); j = 0 }
  fi;
  d_step { number[_pid] = max + 1; max = 0 };
  choosing[_pid] = 0;
look:
  !choosing[j];
#define MAY_PASS (number[j] == 0 || number[j] > number[_pid] || (number[j] == number[_pid] && j >= _pid))
  if
  :: d_step { j < N - 1 && MAY_PASS -> j++ }; goto look
  :: d_step { j == N - 1 && MAY_PASS -> j = 0; inside++; assert(inside == 1) }
  fi;
  d_step { number[_pid] = 0; entries++; inside-- };
  goto end
}
