// The daemon's HTTP API.

const PATIENCE_MS = 30000;

/** The daemon answered, with a failure. */
export class Refusal extends Error {
  status = 0;
}

/** Kept for this tab alone, and never in a link. @param {string} token */
export const setToken = (token) => sessionStorage.setItem("token", token);

/** @param {string} command @param {Record<string, string>} parameters */
export async function ask(command, parameters = {}) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/v1/${command}?${new URLSearchParams(parameters)}`, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const answer = await response.json();
  if (!response.ok) {
    throw Object.assign(new Refusal(answer.error.message), { status: response.status });
  }
  return answer;
}
