import { createServer } from "node:http";
import sirv from "sirv";

/**
 * A plain static host on a free loopback port. `routes` maps a path to a folder (the path ends in a slash),
 * to a page's text, or to a handler. It may be changed while the server runs.
 */
export async function serve(routes) {
  const server = createServer((request, response) => {
    const [path] = request.url.split("?");
    const prefix = Object.keys(routes).find(
      (route) => route === path || (route.endsWith("/") && path.startsWith(route)),
    );
    const route = routes[prefix];
    if (typeof route === "function") return route(request, response);
    if (route === undefined) return response.writeHead(404).end();
    if (!prefix.endsWith("/"))
      return response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(route);
    request.url = request.url.slice(prefix.length - 1);
    // Without this, the browser would inflate a .gz fixture before the product saw it.
    const setHeaders = (sent) => sent.setHeader("Content-Encoding", "identity");
    sirv(route, { dev: true, setHeaders })(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, routes, close };
}
