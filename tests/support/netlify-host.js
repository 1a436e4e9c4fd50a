// Runs under Deno: routes requests as Netlify documents it, to an edge function or else to the static host.
/* global Deno */
const [functionUrl, staticOrigin] = Deno.args;
const { default: handler, config } = await import(functionUrl);
const routes = [config.path].flat().map((pathname) => new URLPattern({ pathname }));

Deno.serve(
  { hostname: "127.0.0.1", port: 0, onListen: ({ port }) => console.log(port) },
  async (request) => {
    const next = () => fetch(staticOrigin + new URL(request.url).pathname);
    const routed = routes.some((route) => route.test(request.url));
    return (routed && (await handler(request, { next }))) || next();
  },
);
