import { QUICK, testProtocols } from "../examples/protocols.ts";

testProtocols((folder) => !QUICK.includes(folder));
