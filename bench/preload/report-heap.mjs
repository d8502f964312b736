// On SIGUSR2, collects garbage and prints the heap that is left. Needs --expose-gc.
process.on('SIGUSR2', () => {
  globalThis.gc();
  console.log(`live-heap ${process.memoryUsage().heapUsed}`);
});
