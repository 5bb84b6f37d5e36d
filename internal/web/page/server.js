// Talks to the server. An error has the server's message, and its line if it gave one.

export async function send(path, body, signal) {
  let response;
  try {
    response = await fetch(path, body && {method: "POST", body: JSON.stringify(body, wellFormed), signal});
  } catch (error) {
    throw signal?.aborted ? error : new Error("The server does not answer. Is espalier serve still running?");
  }
  if (!response.ok) {
    const {error, line} = await response.json();
    throw Object.assign(new Error(error), {line});
  }
  return response;
}

// Half an emoji, left by an edit, is not valid JSON to the server.
const wellFormed = (_, value) => typeof value == "string" ? value.toWellFormed() : value;

export const ask = async (path, body, signal) => (await send(path, body, signal)).json();

// news yields each line of a reply as it arrives.
export async function* news(path, body) {
  const reader = (await send(path, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map(line => JSON.parse(line));
  }
}

// latest wraps work so that each call abandons the one before, and waits for a
// pause in the typing if told to. Report gets the error, or null after success.
export function latest(work, report) {
  let current;
  return async (pause = 0) => {
    current?.abort();
    const {signal} = current = new AbortController();
    try {
      await new Promise(resolve => setTimeout(resolve, pause));
      signal.throwIfAborted();
      await work(signal);
      report(null);
    } catch (error) {
      if (!signal.aborted) report(error);
    }
  };
}

export const typingPause = 120; // milliseconds

export const reportIn = element => error => { element.textContent = error?.message ?? ""; };
