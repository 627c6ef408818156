// The script of the frame that holds users' code. It starts the worker, which ends when the frame is removed.
addEventListener("message", ({ source, data, ports }) => {
  if (source !== parent) return;
  const worker = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
  worker.postMessage(null, [...ports]);
});

export {};
