// Piscina would `require` an ES module, and Node aborts the whole process if a thread is ended in the middle of that.
const loading: Promise<{ default(task: unknown): unknown }> = import(process.argv[2]);

module.exports = async (task: unknown) => (await loading).default(task);
