let calls = 0;

export const second = (network) => network.uids[1];
export const isLate = () => ++calls > 1e9;
