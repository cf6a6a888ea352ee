// Calls to the service. A token, where it wants one, lasts as long as the tab.

const TOKEN = 'freshet-token';
const PATIENCE_MILLIS = 5000;

/** The service has answered, with one line that says why not. */
export class Refusal extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const useToken = (token) => sessionStorage.setItem(TOKEN, token);

export async function get(path) {
  const reply = await fetch(path, {
    headers: hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {},
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  });
  if (!reply.ok) throw new Refusal(reply.status, (await reply.text()).trim());
  return reply.json();
}
