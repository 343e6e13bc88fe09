// The REST client.

export const MAX_QUERY_LENGTH = 1000;
const API_KEY_STORAGE_KEY = "asergraph.key";

/** An error response, with the members of its RFC 9457 problem details. `status` is 0 if no response arrived. */
export class ApiError extends Error {
  constructor(problem) {
    super(problem.detail);
    Object.assign(this, problem);
  }

  get isDenied() {
    return [401, 403].includes(this.status);
  }

  get isTransient() {
    return [0, 502, 503].includes(this.status);
  }
}

export const hasApiKey = () => sessionStorage.getItem(API_KEY_STORAGE_KEY) !== null;

export function storeApiKey(key) {
  const bytes = new TextEncoder().encode(key.trim()); // a header value is a byte string
  sessionStorage.setItem(API_KEY_STORAGE_KEY, String.fromCharCode(...bytes));
}

/** Encode `parameters`, repeating the name for each value of an array and omitting null values. */
export function buildQueryString(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, value]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/** Parse `json`. An integer that a double would round, such as a 64-bit id in metadata, stays a string. */
function parseJson(json) {
  const isUnsafeInteger = (value) => Number.isInteger(value) && !Number.isSafeInteger(value);
  return JSON.parse(json, (_, value, context) => (isUnsafeInteger(value) ? (context?.source ?? value) : value));
}

/** The requests of one view. It records them for the inspector, and dispatches "graphloading" during a load. */
export class ApiClient {
  #controller = new AbortController();
  #calls = new Map();
  signal = this.#controller.signal;

  get completedCalls() {
    return [...this.#calls.values()].filter((call) => call.responseBody);
  }

  get(path, parameters = {}) {
    return this.#sendRequest({ method: "GET", url: path + buildQueryString(parameters) });
  }

  post(path, body) {
    return this.#sendRequest({ method: "POST", url: path }, JSON.stringify(body), "application/json");
  }

  upload(path, parameters, file) {
    const call = { method: "POST", url: path + buildQueryString(parameters) };
    return this.#sendRequest(call, file, "application/octet-stream");
  }

  delete(path, parameters) {
    return this.#sendRequest({ method: "DELETE", url: path + buildQueryString(parameters) });
  }

  /** Abort the GET requests, now and later. Other requests complete, since they may change the graph. */
  close() {
    this.#controller.abort();
  }

  async #sendRequest(call, body, contentType) {
    this.#calls.set(call.url, call);
    const headers = {
      ...(hasApiKey() && { Authorization: `Bearer ${sessionStorage.getItem(API_KEY_STORAGE_KEY)}` }),
      ...(contentType && { "Content-Type": contentType }),
    };
    const signal = call.method === "GET" ? this.signal : null;
    const response = await fetch(call.url, { method: call.method, headers, body, signal }).catch(() => null);
    const responseBody = await response
      ?.text()
      .then(parseJson)
      .catch(() => null);
    signal?.throwIfAborted();
    if (responseBody?.loading) dispatchEvent(new Event("graphloading"));
    if (response?.ok && responseBody) return (call.responseBody = responseBody);
    if (responseBody?.detail) throw new ApiError(responseBody);
    const detail = response
      ? `The response had status ${response.status}.`
      : "Check that `asergraph serve` is running.";
    throw new ApiError({ status: response?.status ?? 0, title: "The service did not respond", detail });
  }
}
