// HTTPS on the loopback interface, with a certificate that only the test trusts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { run, scratch } from "./site.js";

/** Gives `key` and `cert` for a server of these names, and `authority`, the file of its issuer. */
export async function certificate(...names) {
  const cwd = scratch();
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2";
  const alternatives = ["IP:127.0.0.1", ...names.map((name) => `DNS:${name}`)];
  for (const command of [
    `${request} -subj /CN=authority -keyout ca.key -out ca.pem`,
    `${request} -subj /CN=server -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key` +
      ` -addext basicConstraints=CA:FALSE -addext subjectAltName=${alternatives}`,
  ]) {
    const { code, stderr } = await run("openssl", command.split(" "), { cwd });
    assert.equal(code, 0, stderr);
  }
  const read = (name) => readFileSync(path.join(cwd, name), "utf8");
  return { key: read("key.pem"), cert: read("cert.pem"), authority: path.join(cwd, "ca.pem") };
}
