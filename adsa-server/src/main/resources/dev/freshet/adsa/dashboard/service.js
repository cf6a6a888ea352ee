// Calls to the service. A token, where it wants one, lasts as long as the tab.

const TOKEN = 'freshet-token';

/** The service has answered, with one line that says why not. */
export class Refusal extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const useToken = (token) => sessionStorage.setItem(TOKEN, token);

export async function get(path, patienceMillis = 5000) {
  const reply = await fetch(path, {
    headers: hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {},
    signal: AbortSignal.timeout(patienceMillis),
  });
  if (!reply.ok) throw new Refusal(reply.status, (await reply.text()).trim());
  return reply.json();
}
