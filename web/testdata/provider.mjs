// An OpenID provider on loopback. It prints its issuer, reads its one client's
// redirect URI, prints a line when it is ready, and ends with its input.

import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const tools = createRequire(new URL("../../.tools/package.json", import.meta.url));
const { default: Provider } = await import(tools.resolve("oidc-provider"));

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
// Under another name than Intray's, it is another site to the browser.
const issuer = `http://localhost:${server.address().port}`;
console.log(`issuer ${issuer}`);
const [redirect] = await once(createInterface({ input: process.stdin }).on("close", process.exit), "line");

const provider = new Provider(issuer, {
  clients: [{ client_id: "intray", client_secret: "a made-up secret: +/=", redirect_uris: [redirect] }],
  pkce: { required: () => true },
  claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
  features: { devInteractions: { enabled: false } }, // its pages load a font from elsewhere
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, groups: [sub] }),
  }),
});

const protocol = provider.callback();
server.on("request", async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, issuer);
  if (pathname === "/favicon.ico") return response.end();
  if (!pathname.startsWith("/interaction/")) return protocol(request, response);
  const accountId = searchParams.get("login");
  if (!accountId) {
    response.setHeader("Content-Type", "text/html");
    return response.end('<form id="provider"><input name="login"><button>Sign in</button></form>');
  }
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
});
console.log("ready");
