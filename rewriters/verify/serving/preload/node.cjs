// Loaded into each Node process under `modelbump verify`, since Node ignores HTTPS_PROXY.
// A connection to a provider's host goes to the server on loopback instead, under the same name.
const tls = require("tls");

// A task runner may pass on NODE_OPTIONS and drop the other variables. Then no host is ours.
const providers = new RegExp(process.env.MODELBUMP_VERIFY_HOSTS || "(?!)", "i");
const connect = tls.connect;

tls.connect = function (...args) {
  const options = args.find((one) => typeof one === "object") || {};
  const host = typeof args[1] === "string" ? args[1] : options.host;
  if (options.socket || !providers.test(host || "")) return connect.apply(this, args);
  const ours = { host: "127.0.0.1", port: Number(process.env.MODELBUMP_VERIFY_PORT), servername: host };
  return connect.call(this, { ...options, ...ours }, ...args.filter((one) => typeof one === "function"));
};
