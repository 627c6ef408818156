// Preloaded, it makes the command's clocks run five times as fast, so that a call's five seconds pass in one.
const now = performance.now.bind(performance);
performance.now = () => 5 * now();

for (const name of ["cpuUsage", "threadCpuUsage"].filter((each) => each in process)) {
  const usage = process[name].bind(process);
  process[name] = () => {
    const { user, system } = usage();
    return { user: 5 * user, system: 5 * system };
  };
}
