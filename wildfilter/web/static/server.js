// Calls to the server. A failure is an answer too: {error}.
import { work } from "./work.js";

async function call(route, request = {}, read = (response) => response.json()) {
  // Read at each call: opening a restarted server's address changes only the fragment.
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  const headers = { ...request.headers, "X-Token": encodeURIComponent(token) };
  try {
    const response = await fetch(`/internal/${route}`, { ...request, headers });
    const isJson = response.headers.get("Content-Type")?.includes("json");
    if (isJson) return await response.json();
    return response.ok ? await read(response) : { error: `The server failed, with status ${response.status}.` };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return { error: "The server does not answer.", unreachable: true };
  }
}

export const get = (route) => call(route);

export function ask(route, extra = {}) {
  const body = JSON.stringify({ ...work.form, ...extra });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  return call(route, request, async (response) => ({ blob: await response.blob() }));
}

export function upload(body, options) {
  const given = Object.entries(options).filter(([, value]) => value);
  const headers = { "Content-Type": "application/octet-stream" };
  return call(`urls?${new URLSearchParams(given)}`, { method: "POST", headers, body });
}
