// Loaded before each Node program: the stand-in is the only address it can connect to.
const { Socket } = require("node:net");

const connect = Socket.prototype.connect;
Socket.prototype.connect = function (...args) {
  // net.connect() hands its arguments over as one array.
  const { host, port } = Array.isArray(args[0]) ? args[0][0] : args[0];
  if (host !== "127.0.0.1" || !["any", String(port)].includes(process.env.STAND_IN_PORT)) {
    throw new Error(`fenced in: ${host}:${port} is not the stand-in`);
  }
  return connect.apply(this, args);
};
